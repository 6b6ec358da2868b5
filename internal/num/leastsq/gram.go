package leastsq

import (
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// gramRows is how many rows are gathered for one call of the product kernel.
const gramRows = 256

// Gram accumulates Σ x·xᵀ over rows x.
type Gram struct {
	size, pending int
	panel         kernel.Panel
	sums          dd.Matrix
}

// NewGram returns an empty sum of rows of the given size.
func NewGram(size int) *Gram {
	width := kernel.RoundUp(size, kernel.PanelUnit)
	return &Gram{size: size, panel: kernel.NewPanel(gramRows, size), sums: dd.NewMatrix(width, width)}
}

// Add adds the row scale·x.
func (g *Gram) Add(x []float64, scale float64) {
	for j, v := range x {
		g.panel.Data[j*g.panel.Stride+g.pending] = scale * v
	}
	g.pending++
	if g.pending == gramRows {
		g.flush()
	}
}

func (g *Gram) flush() {
	rows := kernel.RoundUp(max(g.pending, 1), kernel.Lanes)
	for j := range g.size {
		clear(g.panel.Column(j, rows)[g.pending:])
	}
	kernel.AddProducts(g.sums, g.panel, g.panel, rows, g.size)
	g.pending = 0
}

// Take stores the sum in the square matrix dst, and starts afresh.
func (g *Gram) Take(dst []float64) {
	g.flush()
	for i := range g.size {
		for j, sum := range g.sums.Row(i).Hi[:i+1] {
			dst[i*g.size+j], dst[j*g.size+i] = sum, sum
		}
	}
	g.sums.Clear()
}
