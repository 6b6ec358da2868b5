package neural

import (
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Predictor evaluates a Model without allocating. It serves one goroutine. A
// row's prediction is the same alone as in any panel.
type Predictor interface {
	// Row predicts from one row of the model's inputs.
	Row(x []float64) float64
	// Panel predicts the first len(dst) rows of x, whose columns are the inputs.
	Panel(dst []float64, x kernel.Panel)
}

// NewPredictor returns a predictor for a valid model.
func (m *Model) NewPredictor() Predictor {
	if m.shape().small() { // second-order fits can have large weights that cancel
		return newPredictor[float64](m)
	}
	return newPredictor[float32](m)
}

type predictor[T kernel.Float] struct {
	pass   *pass[T]
	inputs int
	nets   [][]T
	warps  []Warp
	line   line
}

func newPredictor[T kernel.Float](m *Model) *predictor[T] {
	p := &predictor[T]{pass: newPass[T](m.shape()), inputs: m.Inputs, warps: m.Warps, line: m.Line}
	for _, layers := range m.Nets {
		var flat []float64
		for _, layer := range layers {
			flat = slices.Concat(flat, layer.Bias, layer.Weights)
		}
		p.nets = append(p.nets, inVectors[T](m.shape()).pack(flat))
	}
	return p
}

func (p *predictor[T]) Row(x []float64) float64 {
	var y [1]float64
	p.Panel(y[:], kernel.Panel{Data: x, Stride: 1})
	return y[0]
}

func (p *predictor[T]) Panel(dst []float64, x kernel.Panel) {
	for first := 0; first < len(dst); first += passRows {
		mean := dst[first:min(first+passRows, len(dst))]
		for i := range mean {
			row := p.pass.input(i)[:p.inputs]
			for j := range row {
				row[j] = T(x.Data[j*x.Stride+first+i])
			}
			for _, w := range p.warps {
				row[w.Input] = T(w.of(x.Data[w.Input*x.Stride+first+i]))
			}
			mean[i] = p.lineAt(x, first+i)
		}
		for _, w := range p.nets {
			p.pass.use(w)
			p.pass.forward(len(mean))
			for i := range mean {
				mean[i] += float64(p.pass.outputs[i]) / float64(len(p.nets))
			}
		}
	}
}

// lineAt works in float64, since the line may be far larger than what the nets add.
func (p *predictor[T]) lineAt(x kernel.Panel, row int) float64 {
	if p.line == nil {
		return 0
	}
	sum := p.line[0]
	for j, slope := range p.line[1:] {
		sum += slope * x.Data[j*x.Stride+row]
	}
	return sum
}
