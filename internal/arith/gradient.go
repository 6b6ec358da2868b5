package arith

import (
	"cmp"
	"slices"

	"github.com/regress/regress/export/expr"
)

// strictProduct is a·b, but 0 if either is, even where the other is infinite or undefined.
// So 1/(1 + (h/x)ᵏ) has the derivatives 0 at x = 0, which are their limits.
const strictProduct expr.Op = "strict product"

func multiplyStrictly(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}

func portableStrictProduct(a, b *expr.Node) *expr.Node {
	return expr.Apply(expr.If, a, portableChain(a, b), expr.Of(0))
}

// Gradient returns the derivatives of a node with respect to its first so many inputs. Steps and kinks count as in [Derivative].
//
// It works from the result back to the inputs, so the derivatives share most of their nodes.
func Gradient(n *expr.Node, inputs int) []*expr.Node {
	gradient := make([]*expr.Node, inputs)
	adjoints := map[*expr.Node]*expr.Node{n: expr.Of(1)} // the derivative of n with respect to each part
	for _, part := range slices.Backward(n.Nodes()) {
		adjoint := adjoints[part]
		switch {
		case adjoint == nil:
		case part.Op == expr.Input && part.Index < inputs:
			gradient[part.Index] = plus(gradient[part.Index], adjoint)
		case part.Op == expr.If:
			test := part.Args[0]
			yes, no := part.Args[1], part.Args[2]
			adjoints[yes] = plus(adjoints[yes], Apply(expr.If, test, adjoint, expr.Of(0)))
			adjoints[no] = plus(adjoints[no], Apply(expr.If, test, expr.Of(0), adjoint))
		default:
			for k, partial := range partials(part) {
				adjoints[part.Args[k]] = plus(adjoints[part.Args[k]], timesStrictly(adjoint, partial))
			}
		}
	}
	for j := range gradient {
		gradient[j] = cmp.Or(gradient[j], expr.Of(0))
	}
	return gradient
}

// plus adds a term to a sum, which is nil if it is empty.
func plus(sum, term *expr.Node) *expr.Node {
	if sum == nil {
		return term
	}
	return Apply(expr.Add, sum, term)
}

func timesStrictly(a, b *expr.Node) *expr.Node {
	if b.Op == expr.Constant {
		a, b = b, a
	}
	switch {
	case isConstant(a, 1):
		return b
	case a.Op == expr.Constant && a.Value != 0:
		return times(a, b)
	}
	return Apply(strictProduct, a, b)
}

// Slope returns the derivative of a node along a direction.
// Its last inputs, from one up to another, move at the rates that as many further inputs give.
func Slope(n *expr.Node, from, to int) *expr.Node {
	sum := expr.Of(0)
	for k, partial := range Gradient(n, to)[from:] {
		sum = plus(sum, timesStrictly(partial, Input(to+k)))
	}
	return sum
}
