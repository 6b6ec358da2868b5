package design

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Extent is the least and the greatest of some values.
type Extent struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// noExtent is the extent of no values.
var noExtent = Extent{math.Inf(1), math.Inf(-1)}

// Union returns the extent that covers both.
func (e Extent) Union(other Extent) Extent {
	return Extent{min(e.Low, other.Low), max(e.High, other.High)}
}

// extentOf returns the extent of the values that are not missing, and the position of the first that is not finite, or −1.
func extentOf(values []float64) (e Extent, bad int) {
	var finite bool
	if e.Low, e.High, finite = kernel.Range(values); finite {
		return e, -1
	}
	e = noExtent
	for r, x := range slices.Backward(values) {
		if x < e.Low { // false for NaN, unlike min
			e.Low = x
		}
		if x > e.High {
			e.High = x
		}
		if isNotFinite(x) {
			bad = r
		}
	}
	return e, bad
}

// ExtentOf returns the extent of the values that are not missing.
func ExtentOf(values []float64) Extent {
	e, _ := extentOf(values)
	return e
}

// Extents is an extent for each of several columns.
type Extents []Extent

// NoExtents returns the extents of n columns with no values.
func NoExtents(n int) Extents {
	extents := make(Extents, n)
	for i := range extents {
		extents[i] = noExtent
	}
	return extents
}

// Include widens each extent to cover the other's.
func (e Extents) Include(others Extents) {
	for i, other := range others {
		e[i] = e[i].Union(other)
	}
}

// SortedPresent returns the values that are not missing, in order.
func SortedPresent(values []float64) []float64 {
	present := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(present)
	return present
}

// Clear makes each extent that of no values.
func (e Extents) Clear() {
	for i := range e {
		e[i] = noExtent
	}
}
