package loss

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// cappedRMSE is the plain reference.
func cappedRMSE(misses []float64) float64 {
	sizes := make([]float64, len(misses))
	for r, miss := range misses {
		sizes[r] = math.Abs(miss)
	}
	slices.Sort(sizes)
	ceiling := 3 * (sizes[(len(sizes)-1)/2] + sizes[len(sizes)/2]) / 2 / 0.6745
	var squares float64
	for _, size := range sizes {
		squares += min(size, ceiling) * min(size, ceiling)
	}
	return math.Sqrt(squares / float64(len(sizes)))
}

func TestTheRobustMeasureIsExactUntilItSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for rows, tolerance := range map[int]float64{1: 1e-15, 1000: 1e-13, mostHeld: 1e-12, 8 * mostHeld: 0.03} {
		actual, predicted := make([]float64, rows), make([]float64, rows)
		misses := make([]float64, rows)
		for r := range actual {
			misses[r] = random.NormFloat64() * math.Pow(1e9, float64(r%10/9))
			actual[r] = float64(r % 7)
			predicted[r] = actual[r] - misses[r]
		}
		var halves [2]Errors
		for from := 0; from < rows; from += 500 {
			to := min(from+500, rows)
			halves[from/500%2].Add(Robust, actual[from:to], predicted[from:to], nil)
		}
		var all Errors
		all.Merge(halves[0])
		all.Merge(halves[1])
		got := all.Score()
		if want := cappedRMSE(misses); math.Abs(got.Robust.RMSE/want-1) > tolerance || got.Deviance != nil || len(all.held.rows) > mostHeld {
			t.Errorf("%d rows: got %+v from %d of them, want %v", rows, got.Robust, len(all.held.rows), want)
		}
	}
}
