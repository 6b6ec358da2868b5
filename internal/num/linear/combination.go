package linear

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
)

// Combination is a sparse vector: its entries that are not 0, by ascending index. It never changes.
type Combination []Entry

// Entry is an element of a Combination.
type Entry struct {
	Index  int
	Weight dd.Float
}

// Only returns the combination that is 1 at an index, and 0 elsewhere.
func Only(index int) Combination { return Combination{{index, dd.Of(1)}} }

// Sparse returns the entries of a vector that are not 0.
func Sparse(v dd.Vector) (c Combination) {
	for j, hi := range v.Hi {
		if hi != 0 {
			c = append(c, Entry{j, v.At(j)})
		}
	}
	return c
}

// At returns the weight at an index.
func (c Combination) At(index int) dd.Float {
	k, found := slices.BinarySearchFunc(c, index, func(e Entry, index int) int { return cmp.Compare(e.Index, index) })
	if !found {
		return dd.Float{}
	}
	return c[k].Weight
}

// Dot returns the inner product with a vector.
func (c Combination) Dot(v dd.Vector) (sum dd.Float) {
	for _, e := range c {
		sum = sum.Add(e.Weight.Mul(v.At(e.Index)))
	}
	return sum
}

// Times returns factor·c.
func (c Combination) Times(factor dd.Float) Combination { return Combination{}.Plus(c, factor) }

// Plus returns c + factor·other.
func (c Combination) Plus(other Combination, factor dd.Float) Combination {
	return c.cancel(other, factor, 0)
}

// cancel is Plus, but takes an entry for 0 if it falls to this share of what it was.
func (c Combination) cancel(other Combination, factor dd.Float, share float64) Combination {
	sum := make(Combination, 0, len(c)+len(other))
	for _, e := range other {
		for len(c) > 0 && c[0].Index < e.Index {
			sum, c = append(sum, c[0]), c[1:]
		}
		var own dd.Float
		if len(c) > 0 && c[0].Index == e.Index {
			own, c = c[0].Weight, c[1:]
		}
		e.Weight = own.Add(e.Weight.Mul(factor))
		if !(math.Abs(e.Weight.Hi) <= share*math.Abs(own.Hi)) {
			sum = append(sum, e)
		}
	}
	return append(sum, c...)
}

// addTo adds factor·c to a vector.
func (c Combination) addTo(v dd.Vector, factor dd.Float) {
	for _, e := range c {
		v.Add(e.Index, e.Weight.Mul(factor))
	}
}

// unitScale returns the power of two that brings the largest weight near 1, so that squares neither overflow nor vanish.
func (c Combination) unitScale() dd.Float {
	var largest float64
	for _, e := range c {
		largest = max(largest, math.Abs(e.Weight.Hi))
	}
	_, exponent := math.Frexp(largest)
	return dd.Of(math.Ldexp(1, -max(exponent, -1000)))
}
