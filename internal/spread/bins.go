package spread

import (
	"math"
	"slices"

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

// repeats reports whether an axis is another, or says the same, as the prediction of a straight line does of its predictor.
func (a *Axis) repeats(other *Axis) bool {
	return a == other || a.Levels == nil && other.Levels == nil && math.Abs(stat.Correlation(a.Numbers, other.Numbers, nil)) > 0.999
}

// bins divides the rows along an axis. None is empty.
type bins struct {
	*Axis
	of     []uint8   // by row
	counts []float64 // by bin
	// A bin of numbers has their median. A bin of a category has its level, or −1 if it holds all the rare ones.
	medians []float64
	levels  []int32
}

// fewestInBin keeps the mean of a bin close enough to normal.
const fewestInBin = 6

// coarse returns bins that are quick to find, and good enough for a test.
func (a *Axis) coarse() *bins {
	const count, fewestProbes, mostProbes = 8, 64, 256
	if a.Levels != nil {
		return a.byLevel()
	}
	n := len(a.Numbers)
	if n <= fewestProbes {
		return a.byQuantile(a.Numbers, count)
	}
	probes := make([]float64, max(fewestProbes, min(n/8, mostProbes)))
	for k := range probes {
		probes[k] = a.Numbers[design.Mix(uint64(k))%uint64(n)]
	}
	return a.byQuantile(probes, count)
}

// fine returns the bins that a curve is fitted to.
func (a *Axis) fine() *bins {
	const most = 40
	if a.Levels != nil {
		return a.byLevel()
	}
	return a.byQuantile(a.Numbers, min(most, len(a.Numbers)/fewestInBin))
}

// byQuantile cuts the numbers into at most so many bins, which share some of their values evenly. Ties are never parted.
func (a *Axis) byQuantile(values []float64, most int) *bins {
	sorted := design.SortedPresent(values)
	b := &bins{Axis: a, of: make([]uint8, len(a.Numbers))}
	size := (len(sorted) + most - 1) / most
	fewest := (fewestInBin*len(values) + len(a.Numbers) - 1) / len(a.Numbers) // of the values, where those are only some
	starts := make([]float64, 0, most)
	for from := 0; from < len(sorted); {
		to := endOfBin(sorted, from, size, fewest)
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
func endOfBin(sorted []float64, from, size, fewest int) int {
	to := min(from+size, len(sorted))
	first, _ := slices.BinarySearch(sorted, sorted[to-1])
	for to < len(sorted) && sorted[to] == sorted[first] {
		to++
	}
	switch {
	case to-first >= size && first-from >= fewest:
		return first
	case len(sorted)-to < min(size, fewest):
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
