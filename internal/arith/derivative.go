package arith

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
)

// The operations that occur only in derivatives.
const (
	chain expr.Op = "chain" // outer·inner, which is 0 where the inner derivative is, even if the outer one is undefined
	sign  expr.Op = "sign"
)

func chainRule(outer, inner float64) float64 {
	if inner == 0 {
		return 0
	}
	return outer * inner
}

func signOf(x float64) float64 { return less(0, x) - less(x, 0) }

func portableChain(outer, inner *expr.Node) *expr.Node {
	return expr.Apply(expr.If, inner, expr.Times(outer, inner), expr.Of(0))
}

func portableSign(x *expr.Node) *expr.Node {
	return expr.Minus(expr.Apply(expr.Less, expr.Of(0), x), expr.Apply(expr.Less, x, expr.Of(0)))
}

// Derivative returns that of a node with respect to an input, or nil if it is 0 throughout.
// A step, such as a condition or floor(x), counts as flat. At a kink, it is the mean of the two sides.
func Derivative(n *expr.Node, input int) (sum *expr.Node) {
	if n.Op == expr.Input && n.Index == input {
		return expr.Of(1)
	}
	if n.Op == expr.If {
		yes, no := Derivative(n.Args[1], input), Derivative(n.Args[2], input)
		if yes == nil && no == nil {
			return nil
		}
		return Apply(expr.If, n.Args[0], cmp.Or(yes, expr.Of(0)), cmp.Or(no, expr.Of(0)))
	}
	for k, outer := range partials(n) {
		inner := Derivative(n.Args[k], input)
		switch {
		case inner == nil:
		case sum == nil:
			sum = Apply(chain, outer, inner)
		default:
			sum = Apply(expr.Add, sum, Apply(chain, outer, inner))
		}
	}
	return sum
}

// partials returns the derivatives of an operation by each of its arguments, or none if it is flat.
func partials(n *expr.Node) []*expr.Node {
	if len(n.Args) == 0 {
		return nil
	}
	a, b := n.Args[0], n.Args[len(n.Args)-1]
	one := expr.Of(1)
	switch n.Op {
	case expr.Add:
		return []*expr.Node{one, one}
	case Subtract:
		return []*expr.Node{one, expr.Of(-1)}
	case expr.Multiply, chain, strictProduct:
		return []*expr.Node{b, a}
	case expr.Divide:
		return []*expr.Node{over(one, b), times(Apply(expr.Negate, n), over(one, b))}
	case expr.Pow:
		return []*expr.Node{Apply(chain, Apply(expr.Pow, a, Apply(Subtract, b, one)), b), Apply(chain, Apply(expr.Log, a), n)}
	case signedPow: // whose exponent is a constant
		return []*expr.Node{times(b, Apply(expr.Pow, Apply(expr.Abs, a), Apply(Subtract, b, one)))}
	case expr.Max:
		return []*expr.Node{exceeds(a, b), exceeds(b, a)}
	case expr.Min:
		return []*expr.Node{exceeds(b, a), exceeds(a, b)}
	}
	if slope := unarySlope(n); slope != nil {
		return []*expr.Node{slope}
	}
	return nil
}

// unarySlope is partials for an operation of one argument.
func unarySlope(n *expr.Node) *expr.Node {
	a, one := n.Args[0], expr.Of(1)
	switch n.Op {
	case expr.Negate:
		return expr.Of(-1)
	case expr.Log:
		return over(one, a)
	case "log2":
		return over(expr.Of(math.Log2E), a)
	case "log10":
		return over(expr.Of(math.Log10E), a)
	case "log1p":
		return over(one, Apply(expr.Add, one, a))
	case expr.Exp, expm1:
		return Apply(expr.Exp, a)
	case exp2:
		return times(expr.Of(math.Ln2), n)
	case expr.Sqrt:
		return over(expr.Of(0.5), n)
	case square:
		return times(expr.Of(2), a)
	case expr.Abs:
		return Apply(sign, a)
	case expr.Sin:
		return Apply(expr.Cos, a)
	case expr.Cos:
		return Apply(expr.Negate, Apply(expr.Sin, a))
	case "tan":
		return Apply(expr.Add, one, Apply(square, n))
	case expr.Tanh:
		return Apply(Subtract, one, Apply(square, n))
	case expr.Atan:
		return over(one, Apply(expr.Add, one, Apply(square, a)))
	}
	return nil
}

func times(a, b *expr.Node) *expr.Node { return Apply(expr.Multiply, a, b) }

func over(a, b *expr.Node) *expr.Node { return Apply(expr.Divide, a, b) }

// exceeds is 1 where a > b, 0 where a < b, and ½ at a tie.
func exceeds(a, b *expr.Node) *expr.Node {
	return Apply(expr.Divide, Apply(expr.Add, Apply(sign, Apply(Subtract, a, b)), expr.Of(1)), expr.Of(2))
}

// Derivatives returns the first two of the inverse, as nodes of input 0. The second is nil if it is not Curved.
func (inverse Inverse) Derivatives() (first, second *expr.Node) {
	whole := Input(0)
	for _, step := range inverse {
		whole = substitute(step.node, whole)
	}
	first = Derivative(whole, 0)
	return first, Derivative(first, 0)
}

// substitute returns a node of one input, with another node in place of that.
func substitute(n, input *expr.Node) *expr.Node {
	if n.Op == expr.Input {
		return input
	}
	own := *n
	own.Args = slices.Clone(n.Args)
	for k, arg := range n.Args {
		own.Args[k] = substitute(arg, input)
	}
	return &own
}

// Exponential reports whether the inverse is a·exp(k·v) + b, as it is for any logarithm.
func (inverse Inverse) Exponential() bool {
	k := slices.IndexFunc(inverse, step.curved)
	if k < 0 || inverse[k+1:].Curved() {
		return false
	}
	n := inverse[k].node
	return n.Op == expr.Exp || n.Op == exp2 || n.Op == expm1 || n.Op == expr.Pow && n.Args[0].Op == expr.Constant
}
