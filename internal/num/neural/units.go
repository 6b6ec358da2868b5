package neural

import "slices"

// Output returns the bias of the output, and its weight on each unit of the last hidden layer.
// It reports whether those give the whole prediction: they do not for several nets, or with a line or a limit.
func (m *Model) Output() (_ Layer, whole bool) {
	return m.Nets[0][len(m.Hidden)], len(m.Nets) == 1 && m.Line == nil && m.OutputLimit == nil
}

// Unit returns the model that predicts the value of one unit in the last hidden layer. The model's Output must be whole.
func (m *Model) Unit(j int) *Model {
	last := len(m.Hidden)
	output := Layer{Bias: []float64{0}, Weights: make([]float64, m.Hidden[last-1])}
	output.Weights[j] = 1
	unit := *m
	unit.Nets = [][]Layer{append(slices.Clone(m.Nets[0][:last]), output)}
	return &unit
}
