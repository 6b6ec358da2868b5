package smooth

import (
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/reml"
)

// ownDF returns the degrees of freedom of each combination of the stable coefficients: a treatment that was given to whole
// levels has about as many as there are levels. It is nil unless the model is of least squares, with a random intercept.
func (s *solution) ownDF(m *model) func(linear.Combination) float64 {
	if m.family != nil || m.DF == 0 || !slices.ContainsFunc(s.q.terms, (*term).Random) {
		return nil
	}
	satterthwaite := sync.OnceValue(func() *reml.Satterthwaite {
		var weights []int
		residualDF := m.DF
		for _, t := range s.q.terms {
			if t.Random() && t.weight >= 0 && !s.gone(t) {
				weights = append(weights, t.weight)
				residualDF += s.edf(t) // REML's noise has those of the random intercepts too
			}
		}
		return s.Satterthwaite(weights, residualDF)
	})
	return func(x linear.Combination) float64 { return satterthwaite().DF(s.q.inProblem(x)) }
}

// inProblem returns a multiple of a combination of the stable coefficients, as one of the problem's columns and levels.
func (q *equations) inProblem(x linear.Combination) (columns, levels []float64) {
	scale := 0.0 // keeps the squares in range
	for _, e := range x {
		scale = max(scale, math.Abs(e.Weight.Hi))
	}
	weights := make([]float64, q.layout.Width())
	for _, e := range x {
		weights[e.Index] = e.Weight.Hi / scale
	}
	for _, c := range q.coordinates {
		columns = append(columns, c.dot(weights))
	}
	if q.largest != nil {
		levels = weights[q.largest.column:][:len(q.Levels)]
	}
	return columns, levels
}
