package linear

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
)

// Ridge returns the coefficients under a framed ridge penalty, and their
// effective number: the trace of the hat matrix.
func (s *Shifted) Ridge(penalty float64, threads int) (c dd.Vector, parameters float64) {
	e := s.eliminate(penalty, threads)
	parameters = float64(e.rank)
	for j, inverse := range e.inverseDiagonal(nil) {
		parameters -= penalty * s.Scales[j] * inverse * s.Scales[j]
	}
	c = e.coefficients()
	for j, value := range c.Hi {
		if math.Abs(value)*e.norms[j] < 0x1p-100*e.norms[c.Len()] { // below the rounding of the arithmetic
			c.Set(j, dd.Float{})
		}
	}
	return c, parameters
}

// eliminate works on a copy of the sums, with a framed ridge penalty on their diagonal.
func (s *Shifted) eliminate(penalty float64, threads int) *elimination {
	gram := s.sums.clone().Gram
	p := s.sums.Layout.Width()
	first := 0
	if s.sums.Layout.Intercept {
		first = 1
	}
	floors := make([]float64, p+1)
	norms := s.sums.norms()
	for j := first; j < p; j++ {
		gram.set(j, j, gram.at(j, j).Add(s.ridgeOn(j, penalty)))
		floors[j] = 0x1p-49 * norms[j]
		if s.Scales[j] == 0 {
			floors[j] = 1 + norms[j] // above the whole column, which leaves it out
		}
	}
	return eliminate(gram, norms, floors, math.MaxInt64, threads)
}

// ridgeOn returns what a ridge on the standardised columns adds to the diagonal at shifted column j.
func (s *Shifted) ridgeOn(j int, penalty float64) dd.Float {
	return dd.Product(s.Scales[j], s.Scales[j]).Mul(dd.Of(penalty))
}
