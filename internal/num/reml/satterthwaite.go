package reml

import (
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Satterthwaite gives the degrees of freedom of a t whose variance rests on weights that were estimated (Satterthwaite, 1946).
//
// A combination cᵀβ has the estimated variance v = σ²·cᵀH⁻¹c, where σ² is a multiple of R. A scaled χ² on ν degrees of
// freedom has var(log v) ≈ 2/ν. The noise adds 2/ResidualDF to that variance, and the weights add 2·gᵀC⁻¹g, where g
// is the gradient of log v by ρ, and C is the curvature of the criterion.
type Satterthwaite struct {
	solution   *Solution
	residualDF float64
	weights    []int
	curvature  *cholesky // among those weights, or nil if they are taken as known
	slopes     []float64 // of log R, by each of them
}

// Satterthwaite allows for the error of some of the weights, and takes the others as known. The variance must be unknown.
func (p *Posterior) Satterthwaite(weights []int, residualDF float64) *Satterthwaite {
	gradient, hessian := p.derivatives()
	s := &Satterthwaite{solution: p.Solution, residualDF: residualDF, weights: weights}
	curvature := NewMatrix(len(weights))
	for a, j := range weights {
		cost := p.cost(j, p.Coefficients, p.Effects)
		if gradient[j] > 1 {
			// The weight has met its bound, since its columns leave no noise. They alone give the variance, on their effective df.
			s.residualDF = p.precision()*cost - gradient[j]
			return s
		}
		for b, k := range weights {
			curvature[a][b] = hessian[j][k]
		}
		s.slopes = append(s.slopes, cost/p.residual)
	}
	s.curvature = factorise(curvature)
	return s
}

// DF returns those of a combination of the columns and the levels.
func (s *Satterthwaite) DF(columns, levels []float64) float64 {
	if s.curvature == nil {
		return s.residualDF
	}
	movedColumns, movedLevels := s.solution.divide(columns, levels)
	variance := kernel.Dot(columns, movedColumns) + kernel.Dot(levels, movedLevels)
	if !(variance > 0) {
		return s.residualDF
	}
	gradient := make([]float64, len(s.weights))
	for a, j := range s.weights {
		gradient[a] = s.slopes[a] - s.solution.cost(j, movedColumns, movedLevels)/variance
	}
	divided := slices.Clone(gradient)
	s.curvature.solve(divided)
	return 1 / (1/s.residualDF + kernel.Dot(gradient, divided))
}
