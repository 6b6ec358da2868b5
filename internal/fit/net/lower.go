package net

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
)

// Lower returns the mean of the nets, on the fitted scale.
func (m *model) Lower(l *lower.Columns) (*expr.Node, error) {
	inputs, exponents := l.Each()
	frame := l.TargetFrame()
	sum := []*expr.Node{expr.Of(frame.Restore(m.Response.Offset))}
	// linearIn returns an intercept plus a multiple of each feature.
	linearIn := func(intercept float64, slopes []float64) *expr.Node {
		layer := onStableColumns(neural.Layer{Bias: []float64{intercept}, Weights: slopes}, m.Features, m.basis, exponents)
		terms := []*expr.Node{expr.Of(layer.Bias[0])}
		for column, weight := range layer.Weights {
			if weight != 0 {
				terms = append(terms, expr.Times(expr.Of(weight), inputs[column]))
			}
		}
		return expr.Sum(terms...)
	}
	if m.Line != nil {
		sum = append(sum, expr.Times(expr.Of(m.Response.Scale/frame.Scale()), linearIn(m.Line[0], m.Line[1:])))
	}
	args := slices.Clone(inputs)
	for _, w := range m.Warps {
		slopes := make([]float64, m.Inputs)
		slopes[w.Input] = 1 / w.Width
		warped := signedLog(linearIn(-w.Centre/w.Width, slopes))
		centred := expr.Sum(warped, expr.Of(-w.Offset))
		args = append(args, expr.Over(centred, expr.Of(w.Scale)))
	}
	share := m.Response.Scale / frame.Scale() / float64(len(m.Nets))
	for _, layers := range m.Nets {
		member := &expr.Node{Op: expr.Net, Args: args, Layers: m.lowerLayers(layers, exponents)}
		sum = append(sum, expr.Times(expr.Of(share), member))
	}
	return expr.Sum(sum...), nil
}

// lowerLayers returns one net's layers. The first takes the stable columns, and then the warped inputs.
func (m *model) lowerLayers(layers []neural.Layer, exponents []int) (lowered []expr.Layer) {
	for k, layer := range layers {
		if k == 0 {
			plain, warped := withoutWarped(layer, m.Warps)
			layer = onStableColumns(plain, m.Features, m.basis, exponents)
			layer.Weights = append(layer.Weights, warped...)
		}
		own := expr.Layer{Bias: slices.Clone(layer.Bias), Weights: slices.Clone(layer.Weights), Activation: expr.Activation(m.Activation)}
		if k == len(layers)-1 {
			own.Activation = expr.Activation(neural.None)
		}
		lowered = append(lowered, own)
	}
	return lowered
}

// signedLog returns sign(z)·ln(1 + |z|).
func signedLog(z *expr.Node) *expr.Node {
	one := expr.Of(1)
	above := expr.Apply(expr.Max, expr.Sum(one, z), one)
	below := expr.Apply(expr.Max, expr.Minus(one, z), one)
	return expr.Apply(expr.Log, expr.Over(above, below))
}

// withoutWarped takes the weights of the warped inputs out of a first layer.
func withoutWarped(layer neural.Layer, warps []neural.Warp) (plain neural.Layer, warped []float64) {
	plain = neural.Layer{Bias: layer.Bias, Weights: slices.Clone(layer.Weights)}
	for _, w := range warps {
		weights := plain.Weights[w.Input*len(layer.Bias):][:len(layer.Bias)]
		warped = append(warped, weights...)
		clear(weights)
	}
	return plain, warped
}

// onStableColumns returns a first layer that does the standardising of its features itself.
func onStableColumns(layer neural.Layer, features []linear.Feature, basis *linear.Basis, exponents []int) neural.Layer {
	units := len(layer.Bias)
	moved := neural.Layer{Weights: make([]float64, len(exponents)*units)}
	for j, bias := range layer.Bias {
		shifted := dd.NewVector(len(exponents))
		for i, f := range features {
			shifted.Hi[f.Column] = layer.Weights[i*units+j] / f.Scale
			bias -= shifted.Hi[f.Column] * f.Offset
		}
		moved.Bias = append(moved.Bias, bias)
		for column, weight := range basis.FromShifted(shifted).Stable {
			moved.Weights[column*units+j] = math.Ldexp(weight, exponents[column])
		}
	}
	return moved
}
