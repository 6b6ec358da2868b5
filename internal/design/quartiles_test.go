package design

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQuartilesAreThoseOfSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n <= 255; n++ {
		for _, spread := range []float64{0, 0.5, 3, 1e9} { // the narrow ones give ties
			values := make([]float64, n)
			for i := range values {
				values[i] = math.Round(spread * random.NormFloat64())
			}
			sorted := slices.Sorted(slices.Values(values))
			if lower, median, upper := quartiles(values); lower != sorted[n/4] || median != sorted[n/2] || upper != sorted[3*n/4] {
				t.Fatalf("got %v, %v and %v of %v", lower, median, upper, sorted)
			}
		}
	}
}
