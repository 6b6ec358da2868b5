package reml

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"
)

// Posterior is a Solution, with what it takes of H⁻¹. Times σ², that is the Bayesian covariance of the coefficients.
//
// Let D be the levels' pivots, and W = D⁻¹C their products with the columns. Then H⁻¹ is V among the
// columns, −WV between levels and columns, and D⁻¹ + WVWᵀ among the levels, which is too large to form.
type Posterior struct {
	*Solution
	// Inverse is V.
	Inverse Matrix

	// These are of the levels' part of H⁻¹: its trace, and the sum of its squares.
	levelTrace, levelSquares float64
	// shared holds, for each column, the sum of the squares of its elements between it and the levels.
	shared []float64
}

// Posterior inverts H.
func (s *Solution) Posterior() *Posterior {
	p := &Posterior{Solution: s, Inverse: s.factor.inverse(), shared: make([]float64, len(s.Cross))}
	if s.Levels == nil {
		return p
	}
	// With M = WᵀWV, the trace is tr D⁻¹ + tr M, and the squares come to tr D⁻² + 2 tr(WᵀD⁻¹WV) + tr M².
	m := s.levelProducts(2).mirrored().times(p.Inverse)
	p.levelSquares = 2 * s.levelProducts(3).mirrored().inner(p.Inverse)
	for l := range s.Levels {
		p.levelTrace += 1 / s.pivot(l)
		p.levelSquares += 1 / (s.pivot(l) * s.pivot(l))
	}
	for i, row := range m {
		p.levelTrace += row[i]
		for j, value := range row {
			p.levelSquares += value * m[j][i]
			p.shared[j] += p.Inverse[i][j] * value
		}
	}
	return p
}

// EDF returns the effective degrees of freedom of some columns: their part in the trace of F = H⁻¹XᵀX = I − H⁻¹P.
func (p *Posterior) EDF(from, to int) (edf float64) {
	for i := from; i < to; i++ {
		edf += 1 - p.Inverse[i][i]*p.penalty[i]
	}
	return max(edf, 0)
}

// LevelEDF returns those of the levels.
func (p *Posterior) LevelEDF() float64 { return max(float64(len(p.Levels))-p.ridge*p.levelTrace, 0) }

// TotalEDF returns those of the whole fit.
func (p *Posterior) TotalEDF() float64 { return p.EDF(0, len(p.Cross)) + p.LevelEDF() }

// ReferenceDF is EDF for 2F − F², which allows for the bias of smoothing.
func (p *Posterior) ReferenceDF(from, to int) (df float64) {
	squares := make([]float64, len(p.Cross))
	for i := from; i < to; i++ {
		kernel.Multiply(squares, p.Inverse[i], p.Inverse[i])
		df += 1 - p.penalty[i]*(kernel.Dot(squares, p.penalty)+p.ridge*p.shared[i])
	}
	return df
}

// Pivots returns the levels' elements on the diagonal of H.
func (s *Solution) Pivots() []float64 {
	pivots := make([]float64, len(s.Levels))
	for l := range pivots {
		pivots[l] = s.pivot(l)
	}
	return pivots
}

// pull is Pⱼβ = λⱼDⱼβ for one weight, over the columns and the levels.
type pull struct{ columns, levels []float64 }

func (a pull) dot(b pull) float64 {
	return kernel.Dot(a.columns, b.columns) + kernel.Dot(a.levels, b.levels)
}

// derivatives returns the first two of the criterion, by ρ.
func (p *Posterior) derivatives() (gradient []float64, hessian Matrix) {
	gradient, hessian = p.determinantDerivatives()
	pulls, costs := make([]pull, p.Size()), make([]float64, p.Size())
	for j := range pulls {
		pulls[j] = p.pull(j, p.Coefficients, p.Effects)
		costs[j] = pulls[j].dot(pull{p.Coefficients, p.Effects}) // βᵀPⱼβ, the derivative of R
	}
	precision := p.precision()
	for j, own := range pulls {
		var moved pull
		moved.columns, moved.levels = p.divide(own.columns, own.levels)
		gradient[j] += precision * costs[j]
		hessian[j][j] += precision * costs[j]
		for k := range j + 1 {
			hessian[j][k] -= 2 * precision * moved.dot(pulls[k])
			if p.Variance == 0 {
				hessian[j][k] -= precision * costs[j] * costs[k] / p.residual
			}
		}
	}
	return gradient, hessian.mirrored()
}

// pull returns Pⱼ times a vector.
func (s *Solution) pull(j int, columns, levels []float64) pull {
	own := pull{make([]float64, len(s.Cross)), make([]float64, len(s.Levels))}
	if j == len(s.Penalties) {
		kernel.AddScaled(own.levels, levels, s.ridge)
		return own
	}
	penalty := s.Penalties[j]
	kernel.Multiply(penalty.of(own.columns), s.scaled(j), penalty.of(columns))
	return own
}

// cost returns xᵀPⱼx for such a vector.
func (s *Solution) cost(j int, columns, levels []float64) float64 {
	return s.pull(j, columns, levels).dot(pull{columns, levels})
}

// scaled returns the diagonal of Pⱼ, on its own columns.
func (s *Solution) scaled(j int) []float64 {
	scaled := make([]float64, len(s.Penalties[j].Weights))
	kernel.AddScaled(scaled, s.Penalties[j].Weights, math.Exp(s.LogWeights[j]))
	return scaled
}

// determinantDerivatives returns those of log|H| − log|P|₊, and only the lower triangle of the second.
// For a matrix A that is either, they are tr(A⁻¹Pⱼ), and δⱼₖ·tr(A⁻¹Pⱼ) − tr(A⁻¹PⱼA⁻¹Pₖ).
func (p *Posterior) determinantDerivatives() (gradient []float64, hessian Matrix) {
	gradient, hessian = make([]float64, p.Size()), NewMatrix(p.Size())
	last := len(p.Penalties)
	scaled := make([][]float64, last)
	squares, sums := make([]float64, len(p.Cross)), make([]float64, len(p.Cross))
	for j, penalty := range p.Penalties {
		scaled[j] = p.scaled(j)
		clear(sums) // the diagonal of H⁻¹PⱼH⁻¹ − P⁻¹PⱼP⁻¹
		for a, weight := range scaled[j] {
			if weight > 0 {
				i := penalty.From + a
				gradient[j] += weight * (p.Inverse[i][i] - 1/p.penalty[i])
				kernel.Multiply(squares, p.Inverse[i], p.Inverse[i])
				squares[i] -= 1 / (p.penalty[i] * p.penalty[i])
				kernel.AddScaled(sums, squares, weight)
			}
		}
		hessian[j][j] = gradient[j]
		for k, other := range p.Penalties[:j+1] {
			hessian[j][k] -= kernel.Dot(scaled[k], other.of(sums))
		}
		if p.Levels != nil {
			hessian[last][j] = -p.ridge * kernel.Dot(scaled[j], penalty.of(p.shared))
		}
	}
	if p.Levels != nil {
		gradient[last] = -p.LevelEDF()
		hessian[last][last] = p.ridge*p.levelTrace - p.ridge*p.ridge*p.levelSquares
	}
	return gradient, hessian
}
