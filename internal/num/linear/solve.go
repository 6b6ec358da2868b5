package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
)

// Solution is the least-squares fit to some moments.
type Solution struct {
	*System
	Rank int
	Coefficients
	// ErrorBound and SSEErrorBound estimate the largest relative errors that the rounding
	// of the moments left in the coefficients, and in the SSE.
	ErrorBound, SSEErrorBound float64

	elimination *elimination
	exchanged   map[int]dd.Vector // the null vectors, if the elimination's own are not
	basis       *Basis
	inflation   float64   // the greatest variance inflation factor of a stable column
	rounding    float64   // the relative error of a pivot
	sse, total  dd.Float  // framed, as are the moments
	variances   []float64 // of the plain coefficients, framed, for a residual variance of 1
}

// The usual relative errors of a moment, summed in double-double and in float64.
const extendedUnit, roughUnit = 0x1p-104, 0x1p-53

// Solve solves the normal equation. It consumes the Gram matrix of the sums.
func Solve(sums *System, threads int) *Solution {
	l := sums.Layout
	s := &Solution{System: sums, basis: NewBasis(l)}
	norms, floors := sums.norms(), sums.floors(s.basis)
	s.total = sums.totalSquares(floors)
	var spare *System // for a second elimination, which only levels can call for
	if len(l.Categories) > 0 {
		spare = sums.clone()
	}
	s.elimination = eliminate(sums.Gram, norms, floors, sums.Rows, threads)
	sums.Gram = Gram{}
	if s.outOfOrder() && l.Width() <= MaxColumns {
		return Solve(spare.InOrder(), threads)
	}
	if spare != nil && !s.saturated() {
		s.exchanged = s.exchange()
	}
	if s.exchanged != nil {
		for j := range s.exchanged {
			floors[j] = math.MaxFloat64 // leaves it out
		}
		s.elimination = eliminate(spare.Gram, norms, floors, sums.Rows, threads)
	}
	s.Rank = s.elimination.found
	s.basis.leaveOut(s)
	s.conclude()
	return s
}

// saturated reports whether the rows are so few that any further column depends on all the others.
func (s *Solution) saturated() bool { return int64(s.elimination.found) == s.Rows }

// outOfOrder reports whether taking the block first cost an earlier column that should have been kept.
func (s *Solution) outOfOrder() bool {
	e, l := s.elimination, s.Layout
	for j := range e.from {
		if !e.kept(j) && e.norms[j] > 0 && (s.saturated() || !Absorbs(l, l.EffectOf(e.from), l.EffectOf(j))) {
			return true
		}
	}
	return false
}

// conclude derives the results from the elimination.
func (s *Solution) conclude() {
	e, p := s.elimination, s.Layout.Width()
	if e.kept(p) {
		s.sse = e.pivot(p)
	}
	s.variances = e.inverseDiagonal(s.basis.toPlain)
	s.estimate(e.inverseDiagonal(nil))
}

// floors returns, for each column and the response, the norm that rounding alone could give it.
func (s *System) floors(b *Basis) []float64 {
	const (
		// The relative error of a number on arrival. It covers the 15 digits that spreadsheets and R write.
		inputRounding = 0x1p-48
		// The square roots of the worst relative errors of a moment.
		extendedRounding, roughRounding = 0x1p-45, 0x1p-24
	)
	sizes, rounding := s.sizes, extendedRounding
	if sizes == nil {
		sizes = s.norms()
	}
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
	return floors
}

// totalSquares returns the SSE of the mean, or of 0 in a model with no intercept.
func (s *System) totalSquares(floors []float64) dd.Float {
	p := s.Layout.Width()
	total := s.Gram.at(p, p)
	if s.Layout.Intercept {
		total = s.centred(p, p)
	}
	if total.Hi <= floors[p]*floors[p] {
		return dd.Float{} // the response is constant
	}
	return total
}

// estimate sets the coefficients, and bounds their error.
func (s *Solution) estimate(stableVariances []float64) {
	e, p := s.elimination, s.Layout.Width()
	// A relative error u in each moment moves coefficient j by about u·sensitivity·√variance(j).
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
	s.inflation, s.rounding = inflation, u*max(inflation, 1)
	doubt := s.rounding
	spread := max(math.Sqrt(s.sse.Hi), 0x1p-53*size) / math.Sqrt(float64(s.Rows))
	for j, plain := range coefficients.Hi {
		s.Stable[j] = cleaned(s.Stable[j], stableVariances[j])
		s.Estimates[j] = s.basis.toUnits(j, cleaned(plain, s.variances[j]))
		switch {
		case e.kept(j):
			// Digits of a coefficient far below its own standard error are not worth a second pass.
			doubt = max(doubt, u*sensitivity/max(math.Abs(plain)/math.Sqrt(s.variances[j]), spread/8))
		case e.norms[j] > 0 && s.Rough:
			doubt = math.Inf(1)
			fallthrough
		default:
			s.Estimates[j] = math.NaN()
		}
	}
	if size > 0 {
		s.ErrorBound = doubt
	}
	if size > 0 && (s.Rough || s.sse.Hi > 0) {
		s.SSEErrorBound = u * size * size / s.sse.Hi
	}
}
