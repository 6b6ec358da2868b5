package order

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortedOnBothSidesOfItsThreshold(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{4095, 4096} {
		x := make([]float64, n)
		for i := range x {
			x[i] = math.Ldexp(math.Round(8*rng.NormFloat64())*rng.Float64(), rng.IntN(2000)-1000)
		}
		if !slices.Equal(Sorted(x), slices.Sorted(slices.Values(x))) {
			t.Errorf("%d values are out of order", n)
		}
	}
}
