package design

import "math"

// quartiles returns those of up to 255 evenly spaced values, which is enough for a frame.
// Each of thousands of groups needs them for every column, and sorting would cost more than its fit.
func quartiles(values []float64) (lower, median, upper float64) {
	var room [255]float64
	n := min(len(values), len(room))
	few := room[:n]
	copy(few, values)
	for k := 0; k < n && n < len(values); k++ {
		few[k] = values[k*len(values)/n]
	}
	median = nth(few, n/2)
	return nth(few[:n/2+1], n/4), median, nth(few[n/2:], 3*n/4-n/2)
}

// nth is quickselect. It returns the value that sorting would put at k, and leaves none greater before it, and none less after.
func nth(x []float64, k int) float64 {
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
