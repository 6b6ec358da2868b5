package spread

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/num/linear"
)

// Band is the distribution of the scaled residuals near one prediction.
type Band struct {
	At float64 `json:"at"`
	// Quantiles are at probabilities whose log-odds run from −6 to 6, in steps of ½. A straight line beyond them is an exponential tail.
	Quantiles []float64 `json:"quantiles"`
	// Lean moves a share of the misses from the lower tail to the upper or, if it is negative, the other way.
	Lean float64 `json:"lean,omitempty"`
}

// limits returns the quantiles that cover a level. The lean fades with the level, so that the intervals nest about the median.
func (b *Band) limits(level float64) (low, high float64) {
	tail, moved := (1-level)/2, b.Lean*level
	return quantile(b.Quantiles, logOdds(tail*(1-moved))), quantile(b.Quantiles, -logOdds(tail*(1+moved)))
}

const (
	gridSize   = 25
	gridMiddle = gridSize / 2
	gridStep   = 0.5
)

func logOdds(p float64) float64     { return math.Log(p / (1 - p)) }
func probability(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// quantile returns the one at some log-odds.
func quantile(grid []float64, odds float64) float64 {
	position := odds/gridStep + gridMiddle
	k := int(max(0, min(position, gridSize-2)))
	return between(grid[k], grid[k+1], position-float64(k))
}

// shareBelow is the inverse of quantile, as a probability.
func shareBelow(grid []float64, z float64) float64 {
	k := max(0, min(countUpTo(grid, z)-1, gridSize-2))
	position := float64(k) + (z-grid[k])/max(grid[k+1]-grid[k], 1e-12)
	return probability((position - gridMiddle) * gridStep)
}

// bands returns the distribution of some scaled residuals: in several bands of the bins, if it differs between them.
// Uneven says that their scale or their bias varied.
func (b *bins) bands(scaled []float64, uneven bool) []Band {
	const fewestInBand, mostBands = 300, 10
	sorted := slices.Sorted(slices.Values(scaled))
	count := min(len(scaled)/fewestInBand, mostBands, len(b.counts))
	if centres, parts := b.divide(scaled, count); len(parts) > 1 && differ(parts, sorted) {
		all := make([]Band, len(parts))
		for k, part := range parts {
			all[k] = Band{At: centres[k], Quantiles: tabulate(empirical(part), usualMargin)}
		}
		return all
	}
	const doubtful = 2 // standard errors
	if s := shapeOf(scaled); s.skewed(doubtful) || s.peaked(doubtful) {
		margin := usualMargin
		if uneven {
			margin = pooledMargin
		}
		return []Band{{Quantiles: tabulate(empirical(sorted), margin)}}
	}
	mean, sd := stat.MeanStdDev(scaled, nil)
	normal := func(p float64) float64 { return mean + sd*mathext.NormalQuantile(p) }
	return []Band{{Quantiles: tabulate(normal, usualMargin)}}
}

// divide joins neighbouring bins into at most so many parts of about equal size. It returns their centres, and their values in order.
func (b *bins) divide(values []float64, count int) (centres []float64, parts [][]float64) {
	if count < 2 {
		return nil, nil
	}
	partOf := make([]int, len(b.counts))
	size := float64(len(values)) / float64(count)
	first := 0
	for bin := range b.counts {
		partOf[bin] = len(centres)
		own, rest := floats.Sum(b.counts[first:bin+1]), floats.Sum(b.counts[bin+1:])
		if rest == 0 || own >= 0.9*size && rest >= 0.6*size {
			centres = append(centres, between(b.medians[(first+bin)/2], b.medians[(first+bin+1)/2], 0.5))
			first = bin + 1
		}
	}
	parts = make([][]float64, len(centres))
	for i, bin := range b.of {
		parts[partOf[bin]] = append(parts[partOf[bin]], values[i])
	}
	for _, part := range parts {
		slices.Sort(part)
	}
	return centres, parts
}

// differ is Pearson's test of whether the parts fall alike between some quantiles of them all. Everything is in order.
func differ(parts [][]float64, all []float64) bool {
	const chance = 0.01
	var chiSquared float64
	cuts := []float64{0.025, 0.1, 0.5, 0.9, 0.975}
	below := func(sorted []float64, cut int) float64 {
		switch {
		case cut < 0:
			return 0
		case cut == len(cuts):
			return float64(len(sorted))
		}
		count, _ := slices.BinarySearch(sorted, all[int(cuts[cut]*float64(len(all)))])
		return float64(count)
	}
	for cell := range len(cuts) + 1 {
		share := (below(all, cell) - below(all, cell-1)) / float64(len(all))
		for _, part := range parts {
			if expected := share * float64(len(part)); expected > 0 {
				excess := below(part, cell) - below(part, cell-1) - expected
				chiSquared += excess * excess / expected
			}
		}
	}
	df := float64(len(cuts) * (len(parts) - 1))
	return linear.FTail(chiSquared/df, df, math.Inf(1)) < chance
}

// A margin stretches the log-odds of each quantile, since an interval that is too narrow does more harm than one too wide.
const (
	usualMargin = 1.01 // takes 95% to 95.2%
	// pooledMargin takes it to 95.8%. Noise that is neither even nor normal also varies in shape, by more than a test can find.
	pooledMargin = 1.05
)

// tabulate returns the grid of a quantile function.
func tabulate(quantileAt func(p float64) float64, margin float64) []float64 {
	grid := make([]float64, gridSize)
	for k := range grid {
		const inFull = 3.5 // the log-odds from which the margin is whole
		odds := float64(k-gridMiddle) * gridStep
		grid[k] = quantileAt(probability(odds * between(1, margin, min(math.Abs(odds)/inFull, 1))))
	}
	slices.Sort(grid) // against rounding
	return grid
}

// empirical returns the quantile function of some values in order. A new value falls below the k-th of n with probability k/(n + 1).
// The last few are too erratic to use as they are, so each tail goes on exponentially, with the mean excess of its last values.
func empirical(sorted []float64) func(p float64) float64 {
	const erratic, tail = 4, 12
	n := len(sorted)
	lowExcess := sorted[tail] - stat.Mean(sorted[:tail], nil)
	highExcess := stat.Mean(sorted[n-tail:], nil) - sorted[n-1-tail]
	return func(p float64) float64 {
		fromBottom, fromTop := p*float64(n+1), (1-p)*float64(n+1)
		switch {
		case fromBottom < erratic:
			return sorted[erratic-1] - lowExcess*math.Log(erratic/fromBottom)
		case fromTop < erratic:
			return sorted[n-erratic] + highExcess*math.Log(erratic/fromTop)
		}
		rank, share := math.Modf(fromBottom)
		return between(sorted[int(rank)-1], sorted[int(rank)], share)
	}
}
