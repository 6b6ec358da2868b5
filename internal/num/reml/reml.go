// Package reml solves penalised least squares, with the weight of each penalty chosen by restricted maximum likelihood.
//
// The coefficients β minimise R = ‖y − Xβ‖² + βᵀPβ, where P = Σ λⱼDⱼ and every Dⱼ is diagonal. That is the mixed
// model in which each penalised coefficient is normal with the variance σ²/P. With H = XᵀX + P, the λ minimise
//
//	log|H| − log|P|₊ + R/σ²          if σ² is known, and otherwise
//	log|H| − log|P|₊ + (n − m)·log R
//
// where m counts the unpenalised columns. This criterion is −2 times the restricted log-likelihood, but for a constant.
// It needs only the moments, and is minimised by Newton's method in ρ = log λ (Wood, 2011).
package reml

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Problem is the moments of some columns, and their penalties. The unpenalised columns must be independent.
type Problem struct {
	// Gram is XᵀX and Cross is Xᵀy, for the columns that are solved together.
	Gram  Matrix
	Cross []float64
	// Squares is yᵀy, over so many Rows.
	Squares, Rows float64
	// Variance is σ², or 0 if it is not known.
	Variance  float64
	Penalties []Penalty
	// Levels are further columns, of which no two share a row, so that they are eliminated one by one.
	// If there are any, they have a ridge of their own, whose weight follows those of the Penalties.
	Levels []Level
}

// Penalty is the diagonal of a D, on the columns From one on.
type Penalty struct {
	From    int
	Weights []float64
}

// of returns the penalty's part of a vector over the columns.
func (p Penalty) of(x []float64) []float64 { return x[p.From:][:len(p.Weights)] }

// Level is the moments of one of the Levels: with itself, with the response, and with those Columns that share its rows.
type Level struct {
	Weight, Cross float64
	Columns       []int // ascending
	Products      []float64
}

// dot returns the level's products times a vector over the columns.
func (l *Level) dot(x []float64) (sum float64) {
	for k, j := range l.Columns {
		sum += l.Products[k] * x[j]
	}
	return sum
}

// addTo adds a multiple of the level's products to such a vector.
func (l *Level) addTo(x []float64, multiple float64) {
	for k, j := range l.Columns {
		x[j] += multiple * l.Products[k]
	}
}

// Size returns the number of weights λ.
func (p *Problem) Size() int { return len(p.Penalties) + min(len(p.Levels), 1) }

// Solution is the fit under some weights.
type Solution struct {
	*Problem
	// LogWeights is ρ.
	LogWeights []float64
	// Coefficients are those of the columns, and Effects those of the Levels.
	Coefficients, Effects []float64
	// Criterion is infinite if rounding has left H singular. Nothing else is set then.
	Criterion float64

	penalty  []float64 // the diagonal of P, on the columns
	ridge    float64   // and on the levels
	factor   *cholesky // of what is left of H once the levels are eliminated
	residual float64   // R
	freedom  float64   // n − m
}

// Solve returns the fit at some ρ.
func (p *Problem) Solve(logWeights []float64) *Solution {
	s := &Solution{Problem: p, LogWeights: logWeights, Criterion: math.Inf(1), penalty: make([]float64, len(p.Cross))}
	for j, penalty := range p.Penalties {
		kernel.AddScaled(penalty.of(s.penalty), penalty.Weights, math.Exp(logWeights[j]))
	}
	if p.Levels != nil {
		s.ridge = math.Exp(logWeights[len(p.Penalties)])
	}
	reduced := s.levelProducts(1)
	for i, row := range reduced {
		for j := range i + 1 {
			row[j] = p.Gram[i][j] - row[j]
		}
		row[i] += s.penalty[i]
	}
	if s.factor = factorise(reduced); s.factor == nil {
		return s
	}
	levelCross := make([]float64, len(p.Levels))
	for l := range p.Levels {
		levelCross[l] = p.Levels[l].Cross
	}
	s.Coefficients, s.Effects = s.divide(p.Cross, levelCross)
	explained := kernel.Dot(s.Coefficients, p.Cross) + kernel.Dot(s.Effects, levelCross)
	s.residual = max(p.Squares-explained, 1e-15*p.Squares, 1e-300)
	s.evaluate()
	return s
}

// evaluate sets the criterion.
func (s *Solution) evaluate() {
	s.Criterion, s.freedom = s.factor.logDeterminant(), s.Rows
	for _, penalty := range s.penalty {
		if penalty > 0 {
			s.Criterion -= math.Log(penalty)
		} else {
			s.freedom--
		}
	}
	for l := range s.Levels {
		s.Criterion += math.Log1p(s.Levels[l].Weight / s.ridge)
	}
	if s.Variance > 0 {
		s.Criterion += s.residual / s.Variance
	} else {
		s.Criterion += s.freedom * math.Log(s.residual)
	}
}

// precision returns 1/σ², which is the derivative of the criterion by R.
func (s *Solution) precision() float64 {
	if s.Variance > 0 {
		return 1 / s.Variance
	}
	return s.freedom / s.residual
}

// pivot returns a level's element on the diagonal of H.
func (s *Solution) pivot(level int) float64 { return s.Levels[level].Weight + s.ridge }

// divide returns H⁻¹ times a vector, which is over the columns and then the levels.
func (s *Solution) divide(columns, levels []float64) (_, _ []float64) {
	columns, levels = slices.Clone(columns), slices.Clone(levels)
	for l, value := range levels {
		s.Levels[l].addTo(columns, -value/s.pivot(l))
	}
	s.factor.solve(columns)
	for l, value := range levels {
		levels[l] = (value - s.Levels[l].dot(columns)) / s.pivot(l)
	}
	return columns, levels
}

// levelProducts returns the lower triangle of Σ ccᵀ/pivotᵖ, over the products c of each level.
func (s *Solution) levelProducts(power float64) Matrix {
	sum := NewMatrix(len(s.Cross))
	spread := make([]float64, len(s.Cross))
	for l := range s.Levels {
		level, scale := &s.Levels[l], math.Pow(s.pivot(l), -power)
		if n := len(level.Columns); n < 16 || n < len(spread)/8 {
			for a, i := range level.Columns {
				row, multiple := sum[i], scale*level.Products[a]
				for b, j := range level.Columns[:a+1] {
					row[j] += multiple * level.Products[b]
				}
			}
			continue
		}
		clear(spread) // with so many products, whole rows are quicker
		level.addTo(spread, 1)
		for _, i := range level.Columns {
			kernel.AddScaled(sum[i], spread[:i+1], scale*spread[i])
		}
	}
	return sum
}
