package smooth

import (
	"context"
	"errors"
	"math"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/reml"
	"github.com/regress/regress/internal/rows"
)

// solution is the fit of some equations.
type solution struct {
	*reml.Posterior
	q *equations
	// vanished lists the weights of the random intercepts whose variance is 0.
	vanished []int
}

// choose returns the fit at the best weights. A final one takes a random intercept that is all but gone to be gone.
func (q *equations) choose(ctx context.Context, search reml.Search, final bool) (*solution, error) {
	for {
		chosen, err := q.Choose(ctx, search)
		if err != nil {
			return nil, err
		}
		s := &solution{Posterior: chosen.Posterior(), q: q}
		for _, t := range q.terms {
			if final && t.Random() && t.weight >= 0 && s.gone(t) {
				s.vanished = append(s.vanished, t.weight)
			}
		}
		if len(s.vanished) <= len(search.Without) {
			return s, nil
		}
		search.Start, search.Without = s.LogWeights, s.vanished
	}
}

// gone reports whether the variance of a random intercept is all but 0.
func (s *solution) gone(t *term) bool { return s.edf(t) < 1e-6*float64(t.groups) }

// fault words an error of the search.
func fault(data *rows.Data, err error) error {
	if errors.Is(err, reml.ErrSingular) {
		return data.Fault("the terms cannot be told apart on these rows; use fewer, or more rows")
	}
	return err
}

// edf returns a term's effective degrees of freedom.
func (s *solution) edf(t *term) float64 {
	if t == s.q.largest {
		return s.LevelEDF()
	}
	return s.EDF(t.from, t.to)
}

// stable returns the coefficients of the layout's columns.
func (s *solution) stable() []float64 {
	stable := make([]float64, s.q.layout.Width())
	for i, c := range s.q.coordinates {
		c.addTo(stable, s.Coefficients[i])
	}
	if t := s.q.largest; t != nil {
		copy(stable[t.column:], s.Effects)
	}
	return stable
}

// calm sets each tail that no row has decided, and returns the coefficients.
//
// Left at 0, a curve would go on for ever at the slope of its last wiggle. The tail bends it to the mean slope
// over its range, if that is gentler, or to 0 if that runs the other way. So a straight line stays straight.
func (q *equations) calm(stable []float64) []float64 {
	for _, t := range q.terms {
		if t.Random() || !hasTails(&q.layout.Bases[t.Bases[0]]) || len(q.layout.Bases[t.Bases[0]].State) < 2 {
			continue
		}
		b := &q.layout.Bases[t.Bases[0]]
		n := len(b.State)
		columns := make([]float64, b.Columns)
		at := func(s *basis.Spline, x float64) float64 {
			s.Eval(columns, x)
			return (&coordinate{first: t.column, stride: t.stride, weights: columns}).dot(stable)
		}
		mean := at(b.Spline, b.State[n-1]) - at(b.Spline, b.State[0])
		slopes := b.Spline.Derivative()
		set := func(tail int, x, outward float64) {
			if column := t.column + tail*t.stride; q.sums.At(column, column) <= 1e-12*q.sums.Weight.Hi {
				slope := at(slopes, x) * b.Spline.Span
				gentler := min(max(slope, min(mean, 0)), max(mean, 0))
				stable[column] = outward * (gentler - slope)
			}
		}
		set(0, b.State[0], -1)
		set(n+1, b.State[n-1], 1)
	}
	return stable
}

// cost returns βᵀPβ for some stable coefficients, under some log weights.
func (q *equations) cost(stable, logWeights []float64) (cost float64) {
	for j, penalty := range q.Penalties {
		for a, weight := range penalty.Weights {
			multiple := q.coordinates[penalty.From+a].in(stable)
			cost += math.Exp(logWeights[j]) * weight * multiple * multiple
		}
	}
	if t := q.largest; t != nil {
		effects := stable[t.column:][:len(q.Levels)]
		cost += math.Exp(logWeights[t.weight]) * kernel.Dot(effects, effects)
	}
	return cost
}
