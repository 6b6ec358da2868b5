package linear

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Shifted is sums of the shifted columns that [Basis] describes.
type Shifted struct {
	sums  *System
	Basis *Basis
	// Scaling says how to standardise the columns.
	Scaling
}

// Scaling holds the mean and the scale of each shifted column, and then of the response.
type Scaling struct {
	// Means are all 0 in a model with no intercept, which could not undo them.
	Means []float64
	// Scales are standard deviations, or else the user's units. The scale is 0
	// for the intercept, and for a column that it accounts for.
	Scales []float64
}

// Spread is what a Scaling is made from, for one column.
type Spread struct {
	Mean, Variance float64
	Constant       bool
}

// NewScaling returns the scaling of columns, and then the response. Unless it
// standardises them, it keeps the user's units.
func (b *Basis) NewScaling(spreads []Spread, standardise bool) Scaling {
	s := Scaling{make([]float64, len(spreads)), make([]float64, len(spreads))}
	for j, spread := range spreads {
		if b.intercept {
			s.Means[j] = spread.Mean
		}
		switch {
		case spread.Constant && (b.intercept || spread.Mean == 0):
		case !standardise && j < len(b.exponents):
			s.Scales[j] = b.Unit(j)
		case spread.Constant:
			s.Scales[j] = math.Abs(spread.Mean)
		default:
			s.Scales[j] = math.Sqrt(spread.Variance)
		}
	}
	return s
}

// LeavingOut marks the estimates of the columns that have no scale as left out.
func (c Coefficients) LeavingOut(s Scaling, intercept bool) Coefficients {
	for j := range c.Estimates {
		if s.Scales[j] == 0 && (j > 0 || !intercept) {
			c.Estimates[j] = math.NaN()
		}
	}
	return c
}

// Shift consumes the sums.
func (s *System) Shift(standardise bool) *Shifted {
	b, n := NewBasis(s.Layout), s.Gram.n
	// Shifting cancels terms, and leaves the rounding of the largest.
	floors, cancelled, unit := s.floors(b), make([]float64, n), momentRounding
	sizes := s.sizes
	if sizes == nil {
		sizes = s.norms()
	}
	if s.Rough || s.roughSizes != nil {
		unit = 0x1p-48
	}
	for j, share := range b.shifts {
		weight := share.Weight.Neg()
		s.Gram.addRow(s.Gram.Row(j), share.Column, weight)
		for i := range s.Gram.outside {
			s.Gram.Row(i).Add(j, s.Gram.Row(i).At(share.Column).Mul(weight))
		}
		s.Totals.Add(j, s.Totals.At(share.Column).Mul(weight))
		cancelled[j] += math.Abs(weight.Hi) * (sizes[share.Column] + cancelled[share.Column])
	}
	for j, size := range cancelled {
		if size > 0 {
			floors[j] = math.Sqrt(unit) * (sizes[j] + size)
		}
	}
	spreads := make([]Spread, n)
	for j := range spreads {
		squares := s.centred(j, j).Hi
		spreads[j] = Spread{s.Totals.Hi[j] / s.Weight.Hi, squares / s.Weight.Hi, squares <= floors[j]*floors[j]}
	}
	return &Shifted{s, b, b.NewScaling(spreads, standardise)}
}

// Weight returns the sum of the weights, scaled as the sums are.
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
	if s.sums.Gram.addRow(scratch, i, dd.Of(1)); s.sums.Layout.Intercept {
		kernel.AddScaledDD(scratch, s.sums.Totals, s.sums.Totals.At(i).Div(s.sums.Weight).Neg())
	}
	return scratch.Hi
}

// SSE returns the framed sum of squared errors of coefficients, to eight
// digits: enough to rank fits, not to report on them.
func (s *Shifted) SSE(c []float64) float64 {
	g, p := &s.sums.Gram, len(c)
	sse := g.at(p, p).Hi
	for j, value := range c {
		if value == 0 {
			continue
		}
		sse += value * (value*g.at(j, j).Hi - 2*g.at(p, j).Hi)
		if g.has(j) {
			continue
		}
		row := g.Row(j).Hi
		if sse += 2 * value * kernel.Dot(c[:j], row); j < g.from {
			sse += 2 * value * kernel.Dot(c[g.from:g.to], row[g.from:])
		}
	}
	if sse < 1e-8*g.at(p, p).Hi { // float64 has kept too few of its digits
		return s.sums.SSE(c)
	}
	return sse
}

// eliminate works on a copy of the sums, with a framed ridge penalty on their diagonal.
func (s *Shifted) eliminate(penalty float64, threads int) *elimination {
	gram, p := s.sums.clone().Gram, s.sums.Layout.Width()
	first := 0
	if s.sums.Layout.Intercept {
		first = 1
	}
	floors, norms := make([]float64, p+1), s.sums.norms()
	for j := first; j < p; j++ {
		gram.set(j, j, gram.at(j, j).Add(dd.Product(s.Scales[j], s.Scales[j]).Mul(dd.Of(penalty))))
		if floors[j] = 0x1p-49 * norms[j]; s.Scales[j] == 0 {
			floors[j] = 1 + norms[j] // leaves it out
		}
	}
	return eliminate(gram, norms, floors, math.MaxInt64, threads)
}

// Ridge returns the coefficients under a framed ridge penalty, and their
// effective number: the trace of the hat matrix.
func (s *Shifted) Ridge(penalty float64, threads int) (c dd.Vector, parameters float64) {
	e := s.eliminate(penalty, threads)
	parameters = float64(e.found)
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

// Levels returns the range of the columns that are levels of the largest category, if it is large. No row is in two.
func (s *Shifted) Levels() (from, to int) { return s.sums.Gram.from, s.sums.Gram.to }

// Sparse reports whether most columns are levels of one category, which makes a Ridge cheap beside a dense matrix.
func (s *Shifted) Sparse() bool { return 4*s.sums.Gram.size() > 3*s.sums.Gram.n }
