package neural

import (
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// Predictor evaluates a Model without allocating. It serves one goroutine. A
// row's prediction is the same alone as in any panel.
type Predictor interface {
	// Row predicts from one row of the model's inputs, and then the number of its level in each embedded category.
	Row(x []float64) float64
	// Panel predicts the first len(dst) rows of x, which has those columns.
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
	*Model
	pass *pass[T]
	nets [][]T
	row  []float64
}

func newPredictor[T kernel.Float](m *Model) *predictor[T] {
	s := m.shape()
	p := &predictor[T]{Model: m, pass: newPass[T](s), row: make([]float64, s.columns())}
	for k := range m.Nets {
		p.nets = append(p.nets, inVectors[T](s).pack(m.flat(k)))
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
			p.load(i, x, first+i)
		}
		clear(mean)
		for _, w := range p.nets {
			p.pass.use(w)
			p.pass.forward(len(mean))
			for i := range mean {
				mean[i] += float64(p.pass.outputs[i]) / float64(len(p.nets))
			}
		}
		for i := range mean {
			if p.OutputLimit != nil {
				mean[i] = p.OutputLimit.of(mean[i])
			}
			mean[i] += p.lineAt(x, first+i)
		}
	}
}

// load makes a row of a panel the pass's row i.
func (p *predictor[T]) load(i int, x kernel.Panel, row int) {
	for j := range p.row {
		p.row[j] = x.Data[j*x.Stride+row]
	}
	for j, limit := range p.InputLimits {
		p.row[j] = limit.of(p.row[j])
	}
	for _, w := range p.Warps {
		p.row[w.Input] = w.of(p.row[w.Input])
	}
	batches.AppendAs(p.pass.input(i)[:0], p.row[:p.Inputs])
	expand(p.pass, i, p.row)
}

// lineAt works in float64, since the line may be far larger than what the nets add.
func (p *predictor[T]) lineAt(x kernel.Panel, row int) float64 {
	if p.Line == nil {
		return 0
	}
	sum := p.Line[0]
	for j, slope := range p.Line[1:] {
		sum += slope * x.Data[j*x.Stride+row]
	}
	return sum
}
