package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// agrees checks that a kernel has its twin's bits, and is near the library's function.
func agrees(t *testing.T, x []float64, each func(dst, x []float64), twin, library func(float64) float64) {
	t.Helper()
	got := make([]float64, len(x))
	each(got, x)
	for i, value := range got {
		want := library(x[i])
		if math.IsNaN(value) && math.IsNaN(want) {
			continue
		}
		if near := value == want || math.Abs(value-want) <= 0x1p-51*math.Abs(want)+0x1p-1074; !near || value != twin(x[i]) {
			t.Fatalf("at %v: got %v, its twin %v, and the library %v", x[i], value, twin(x[i]), want)
		}
	}
}

func TestExpEach(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		x := []float64{0, 1, -745, -750, 709, 711, math.Inf(1), math.Inf(-1), math.NaN(), 1e300, -1e300, 1e-300}
		for range 5001 {
			x = append(x, math.Ldexp(1400*rng.Float64()-700, -rng.IntN(20)))
		}
		agrees(t, x, ExpEach, exponential, math.Exp)
	})
}

func TestLogEach(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		x := []float64{1, math.Sqrt2, math.Sqrt2 / 2, 0x1p-1022, math.MaxFloat64}
		for range 3000 {
			x = append(x, math.Exp(1400*rng.Float64()-700), 1+math.Ldexp(rng.Float64()-0.5, -rng.IntN(50)))
		}
		agrees(t, x, LogEach, logarithm, math.Log)
		agrees(t, []float64{0, -1, math.Inf(1), math.NaN(), 1, 2, 3, 4, 5}, LogEach, logarithm, math.Log)
	})
}
