package linear

import (
	"math"
	"slices"
)

// The usual relative errors of a moment, summed in double-double and in float64.
const extendedUnit, roughUnit = 0x1p-104, 0x1p-53

// floors returns, for each column and the response, the norm that rounding alone could give it.
func (s *System) floors(b *Basis) []float64 {
	const (
		// The relative error of a number on arrival. It covers the 15 digits that spreadsheets and R write.
		inputRounding = 0x1p-48
		// The square roots of the worst relative errors of a moment.
		extendedRounding, roughRounding = 0x1p-45, 0x1p-24
	)
	sizes := s.roundingSizes()
	rounding := extendedRounding
	if s.Rough {
		rounding = roughRounding
	}
	floors := b.noise(s.norms())
	for j, noise := range floors {
		floors[j] = max(inputRounding*noise, rounding*sizes[j])
	}
	for j, size := range s.roughSizes {
		floors[j] = max(floors[j], roughRounding*size)
	}
	for j, own := range s.errors {
		floors[j] = max(floors[j], own)
	}
	return floors
}

// estimate sets the coefficients, and bounds their error.
//
// A relative error u in each moment moves coefficient j by about
// u·sensitivity·√variance(j). The sensitivity is the size of the terms that
// cancel in the residual, times the root of the greatest variance inflation.
func (s *Solution) estimate(stableVariances []float64) {
	e := s.elimination
	p := s.Layout.Width()
	var inflation, size float64
	coefficients := e.coefficients()
	for j, multiple := range coefficients.Hi {
		inflation = max(inflation, stableVariances[j]*e.norms[j]*e.norms[j])
		size = math.Hypot(size, multiple*e.norms[j])
	}
	size = math.Hypot(size, e.norms[p])
	sensitivity := size * math.Sqrt(inflation)
	// A coefficient that is below the rounding of the arithmetic is a zero.
	cleaned := func(value, variance float64) float64 {
		if math.Abs(value) <= 0x1p-102*sensitivity*math.Sqrt(variance) && variance <= math.MaxFloat64 {
			return 0
		}
		return value
	}

	s.Stable = slices.Clone(coefficients.Hi)
	s.basis.toPlainFit(coefficients)
	s.Estimates = make([]float64, p)
	u := extendedUnit
	if s.Rough {
		u = roughUnit
	}
	s.inflation = inflation
	s.rounding = u * max(inflation, 1)
	bound := s.rounding
	residualSD := max(math.Sqrt(s.sse.Hi), 0x1p-53*size) / math.Sqrt(float64(s.Rows))
	for j, plain := range coefficients.Hi {
		s.Stable[j] = cleaned(s.Stable[j], stableVariances[j])
		s.Estimates[j] = s.basis.toUnits(j, cleaned(plain, s.variances[j]))
		switch {
		case e.kept(j):
			// Digits of a coefficient far below its own standard error are not worth a second pass.
			magnitude := max(math.Abs(plain)/math.Sqrt(s.variances[j]), residualSD/8)
			bound = max(bound, u*sensitivity/magnitude)
		case e.norms[j] > 0 && s.Rough: // float64 sums cannot tell a dependent column from a nearly dependent one
			bound = math.Inf(1)
			s.Estimates[j] = math.NaN()
		default:
			s.Estimates[j] = math.NaN()
		}
	}
	if size > 0 {
		s.ErrorBound = bound
	}
	if size > 0 && (s.Rough || s.sse.Hi > 0) {
		s.SSEErrorBound = u * size * size / s.sse.Hi
	}
}

// PivotError returns the relative error that the rounding of the moments leaves in a pivot, and so in any variance.
func (s *Solution) PivotError() float64 { return s.rounding }
