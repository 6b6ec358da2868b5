package family

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// HasQuantiles reports whether a Predictive has an Interval. It cannot for a Tweedie power above 2.
func (f *Family) HasQuantiles() bool { return f.Power <= 2 }

func (binomial) below(count, mean, trials, _ float64) float64 {
	if count >= trials {
		return 1
	}
	return mathext.RegIncBeta(trials-count, count+1, 1-mean)
}

func (b binomial) quantile(p, mean, trials, _ float64) float64 {
	return b.quantileAt(p, mean, trials, 1)
}

// quantileAt is for correlated trials, each of which is worth only a share of one.
func (b binomial) quantileAt(p, mean, trials, worth float64) float64 {
	below := func(count float64) float64 { return b.belowAt(count, mean, trials, worth) }
	return countQuantile(p, mean*trials, mean*trials*(1-mean)/worth, below) / trials
}

// belowAt is the same for below. The halves keep each count at the middle of its step.
func (b binomial) belowAt(count, mean, trials, worth float64) float64 {
	if count >= trials {
		return 1
	}
	return b.below((count+0.5)*worth-0.5, mean, trials*worth, 1)
}

func (poisson) below(count, mean, _, _ float64) float64 {
	return mathext.GammaIncRegComp(count+1, mean)
}

func (l poisson) quantile(p, mean, _, dispersion float64) float64 {
	rate := mean / dispersion
	return dispersion * countQuantile(p, rate, rate, func(k float64) float64 { return l.below(k, rate, 1, 1) })
}

func (n negativeBinomial) below(count, mean, _, _ float64) float64 {
	return mathext.RegIncBeta(n.Theta, count+1, n.Theta/(n.Theta+mean))
}

func (n negativeBinomial) quantile(p, mean, _, _ float64) float64 {
	return countQuantile(p, mean, mean+mean*mean/n.Theta, func(k float64) float64 { return n.below(k, mean, 1, 1) })
}

func (gamma) below(y, mean, _, dispersion float64) float64 {
	return mathext.GammaIncReg(1/dispersion, y/(mean*dispersion))
}

// quantile takes Newton's steps in log y. They start where the distribution is steepest, and so never overshoot.
func (gamma) quantile(p, mean, _, dispersion float64) float64 {
	shape := 1 / dispersion
	steepest := math.Log(shape) + logOfOwnMean(shape) // the log of the density of log y, at the mean
	var logRatio float64
	for range MostSteps {
		density := math.Exp(steepest + shape*(logRatio-math.Expm1(logRatio)))
		step := (p - mathext.GammaIncReg(shape, shape*math.Exp(logRatio))) / density
		logRatio += step
		if !(math.Abs(step) > 1e-9) || logRatio < -700 {
			break
		}
	}
	return mean * math.Exp(logRatio)
}

// below takes a Tweedie response as the sum of a Poisson number of gamma amounts.
func (t tweedie) below(y, mean, _, dispersion float64) float64 {
	rate := math.Pow(mean, 2-t.Power) / (dispersion * (2 - t.Power))
	shape := (2 - t.Power) / (t.Power - 1)
	scale := mean / (rate * shape)
	// Where the terms change slowly, every few of them give the same sum.
	stride := max(math.Floor(math.Sqrt(rate/(1+shape))/2), 1)
	reach := 7*math.Sqrt(rate) + 10
	sum := math.Exp(-rate)
	for k := max(math.Floor(rate-reach), 1); k <= rate+reach && y > 0; k += stride {
		chance := math.Exp(logOfOwnMean(k) + k*math.Log(rate/k) + k - rate)
		sum += stride * chance * mathext.GammaIncReg(k*shape, y/scale)
	}
	return sum
}

func (t tweedie) quantile(p, mean, _, dispersion float64) float64 {
	if p <= t.below(0, mean, 1, dispersion) {
		return 0
	}
	low, high := 0.0, mean+math.Sqrt(dispersion*math.Pow(mean, t.Power)/(1-p)) // Chebyshev's bound
	for high-low > 1e-10*high && high > 1e-30*mean {
		if middle := (low + high) / 2; t.below(middle, mean, 1, dispersion) < p {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// countQuantile returns the least count at which a distribution function reaches p. It searches out from the normal guess.
func countQuantile(p, mean, variance float64, below func(count float64) float64) float64 {
	guess := max(math.Floor(mean+mathext.NormalQuantile(p)*math.Sqrt(variance)), 0)
	if guess > 1<<50 {
		return guess
	}
	reached := func(count float64) bool { return count >= 0 && (count > 1<<52 || below(count) >= p) }
	low, high := guess-1, guess
	for step := 1.0; reached(low); step *= 2 {
		low, high = low-step, low
	}
	for step := 1.0; !reached(high); step *= 2 {
		low, high = high, high+step
	}
	for high-low > 1 {
		if middle := math.Floor((low + high) / 2); reached(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
