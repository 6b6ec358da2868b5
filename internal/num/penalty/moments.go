package penalty

import (
	"github.com/regress/regress/internal/design"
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

func (m Moments) scorer(held fold.Set) (func([]float64) float64, float64) {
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
		p.diagonal = append(p.diagonal, sums.Squares(j)/p.Scales[j]/p.Scales[j])
		p.inverses = append(p.inverses, 1/p.Scales[j])
	}
	return p
}
