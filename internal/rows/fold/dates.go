package fold

import (
	"slices"

	"github.com/regress/regress/internal/design"
)

// ByDate is InTime for rows in any order, given a sample of an input's dates.
// The rows of one date stay together, so there may be fewer runs than asked for.
func ByDate(judged, input int, sample []float64) *Scheme {
	dates := slices.Sorted(slices.Values(sample))
	n := len(dates)
	judged = min(judged, n-1)
	second := slices.IndexFunc(dates, func(date float64) bool { return date > dates[0] })
	var starts []float64 // of the runs after the first
	for k := judged; k > 0 && second > 0; k-- {
		starts = append(starts, dates[max(n-k*(n/(judged+1)), second)])
	}
	starts = slices.Compact(starts)
	return &Scheme{K: len(starts) + 1, Ordered: true, assign: func(folds []int32, v *design.Values, _ *shuffle) {
		for r := range folds {
			k, opens := slices.BinarySearch(starts, v.Numbers[input][r])
			if folds[r] = int32(k); opens {
				folds[r]++
			}
		}
	}}
}
