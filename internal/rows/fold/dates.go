package fold

import (
	"slices"
	"sort"

	"github.com/regress/regress/internal/design"
)

// ByDate is InTime for rows in any order, given a sample of an input's dates.
// The rows of one date stay together, so there may be fewer runs than asked for.
func ByDate(heldOut, input int, sample []float64) *Scheme {
	return FromDates(input, runStarts(heldOut, sample))
}

// FromDates starts a fold at each of some ascending values of an input, after a first fold of the earlier rows.
func FromDates(input int, starts []float64) *Scheme {
	return byTime(starts, func(v *design.Values, row int) float64 { return v.Numbers[input][row] })
}

// ByPosition is InTime for usable rows that are spread unevenly over their table, given a sample of their positions.
func ByPosition(heldOut int, positions []int64, backwards bool) *Scheme {
	direction := 1.0
	if backwards {
		direction = -1
	}
	sample := make([]float64, len(positions))
	for r, position := range positions {
		sample[r] = direction * float64(position)
	}
	return byTime(runStarts(heldOut, sample), func(v *design.Values, row int) float64 { return direction * float64(v.Index(row)) })
}

// runStarts returns when each run after the first starts.
func runStarts(heldOut int, sample []float64) (starts []float64) {
	dates := slices.Sorted(slices.Values(sample))
	n := len(dates)
	heldOut = min(heldOut, n-1)
	// The first run keeps at least the earliest date.
	if second := slices.IndexFunc(dates, func(date float64) bool { return date > dates[0] }); second > 0 {
		length := n / (heldOut + 1)
		for k := heldOut; k > 0; k-- {
			starts = append(starts, dates[max(n-k*length, second)])
		}
	}
	return slices.Compact(starts)
}

func byTime(starts []float64, timeOf func(v *design.Values, row int) float64) *Scheme {
	return &Scheme{K: len(starts) + 1, Ordered: true, Starts: starts, assign: func(folds []int32, v *design.Values, _ *shuffle) {
		for r := range folds {
			k, startsRun := slices.BinarySearch(starts, timeOf(v, r))
			if startsRun {
				k++
			}
			folds[r] = int32(k)
		}
	}}
}

// Since returns how long after the start of its fold a time lies, in a scheme that has Starts. The first fold has none.
func (s *Scheme) Since(time float64) float64 {
	before := sort.Search(len(s.Starts), func(k int) bool { return s.Starts[k] > time })
	return time - s.Starts[max(before-1, 0)]
}
