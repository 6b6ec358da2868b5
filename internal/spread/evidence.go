package spread

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// meanNormalSize is the mean of |z| for a standard normal z.
const meanNormalSize = math.Sqrt2 / math.SqrtPi

// largestSize caps a residual's size, as a multiple of the mean, so that a few wild rows decide nothing. It is 4 SD of normal noise.
const largestSize = 5

// sizesOf sets dst to the residuals' capped sizes, as multiples of their mean. It returns that mean.
func sizesOf(dst, residuals []float64) (mean float64) {
	const mostRounds = 8 // or the mean would shrink for ever where most residuals are 0
	limit := math.Inf(1)
	for range mostRounds {
		var sum float64
		for r, residual := range residuals {
			dst[r] = math.Abs(residual)
			if dst[r] > limit {
				dst[r] = limit
			}
			sum += dst[r]
		}
		mean = sum / float64(len(dst))
		if largestSize*mean > 0.9*limit {
			break
		}
		limit = largestSize * mean
	}
	kernel.Centre(dst, dst, 1/mean, 0)
	return mean
}

// varianceOfSizes is for sizes whose mean is 1.
func varianceOfSizes(sizes []float64) float64 {
	return max(kernel.Dot(sizes, sizes)/float64(len(sizes))-1, 1e-3)
}

// explained returns the parts of the sizes' sum of squares that lie between the bins, and along a trend in their ranks.
func (b *bins) explained(sizes []float64) (between, trend float64) {
	means, ranks := b.means(sizes), b.ranks()
	var product, squares float64
	for bin, count := range b.counts {
		excess := means[bin] - 1
		between += count * excess * excess
		product += count * ranks[bin] * excess
		squares += count * ranks[bin] * ranks[bin]
	}
	return between, product * product / squares
}

// chance returns the p-value of Levene's test that the sizes are alike in all bins. Along a number, it tests for a trend too.
func (b *bins) chance(sizes []float64, variance float64) float64 {
	if len(b.counts) < 2 {
		return 1
	}
	n := float64(len(sizes))
	tail := func(explained, df float64) float64 {
		f := explained / df / (max(n*variance-explained, 1e-9) / (n - 1 - df))
		if f < 1.2 { // far from any finding, and the tail is slow to compute
			return 1
		}
		return linear.FTail(f, df, n-1-df)
	}
	between, trend := b.explained(sizes)
	p := tail(between, float64(len(b.counts)-1))
	if b.Levels != nil {
		return p
	}
	return min(3*p, 1.5*tail(trend, 1)) // Bonferroni's bound, with the larger share for the trend
}

// shape is how some residuals differ from normal ones. Both measures are 0 for those.
type shape struct {
	rows float64
	skew float64 // the mean of z·|z|
	peak float64 // √(2/π) less the mean of |z| (Geary, 1935), which heavy tails raise
}

func shapeOf(residuals []float64) shape {
	n := float64(len(residuals))
	z := make([]float64, len(residuals))
	limit := largestSize * sizesOf(z, residuals)
	for r, residual := range residuals {
		z[r] = residual / limit
	}
	mean, sd := stat.PopMeanStdDev(z, nil)
	floats.AddConst(-mean, z)
	s := shape{rows: n, peak: meanNormalSize - floats.Norm(z, 1)/n/sd}

	for r := range z {
		z[r] = max(-1, min(z[r], 1))
	}
	mean, sd = stat.PopMeanStdDev(z, nil)
	for _, capped := range z {
		s.skew += (capped - mean) * math.Abs(capped-mean)
	}
	s.skew /= n * sd * sd
	return s
}

// skewed reports whether the skew is large enough to matter, and so many standard errors from that of normal noise.
func (s shape) skewed(errors float64) bool {
	const least, variance = 0.06, 3 - 8/math.Pi
	return math.Abs(s.skew) > max(least, errors*math.Sqrt(variance/s.rows))
}

// peaked is skewed for the weight of the tails.
func (s shape) peaked(errors float64) bool {
	const least, variance = 0.02, 1 - 3/math.Pi
	return math.Abs(s.peak) > max(least, errors*math.Sqrt(variance/s.rows))
}
