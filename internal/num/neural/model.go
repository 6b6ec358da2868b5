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
	if m.Inputs < 1 || len(m.Hidden) == 0 || slices.Min(m.Hidden) < 1 || len(m.Nets) == 0 {
		return errors.New("the net lacks inputs, hidden units or weights")
	}
	if m.Line != nil && len(m.Line) != m.Inputs+1 {
		return errors.New("the net's line does not fit its inputs")
	}
	for i, w := range m.Warps {
		ascending := i == 0 || w.Input > m.Warps[i-1].Input
		if w.Input < 0 || w.Input >= m.Inputs || !ascending || !(w.Width > 0 && w.Scale > 0) {
			return errors.New("the net's warps do not fit its inputs")
		}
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

func (m *Model) shape() shape {
	return shape{inputs: m.Inputs, hidden: m.Hidden, activation: m.Activation}
}
