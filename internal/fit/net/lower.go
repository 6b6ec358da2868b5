package net

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/neural"
)

// lowering is a model, and its layout's stable columns as expressions.
type lowering struct {
	*model
	whole     *lower.Columns
	columns   []*expr.Node
	exponents []int
}

// Lower returns the mean of the nets, on the fitted scale.
func (m *model) Lower(whole *lower.Columns) (*expr.Node, error) {
	narrow := *whole
	narrow.Layout = m.narrow
	l := lowering{model: m, whole: whole}
	l.columns, l.exponents = narrow.Each()

	frame := whole.TargetFrame()
	unit := m.Response.Scale / frame.Scale()
	var nets []*expr.Node
	for _, net := range l.nets() {
		nets = append(nets, expr.Times(expr.Of(unit/float64(len(m.Nets))), net))
	}
	if limit := m.OutputLimit; limit != nil {
		nets = []*expr.Node{expr.Clamp(expr.Sum(nets...), unit*limit.Low, unit*limit.High)}
	}
	sum := []*expr.Node{expr.Of(frame.Restore(m.Response.Offset))}
	if m.Line != nil {
		sum = append(sum, expr.Times(expr.Of(unit), l.linear(m.Line[0], m.Line[1:])))
	}
	return expr.Sum(append(sum, nets...)...), nil
}

// nets returns the output of each net. If they see their features as they are, the first layer takes the stable columns.
func (l lowering) nets() (nets []*expr.Node) {
	plain := l.InputLimits == nil && l.Warps == nil && l.Ramps == nil && l.Levels == nil
	shared := l.columns
	if !plain {
		shared = l.seen()
	}
	for k, layers := range l.Nets {
		net := &expr.Node{Op: expr.Net, Args: slices.Concat(shared, l.embeddings(k))}
		for depth, layer := range layers {
			switch {
			case depth == 0 && plain:
				layer = l.onStableColumns(layer)
			case depth == 0:
				layer = l.onClampedRamps(layer)
			}
			own := expr.Layer{Bias: slices.Clone(layer.Bias), Weights: slices.Clone(layer.Weights), Activation: expr.Activation(l.Activation)}
			net.Layers = append(net.Layers, own)
		}
		net.Layers[len(layers)-1].Activation = expr.Activation(neural.None)
		nets = append(nets, net)
	}
	return nets
}

// seen returns the inputs as the nets see them, and then for each ramp its input, clamped to the ramp's interval.
func (l lowering) seen() (nodes []*expr.Node) {
	for input := range l.Inputs {
		slopes := make([]float64, l.Inputs)
		slopes[input] = 1
		x := l.linear(0, slopes)
		if l.InputLimits != nil && x.Op != expr.Lookup { // a level cannot be out of range
			x = expr.Clamp(x, l.InputLimits[input].Low, l.InputLimits[input].High)
		}
		nodes = append(nodes, x)
	}
	for _, w := range l.Warps {
		z := expr.Over(expr.Minus(nodes[w.Input], expr.Of(w.Centre)), expr.Of(w.Width))
		nodes[w.Input] = expr.Over(expr.Minus(signedLog(z), expr.Of(w.Offset)), expr.Of(w.Scale))
	}
	for _, r := range l.Ramps {
		for k := range r.Len() {
			nodes = append(nodes, expr.Clamp(nodes[r.Input], r.Knots[k], r.Knots[k+1]))
		}
	}
	return nodes
}

// embeddings returns a table for each number that one net has learned of a level.
func (l lowering) embeddings(net int) (tables []*expr.Node) {
	first := 0
	for k, c := range l.Embedded {
		position, levels := l.whole.Cell([]int{c}, nil)
		for j := range neural.EmbeddingSize {
			values := make([]float64, len(levels))
			for i, level := range levels {
				values[i] = l.Embeddings[net][first+neural.EmbeddingSize*int(level)+j]
			}
			tables = append(tables, expr.Table(values, position))
		}
		first += neural.EmbeddingSize * l.Levels[k]
	}
	return tables
}

// linear returns an intercept plus a multiple of each feature.
func (l lowering) linear(intercept float64, slopes []float64) *expr.Node {
	layer := l.onStableColumns(neural.Layer{Bias: []float64{intercept}, Weights: slopes})
	terms := []*expr.Node{expr.Of(layer.Bias[0])}
	for column, weight := range layer.Weights {
		if weight != 0 {
			terms = append(terms, expr.Times(expr.Of(weight), l.columns[column]))
		}
	}
	return expr.Sum(terms...)
}

// signedLog returns sign(z)·ln(1 + |z|).
func signedLog(z *expr.Node) *expr.Node {
	one := expr.Of(1)
	above := expr.Apply(expr.Max, expr.Sum(one, z), one)
	below := expr.Apply(expr.Max, expr.Minus(one, z), one)
	return expr.Apply(expr.Log, expr.Over(above, below))
}

// onClampedRamps returns a first layer that itself makes each ramp of its clamped input.
func (l lowering) onClampedRamps(layer neural.Layer) neural.Layer {
	moved := neural.Layer{Bias: slices.Clone(layer.Bias), Weights: slices.Clone(layer.Weights)}
	rest := moved.Weights[l.Inputs*len(layer.Bias):]
	for _, r := range l.Ramps {
		for k := range r.Len() {
			intercept, slope := r.Line(k)
			for j := range moved.Bias {
				moved.Bias[j] += rest[j] * intercept
				rest[j] *= slope
			}
			rest = rest[len(moved.Bias):]
		}
	}
	return moved
}

// onStableColumns returns a first layer that does the standardising of its features itself.
func (l lowering) onStableColumns(layer neural.Layer) neural.Layer {
	units := len(layer.Bias)
	moved := neural.Layer{Weights: make([]float64, len(l.exponents)*units)}
	for j, bias := range layer.Bias {
		shifted := dd.NewVector(len(l.exponents))
		for i, f := range l.Features {
			shifted.Hi[f.Column] = layer.Weights[i*units+j] / f.Scale
			bias -= shifted.Hi[f.Column] * f.Offset
		}
		moved.Bias = append(moved.Bias, bias)
		for column, weight := range l.basis.FromShifted(shifted).Stable {
			moved.Weights[column*units+j] = math.Ldexp(weight, l.exponents[column])
		}
	}
	return moved
}
