package expr

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// valueAt evaluates a node whose one input is x.
func valueAt(n *Node, x float64) float64 {
	args := make([]float64, len(n.Args))
	var sum float64
	for i, arg := range n.Args {
		args[i] = valueAt(arg, x)
		sum += args[i]
	}
	rules := map[Op]func() float64{
		Constant: func() float64 { return n.Value },
		Input:    func() float64 { return x },
		Add:      func() float64 { return sum },
		Multiply: func() float64 { return args[0] * args[1] },
		Negate:   func() float64 { return -args[0] },
		Max:      func() float64 { return max(args[0], args[1]) },
		Tanh:     func() float64 { return math.Tanh(args[0]) },
		Lookup:   func() float64 { return n.Values[int(args[0])] },
		Interval: func() float64 {
			below, _ := slices.BinarySearch(n.Values, math.Nextafter(args[0], math.Inf(1)))
			return float64(below)
		},
	}
	return rules[n.Op]()
}

// Small whole numbers keep the arithmetic exact, and meet the special cases 0, 1 and −1 often.
func TestSimplifyingKeepsTheValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	small := func() float64 { return float64(rng.IntN(5) - 2) }
	input := &Node{Op: Input}
	side := Among(input, 0)
	var draw func(depth int, x float64) (*Node, float64)
	draw = func(depth int, x float64) (*Node, float64) {
		if depth == 0 {
			values := []float64{small(), small()}
			k := rng.IntN(3)
			return []*Node{Of(values[0]), input, Table(values, side)}[k], []float64{values[0], x, values[int(valueAt(side, x))]}[k]
		}
		a, left := draw(depth-1, x)
		b, right := draw(rng.IntN(depth), x)
		k := rng.IntN(3)
		return []*Node{Sum(a, b), Minus(a, b), Times(a, b)}[k], []float64{left + right, left - right, left * right}[k]
	}
	for i := range 2000 {
		x := small()
		if node, want := draw(3, x); valueAt(node, x) != want {
			t.Fatalf("draw %d is %v at %v, want %v", i, valueAt(node, x), x, want)
		}
	}
}

func TestALongSumIsSplitAndSharedNodesAreListedOnce(t *testing.T) {
	input := &Node{Op: Input}
	sum := Sum(slices.Repeat([]*Node{input}, 2000)...)
	nodes := sum.Nodes()
	if valueAt(sum, 3) != 6000 || nodes[0] != input || slices.Contains(nodes[1:], input) {
		t.Errorf("got %v from %d nodes", valueAt(sum, 3), len(nodes))
	}
	if slices.ContainsFunc(nodes, func(n *Node) bool { return len(n.Args) > longestSum }) {
		t.Error("a sum has too many terms")
	}
}

func TestAnUnrolledNetIsItsLayers(t *testing.T) {
	for activation, f := range map[Activation]func(float64) float64{
		"tanh":    math.Tanh,
		"relu":    func(z float64) float64 { return max(z, 0) },
		"sigmoid": func(z float64) float64 { return 1 / (1 + math.Exp(-z)) },
		"silu":    func(z float64) float64 { return z / (1 + math.Exp(-z)) },
	} {
		net := &Node{Op: Net, Args: []*Node{{Op: Input}, Of(2)}, Layers: []Layer{
			{Bias: []float64{0.5, -1}, Weights: []float64{1, -2, 0.25, 0.5}, Activation: activation},
			{Bias: []float64{3}, Weights: []float64{4, -5}},
		}}
		const x = 0.3
		want := 3 + 4*f(0.5+x+0.25*2) - 5*f(-1-2*x+0.5*2)
		if got := valueAt(net.Unrolled(), x); math.Abs(got-want) > 1e-14 {
			t.Errorf("%s: got %v, want %v", activation, got, want)
		}
	}
}
