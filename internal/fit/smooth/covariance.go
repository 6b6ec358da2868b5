package smooth

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/reml"
)

// covariance returns the Bayesian one of the stable coefficients, given the framed variance.
// The random intercept with the most levels is kept as a diagonal, even if it was left out for having a level for each row.
func (s *solution) covariance(variance, df float64) *linear.Covariance {
	const rigid = 1e100 // the pivot of a level that has no variance
	l := s.q.layout
	for _, t := range s.q.terms {
		if !t.Random() || t.weight >= 0 || t.groups <= max(len(s.Levels), 1) {
			continue
		}
		if dense := s.dense(); dense != nil {
			return dense.covarianceBeside(t.column, slices.Repeat([]float64{rigid}, l.Starts[t.To]-t.column), variance, df)
		}
	}
	from := 0
	if s.q.largest != nil {
		from = s.q.largest.column
	}
	return s.covarianceBeside(from, s.Pivots(), variance, df)
}

// dense returns the same fit with the problem's Levels among its columns, or nil if rounding leaves that singular.
func (s *solution) dense() *solution {
	t, q := s.q.largest, *s.q
	if t == nil {
		return s
	}
	ridge := reml.Penalty{From: len(q.coordinates), Weights: slices.Repeat([]float64{1}, len(t.coordinates))}
	q.Penalties = append(slices.Clip(q.Penalties), ridge)
	q.coordinates = slices.Concat(q.coordinates, t.coordinates)
	q.largest = nil
	own := q.with(q.sums, q.Variance)
	solved := own.Solve(s.LogWeights)
	if math.IsInf(solved.Criterion, 1) {
		return nil
	}
	return &solution{Posterior: solved.Posterior(), q: own}
}

// covarianceBeside is covariance, given the first column of the diagonal and its pivots. No coordinate has those columns.
func (s *solution) covarianceBeside(from int, pivots []float64, variance, df float64) *linear.Covariance {
	position := func(column int) int { // among those that are not on the diagonal
		if column >= from {
			return column - len(pivots)
		}
		return column
	}
	inverse := reml.NewMatrix(s.q.layout.Width() - len(pivots))
	row := make([]float64, len(inverse))
	for i, c := range s.q.coordinates {
		clear(row)
		for j, other := range s.q.coordinates {
			other.first = position(other.first)
			other.addTo(row, s.Inverse[i][j])
		}
		for k, weight := range c.weights {
			kernel.AddScaled(inverse[position(c.first)+k*c.stride], row, weight)
		}
	}
	return s.q.sums.Posterior(inverse, from, pivots, variance, df)
}
