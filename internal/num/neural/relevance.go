package neural

import (
	"math"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// relevance is a crew that moves the ridge, as it trains, from the inputs that the net uses to those that it does not.
// Columns of noise then fade, and of an input's ramps there remain those where the response bends or jumps.
type relevance struct {
	*crew[float32]
	ridge    float64
	diagonal []float32 // of the penalty
	units    int       // in the first layer, with its padding
	sizes    []float64 // of each input's weights
	wait     int       // steps until the next change
}

// newRelevance leaves the ridge alone for the first tenth of the steps, while the weights are still mostly their start.
func newRelevance(c *crew[float32], r recipe, diagonal []float32, steps int) *relevance {
	units := padded[float32](r.hidden[0])
	return &relevance{crew: c, ridge: r.ridge, diagonal: diagonal, units: units, sizes: make([]float64, r.width()), wait: steps / 10}
}

// SumAndStep implements descent.Sharer.
func (r *relevance) SumAndStep(gradient, w []float32, rows batches.Block[float32], add bool, step func(from, to int)) (sse float64) {
	const interval = 64
	r.wait--
	if r.wait < 0 {
		r.reweigh(w)
		r.wait = interval
	}
	return r.crew.SumAndStep(gradient, w, rows, add, step)
}

// reweigh gives an input whose weights have the norm s a ridge of ridge·((1 + floor)/(s/typical + floor))².
// The typical norm is Σs²/Σs, which the inputs that have faded do not lower.
func (r *relevance) reweigh(w []float32) {
	const floor = 0.3 // so no ridge grows more than 19-fold
	rowOf := func(parameters []float32, input int) []float32 { return parameters[(1+input)*r.units:][:r.units] }
	var sum float64
	for input := range r.sizes {
		var squares float32
		for _, weight := range rowOf(w, input) {
			squares += float32(weight * weight)
		}
		r.sizes[input] = math.Sqrt(float64(squares))
		sum += r.sizes[input]
	}
	typical := kernel.Dot(r.sizes, r.sizes) / sum
	if !(typical > 0) {
		return
	}
	for input, size := range r.sizes {
		factor := (1 + floor) / (size/typical + floor)
		row := rowOf(r.diagonal, input)
		for j := range row {
			row[j] = float32(r.ridge * factor * factor)
		}
	}
}
