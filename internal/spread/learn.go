package spread

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
)

// FewestRows is the number of residuals below which nothing is learned.
const FewestRows = 50

const (
	// falseAlarm is the chance that even noise is taken for uneven, along any of the axes.
	falseAlarm = 0.003
	// falseFactor is the same for a further factor, once the textbook interval has been given up.
	falseFactor = 0.02
	// beyondChance is the number of standard errors that a skew, or heavy or light tails, must reach.
	beyondChance = 3.5
	// fewestForTails is the number of residuals below which the weight of the tails alone is no finding.
	fewestForTails = 200
	mostFactors    = 6
)

// Residuals is a fair sample of a model's residuals, on the fitted scale.
type Residuals struct {
	Values []float64
	// Noise holds each one's standard deviation if the noise were even, in any one unit. It allows for weights and leverages.
	Noise []float64
	// Axes begin with the Prediction.
	Axes []Axis
}

// learner holds the parts of a Spread, as they are fitted in turn.
type learner struct {
	*Residuals
	candidates []*bins // the axes that have no factor yet
	prediction *bins   // fine ones
	factors    []*factor
	scaled     []float64 // each residual, less its bias, over its noise and its factors
	sizes      []float64 // of those, as sizesOf gives them
}

// factor is a Factor while it is fitted.
type factor struct {
	*bins
	values, shares []float64 // by bin
}

func (r *Residuals) newLearner() *learner {
	l := &learner{Residuals: r, scaled: make([]float64, len(r.Values)), sizes: make([]float64, len(r.Values))}
	for i, value := range r.Values {
		l.scaled[i] = value / r.Noise[i]
	}
	for a := range r.Axes {
		l.candidates = append(l.candidates, r.Axes[a].coarse())
	}
	return l
}

// Even reports whether the residuals are like even, normal noise, or too few to tell. It takes a fraction of the time of Learn.
func (r *Residuals) Even() bool { return len(r.Values) < FewestRows || r.newLearner().even() }

func (l *learner) even() bool {
	if size := sizesOf(l.sizes, l.scaled); !(size > 0 && size < math.MaxFloat64/largestSize) {
		return true
	}
	if l.strongest(falseAlarm) >= 0 {
		return false
	}
	s := shapeOf(l.scaled)
	return !s.skewed(beyondChance) && !(len(l.Values) >= fewestForTails && s.peaked(beyondChance))
}

// Learn returns the spread of the residuals, or nil if they are Even.
func (r *Residuals) Learn() *Spread {
	if len(r.Values) < FewestRows {
		return nil
	}
	l := r.newLearner()
	if l.even() {
		return nil
	}
	l.prediction = r.Axes[0].fine()
	extent := design.ExtentOf(l.prediction.Numbers)
	s := &Spread{Rows: len(r.Values), Low: extent.Low, High: extent.High}
	s.Bias = l.removeBias()
	centred := slices.Clone(l.scaled)
	l.addFactors()
	for _, f := range l.factors {
		s.Factors = append(s.Factors, f.export())
	}
	factors := l.scaleAsNew(centred, s.Factors)
	s.Scale = sizesOf(l.sizes, l.scaled) / meanNormalSize
	if !(s.Scale > 0) {
		return nil
	}
	for i := range l.scaled {
		l.scaled[i] /= s.Scale
	}
	s.Bands = l.prediction.bands(l.scaled, s.Bias != nil || s.Factors != nil)
	s.lean(l.prediction.Numbers, factors, r.rootMeanSquare(s.Scale))
	return s
}

// rootMeanSquare returns that of the residuals over their noise, in some unit.
func (r *Residuals) rootMeanSquare(unit float64) float64 {
	var squares float64
	for i, value := range r.Values {
		z := value / r.Noise[i] / unit
		squares += z * z
	}
	return math.Sqrt(squares / float64(len(r.Values)))
}

// strongest returns the candidate along which the sizes differ most clearly, or −1 if chance could explain them all.
func (l *learner) strongest(chance float64) (best int) {
	variance := varianceOfSizes(l.sizes)
	best = -1
	least := chance
	for k, b := range l.candidates {
		share := 0.7 / float64(len(l.Axes)-1) // of the chance; the prediction is the likeliest axis
		if b.ID == Prediction {
			share = 0.3
		}
		if p := b.chance(l.sizes, variance) / share; p < least {
			best, least = k, p
		}
	}
	return best
}

