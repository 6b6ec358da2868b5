package neural

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/num/batches"
)

// withJumps returns ramps with a steep one added wherever the response seems to jump.
// Between quantiles, a net can place a threshold no more closely than the knots lie.
func withJumps(all []Ramps, rows batches.Block[float32], warps []Warp) []Ramps {
	all = slices.Clone(all)
	for i, r := range all {
		x, y := sortedBy(rows, r.Input)
		if at := slices.IndexFunc(warps, func(w Warp) bool { return w.Input == r.Input }); at >= 0 {
			for k := range x {
				x[k] = warps[at].of(x[k])
			}
		}
		for _, cut := range cuts(x, y, r.Len()/4) {
			middle, reach := (x[cut-1]+x[cut])/2, max(x[cut]-x[cut-1], narrowestRamp)/2
			crowds := func(knot float64) bool { return math.Abs(knot-middle) < reach+narrowestRamp }
			r.Knots = append(slices.DeleteFunc(slices.Clone(r.Knots), crowds), middle-reach, middle+reach)
		}
		slices.Sort(r.Knots)
		all[i] = r
	}
	return all
}

// sortedBy returns an input and the response, in the order of the input.
func sortedBy(rows batches.Block[float32], input int) (x, y []float64) {
	records := make([][]float32, rows.Len())
	for i := range records {
		records[i] = rows.Record(i)
	}
	slices.SortStableFunc(records, func(a, b []float32) int { return cmp.Compare(a[input], b[input]) })
	for _, record := range records {
		x = append(x, float64(record[input]))
		y = append(y, float64(record[rows.Columns]))
	}
	return x, y
}

// cuts returns at most so many places where a regression tree on x alone would split the rows, beyond chance.
func cuts(x, y []float64, most int) (places []int) {
	const chance = 10 // variances: about what the best of all the splits of noise would gain
	totals := floats.CumSum(make([]float64, 1+len(y)), append([]float64{0}, y...))
	mean := func(from, to int) float64 { return (totals[to] - totals[from]) / float64(to-from) }
	least := chance * stat.PopVariance(y, nil)
	ends := []int{0, len(y)}
	for len(places) < most {
		best, highest := 0, least
		for k, to := range ends[1:] {
			for from, cut := ends[k], ends[k]+1; cut < to; cut++ {
				step := mean(cut, to) - mean(from, cut)
				if gain := step * step * float64(cut-from) * float64(to-cut) / float64(to-from); gain > highest && x[cut] > x[cut-1] {
					best, highest = cut, gain
				}
			}
		}
		if best == 0 {
			break
		}
		places = append(places, best)
		ends = append(ends, best)
		slices.Sort(ends)
	}
	return places
}
