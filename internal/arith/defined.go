package arith

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
)

// Needed returns the inputs without which a node never has a value. Not all that it reads are:
// ifelse(a > 0, b, 0) may do without b, and is.na(a) without a.
func Needed(n *expr.Node) (inputs []int) {
	inBoth := func(a, b *expr.Node) []int {
		others := Needed(b)
		return slices.DeleteFunc(Needed(a), func(input int) bool { return !slices.Contains(others, input) })
	}
	switch n.Op {
	case expr.Input:
		return []int{n.Index}
	case expr.If:
		inputs = append(Needed(n.Args[0]), inBoth(n.Args[1], n.Args[2])...)
	case and, or:
		inputs = inBoth(n.Args[0], n.Args[1])
	default:
		for _, arg := range n.Args {
			inputs = append(inputs, Needed(arg)...)
		}
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// Defined returns the condition that a node's value is not missing, where only some inputs may be.
// It is the constant 1 if that always holds. A value outside a function's domain is an error, and does not count as missing.
func Defined(n *expr.Node, mayLack func(input int) bool) *expr.Node {
	defined := make([]*expr.Node, len(n.Args))
	all := expr.Of(1)
	for k, arg := range n.Args {
		defined[k] = Defined(arg, mayLack)
		all = And(all, defined[k])
	}
	switch {
	case n.Op == expr.Input && mayLack(n.Index):
		return Not(Missing(n.Index))
	case n.Op == expr.Constant && math.IsNaN(n.Value):
		return expr.Of(0)
	case n.Op == expr.Lookup && slices.ContainsFunc(n.Values, math.IsNaN):
		present := make([]float64, len(n.Values))
		for i, value := range n.Values {
			present[i] = truth(!math.IsNaN(value))
		}
		return And(all, expr.Table(present, n.Args...))
	case isConstant(all, 1):
		return all
	case n.Op == expr.If:
		return And(defined[0], Apply(expr.If, n.Args[0], defined[1], defined[2]))
	case n.Op == and || n.Op == or:
		return Or(surely(n, true, mayLack), surely(n, false, mayLack))
	}
	return all
}

// surely returns the condition that another is known to hold, or known not to. One side can decide an and, or an or.
func surely(n *expr.Node, holds bool, mayLack func(input int) bool) *expr.Node {
	switch {
	case n.Op == and && holds, n.Op == or && !holds:
		return And(surely(n.Args[0], holds, mayLack), surely(n.Args[1], holds, mayLack))
	case n.Op == and, n.Op == or:
		return Or(surely(n.Args[0], holds, mayLack), surely(n.Args[1], holds, mayLack))
	case n.Op == expr.Equal && isConstant(n.Args[1], 0):
		return surely(n.Args[0], !holds, mayLack)
	case holds:
		return And(Defined(n, mayLack), n)
	}
	return And(Defined(n, mayLack), Not(n))
}
