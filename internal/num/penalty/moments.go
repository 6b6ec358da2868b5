package penalty

import (
	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Moments is Data of any length, known by its moments.
type Moments struct {
	*linear.Folded
	Standardise bool
	Threads     int
	// Box, if set, bounds the plain coefficients.
	Box *bounds.Box
}

func (m Moments) layout() *design.Layout { return m.Layout }

// Measure returns the statistics of coefficients on some folds.
func (m Moments) Measure(set fold.Set, fit *Fit) linear.Statistics {
	return m.System(set).Measure(fit.Stable, fit.Parameters)
}

// Response returns the framed weight of some folds, their mean response, and its sum of squares about that.
func (m Moments) Response(set fold.Set) (weight, mean, squares float64) {
	sums := m.System(set)
	mean, squares = sums.Response()
	return sums.Weight.Hi, mean, squares
}

func (m Moments) scorer(held fold.Set) (func([]float64) float64, float64) {
	sums := m.System(held).Shift(true)
	return sums.SSE, sums.Weight()
}

func (m Moments) scaling(train fold.Set) linear.Scaling {
	return m.System(train).Shift(m.Standardise).Scaling
}

func (m Moments) problem(train fold.Set) *problem {
	stable := func() *linear.System { return m.System(train) }
	p := (&exact{stable().Shift(m.Standardise), stable, m.Threads}).problem(m.Layout)
	if m.Box != nil {
		p.bounded = p.moments.Bound(*m.Box)
	}
	return p
}

func (e *exact) problem(l *design.Layout) *problem {
	sums := e.Shifted
	p := newProblem(l, sums.Basis, sums.Scaling, sums.Weight())
	p.moments = e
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
