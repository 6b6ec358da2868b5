package family

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Variances returns each row's V(μ).
func (b *Block) Variances() []float64 { return b.variance }

// AtMost returns the chance of at most so many events, for a family of counts. Only a binomial uses the trials.
func (f *Family) AtMost(count, mean, trials float64) float64 {
	switch {
	case count < 0:
		return 0
	case mean <= 0:
		return 1
	case !(mean <= math.MaxFloat64):
		return math.NaN()
	case f.Name == Binomial:
		mean = min(mean, 1)
	}
	return f.law().below(count, mean, trials, 1)
}

// HasQuantileResiduals reports whether [Family.QuantileResidual] has a distribution to go by.
func (f *Family) HasQuantileResiduals() bool {
	return f.HasQuantiles() && (f.Name != Tweedie || f.Power > 1)
}

// QuantileResidual returns the normal value with the same chance below it as a response has (Dunn and Smyth, 1996).
// Where the response has a chance of its own, as a count does, a uniform draw from 0 to 1 picks a place within that.
// Far out in a tail, and where there is no distribution to go by, it is the deviance residual, which it approaches.
func (f *Family) QuantileResidual(y, mean, weight, trials, draw float64) float64 {
	const farOut = 6
	dispersion := 1.0
	if !f.FixedDispersion() {
		dispersion = f.Dispersion / weight
	}
	deviance := f.Loss([]float64{y}, []float64{mean}, nil) * trials / dispersion
	residual := math.Copysign(math.Sqrt(deviance), y-mean)
	if !f.HasQuantileResiduals() || !(math.Abs(residual) < farOut && mean > 0 && dispersion > 1e-12) {
		return residual
	}
	var low, high float64
	if f.FixedDispersion() {
		count := math.Round(y * trials)
		low, high = f.AtMost(count-1, mean, trials), f.AtMost(count, mean, trials)
	} else {
		high = f.law().below(y, mean, 1, dispersion)
		if y > 0 {
			low = high
		}
	}
	if chance := low + draw*(high-low); chance > 0 && chance < 1 {
		return mathext.NormalQuantile(chance)
	}
	return residual
}
