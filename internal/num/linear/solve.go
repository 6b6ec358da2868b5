package linear

import (
	"math"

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
	sse, total  dd.Float  // framed
	variances   []float64 // of the scaled plain coefficients, for a residual variance of 1
}

// Solve solves the normal equations. It consumes the Gram matrix of the sums.
func Solve(sums *System, threads int) *Solution {
	l := sums.Layout
	s := &Solution{System: sums, basis: NewBasis(l)}
	norms := sums.norms()
	floors := sums.floors(s.basis)
	s.total = sums.totalSquares(floors)
	var copied *System // for a second elimination, which only a model with categories may need
	if len(l.Categories) > 0 {
		copied = sums.clone()
	}
	s.elimination = eliminate(sums.Gram, norms, floors, sums.Rows, threads)
	sums.Gram = Gram{}
	if s.outOfOrder() && l.Width() <= MaxColumns {
		return Solve(copied.InOrder(), threads)
	}
	if copied != nil && !s.saturated() {
		s.exchanged = s.exchange()
	}
	if s.exchanged != nil {
		for j := range s.exchanged {
			floors[j] = math.MaxFloat64 // leaves it out
		}
		s.elimination = eliminate(copied.Gram, norms, floors, sums.Rows, threads)
	}
	s.Rank = s.elimination.rank
	s.basis.leaveOut(s)
	s.conclude()
	return s
}

// saturated reports whether the rows are so few that any further column depends on all the others.
func (s *Solution) saturated() bool { return int64(s.elimination.rank) == s.Rows }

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
	e := s.elimination
	p := s.Layout.Width()
	if e.kept(p) {
		s.sse = e.pivot(p)
	}
	s.variances = e.inverseDiagonal(s.basis.toPlain)
	s.estimate(e.inverseDiagonal(nil))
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
