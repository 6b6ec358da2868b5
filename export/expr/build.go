package expr

import (
	"math"
	"slices"
)

// The functions here make nodes, and leave out whatever would change nothing.

// Of returns a constant.
func Of(value float64) *Node { return &Node{Op: Constant, Value: value} }

func (n *Node) is(value float64) bool { return n.Op == Constant && n.Value == value }

// Apply returns an operation on some nodes.
func Apply(op Op, args ...*Node) *Node { return &Node{Op: op, Args: args} }

// Table returns the value at some positions, of which the first varies fastest.
func Table(values []float64, positions ...*Node) *Node {
	if slices.Min(values) == slices.Max(values) {
		return Of(values[0])
	}
	return &Node{Op: Lookup, Values: values, Args: positions}
}

// Among returns the interval that x falls in, between ascending breaks.
func Among(x *Node, breaks ...float64) *Node {
	return &Node{Op: Interval, Args: []*Node{x}, Values: breaks}
}

// longestSum keeps a sum of thousands of terms within the depth that parsers allow.
const longestSum = 40

// Sum returns the sum of the terms. Tables at the same positions become one.
func Sum(terms ...*Node) *Node {
	var kept []*Node
	for _, term := range terms {
		same := -1
		if term.Op == Lookup || term.Op == Constant {
			same = slices.IndexFunc(kept, func(n *Node) bool { return n.Op == term.Op && slices.Equal(n.Args, term.Args) })
		}
		if same >= 0 {
			kept[same] = kept[same].plus(term)
		} else if !term.is(0) {
			kept = append(kept, term)
		}
	}
	for len(kept) > longestSum {
		var parts []*Node
		for part := range slices.Chunk(kept, longestSum) {
			parts = append(parts, Sum(part...))
		}
		kept = parts
	}
	switch len(kept) {
	case 0:
		return Of(0)
	case 1:
		return kept[0]
	}
	return Apply(Add, kept...)
}

// plus adds two constants, or two tables at the same positions.
func (n *Node) plus(other *Node) *Node {
	sum := &Node{Op: n.Op, Args: n.Args, Value: n.Value + other.Value}
	for i, value := range n.Values {
		sum.Values = append(sum.Values, value+other.Values[i])
	}
	return sum
}

// Minus returns a − b.
func Minus(a, b *Node) *Node { return Sum(a, Times(Of(-1), b)) }

// Times returns a·b.
func Times(a, b *Node) *Node {
	if b.Op == Constant {
		a, b = b, a
	}
	switch {
	case a.is(0):
		return a
	case a.is(1):
		return b
	case a.Op == Constant && b.Op == Constant:
		return Of(a.Value * b.Value)
	case a.Op == Constant && b.Op == Lookup:
		scaled := make([]float64, len(b.Values))
		for i, value := range b.Values {
			scaled[i] = a.Value * value
		}
		return Table(scaled, b.Args...)
	case a.is(-1):
		return Apply(Negate, b)
	}
	return Apply(Multiply, a, b)
}

// Over returns a/b.
func Over(a, b *Node) *Node {
	switch {
	case b.is(1):
		return a
	case a.Op == Constant && b.Op == Constant:
		return Of(a.Value / b.Value)
	}
	return Apply(Divide, a, b)
}

// Power returns x to a fixed power.
func Power(x *Node, power float64) *Node {
	if power == 1 {
		return x
	}
	return Apply(Pow, x, Of(power))
}

// Clamp returns the value nearest to x from low to high.
func Clamp(x *Node, low, high float64) *Node { return Apply(Min, Apply(Max, x, Of(low)), Of(high)) }

// Finite reports whether every number of the node itself is finite.
func (n *Node) Finite() bool {
	numbers := append([]float64{n.Value}, n.Values...)
	for _, layer := range n.Layers {
		numbers = slices.Concat(numbers, layer.Bias, layer.Weights)
	}
	return !slices.ContainsFunc(numbers, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}
