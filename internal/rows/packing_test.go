package rows

import (
	"math"
	"slices"
	"testing"
)

func TestTheCacheKeepsEveryBitAndPacksWhatItCan(t *testing.T) {
	blocks := []struct {
		values []float64
		packs  bool
	}{
		{[]float64{0, 1, -7}, true},
		{[]float64{0.1, -2.25, 3.1416}, true},
		{[]float64{2147483647, -2147483648, 0}, true},
		{[]float64{2147483648, 1, 2}, false},
		{[]float64{300000, 0.0001, 2}, false},
		{[]float64{1e-9, 0.5, 2}, true},
		{[]float64{1e-10, 0.5, 2}, false},
		{[]float64{1, math.Copysign(0, -1), 2}, false},
		{[]float64{1, math.NaN(), 2}, false},
		{[]float64{1, math.Inf(1), 1e300}, false},
		{[]float64{math.Pi, 1, 2}, false},
		{[]float64{1.5, 1, 2}, true},
	}
	var c compactor
	for _, copies := range []int{1, 16, 37} {
		for _, block := range blocks {
			x := slices.Repeat(block.values, copies)
			words := c.append([]float64{42}, x, make([]float64, len(x)))[1:]
			got, rest := c.take(words, len(x), make([]float64, len(x)))
			same := slices.EqualFunc(got, x, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) })
			if !same || len(rest) > 0 || len(words) < len(x) != block.packs {
				t.Errorf("%d copies of %v took %d words, and came back as %v", copies, block.values, len(words), got[:3])
			}
		}
	}
}
