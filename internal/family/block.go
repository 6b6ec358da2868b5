package family

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/kernel"
)

// Block is some rows of a family, at some means. It is one thread's working space; the zero value is ready.
type Block struct {
	// Deviances holds each row's unit deviance.
	Deviances []float64
	// Weights and Residuals are the working ones, which Work sets. Their product is the derivative of the log-likelihood by η.
	Weights, Residuals []float64

	means
	chances          bool      // the means are probabilities
	variance, growth []float64 // V(μ) and V′(μ)
	eta, scratch     []float64 // once the means are set, both are spare
	memory           []float64
}

func (b *Block) resize(n int) {
	columns := [...]*[]float64{
		&b.Deviances, &b.Weights, &b.Residuals, &b.mean, &b.rest, &b.slope, &b.bend, &b.variance, &b.growth, &b.eta, &b.scratch,
	}
	b.memory = slices.Grow(b.memory[:0], len(columns)*n)[:len(columns)*n]
	for k, column := range columns {
		*column = b.memory[k*n:][:n]
	}
}

// Means returns each row's μ.
func (b *Block) Means() []float64 { return b.mean }

// Set puts the rows at η plus the offsets, which may be nil. It reports whether every mean is within the family's range.
func (b *Block) Set(f *Family, eta, offsets []float64) (valid bool) {
	b.resize(len(eta))
	copy(b.eta, eta)
	if offsets != nil {
		kernel.AddScaled(b.eta, offsets, 1)
	}
	f.Link.apply(&b.means, b.eta)
	b.chances = f.Name == Binomial
	f.law().variance(b)
	lowest, _, _ := kernel.Range(b.mean)
	least, _, finite := kernel.Range(b.variance)
	return lowest > 0 && least > 0 && finite
}

// Deviance sets the Deviances, and returns their weighted sum. The weights, here and below, are the rows' own, or nil.
func (b *Block) Deviance(f *Family, y, weights []float64) float64 {
	f.law().deviance(b, y)
	return b.total(b.Deviances, weights)
}

func (b *Block) total(values, weights []float64) float64 {
	if weights == nil {
		return floats.Sum(values)
	}
	return kernel.Dot(values, weights)
}

// logRatios returns log(y/μ), which is finite where y is 0.
func (b *Block) logRatios(y, means []float64) []float64 {
	kernel.Divide(b.scratch, y, means)
	kernel.Centre(b.scratch, b.scratch, 1, -0x1p-1000)
	kernel.LogEach(b.scratch, b.scratch)
	return b.scratch
}

// Misses is sums of squares of y − μ: weighted, and for Pearson's χ² also over V(μ).
type Misses struct{ Squares, Pearson float64 }

// Work sets the working weights, μ′²/V times the rows' own, and the working residuals, (y − μ)/μ′.
// A regression on those is a step of Fisher's scoring.
func (b *Block) Work(y, weights []float64) Misses {
	working, residuals := b.Weights, b.Residuals
	misses := b.scratch
	b.miss(misses, y)
	kernel.Divide(residuals, misses, b.slope)
	kernel.Multiply(misses, misses, misses)
	kernel.Divide(working, b.slope, b.variance)
	kernel.Multiply(working, working, b.slope)
	if weights != nil {
		kernel.Multiply(working, working, weights)
	}
	squares := b.total(misses, weights)
	kernel.Multiply(misses, working, residuals)
	return Misses{squares, kernel.Dot(misses, residuals)}
}

// miss sets dst = y − μ. For a probability that is y(1 − μ) + (y − 1)μ, which keeps its digits in the upper tail.
func (b *Block) miss(dst, y []float64) {
	if !b.chances {
		kernel.Subtract(dst, y, b.mean)
		return
	}
	kernel.Centre(b.eta, y, 1, 1)
	kernel.Multiply(b.eta, b.eta, b.mean)
	kernel.Multiply(dst, y, b.rest)
	kernel.Add(dst, dst, b.eta)
}

// Observe changes what Work set to the observed information, which makes the step Newton's.
// A row on which the likelihood bends the wrong way keeps a little of its weight.
func (b *Block) Observe() {
	for r, residual := range b.Residuals {
		share := max(1-residual*(b.bend[r]-b.slope[r]*b.growth[r]/b.variance[r]), 1e-3)
		b.Weights[r] *= share
		b.Residuals[r] /= share
	}
}

var blocks = sync.Pool{New: func() any { return new(Block) }}

// Loss returns the weighted deviance of some predictions. One at or past an end of the range counts as just within it.
func (f *Family) Loss(actual, predicted, weights []float64) float64 {
	b, _ := blocks.Get().(*Block)
	defer blocks.Put(b)
	b.resize(len(actual))
	low, high := 0x1p-200, math.MaxFloat64
	if f.Name == Binomial {
		low, high = 0x1p-52, 1-0x1p-52
	}
	for r, mean := range predicted {
		b.mean[r] = min(max(mean, low), high)
		b.rest[r] = 1 - b.mean[r]
	}
	f.law().variance(b)
	return max(b.Deviance(f, actual, weights), 0)
}
