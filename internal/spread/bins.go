package spread

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/design"
)

// Axis is something that the spread may follow, with its value in each row.
type Axis struct {
	// ID is Prediction, Weight, or the position of a predictor.
	ID      int
	Numbers []float64
	// A category has Levels instead, which are positions in Names.
	Levels []int32
	Names  []string
}

// Keep leaves only some rows. It does not write to the values that it had.
func (a *Axis) Keep(rows []int32) {
	if a.Names != nil {
		a.Levels = design.Gather(nil, a.Levels, rows)
	} else {
		a.Numbers = design.Gather(nil, a.Numbers, rows)
	}
}

// repeats reports whether an axis is another, or says the same, as the prediction of a straight line does of its predictor.
func (a *Axis) repeats(other *Axis) bool {
	return a == other || a.Levels == nil && other.Levels == nil && math.Abs(stat.Correlation(a.Numbers, other.Numbers, nil)) > 0.999
}

// bins divides the rows along an axis. None is empty.
type bins struct {
	*Axis
	of     []uint8   // by row
	counts []float64 // by bin
	// A fine bin of numbers has their median. A bin of a category has its level, or −1 if it holds all the rare ones.
	medians []float64
	levels  []int32
}

// fewestInBin keeps the mean of a bin close enough to normal.
const fewestInBin = 6

// coarse returns bins that are quick to find, and good enough for a test. It splits the numbers at their mean, then each part
// at its own, and so once more. That needs no sorting, and gives a rare value a bin of its own.
func (a *Axis) coarse() *bins {
	const most = 8
	if a.Levels != nil {
		return a.byLevel()
	}
	of := make([]uint8, len(a.Numbers))
	for parts := 1; parts < most; parts *= 2 {
		var means, counts [most]float64
		for r, x := range a.Numbers {
			if !math.IsNaN(x) {
				means[of[r]] += x
				counts[of[r]]++
			}
		}
		floats.Div(means[:parts], counts[:parts])
		for r, x := range a.Numbers {
			var side uint8
			if x > means[of[r]] {
				side = 1
			}
			of[r] = 2*of[r] + side
		}
	}
	var counts [most]float64
	for _, bin := range of {
		counts[bin]++
	}
	b := &bins{Axis: a, of: of, counts: make([]float64, 0, most)}
	var renumbered [most]uint8 // without the empty ones
	for bin, count := range counts {
		if count > 0 {
			renumbered[bin] = uint8(len(b.counts))
			b.counts = append(b.counts, count)
		}
	}
	for r, bin := range of {
		of[r] = renumbered[bin]
	}
	return b
}

// fine returns the bins that a curve is fitted to. They share the rows about evenly, and never part ties.
func (a *Axis) fine() *bins {
	const most = 40
	if a.Levels != nil {
		return a.byLevel()
	}
	sorted := design.SortedPresent(a.Numbers)
	b := &bins{Axis: a, of: make([]uint8, len(a.Numbers))}
	size := max((len(sorted)+most-1)/most, fewestInBin)
	starts := make([]float64, 0, most)
	for from := 0; from < len(sorted); {
		to := endOfBin(sorted, from, size)
		starts = append(starts, sorted[from])
		b.medians = append(b.medians, sorted[(from+to)/2])
		from = to
	}
	b.counts = make([]float64, max(len(starts), 1))
	if len(starts) < 2 {
		b.counts[0] = float64(len(b.of))
		return b
	}
	for r, x := range a.Numbers {
		bin := countUpTo(starts[1:], x)
		if math.IsNaN(x) {
			bin = len(starts) / 2
		}
		b.of[r] = uint8(bin)
		b.counts[bin]++
	}
	return b
}

// endOfBin returns where a bin of roughly some size ends. A value that would fill a bin is left to start the next.
func endOfBin(sorted []float64, from, size int) int {
	to := min(from+size, len(sorted))
	first, _ := slices.BinarySearch(sorted, sorted[to-1])
	for to < len(sorted) && sorted[to] == sorted[first] {
		to++
	}
	switch {
	case to-first >= size && first-from >= fewestInBin:
		return first
	case len(sorted)-to < fewestInBin:
		return len(sorted)
	}
	return to
}

// byLevel gives a bin to each of the commonest levels, and one to all the others.
func (a *Axis) byLevel() *bins {
	tally := map[int32]int{}
	for _, level := range a.Levels {
		tally[level]++
	}
	var common []int32
	for fewest := fewestInBin; fewest == fewestInBin || len(common) >= math.MaxUint8; fewest *= 2 {
		common = common[:0]
		for level, count := range tally {
			if count >= fewest {
				common = append(common, level)
			}
		}
	}
	slices.Sort(common)
	b := &bins{Axis: a, of: make([]uint8, len(a.Levels)), levels: common}
	if len(common) < len(tally) {
		b.levels = append(b.levels, -1)
	}
	binOf := slices.Repeat([]uint8{uint8(len(common))}, len(a.Names))
	for bin, level := range common {
		binOf[level] = uint8(bin)
	}
	b.counts = make([]float64, len(b.levels))
	for r, level := range a.Levels {
		b.of[r] = binOf[level]
		b.counts[b.of[r]]++
	}
	return b
}

// means returns that of some values in each bin.
func (b *bins) means(values []float64) []float64 {
	means := make([]float64, len(b.counts))
	for r, bin := range b.of {
		means[bin] += values[r]
	}
	for bin, count := range b.counts {
		means[bin] /= count
	}
	return means
}

// ranks returns the middle rank of each bin, from −½ to ½. Their mean over the rows is 0.
func (b *bins) ranks() []float64 {
	ranks := make([]float64, len(b.counts))
	var before float64
	for bin, count := range b.counts {
		ranks[bin] = (before+count/2)/float64(len(b.of)) - 0.5
		before += count
	}
	return ranks
}
