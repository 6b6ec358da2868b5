// Package neural trains and evaluates dense neural nets with one linear output.
package neural

import (
	"errors"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Activation names the function that every hidden unit applies.
type Activation string

// The activations.
const (
	Sigmoid Activation = "sigmoid"
	Tanh    Activation = "tanh"
	ReLU    Activation = "relu"
	SiLU    Activation = "silu" // x·sigmoid(x)
	None    Activation = "none"
)

var curves = map[Activation]kernel.Curve{
	Sigmoid: kernel.Sigmoid, Tanh: kernel.Tanh, ReLU: kernel.ReLU, SiLU: kernel.SiLU, None: kernel.Identity,
}

// Model is one or more nets of the same shape. It predicts their mean, plus the line.
type Model struct {
	Inputs     int        `json:"inputs"`
	Hidden     []int      `json:"hidden"`
	Activation Activation `json:"activation"`
	Nets       [][]Layer  `json:"nets"` // the hidden layers, then the output
	Warps      []Warp     `json:"warps,omitempty"`
	Line       []float64  `json:"line,omitempty"` // an intercept, then a slope for each input before any warp

	// An input is clamped to its limit, and then warped. The first layer sees the inputs, their ramps, and then the embeddings.
	InputLimits []Limit `json:"input_limits,omitempty"`
	Ramps       []Ramps `json:"ramps,omitempty"`
	// Levels counts those of each embedded category. Each net has Embeddings: by category, then by level.
	Levels     []int       `json:"levels,omitempty"`
	Embeddings [][]float64 `json:"embeddings,omitempty"`
	// OutputLimit clamps the mean of the nets.
	OutputLimit *Limit `json:"output_limit,omitempty"`
}

// Layer gives unit j the value Bias[j] + Σᵢ input[i]·Weights[i·len(Bias) + j],
// before the activation.
type Layer struct {
	Bias    []float64 `json:"bias"`
	Weights []float64 `json:"weights"`
}

// Validate checks a model that came from outside.
func (m *Model) Validate() error {
	if _, known := curves[m.Activation]; !known {
		return fmt.Errorf("the net has an unknown activation, %q", m.Activation)
	}
	if m.Inputs < 0 || m.Inputs+len(m.Levels) < 1 || len(m.Hidden) == 0 || slices.Min(m.Hidden) < 1 || len(m.Nets) == 0 {
		return errors.New("the net lacks inputs, hidden units or weights")
	}
	if err := m.validateInputs(); err != nil {
		return err
	}
	sizes := m.shape().sizes()
	for _, layers := range m.Nets {
		if len(layers) != len(sizes)-1 {
			return fmt.Errorf("a net has %d layers, not %d", len(layers), len(sizes)-1)
		}
		for l, layer := range layers {
			units := sizes[l+1]
			if len(layer.Bias) != units || len(layer.Weights)%units != 0 || len(layer.Weights)/units != sizes[l] {
				return fmt.Errorf("layer %d of a net is not %d × %d", l+1, sizes[l], units)
			}
			if _, _, finite := kernel.Range(slices.Concat(layer.Bias, layer.Weights)); !finite {
				return fmt.Errorf("layer %d of a net has a weight that is not finite", l+1)
			}
		}
	}
	return nil
}

// validateInputs checks all that comes before the first layer, or goes round the nets.
func (m *Model) validateInputs() error {
	if m.Line != nil && len(m.Line) != m.Inputs+1 {
		return errors.New("the net's line does not fit its inputs")
	}
	for i, w := range m.Warps {
		ascending := i == 0 || w.Input > m.Warps[i-1].Input
		if w.Input < 0 || w.Input >= m.Inputs || !ascending || !(w.Width > 0 && w.Scale > 0) {
			return errors.New("the net's warps do not fit its inputs")
		}
	}
	if !m.limitsValid() || slices.ContainsFunc(m.Ramps, func(r Ramps) bool { return !r.valid(m.Inputs) }) {
		return errors.New("the net's limits or ramps do not fit its inputs")
	}
	misfit := func(table []float64) bool { return len(table) != m.shape().tableSize() }
	if m.Levels != nil && (len(m.Embeddings) != len(m.Nets) || slices.ContainsFunc(m.Embeddings, misfit)) {
		return errors.New("the net's embeddings do not fit its levels")
	}
	return nil
}

func (m *Model) shape() shape {
	return shape{inputs: m.Inputs, hidden: m.Hidden, activation: m.Activation, ramps: m.Ramps, levels: m.Levels}
}

// Parameters returns how many each net has.
func (m *Model) Parameters() float64 { return m.shape().parameters() }

// flat returns the parameters of one net.
func (m *Model) flat(net int) (flat []float64) {
	for _, layer := range m.Nets[net] {
		flat = slices.Concat(flat, layer.Bias, layer.Weights)
	}
	if m.Levels != nil {
		flat = append(flat, m.Embeddings[net]...)
	}
	return flat
}
