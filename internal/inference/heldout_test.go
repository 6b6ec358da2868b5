package inference

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/num/numtest"
)

// heldOutOf returns residuals of the sizes 1 to n, out of order and of both signs.
func heldOutOf(n int) *HeldOut {
	residuals := make([]float64, n)
	for i := range residuals {
		residuals[i] = float64(n - i)
		if i%2 == 0 {
			residuals[i] = -residuals[i]
		}
	}
	return NewHeldOut(residuals)
}

func TestReachIsTheConformalQuantile(t *testing.T) {
	for _, n := range []int{99, 100, 999, 1000, 1001, 12_345} {
		h := heldOutOf(n)
		for _, percent := range []int{1, 50, 80, 90, 95, 99} {
			want := ((n+1)*percent + 99) / 100 // rounded up
			if got := h.Quantile(float64(percent) / 100); got != float64(want) || len(h.Sizes) > 999 {
				t.Errorf("%d%% of %d: got %v from %d sizes, want %d", percent, n, got, len(h.Sizes), want)
			}
		}
	}
}

func TestTooFewResidualsFallBackOnStudentsT(t *testing.T) {
	critical := 0.95 * math.Sqrt(2/(1-0.95*0.95)) // with 2 degrees of freedom
	numtest.Near(t, "the reach", heldOutOf(2).Quantile(0.95), critical*math.Sqrt(2.5), 1e-12)
	numtest.Near(t, "the reach with one far out", NewHeldOut(append(make([]float64, 17), 5)).Quantile(0.95), 5, 0)
}
