package design

import "github.com/regress/regress/internal/num/order"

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
	median = order.Nth(few, n/2)
	return order.Nth(few[:n/2+1], n/4), median, order.Nth(few[n/2:], 3*n/4-n/2)
}
