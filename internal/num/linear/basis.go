package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Basis converts between the stable columns and the plain ones.
//
// Penalties and gradient steps work on shifted columns: the scaled plain ones,
// less whatever constant centring took from them. That changes only the
// intercept, and keeps a large mean from drowning a small spread.
type Basis struct {
	shares    [][]design.Share
	exponents []int
	response  design.Frame
	intercept bool
	// relations holds, for each plain column that is left out and has a share
	// in another, a combination of plain columns that is zero and has it once.
	relations []relation
}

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

// noise returns how far each column, and the response, would move if every
// input changed by its own size: centring hides that size, but not its rounding.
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
	for _, shares := range b.shares {
		for _, share := range shares {
			shared[share.Column] = true
		}
	}
	for j := range shared {
		if shared[j] && !s.elimination.kept(j) && !s.elimination.has(j) { // a block's column is left out only if it is 0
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
		kernel.AddScaledDD(c, relation.Vector, c.At(relation.column).Div(relation.At(relation.column)).Neg())
	}
}

// toPlainFit is toPlain for the coefficients of a fit, whose intercept takes the response's centre.
func (b *Basis) toPlainFit(c dd.Vector) {
	b.toPlain(c)
	if shift := b.response.Shift(); shift != 0 {
		c.Add(0, dd.Of(shift))
	}
}

// toUnits returns a scaled plain column's coefficient in the user's units. It is
// infinite if it is too large for a float64, or matters and is too small.
func (b *Basis) toUnits(column int, coefficient float64) float64 {
	inUnits := math.Ldexp(coefficient, b.exponents[column]-b.response.Exponent)
	if inUnits == 0 && math.Abs(coefficient) > 0x1p-53 {
		return math.Inf(1)
	}
	return inUnits
}

// Unit returns the size, in a scaled plain column, of one of the user's units.
func (b *Basis) Unit(column int) float64 { return math.Ldexp(1, b.exponents[column]) }

// shifts yields, in order, each share that a shifted column leaves out of its stable one.
func (b *Basis) shifts(yield func(column int, share design.Share) bool) {
	for j, shares := range b.shares {
		for _, share := range shares {
			if (share.Column > 0 || !b.intercept) && !yield(j, share) {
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

// Coefficients are those of a linear model.
type Coefficients struct {
	// Stable holds them in the stable basis, for the framed response.
	Stable []float64
	// Estimates holds them for the plain columns, in the user's units. One that
	// was left out is NaN.
	Estimates []float64
}

// FromShifted returns the coefficients that equal those of shifted columns.
func (b *Basis) FromShifted(shifted dd.Vector) Coefficients {
	stable := shifted.Clone()
	for j, shares := range slices.Backward(b.shares) {
		for _, share := range shares {
			if share.Column > 0 || !b.intercept {
				stable.Add(share.Column, stable.At(j).Mul(share.Weight).Neg())
			}
		}
	}
	c := Coefficients{Stable: slices.Clone(stable.Hi)}
	b.toPlainFit(stable)
	for j, value := range shifted.Hi {
		if j == 0 {
			value = stable.Hi[0]
		}
		c.Estimates = append(c.Estimates, b.toUnits(j, value))
	}
	return c
}
