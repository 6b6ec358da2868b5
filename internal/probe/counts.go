package probe

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/summary"
)

// Count returns a row's count of events.
func Count(p summary.Point) float64 { return math.Round(p.Actual * p.Trials) }

// CountClasses returns the least count of each of up to 30 classes, which are evenly spaced and
// hold 99% of a sample's fair rows. The first class is open below, and the last is open above.
func CountClasses(sample *summary.Sample) (starts []float64) {
	const most = 30
	var counts []float64
	for _, p := range fairPoints(sample) {
		counts = append(counts, Count(p))
	}
	slices.Sort(counts)
	spare := len(counts) / 100
	low, high := counts[spare], counts[len(counts)-1-spare]+1
	if low < high/4 {
		low = 0
	}
	width := math.Ceil((high - low + 1) / min(max(math.Floor(2*math.Sqrt(float64(len(counts)))), 8), most))
	for k := range int(math.Ceil((high-low)/width)) + 1 {
		starts = append(starts, low+float64(k)*width)
	}
	return starts
}

// CountShares returns the weighted share of a sample's fair rows in each class, and the share that a family expects there.
func CountShares(f *family.Family, sample *summary.Sample, starts []float64) (observed, expected []float64) {
	observed, expected = make([]float64, len(starts)), make([]float64, len(starts))
	fair := fairPoints(sample)
	total := 0.0
	for _, p := range fair {
		total += p.Weight
	}
	for _, p := range fair {
		share := p.Weight / total
		class, _ := slices.BinarySearch(starts[1:], Count(p)+0.5)
		observed[class] += share
		before := 0.0
		for k := range starts {
			through := 1.0
			if k+1 < len(starts) {
				through = f.AtMost(starts[k+1]-1, p.Predicted, p.Trials)
			}
			expected[k] += share * (through - before)
			before = through
		}
	}
	return observed, expected
}
