package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Basis converts between plain, stable and shifted coordinates.
type Basis struct {
	shares    [][]design.Share // by stable column: its shares of earlier scaled plain columns
	exponents []int            // a scaled plain column is 2^exponent times the plain one
	response  design.Frame
	intercept bool
	// relations holds one for each column that was left out, and yet has a share in one that was kept.
	relations []relation
}

// relation is a combination of scaled plain columns that is 0 on every row, and that includes a left-out column.
type relation struct {
	column int
	dd.Vector
}

// NewBasis returns the conversions for a layout.
func NewBasis(l *design.Layout) *Basis {
	b := &Basis{response: l.TargetFrame(), intercept: l.Intercept}
	b.shares, b.exponents = l.Expansion()
	return b
}

// noise returns how far each column, and the response, would move if every input
// changed by its own size. An input's rounding is relative to its size before centring.
func (b *Basis) noise(norms []float64) []float64 {
	noise := slices.Clone(norms)
	for j, shares := range b.shares {
		for _, share := range shares {
			if share.Adjacent {
				noise[j] += math.Abs(share.Weight.Hi) * norms[share.Column]
			}
		}
	}
	noise[len(b.shares)] += math.Abs(b.response.Shift()) * norms[0]
	return noise
}

// leaveOut makes toPlain avoid the columns that a solution left out.
func (b *Basis) leaveOut(s *Solution) {
	shared := make([]bool, len(b.shares))
	for j, shares := range b.shares {
		for _, share := range shares {
			shared[share.Column] = shared[share.Column] || s.elimination.kept(j)
		}
	}
	for j := range shared {
		if shared[j] && !s.elimination.kept(j) {
			zero := s.nullVector(j)
			b.toPlain(zero)
			b.relations = append(b.relations, relation{j, zero})
		}
	}
}

// toPlain rewrites a combination of the stable columns as one of scaled plain columns.
func (b *Basis) toPlain(c dd.Vector) {
	for j, shares := range b.shares {
		for _, share := range shares {
			c.Add(share.Column, c.At(j).Mul(share.Weight))
		}
	}
	for _, relation := range b.relations {
		multiple := c.At(relation.column).Div(relation.At(relation.column))
		kernel.AddScaledDD(c, relation.Vector, multiple.Neg())
	}
}

// toPlainFit is toPlain for the coefficients of a fit, whose intercept takes the response's centre.
func (b *Basis) toPlainFit(c dd.Vector) {
	b.toPlain(c)
	if shift := b.response.Shift(); shift != 0 {
		c.Add(0, dd.Of(shift))
	}
}

// toUnits turns a scaled plain column's coefficient into the plain one. That is
// infinite if it is too large for a float64, or matters and is too small.
func (b *Basis) toUnits(column int, coefficient float64) float64 {
	inUnits := math.Ldexp(coefficient, b.exponents[column]-b.response.Exponent)
	if inUnits == 0 && math.Abs(coefficient) > 0x1p-53 {
		return math.Inf(1)
	}
	return inUnits
}

// Unit returns the size, in a scaled plain column, of one plain unit.
func (b *Basis) Unit(column int) float64 { return math.Ldexp(1, b.exponents[column]) }

// shiftedAway reports whether a shifted column lacks this share of its stable one: all but the intercept's.
func (b *Basis) shiftedAway(share design.Share) bool { return share.Column > 0 || !b.intercept }

// shifts yields, in order, each share that a shifted column leaves out of its stable one.
func (b *Basis) shifts(yield func(column int, share design.Share) bool) {
	for j, shares := range b.shares {
		for _, share := range shares {
			if b.shiftedAway(share) && !yield(j, share) {
				return
			}
		}
	}
}

// Shift rewrites rows of stable columns as shifted ones.
func (b *Basis) Shift(columns kernel.Panel, rows int) {
	for j, share := range b.shifts {
		kernel.AddScaled(columns.Column(j, rows), columns.Column(share.Column, rows), -share.Weight.Hi)
	}
}

// ToShifted returns the coefficients of the shifted columns that equal stable ones.
func (b *Basis) ToShifted(stable []float64) []float64 {
	c := dd.NewVector(len(stable))
	copy(c.Hi, stable)
	for j, share := range b.shifts {
		c.Add(share.Column, c.At(j).Mul(share.Weight))
	}
	return c.Hi
}

// Coefficients are those of a linear model.
type Coefficients struct {
	// Stable holds them for the stable columns and the framed response.
	Stable []float64
	// Estimates holds them for the plain columns. One that was left out is NaN.
	Estimates []float64
}

// FromShifted returns the coefficients that equal those of shifted columns.
func (b *Basis) FromShifted(shifted dd.Vector) Coefficients {
	stable := shifted.Clone()
	b.unshift(stable)
	c := Coefficients{Stable: slices.Clone(stable.Hi)}
	b.toPlainFit(stable)
	for j, value := range shifted.Hi {
		if j == 0 {
			value = stable.Hi[0] // only the intercept differs between shifted and scaled plain columns
		}
		c.Estimates = append(c.Estimates, b.toUnits(j, value))
	}
	return c
}

// unshift rewrites a combination of the shifted columns as one of the stable columns.
func (b *Basis) unshift(c dd.Vector) {
	for j, shares := range slices.Backward(b.shares) {
		for _, share := range shares {
			if b.shiftedAway(share) {
				c.Add(share.Column, c.At(j).Mul(share.Weight).Neg())
			}
		}
	}
}
