package arith

import (
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/export/expr"
)

var x, z = Input(0), Input(1)

// at evaluates a node on one row.
func at(n *expr.Node, row ...float64) float64 {
	return (&Block{Rows: 1, Inputs: slices.Collect(slices.Chunk(row, 1))}).Evaluate(n)[0]
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-14*math.Abs(want) }

func TestEveryFunctionHasItsKnownValue(t *testing.T) {
	known := map[string][2]float64{ // an argument, and the value there
		"log": {math.E, 1}, "log2": {32, 5}, "log10": {0.001, -3}, "log1p": {1e-20, 1e-20}, "exp": {math.Ln2, 2}, "sqrt": {6.25, 2.5},
		"abs": {-3, 3}, "sin": {math.Pi / 6, 0.5}, "cos": {math.Pi / 3, 0.5}, "tan": {math.Pi / 4, 1}, "tanh": {math.Ln2, 0.6},
	}
	for _, name := range Functions() {
		pair, found := known[name]
		if got := at(Apply(expr.Op(name), x), pair[0]); !found || !near(got, pair[1]) {
			t.Errorf("%s(%v) is %v, want %v", name, pair[0], got, pair[1])
		}
	}
}

func TestABlockIsRoundedAsWritten(t *testing.T) {
	// −(x − z·3)/(x + z)^z
	above := Apply(expr.Negate, Apply(Subtract, x, Apply(expr.Multiply, z, expr.Of(3))))
	n := Apply(expr.Divide, above, Apply(expr.Pow, Apply(expr.Add, x, z), z))
	inputs := [][]float64{{0.1, 2.7, 1e5}, {0.3, -1.9, 7}}
	block := Block{Rows: 3, Inputs: inputs}
	got := block.Evaluate(n)
	block.Evaluate(above) // must leave the first result alone
	for r, a := range inputs[0] {
		b := inputs[1][r]
		if want := -(a - float64(b*3)) / math.Pow(a+b, b); got[r] != want {
			t.Errorf("row %d: got %v, want %v", r, got[r], want)
		}
	}
}

func TestConstantsAreFolded(t *testing.T) {
	n := Apply(expr.Sqrt, Apply(Subtract, expr.Of(11), expr.Of(2)))
	if n.Op != expr.Constant || n.Value != 3 {
		t.Errorf("got %+v, want 3", n)
	}
}

// invertible returns every operation on x that can be undone where x is positive.
func invertible() []*expr.Node {
	nodes := []*expr.Node{Apply(expr.Negate, x), Apply(expr.Pow, x, expr.Of(2.5)), Apply(expr.Pow, x, expr.Of(-1))}
	for _, op := range []expr.Op{expr.Add, Subtract, expr.Multiply, expr.Divide, expr.Pow} {
		nodes = append(nodes, Apply(op, x, expr.Of(3)), Apply(op, expr.Of(3), x))
	}
	for _, op := range []expr.Op{"log", "log2", "log10", "log1p", "exp", "sqrt"} {
		nodes = append(nodes, Apply(op, x))
	}
	return nodes
}

func TestAnInverseUndoesItsExpression(t *testing.T) {
	for _, inner := range invertible() {
		n := Apply(expr.Pow, Apply(Subtract, expr.Of(1), inner), expr.Of(3))
		inverse, quantity := Invert(n)
		if quantity != x || len(inverse) != 3 {
			t.Fatalf("%s: got %d steps around %s", inner.Op, len(inverse), quantity.Op)
		}
		for _, want := range []float64{0.7, 4.5} {
			if got := inverse.At(at(n, want)); !near(got, want) {
				t.Errorf("%s: got %v, want %v", inner.Op, got, want)
			}
		}
	}
}

func TestInversionStopsWhereTheOperandIsLost(t *testing.T) {
	for _, want := range []*expr.Node{Apply(expr.Abs, x), Apply(expr.Sin, x), Apply(expr.Pow, x, expr.Of(-2)), Apply(expr.Divide, x, z)} {
		if inverse, got := Invert(Apply(expr.Log, want)); got != want || len(inverse) != 1 {
			t.Errorf("%s: got %d steps around %s", want.Op, len(inverse), got.Op)
		}
	}
}

func TestAnIntervalStaysInOrder(t *testing.T) {
	reciprocal := Apply(expr.Divide, expr.Of(1), x)
	for _, c := range []struct {
		n            *expr.Node
		fitted, want [3]float64 // a value, and its two ends
	}{
		{Apply(expr.Sqrt, x), [3]float64{2, -1, 5}, [3]float64{4, 0, 25}},
		{reciprocal, [3]float64{2, 1, 4}, [3]float64{0.5, 0.25, 1}},
		{reciprocal, [3]float64{2, -1, 4}, [3]float64{0.5, 0.25, math.Inf(1)}},
		{reciprocal, [3]float64{-2, -4, 1}, [3]float64{-0.5, math.Inf(-1), -0.25}},
	} {
		inverse, _ := Invert(c.n)
		v, low, high := inverse.Interval(c.fitted[0], c.fitted[1], c.fitted[2])
		if got := [3]float64{v, low, high}; got != c.want {
			t.Errorf("%s at %v: got %v, want %v", c.n.Op, c.fitted, got, c.want)
		}
	}
}

func TestPortableLeavesOnlyWhatTargetsHave(t *testing.T) {
	public := []expr.Op{
		expr.Constant, expr.Input, expr.Interval, expr.Lookup, expr.Add, expr.Multiply, expr.Divide, expr.Negate,
		expr.Pow, expr.Max, expr.Min, expr.Exp, expr.Log, expr.Sqrt, expr.Abs, expr.Floor, expr.Sin, expr.Cos, expr.Tanh,
		expr.Atan, expr.Less, expr.Equal, expr.If, expr.Match,
	}
	for name, op := range operations {
		n := expr.Apply(name, x)
		if op.binary != nil {
			n = expr.Apply(name, x, expr.Of(3))
		}
		for _, part := range Portable(n, []*expr.Node{z}).Nodes() {
			if !slices.Contains(public, part.Op) || part == x {
				t.Errorf("%s leaves %s", name, part.Op)
			}
		}
	}
}
