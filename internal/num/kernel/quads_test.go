package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestQuadsAreGatheredAndScattered(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		const size = 7
		var values, means [size]Quad
		for i := range size {
			values[i], means[i] = QuadOf([4]float64(fenced(t, rng, 4))), QuadOf([4]float64(fenced(t, rng, 4)))
		}
		for _, n := range lengths {
			width := 2 + n%3
			weights := fenced(t, rng, n)
			rows := make([]int32, n*width)
			for i := range rows {
				rows[i] = rng.Int32N(size)
			}
			var gathered, scattered [size]Quad
			GatherQuads(gathered[:], values[:], rows, weights)
			ScatterQuads(scattered[:], means[:], values[:], rows, weights)
			for lane := range 4 {
				var wantGathered, wantScattered [size]float64
				for r, weight := range weights {
					first, later := rows[r*width], rows[r*width+1:(r+1)*width]
					var sum float64
					for _, i := range later {
						sum += values[i].Array()[lane]
					}
					wantGathered[first] += float64(weight * sum)
					for _, i := range later {
						wantScattered[i] += float64(weight * (sum - means[first].Array()[lane]))
					}
				}
				for i := range size {
					if gathered[i].Array()[lane] != wantGathered[i] || scattered[i].Array()[lane] != wantScattered[i] {
						t.Fatalf("%d rows: element %d of lane %d differs", n, i, lane)
					}
				}
			}
		}
	})
}
