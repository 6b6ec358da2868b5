package neural

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/num/batches"
)

// Warp draws in the long tail of an input x. The nets see
// (sign(z)·ln(1 + |z|) − Offset)/Scale, where z = (x − Centre)/Width.
type Warp struct {
	Input  int     `json:"input"`
	Centre float64 `json:"centre"`
	Width  float64 `json:"width"`
	Offset float64 `json:"offset"`
	Scale  float64 `json:"scale"`
}

func (w Warp) of(x float64) float64 {
	z := (x - w.Centre) / w.Width
	return (math.Copysign(math.Log1p(math.Abs(z)), z) - w.Offset) / w.Scale
}

// warpsFor returns a warp for each input whose tail is so long that
// standardising squeezes most of its values together, given the values in order.
func warpsFor(sorted [][]float64) (warps []Warp) {
	const (
		squeezed = 1.5 // standard deviations per interquartile range; a normal has 0.74
		far      = 3   // standard deviations from the mean
	)
	for input, x := range sorted {
		last := len(x) - 1
		quartile := len(x) / 4
		mean, sd := stat.PopMeanStdDev(x, nil)
		spread := x[last-quartile] - x[quartile]
		furthest := max(x[last]-mean, mean-x[0])
		if spread > 0 && sd > squeezed*spread && furthest > far*sd {
			warps = append(warps, newWarp(input, slices.Clone(x), spread))
		}
	}
	return warps
}

// sortedInputs returns the values of each input, in order.
func sortedInputs(rows batches.Block[float32], inputs int) [][]float64 {
	sorted := make([][]float64, inputs)
	for input := range sorted {
		for i := range rows.Len() {
			sorted[input] = append(sorted[input], float64(rows.Record(i)[input]))
		}
		slices.Sort(sorted[input])
	}
	return sorted
}

// warpedInputs returns sorted inputs as the nets see them. A warp keeps their order.
func warpedInputs(sorted [][]float64, warps []Warp) [][]float64 {
	warped := slices.Clone(sorted)
	for _, w := range warps {
		warped[w.Input] = make([]float64, len(sorted[w.Input]))
		for i, x := range sorted[w.Input] {
			warped[w.Input][i] = w.of(x)
		}
	}
	return warped
}

// newWarp takes an input's sorted values, which it overwrites, and their
// interquartile range. With one long tail, the warp is nearly the log of the
// distance from the other end; with two, it is centred on the median.
func newWarp(input int, x []float64, spread float64) Warp {
	median := x[len(x)/2]
	w := Warp{Input: input, Centre: median, Width: spread, Scale: 1}
	for _, end := range []float64{x[0], x[len(x)-1]} {
		if math.Abs(end-median) > spread {
			continue
		}
		var distances []float64
		for _, value := range x {
			if value != end {
				distances = append(distances, math.Abs(value-end))
			}
		}
		slices.Sort(distances)
		const resolution = 1e-5 // what float32 rows can still tell apart, with room to spare
		w.Centre = end
		w.Width = max(distances[len(distances)/100], resolution*math.Abs(end))
	}
	for i, value := range x {
		x[i] = w.of(value)
	}
	w.Offset, w.Scale = stat.PopMeanStdDev(x, nil)
	return w
}