// removeBias takes from the residuals their mean at each prediction, and returns that, or nil if it may well be 0.
func (l *learner) removeBias() *Curve {
	b := l.prediction
	if len(b.counts) < 2 {
		return nil
	}
	unit := sizesOf(l.sizes, l.scaled)
	means, precisions := l.binnedBias(unit)
	fitted, shares := b.smooth(means, precisions)
	var gain, parameters float64
	for bin, mean := range means {
		miss := mean - fitted[bin]
		gain += precisions[bin] * (mean*mean - miss*miss)
		parameters += shares[bin] * b.counts[bin]
		fitted[bin] *= unit
	}
	const price = 10 // beyond Akaike's, since a false bias costs more than a small one that is missed
	if !(gain > 2*parameters+price) {
		return nil
	}
	bias := Curve{X: b.medians, Y: fitted}.extended(design.ExtentOf(b.Numbers))
	for i, value := range l.Values {
		unseen := 1 - shares[b.of[i]] // a row drew the curve towards itself, which a new one will not
		l.scaled[i] = (value - bias.At(b.Numbers[i])) / l.Noise[i] / unseen
	}
	return bias
}

// binnedBias returns the mean residual in each bin of the prediction, in some unit, and its precision.
func (l *learner) binnedBias(unit float64) (means, precisions []float64) {
	b := l.prediction
	means, precisions = make([]float64, len(b.counts)), make([]float64, len(b.counts))
	for i, bin := range b.of {
		weight := 1 / (l.Noise[i] * l.Noise[i])
		means[bin] += weight * l.Values[i] / unit
		precisions[bin] += weight
	}
	for bin := range means {
		means[bin] /= precisions[bin]
	}
	deviations := make([]float64, len(b.of))
	for i, bin := range b.of {
		deviations[i] = (l.Values[i]/unit - means[bin]) / l.Noise[i]
	}
	size := sizesOf(l.sizes, deviations)
	local, _ := b.smoothSizes(l.sizes, 1)
	var squares float64
	for i, bin := range b.of {
		squares += deviations[i] * deviations[i] / (local[bin] * local[bin])
	}
	variance := max(squares/float64(len(b.of)-len(means)), size*size)
	for bin := range precisions {
		precisions[bin] /= variance * local[bin] * local[bin]
	}
	return means, precisions
}

// addFactors gives one axis after another a factor, while any shows a difference. Each is then fitted again, given the others.
func (l *learner) addFactors() {
	for len(l.factors) < mostFactors {
		sizesOf(l.sizes, l.scaled)
		k := l.strongest(falseFactor)
		if k < 0 {
			break
		}
		b := l.prediction
		if l.candidates[k].ID != Prediction {
			b = l.candidates[k].fine()
		}
		l.candidates = slices.DeleteFunc(l.candidates, func(other *bins) bool { return other.repeats(b.Axis) })
		if len(b.counts) < 2 {
			continue
		}
		f := &factor{bins: b, values: slices.Repeat([]float64{1}, len(b.counts))}
		l.factors = append(l.factors, f)
		l.refit(f)
	}
	for range 2 {
		for _, f := range l.factors {
			l.refit(f)
		}
	}
}

// refit fits a factor to what the others leave. The sizes are capped while it still divides them, so that a wide bin loses nothing.
func (l *learner) refit(f *factor) {
	sizesOf(l.sizes, l.scaled)
	variance := varianceOfSizes(l.sizes)
	var sum float64
	for i, bin := range f.of {
		l.sizes[i] *= f.values[bin]
		sum += l.sizes[i]
	}
	for i := range l.sizes {
		l.sizes[i] *= float64(len(l.sizes)) / sum
	}
	old := f.values
	f.values, f.shares = f.smoothSizes(l.sizes, variance)
	for i, bin := range f.of {
		l.scaled[i] *= old[bin] / f.values[bin]
	}
}

// export returns the factor as predictions use it.
func (f *factor) export() Factor {
	if f.Levels == nil {
		extent := design.ExtentOf(f.Numbers)
		return Factor{Axis: f.ID, Curve: Curve{X: f.medians, Y: f.values}, Low: extent.Low, High: extent.High}
	}
	own := Factor{Axis: f.ID}
	for bin, level := range f.levels {
		if level < 0 {
			f.values[bin] = 1
			continue
		}
		own.Levels = append(own.Levels, f.Names[level])
		own.Y = append(own.Y, f.values[bin])
	}
	return own
}

// scaleAsNew scales each residual as if its row were new: by the finished factors, less its own share in them.
// It returns the product of each row's factors.
func (l *learner) scaleAsNew(centred []float64, finished []Factor) (products []float64) {
	products = slices.Repeat([]float64{1}, len(centred))
	shares := make([]float64, len(centred))
	for k, f := range l.factors {
		for i, bin := range f.of {
			shares[i] += f.shares[bin]
			if f.Levels == nil {
				products[i] *= finished[k].At(f.Numbers[i])
			} else {
				products[i] *= f.values[bin]
			}
		}
	}
	floats.DivTo(l.scaled, centred, products)
	sizesOf(l.sizes, l.scaled)
	for i, size := range l.sizes {
		// Without the row, its scale would be (1 − share·size)/(1 − share) times as large. The bounds are for bins of few rows.
		share := min(shares[i], 0.5)
		l.scaled[i] *= (1 - share) / max(1-share*size, 0.4)
	}
	return products
}
