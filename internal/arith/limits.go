package arith

import (
	"slices"

	"github.com/regress/regress/export/expr"
)

// WithParameters returns a node with values in place of its first inputs.
func WithParameters(n *expr.Node, values []float64) *expr.Node {
	for j, value := range values {
		n, _ = fixed(n, j, value)
	}
	return n
}

// WithLimitsAtZero returns a node that does without infinities where an input is 0, as the targets of exports must.
// So 1/(1 + (h/x)ᵏ), which has a value at x = 0 only by way of h/0 = ∞, becomes ifelse(x == 0, 0, …).
func WithLimitsAtZero(n *expr.Node) *expr.Node {
	isInfinite := func(part *expr.Node) bool { return part.Op == expr.Constant && !part.Finite() }
	guarded := n
	for _, input := range Inputs(n) {
		if limit, throughInfinity := fixed(n, input, 0); throughInfinity && !slices.ContainsFunc(limit.Nodes(), isInfinite) {
			guarded = Apply(expr.If, Not(Input(input)), limit, guarded)
		}
	}
	return guarded
}

// fixed returns a node with a value in place of an input, and with what is then constant worked out.
// It also reports whether any of that was not finite.
func fixed(n *expr.Node, input int, value float64) (_ *expr.Node, throughInfinity bool) {
	replaced := map[*expr.Node]*expr.Node{}
	for _, part := range n.Nodes() {
		own := *part
		own.Args = slices.Clone(part.Args)
		for k, arg := range part.Args {
			own.Args[k] = replaced[arg]
		}
		switch {
		case part.Op == expr.Input && part.Index == input:
			replaced[part] = expr.Of(value)
		case len(part.Args) == 0:
			replaced[part] = part
		default:
			replaced[part] = folded(&own)
			throughInfinity = throughInfinity || replaced[part].Op == expr.Constant && !replaced[part].Finite()
		}
	}
	return replaced[n], throughInfinity
}
