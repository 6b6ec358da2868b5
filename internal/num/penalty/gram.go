package penalty

import (
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// gram is the form that holds A, and keeps every slope current.
type gram struct{ a, slopes []float64 }

func newGram(p *problem, sums *linear.Shifted) *gram {
	n := len(p.live)
	g := &gram{a: make([]float64, n*n), slopes: make([]float64, n)}
	scratch := dd.NewVector(len(p.Scales))
	for i := range n {
		g.slopes[i] = p.row(g.row(i), sums, i, scratch)
	}
	return g
}

// row sets dst to row i of A, and returns bᵢ.
func (p *problem) row(dst []float64, sums *linear.Shifted, i int, scratch dd.Vector) float64 {
	products := sums.Products(p.live[i], scratch)
	inverse := p.inverses[i]
	for j, column := range p.live {
		dst[j] = products[column] * inverse * p.inverses[j]
	}
	dst[i] = p.diagonal[i]
	return products[len(p.Scales)-1] * inverse
}

func (g *gram) row(i int) []float64 { return g.a[i*len(g.slopes):][:len(g.slopes)] }

func (g *gram) slope(j int) float64 { return g.slopes[j] }

func (g *gram) move(j int, by float64) { kernel.AddScaled(g.slopes, g.row(j), -by) }

func (g *gram) cost() int { return len(g.slopes) }

func (g *gram) newFactor(diagonal []float64, ridge float64) factor {
	return &cholesky{cross: func(i, j int) float64 { return g.row(i)[j] }, crossCost: 1, diagonal: diagonal, ridge: ridge}
}

func (g *gram) ridge() ridgeSolver {
	return newTridiagonal(slices.Clone(g.a), g.slopes).solve
}
