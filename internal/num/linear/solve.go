package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
)

// TenDigits is the error bound that gives ten digits, with a margin.
const TenDigits = 2e-11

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
	small := l.Width() <= MaxColumns // enough to do without its block
	if copied != nil && !s.saturated() {
		s.exchanged = s.exchange()
	}
	if s.outOfOrder() {
		if small {
			return Solve(copied.InOrder(), threads)
		}
		s.exchanged = nil
	}
	if s.exchanged != nil {
		for j := range s.exchanged {
			floors[j] = math.MaxFloat64 // leaves it out
		}
		s.elimination = eliminate(copied.clone().Gram, norms, floors, sums.Rows, threads)
	}
	s.Rank = s.elimination.rank
	s.basis.leaveOut(s)
	s.conclude()
	if small && !s.Rough && max(s.ErrorBound, s.SSEErrorBound) > TenDigits && s.cellErrorBound() > 0 {
		return Solve(copied.InOrder(), threads) // which a Refiner can mend
	}
	return s
}

// saturated reports whether the rows are so few that any further column depends on all the others.
func (s *Solution) saturated() bool { return int64(s.elimination.rank) == s.Rows }

// outOfOrder reports whether taking the block first left out the wrong columns, and no exchange will mend that.
func (s *Solution) outOfOrder() bool {
	e, l := s.elimination, s.Layout
	if e.depth() == 0 {
		return false
	}
	for j := range l.Width() {
		_, leftOut := s.exchanged[j]
		if s.saturated() && !e.has(j) && j < e.end() && !e.kept(j) && e.norms[j] > 0 {
			return true
		}
		// A plain coefficient would then draw on other cells than its own.
		sharesExchanged := func(share design.Share) bool { return s.exchanged[share.Column].Len() > 0 }
		if e.has(j) && e.kept(j) && !leftOut && slices.ContainsFunc(s.basis.shares[j], sharesExchanged) {
			return true
		}
	}
	return false
}

// cellErrorBound returns the error that a Refiner would leave: that of nearly dependent columns within a cell of the block.
func (s *Solution) cellErrorBound() float64 {
	const negligible = 1e16
	if inflation := s.elimination.cellInflation(); inflation > negligible {
		return extendedUnit * inflation
	}
	return 0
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
