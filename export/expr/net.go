package expr

// Layer gives unit j the activation of Bias[j] + Σᵢ input[i]·Weights[i·len(Bias) + j].
// The last layer of a net has one unit.
type Layer struct {
	Bias, Weights []float64
	Activation    Activation
}

// Activation names a function: "sigmoid", "tanh", "relu", "silu" or "none".
type Activation string

// Of returns the activation of x. The sigmoid is written with tanh, which cannot overflow.
func (a Activation) Of(x *Node) *Node {
	switch a {
	case "tanh":
		return Apply(Tanh, x)
	case "relu":
		return Apply(Max, x, Of(0))
	case "sigmoid":
		return Sum(Of(0.5), Times(Of(0.5), Apply(Tanh, Times(Of(0.5), x))))
	case "silu":
		return Times(x, Activation("sigmoid").Of(x))
	}
	return x
}

// Unrolled returns a Net or a Normal as plain arithmetic, for a target that has no loops, or lacks that function.
func (n *Node) Unrolled() *Node {
	if n.Op == Normal {
		return normal(n.Args[0])
	}
	values := n.Args
	for _, layer := range n.Layers {
		units := make([]*Node, len(layer.Bias))
		for j, bias := range layer.Bias {
			terms := []*Node{Of(bias)}
			for i, value := range values {
				terms = append(terms, Times(Of(layer.Weights[i*len(units)+j]), value))
			}
			units[j] = layer.Activation.Of(Sum(terms...))
		}
		values = units
	}
	return values[0]
}
