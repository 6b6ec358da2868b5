package check

import (
	"math"

	"github.com/regress/regress/internal/design"
)

// series sums up the residuals of consecutive rows, and the steps of their response.
type series struct {
	rows                int64
	first               float64
	recent              [4]float64 // the latest residual first
	squares, neighbours float64    // Σ e², and Σ e times the e before it
	// near and far sum the squares of second differences, across one row and across two.
	near, far float64
	fourths   float64 // Σ of the near differences' fourth powers
	// The response's steps are counted between all neighbours, and between those with the same levels.
	overall, withinCells steps
}

// steps counts how a column changes from each row to the next.
type steps struct{ rises, falls, ties int64 }

func (s *steps) add(from, to float64) {
	switch {
	case to > from:
		s.rises++
	case to < from:
		s.falls++
	case to == from:
		s.ties++
	}
}

func (s *steps) take(other steps) {
	*s = steps{s.rises + other.rises, s.falls + other.falls, s.ties + other.ties}
}

func (s *steps) count() int64 { return s.rises + s.falls + s.ties }

// sorted reports whether the column is in order, or is a few long runs that are.
func (s *steps) sorted() bool {
	return s.count() >= 8 && s.rises+s.falls > 0 && 10*min(s.rises, s.falls) <= max(s.rises, s.falls)
}

// advances reports whether most steps go one way, as those of time do, even if it starts again for each group.
func (s *steps) advances() bool { return 3*max(s.rises, s.falls) > 2*s.count() }

func (s *series) add(residual float64) {
	e := &s.recent
	s.rows++
	if s.rows == 1 {
		s.first = residual
	}
	s.squares += residual * residual
	s.neighbours += residual * e[0]
	if s.rows > int64(len(e)) {
		near := residual - 2*e[0] + e[1]
		far := residual - 2*e[1] + e[3]
		s.near += near * near
		s.far += far * far
		s.fourths += near * near * near * near
	}
	*e = [4]float64{residual, e[0], e[1], e[2]}
}

// watchResponse counts the steps within a block. The categories are positions among its inputs.
func (s *series) watchResponse(y []float64, v *design.Values, categories []int) {
	for r := 1; r < v.N; r++ {
		same := true
		for _, i := range categories {
			same = same && v.Levels[i][r] == v.Levels[i][r-1]
		}
		s.overall.add(y[r-1], y[r])
		if same {
			s.withinCells.add(y[r-1], y[r])
		}
	}
}

// take moves a later series onto the end of s.
func (s *series) take(later *series) {
	if later.rows == 0 {
		return
	}
	s.rows += later.rows
	s.squares += later.squares
	s.neighbours += later.neighbours + s.recent[0]*later.first
	s.near += later.near
	s.far += later.far
	s.fourths += later.fourths
	s.recent = later.recent
	s.overall.take(later.overall)
	s.withinCells.take(later.withinCells)
	*later = series{}
}

// carriesOver reports whether each row's noise carries over to the next.
//
// Second differences remove the slow drift that sorting leaves. Those across
// two rows then have the variance of those across one if the noise is
// independent, 1.4 to 2 times it if the noise is autoregressive, and up to 16
// times it if all that is left is a smooth curve.
func (s *series) carriesOver(curved bool) bool {
	ratio := s.far / s.near
	rows := 3 * s.near * s.near / s.fourths // as if normal: fewer, where a few large ones make up the sums
	stdError := math.Sqrt(42/rows) / 3      // under independence
	return ratio > 1+max(0.25, 2.3*stdError) && (ratio < 3 || !curved)
}
