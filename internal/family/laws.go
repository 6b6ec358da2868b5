package family

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"
)

// law is the functions of one family. The first two work on a block whose means are set.
type law interface {
	// variance sets V(μ), and its derivative.
	variance(b *Block)
	// deviance sets each row's unit deviance: twice the log-likelihood that it loses to a perfect fit.
	deviance(b *Block, y []float64)
	saturated(y, trials, dispersion float64) float64
	// below returns the chance of a response of at most y. That of a binomial is its count of events.
	below(y, mean, trials, dispersion float64) float64
	// quantile returns the least response that has at least a chance p at or below it.
	quantile(p, mean, trials, dispersion float64) float64
}

// binomial has V = μ(1 − μ), and d = 2[y·log(y/μ) + (1 − y)·log((1 − y)/(1 − μ))].
type binomial struct{}

func (binomial) variance(b *Block) {
	kernel.Multiply(b.variance, b.mean, b.rest)
	kernel.Centre(b.growth, b.mean, -2, -1)
}

func (binomial) deviance(b *Block, y []float64) {
	others := b.eta
	kernel.Centre(others, y, -1, -1)
	if kernel.Dot(y, others) == 0 { // each y is 0 or 1, so yμ + (1 − y)(1 − μ) is the chance of what happened
		kernel.Multiply(others, others, b.rest)
		kernel.Multiply(b.Deviances, y, b.mean)
		kernel.Add(b.Deviances, b.Deviances, others)
		kernel.LogEach(b.Deviances, b.Deviances)
		kernel.Centre(b.Deviances, b.Deviances, -2, 0)
		return
	}
	kernel.Multiply(b.Deviances, y, b.logRatios(y, b.mean))
	kernel.Multiply(others, others, b.logRatios(others, b.rest))
	kernel.Add(b.Deviances, b.Deviances, others)
	kernel.Centre(b.Deviances, b.Deviances, 2, 0)
}

func (binomial) saturated(y, trials, _ float64) float64 {
	events := math.Round(y * trials)
	return logOfOwnMean(events) + logOfOwnMean(trials-events) - logOfOwnMean(trials)
}

// poisson has V = μ, and d = 2[y·log(y/μ) − (y − μ)].
type poisson struct{}

func (poisson) variance(b *Block) {
	copy(b.variance, b.mean)
	kernel.Centre(b.growth, b.mean, 0, -1)
}

func (poisson) deviance(b *Block, y []float64) {
	kernel.Multiply(b.Deviances, y, b.logRatios(y, b.mean))
	kernel.Subtract(b.scratch, y, b.mean)
	kernel.Subtract(b.Deviances, b.Deviances, b.scratch)
	kernel.Centre(b.Deviances, b.Deviances, 2, 0)
}

func (poisson) saturated(y, _, _ float64) float64 { return logOfOwnMean(y) }

// negativeBinomial has V = μ + μ²/θ, and d = 2[y·log(y/μ) − (y + θ)·log((y + θ)/(μ + θ))].
type negativeBinomial struct{ *Family }

func (n negativeBinomial) variance(b *Block) {
	for r, mean := range b.mean {
		b.variance[r] = mean + mean*mean/n.Theta
		b.growth[r] = 1 + 2*mean/n.Theta
	}
}

func (n negativeBinomial) deviance(b *Block, y []float64) {
	logs := b.logRatios(y, b.mean)
	for r, y := range y {
		mean := b.mean[r]
		shifted := logOfRatio(y, mean, n.Theta)
		difference := logs[r] - shifted
		if y > n.Theta { // the two logarithms would cancel
			difference = math.Log1p(n.Theta / mean * (y - mean) / (y + n.Theta))
		}
		b.Deviances[r] = 2 * (y*difference - n.Theta*shifted)
	}
}

// logOfRatio returns log((y + θ)/(μ + θ)), which keeps its digits however large θ or μ is.
func logOfRatio(y, mean, theta float64) float64 {
	if y < mean {
		return -math.Log1p((mean - y) / (y + theta))
	}
	return math.Log1p((y - mean) / (mean + theta))
}

func (n negativeBinomial) saturated(y, _, _ float64) float64 {
	return logOfOwnMean(y) + logOfOwnMean(n.Theta) - logOfOwnMean(y+n.Theta) - math.Log1p(y/n.Theta)
}

// gamma has V = μ², and d = 2[(y − μ)/μ − log(y/μ)].
type gamma struct{}

func (gamma) variance(b *Block) {
	kernel.Multiply(b.variance, b.mean, b.mean)
	kernel.Centre(b.growth, b.mean, 2, 0)
}

func (gamma) deviance(b *Block, y []float64) {
	logs := b.logRatios(y, b.mean)
	for r, y := range y {
		b.Deviances[r] = 2 * ((y-b.mean[r])/b.mean[r] - logs[r])
	}
}

func (gamma) saturated(y, _, dispersion float64) float64 {
	return logOfOwnMean(1/dispersion) - math.Log(y*dispersion)
}

// tweedie has V = μᵖ, and d = 2μ²⁻ᵖ[t·(t¹⁻ᵖ − 1)/(1 − p) − (t²⁻ᵖ − 1)/(2 − p)], where t = y/μ.
type tweedie struct{ *Family }

func (t tweedie) variance(b *Block) {
	kernel.LogEach(b.variance, b.mean)
	kernel.Centre(b.variance, b.variance, t.Power, 0)
	kernel.ExpEach(b.variance, b.variance)
	for r, mean := range b.mean {
		b.growth[r] = t.Power * b.variance[r] / mean
	}
}

func (t tweedie) deviance(b *Block, y []float64) {
	logs := b.logRatios(y, b.mean)
	for r, y := range y {
		mean, shape := b.mean[r], 1/(2-t.Power)
		if y > 0 {
			shape = y/mean*math.Expm1((1-t.Power)*logs[r])/(1-t.Power) - math.Expm1((2-t.Power)*logs[r])/(2-t.Power)
		}
		b.Deviances[r] = 2 * shape * mean * (mean / b.variance[r])
	}
}

func (tweedie) saturated(_, _, _ float64) float64 { return math.NaN() }

// logOfOwnMean returns y·log y − y − log y!, the log of a count's chance under a Poisson mean of its own size.
func logOfOwnMean(y float64) float64 {
	if whole := int(y); y < float64(len(smallCounts)) && float64(whole) == y {
		return smallCounts[whole]
	}
	return ownMean(y)
}

var smallCounts = func() (logs [64]float64) {
	for y := 1; y < len(logs); y++ {
		logs[y] = ownMean(float64(y))
	}
	return logs
}()

func ownMean(y float64) float64 {
	if y < 50 {
		logFactorial, _ := math.Lgamma(y + 1)
		return y*math.Log(y) - y - logFactorial
	}
	z := 1 / (y * y) // Stirling's series, since the terms above would cancel
	return -math.Log(2*math.Pi*y)/2 - (1.0/12-z*(1.0/360-z/1260))/y
}
