// Package order finds order statistics exactly: of values in memory, and of more than memory holds.
package order

import (
	"math"
	"slices"
)

// Median returns the middle value, or the mean of the middle two. It reorders the values, of which there must be some.
func Median(x []float64) float64 { return quantile(x, float64(len(x)-1)/2) }

// MedianSize returns the median size of the values that are not 0, or 1 if there are none. It overwrites them.
func MedianSize(x []float64) float64 {
	x = slices.DeleteFunc(x, func(value float64) bool { return value == 0 })
	if len(x) == 0 {
		return 1
	}
	for i, value := range x {
		x[i] = math.Abs(value)
	}
	return Median(x)
}

// quantile returns the value at a rank, counted from 0. A fraction lies between two neighbours.
func quantile(x []float64, rank float64) float64 {
	k := int(rank)
	lower := Nth(x, k)
	if rank == float64(k) {
		return lower
	}
	return between(lower, Nth(x[k+1:], 0), rank)
}

// between interpolates by the fraction of a rank.
func between(lower, upper, rank float64) float64 {
	if lower == upper {
		return lower
	}
	fraction := rank - math.Floor(rank)
	return (1-fraction)*lower + fraction*upper
}

// Nth is quickselect. It returns the value that sorting would put at k, and leaves none greater before it, and none less after.
func Nth(x []float64, k int) float64 {
	for len(x) > 1 {
		last := len(x) - 1
		x[k], x[last] = x[last], x[k]
		pivot := x[last]
		less := partition(x[:last], pivot)
		x[less], x[last] = pivot, x[less]
		switch {
		case k < less:
			x = x[:less]
		case k == less:
			return pivot
		case less > 0:
			x, k = x[less+1:], k-less-1
		default: // the pivot is the least, and may have many equals, as in a column of 0 and 1
			equal := 1 + partition(x[1:], math.Nextafter(pivot, math.Inf(1)))
			if k < equal {
				return pivot
			}
			x, k = x[equal:], k-equal
		}
	}
	return x[0]
}

// partition moves the values under a bound to the front, and counts them. It swaps every value, so that no branch depends on the data.
func partition(x []float64, bound float64) (under int) {
	for i, value := range x {
		x[i] = x[under]
		x[under] = value
		step := 0
		if value < bound {
			step = 1
		}
		under += step
	}
	return under
}
