package linear

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Shifted is the normal equations in the shifted columns.
type Shifted struct {
	sums  *System
	Basis *Basis
	// Scaling says how to standardise the columns.
	Scaling
	// floors holds the norm that rounding alone could give each column.
	floors []float64
}

// Shift rewrites the sums for the shifted columns. It consumes them.
func (s *System) Shift(standardise bool) *Shifted {
	b := NewBasis(s.Layout)
	floors := s.floors(b)
	sizes := s.roundingSizes()
	unit := momentRounding
	if s.Rough || s.roughSizes != nil {
		unit = 0x1p-48
	}
	cancelled := make([]float64, s.Gram.n) // the norm of all that is taken from each column
	for j, share := range b.shifts {
		factor := share.Weight.Neg()
		s.addToColumn(j, share.Column, factor)
		cancelled[j] += math.Abs(factor.Hi) * (sizes[share.Column] + cancelled[share.Column])
	}
	// Shifting cancels terms, and leaves the rounding of the largest.
	for j, size := range cancelled {
		if size > 0 {
			floors[j] = math.Sqrt(unit) * (sizes[j] + size)
		}
	}
	spreads := make([]Spread, s.Gram.n)
	for j := range spreads {
		squares := s.centred(j, j).Hi
		spreads[j] = Spread{
			Mean:     s.Totals.Hi[j] / s.Weight.Hi,
			Variance: squares / s.Weight.Hi,
			Constant: squares <= floors[j]*floors[j],
		}
	}
	return &Shifted{s, b, b.NewScaling(spreads, standardise), floors}
}

// addToColumn rewrites the sums as if a multiple of another column had been added to column j.
func (s *System) addToColumn(j, other int, factor dd.Float) {
	s.Gram.addToColumn(j, other, factor)
	s.Totals.Add(j, s.Totals.At(other).Mul(factor))
}

// Weight returns the framed sum of the weights.
func (s *Shifted) Weight() float64 { return s.sums.Weight.Hi }

// Squares returns the sum of a column's squares, about its mean if the model has an intercept.
func (s *Shifted) Squares(j int) float64 {
	if s.sums.Layout.Intercept {
		return s.sums.centred(j, j).Hi
	}
	return s.sums.Gram.at(j, j).Hi
}

// Products returns the sums of the products of column i with every column, and
// then the response. They are about the means if the model has an intercept.
func (s *Shifted) Products(i int, scratch dd.Vector) []float64 {
	scratch.Clear()
	s.sums.Gram.addRow(scratch, i, dd.Of(1))
	if s.sums.Layout.Intercept {
		mean := s.sums.Totals.At(i).Div(s.sums.Weight)
		kernel.AddScaledDD(scratch, s.sums.Totals, mean.Neg())
	}
	return scratch.Hi
}

// SSE returns the framed sum of squared errors of coefficients, to eight
// digits: enough to rank fits, not to report on them.
func (s *Shifted) SSE(c []float64) float64 {
	g := &s.sums.Gram
	p := len(c)
	sse := g.at(p, p).Hi
	for j, value := range c {
		if value == 0 {
			continue
		}
		sse += value * (value*g.at(j, j).Hi - 2*g.at(p, j).Hi)
		sse += 2 * value * g.halfProduct(j, c)
	}
	if sse < 1e-8*g.at(p, p).Hi { // float64 has kept too few of its digits
		return s.sums.SSE(c)
	}
	return sse
}

// Levels returns the range of the columns that are levels of the largest category, if it is large. No row is in two.
func (s *Shifted) Levels() (from, to int) {
	levels := s.sums.Gram.levels(s.sums.Layout)
	return levels.first(), levels.end()
}

// Sparse reports whether most columns are levels of one category.
func (s *Shifted) Sparse() bool {
	from, to := s.Levels()
	return 4*(to-from) > 3*s.sums.Gram.n
}

// DenseColumns returns how many columns a Ridge solves together, with each level's own.
func (s *Shifted) DenseColumns() int { return s.sums.Gram.rowsKept(s.sums.Gram.n - 1) }
