package penalty

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Moments is Data of any length, known by its moments.
type Moments struct {
	*linear.Folded
	Standardise bool
	Threads     int
}

func (m Moments) layout() *design.Layout { return m.Layout }

// Measure returns the statistics of coefficients on some folds.
func (m Moments) Measure(set fold.Set, fit *Fit) linear.Statistics {
	return m.System(set).Measure(fit.Stable, fit.Parameters)
}

func (m Moments) judge(held fold.Set) (func([]float64) float64, float64) {
	sums := m.System(held).Shift(true)
	return sums.SSE, sums.Weight()
}

func (m Moments) problem(train fold.Set) *problem {
	sums := m.System(train).Shift(m.Standardise)
	p := newProblem(m.Layout, sums.Basis, sums.Scaling, sums.Weight())
	p.moments = &exact{sums, func() *linear.System { return m.System(train) }, m.Threads}
	p.newForm = func() form {
		if sums.Sparse() {
			return newLevels(p, sums)
		}
		return newGram(p, sums)
	}
	for _, j := range p.live {
		p.diagonal, p.inverses = append(p.diagonal, sums.Squares(j)/p.Scales[j]/p.Scales[j]), append(p.inverses, 1/p.Scales[j])
	}
	return p
}

// row sets dst to row i of A, and returns bᵢ.
func (p *problem) row(dst []float64, sums *linear.Shifted, i int, scratch dd.Vector) float64 {
	products, inverse := sums.Products(p.live[i], scratch), p.inverses[i]
	for j, column := range p.live {
		dst[j] = products[column] * inverse * p.inverses[j]
	}
	dst[i] = p.diagonal[i]
	return products[len(p.Scales)-1] * inverse
}

func newGram(p *problem, sums *linear.Shifted) *gram {
	n := len(p.live)
	g, scratch := &gram{a: make([]float64, n*n), slopes: make([]float64, n)}, dd.NewVector(len(p.Scales))
	for i := range n {
		g.slopes[i] = p.row(g.row(i), sums, i, scratch)
	}
	return g
}

// gram is the form that holds A, and keeps every slope current.
type gram struct{ a, slopes []float64 }

func (g *gram) row(i int) []float64    { return g.a[i*len(g.slopes):][:len(g.slopes)] }
func (g *gram) slope(j int) float64    { return g.slopes[j] }
func (g *gram) move(j int, by float64) { kernel.AddScaled(g.slopes, g.row(j), -by) }
func (g *gram) cost() int              { return len(g.slopes) }

func (g *gram) newFactor(diagonal []float64, ridge float64) factor {
	return &cholesky{cross: func(i, j int) float64 { return g.row(i)[j] }, each: 1, diagonal: diagonal, ridge: ridge}
}

func (g *gram) ridge() func([]float64, float64) float64 {
	return newTridiagonal(slices.Clone(g.a), g.slopes).solve
}
