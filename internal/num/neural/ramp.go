package neural

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Ramps are basis functions of one input, which the first layer sees beside the input itself. There is one for each
// interval between the knots: it is flat up to the interval, rises across it, and is flat again. So a unit can follow any
// broken line in the input, which a plain net takes long to learn (Gorishniy, Rubachev and Babenko, 2022).
type Ramps struct {
	Input int       `json:"input"`
	Knots []float64 `json:"knots"` // ascending, and after any warp
}

// rampRise is the height of a ramp, beside inputs whose standard deviation is 1.
const rampRise = 0.6

// narrowestRamp is in standard deviations. A steeper one would magnify the rounding of float32.
const narrowestRamp = 2e-3

// Len returns the number of ramps.
func (r Ramps) Len() int { return len(r.Knots) - 1 }

// foot returns the lowest value of ramp k. It gives the ramp a mean of 0 if the knots are quantiles.
func (r Ramps) foot(k int) float64 { return rampRise * ((float64(k)+0.5)/float64(r.Len()) - 1) }

// Line returns ramp k as intercept + slope·x, for an x that has been clamped to the ramp's interval.
func (r Ramps) Line(k int) (intercept, slope float64) {
	slope = rampRise / (r.Knots[k+1] - r.Knots[k])
	return r.foot(k) - slope*r.Knots[k], slope
}

func (r Ramps) valid(inputs int) bool {
	for k := range r.Len() {
		if _, slope := r.Line(k); !(slope > 0) || math.IsInf(slope, 0) {
			return false
		}
	}
	return r.Len() > 0 && r.Input >= 0 && r.Input < inputs
}

// rampsFor returns ramps between the quantiles of each input that has three values or more, given those values in order.
// An input gets at most the given number, and fewer if the inputs are many.
func rampsFor(sorted [][]float64, each int) (all []Ramps) {
	const (
		mostInAll = 512
		fewest    = 4
	)
	distinct := make([][]float64, len(sorted))
	curved := 0
	for input, x := range sorted {
		distinct[input] = slices.Compact(slices.Clone(x))
		if len(distinct[input]) > 2 {
			curved++
		}
	}
	each = min(each, mostInAll/max(curved, 1))
	if each < fewest {
		return nil
	}
	for input, x := range sorted {
		if len(distinct[input]) <= each+1 {
			x = distinct[input] // every value is then a knot
		}
		knots := []float64{x[0]}
		for k := 1; k <= each; k++ {
			if knot := x[k*(len(x)-1)/each]; knot >= knots[len(knots)-1]+narrowestRamp {
				knots = append(knots, knot)
			}
		}
		if len(knots) > 2 {
			all = append(all, Ramps{input, knots})
		}
	}
	return all
}

// rampTable computes the ramps of an input. Within an interval only one of them varies, so the others are copied.
type rampTable[T kernel.Float] struct {
	Ramps
	at     int       // where the ramps lie among the first layer's inputs
	starts []T       // for each interval, all the ramps at its start
	slopes []float64 // of each ramp
}

func newRampTable[T kernel.Float](r Ramps, at int) rampTable[T] {
	t := rampTable[T]{Ramps: r, at: at}
	for interval := range r.Len() {
		_, slope := r.Line(interval)
		t.slopes = append(t.slopes, slope)
		for k := range r.Len() {
			value := r.foot(k)
			if k < interval {
				value += rampRise
			}
			t.starts = append(t.starts, T(value))
		}
	}
	return t
}

// set puts the ramps of x among a row of the first layer's inputs.
func (t *rampTable[T]) set(row []T, x float64) {
	n := len(t.slopes)
	// A binary search with no branch on x, since shuffled rows would mispredict half of them.
	interval := 0
	for size := n; size > 1; size -= size / 2 {
		below := int(int64(math.Float64bits(x-t.Knots[interval+size/2])) >> 63) // −1 or 0
		interval += size / 2 &^ below
	}
	rise := (x - t.Knots[interval]) * t.slopes[interval]
	if rise < 0 {
		rise = 0
	} else if rise > rampRise {
		rise = rampRise
	}
	starts := t.starts[interval*n:][:n]
	copy(row[t.at:], starts)
	row[t.at+interval] = starts[interval] + T(rise)
}
