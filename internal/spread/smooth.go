package spread

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// estimate is a value, and the inverse of its variance. The zero value says nothing.
type estimate struct{ value, precision float64 }

// and pools two independent estimates.
func (e estimate) and(other estimate) estimate {
	precision := e.precision + other.precision
	return estimate{between(e.value, other.value, other.precision/precision), precision}
}

// stepped returns the estimate of a random walk after one more step of some variance.
func (e estimate) stepped(variance float64) estimate {
	return estimate{e.value, e.precision / (1 + variance*e.precision)}
}

// smooth takes a value for each of some bins of numbers to be a straight line in their ranks, plus a random walk, plus noise.
// The line follows a steady trend to its ends, and the walk follows any sudden change. The walk's steps are of the likeliest size.
//
// It returns the smooth values, and the share that each row of a bin has in that bin's.
func (b *bins) smooth(values, precisions []float64) (fitted, shares []float64) {
	ranks := b.ranks()
	total := floats.Sum(precisions)
	weights := floats.ScaleTo(make([]float64, len(values)), float64(len(b.of))/total, precisions) // gonum takes them for counts
	intercept, slope := stat.LinearRegression(ranks, values, weights, false)
	seen := make([]estimate, len(values))
	for bin, value := range values {
		seen[bin] = estimate{value - intercept - slope*ranks[bin], precisions[bin]}
	}
	step := likeliestStep(seen, float64(len(seen))/total)

	after := make([]estimate, len(seen)) // what the later bins say of each
	for bin := len(seen) - 1; bin > 0; bin-- {
		after[bin-1] = after[bin].and(seen[bin]).stepped(step)
	}
	fitted, shares = make([]float64, len(seen)), make([]float64, len(seen))
	var before estimate
	for bin, own := range seen {
		before = before.and(own)
		walk := before.and(after[bin])
		fitted[bin] = intercept + slope*ranks[bin] + walk.value
		inLine := 12 * ranks[bin] * ranks[bin] * own.precision / total // the ranks' variance is 1/12
		shares[bin] = min(own.precision/walk.precision+inLine, 1) / b.counts[bin]
		before = before.stepped(step)
	}
	return fitted, shares
}

// likeliestStep returns the variance of a walk's steps. It tries multiples of the noise's typical variance.
func likeliestStep(seen []estimate, noise float64) (best float64) {
	const price = 2 // of a parameter, by Akaike's criterion
	least := deviance(seen, 0) - price
	for step := noise / 256; step < noise*4096; step *= 2 {
		if own := deviance(seen, step); own < least {
			best, least = step, own
		}
	}
	return best
}

// deviance returns −2 log likelihood of a random walk, by the Kalman filter.
func deviance(seen []estimate, step float64) (sum float64) {
	walk := seen[0]
	for _, own := range seen[1:] {
		walk = walk.stepped(step)
		variance := 1/walk.precision + 1/own.precision
		surprise := own.value - walk.value
		sum += math.Log(variance) + surprise*surprise/variance
		walk = walk.and(own)
	}
	return sum
}

// smoothSizes returns the mean size in each bin, drawn towards the others, and the share of one row in it.
// The sizes have a mean of 1, and their variance is given relative to the square of their local mean.
func (b *bins) smoothSizes(sizes []float64, variance float64) (fitted, shares []float64) {
	const least = 1e-3 // for a bin whose rows are fitted exactly
	means := b.means(sizes)
	if b.Levels != nil {
		return b.shrink(means, variance)
	}
	precisions := make([]float64, len(means))
	for bin, count := range b.counts {
		precisions[bin] = count / variance
		means[bin] = math.Log(max(means[bin], least)) + 0.5/precisions[bin] // the log of a mean falls short by that much
	}
	fitted, shares = b.smooth(means, precisions)
	for bin, logarithm := range fitted {
		fitted[bin] = math.Exp(logarithm)
	}
	return fitted, shares
}

// shrink draws each level's mean size towards 1, as if it had some more rows of that size.
// Those are as many as the ratio of the variances within and between levels (Bühlmann, 1967).
func (b *bins) shrink(means []float64, variance float64) (fitted, shares []float64) {
	var excess float64
	for bin, count := range b.counts {
		excess += count*(means[bin]-1)*(means[bin]-1) - variance
	}
	prior := max(variance/max(excess/float64(len(b.of)), 1e-6), 0.5)
	fitted, shares = make([]float64, len(means)), make([]float64, len(means))
	for bin, count := range b.counts {
		shares[bin] = 1 / (count + prior)
		fitted[bin] = (count*means[bin] + prior) * shares[bin]
	}
	return fitted, shares
}
