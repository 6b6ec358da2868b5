package arith

import (
	"math"
	"testing"

	"github.com/regress/regress/export/expr"
)

func TestEveryOperationHasItsDerivative(t *testing.T) {
	const step = 1e-6
	for op, operation := range operations {
		inner := Apply(expr.Multiply, x, z)
		n := Apply(op, inner)
		switch {
		case op == and || op == or: // which take only conditions
			continue
		case op == signedPow:
			n = Apply(op, Apply(expr.Negate, inner), expr.Of(0.2))
		case operation.binary != nil:
			n = Apply(op, inner, Apply(expr.Exp, x))
		}
		var got float64
		if d := Derivative(n, 0); d != nil {
			got = at(d, 0.7, 1.3)
		}
		if want := (at(n, 0.7+step, 1.3) - at(n, 0.7-step, 1.3)) / (2 * step); !(math.Abs(got-want) <= 1e-8*math.Abs(want)) {
			t.Errorf("%s: got %v, want %v", op, got, want)
		}
	}
}

func TestDerivativesAtKinksAndEdges(t *testing.T) {
	hinge := Apply(expr.Max, x, expr.Of(0))
	for _, c := range []struct {
		node     *expr.Node
		at, want float64
	}{
		{hinge, 0, 0.5}, {Apply(expr.Abs, x), 0, 0}, {Apply(expr.Sqrt, hinge), -1, 0}, {Apply(expr.Pow, x, expr.Of(1.5)), 0, 0},
		{Apply(expr.If, Apply(expr.Less, expr.Of(0), x), Apply(expr.Log, x), x), 0, 1},
	} {
		if got := at(Derivative(c.node, 0), c.at); got != c.want {
			t.Errorf("%s at %v: got %v, want %v", c.node.Op, c.at, got, c.want)
		}
	}
}
