package spread

import "math"

// lean lets the long tail of each skewed band take more of the misses, which shortens its intervals.
// It goes only as far as makes the 95% intervals narrower on average than the textbook's, so most tails stay equal.
//
// It is given each row's prediction and the product of its factors, and the residuals' SD as a multiple of the Scale.
func (s *Spread) lean(predictions, factors []float64, sd float64) {
	const (
		level, textbook = 0.95, 2 * 1.96 // the textbook's width is in standard deviations
		margin          = 0.97
		most, steps     = 0.8, 8 // of the lean
	)
	centres := s.centres()
	parts := make([]float64, len(s.Bands)) // of each band in the mean width
	for i, prediction := range predictions {
		below, above, share := locate(centres, prediction)
		parts[below] += (1 - share) * factors[i] / float64(len(factors))
		parts[above] += share * factors[i] / float64(len(factors))
	}
	for step := range steps + 1 {
		var width float64
		for k := range s.Bands {
			band := &s.Bands[k]
			band.Lean = band.longTail() * most * float64(step) / steps
			low, high := band.limits(level)
			width += parts[k] * (high - low)
		}
		if width <= margin*textbook*sd {
			return
		}
	}
}

// longTail returns 1 if the upper tail is clearly the longer, −1 if the lower is, and otherwise 0.
func (b *Band) longTail() float64 {
	const odds, clearly = 3, 0.15 // Kelley's skewness, near the 5th and 95th percentiles
	low, high := quantile(b.Quantiles, -odds), quantile(b.Quantiles, odds)
	median := quantile(b.Quantiles, 0)
	if skew := (high + low - 2*median) / (high - low); math.Abs(skew) > clearly {
		return math.Copysign(1, skew)
	}
	return 0
}

// centres returns the prediction of each band.
func (s *Spread) centres() []float64 {
	centres := make([]float64, len(s.Bands))
	for k, band := range s.Bands {
		centres[k] = band.At
	}
	return centres
}
