package spread

import "math"

// moments returns the mean and the standard deviation of a band, by the trapezoid rule over the log-odds.
func (b *Band) moments() (mean, sd float64) {
	const step, steps = gridStep / 2, 60
	var squares float64
	for k := -steps; k <= steps; k++ {
		odds := float64(k) * step
		p, z := probability(odds), quantile(b.Quantiles, odds)
		mass := p * (1 - p) * step
		mean += mass * z
		squares += mass * z * z
	}
	return mean, math.Sqrt(max(squares-mean*mean, 0))
}

// residuals turns the scaled limits of one reading into the least and the greatest residual of a row.
func (l *Limits) residuals(row *Row, low, high, scale, bias float64) (least, greatest float64) {
	below, above, share := locate(l.centres, row.Fitted)
	mean := between(l.means[below], l.means[above], share)
	replicates := max(row.Replicates, 1)
	readings := replicates * max(row.Worth, 1)

	// The fit's error is symmetric. Beside one reading it is as large as the noise nearby suggests.
	// Beside the mean of many it is what is left, and a quiet neighbourhood does not make it small.
	fitReach := max(scale*(high-low)/2*row.FitError/row.Noise, row.FitReach*(1-1/readings))

	// The mean of n readings keeps 1/√n of their skew, as in the Cornish–Fisher expansion.
	if readings > 1 {
		normal := between(l.normals[below], l.normals[above], share)
		kept, shrunk := 1/math.Sqrt(readings), 1/math.Sqrt(replicates)
		low = mean + shrunk*between(-normal, low-mean, kept)
		high = mean + shrunk*between(normal, high-mean, kept)
	}

	// On each side the two errors add as variances do. Outliers may have put the mean beyond the limits.
	if fitReach > 0 {
		middle := max(low, min(mean, high))
		low = middle - math.Hypot(middle-low, fitReach/scale)
		high = middle + math.Hypot(high-middle, fitReach/scale)
	}

	// A bias is only an estimate, so the interval also holds what it would for a response with no noise and no bias.
	return min(bias+scale*low, -fitReach), max(bias+scale*high, fitReach)
}
