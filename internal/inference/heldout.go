package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/linear"
)

// HeldOut is the residuals of rows that their model was not trained on. They
// give conformal prediction intervals, which assume nothing of the model.
type HeldOut struct {
	// Sizes holds the absolute residuals, or evenly spaced ones among them, in order.
	Sizes []float64 `json:"sizes"`
}

// NewHeldOut consumes residuals on the fitted scale.
func NewHeldOut(residuals []float64) *HeldOut {
	const most = 999 // which puts the usual levels on a value
	for i, r := range residuals {
		residuals[i] = min(math.Abs(r), math.MaxFloat64)
	}
	slices.Sort(residuals)
	h := &HeldOut{make([]float64, min(len(residuals), most))}
	n, kept := len(residuals), len(h.Sizes)
	for i := range h.Sizes {
		rank := ((i+1)*(n+1) + kept) / (kept + 1) // ⌈(n + 1)·level⌉, at the level (i + 1)/(kept + 1)
		h.Sizes[i] = residuals[min(rank, n)-1]
	}
	return h
}

// Quantile returns the ⌈(n + 1)·level⌉-th size. Where there are too few for that,
// it falls back on Student's t, and on no less than the largest. There must be at least one.
func (h *HeldOut) Quantile(level float64) float64 {
	n := len(h.Sizes)
	if rank := int(math.Ceil(float64(n+1)*level - 1e-9)); rank <= n {
		return h.Sizes[max(rank, 1)-1]
	}
	var norm float64
	for _, size := range h.Sizes {
		norm = math.Hypot(norm, size)
	}
	return max(h.Sizes[n-1], linear.TCritical(level, float64(n))*norm/math.Sqrt(float64(n)))
}

// Stretch gives a model's residuals on its own training rows, which are too small, the held-out sizes.
// Each keeps its sign and its rank. The noise is what a residual is divided by to give its size.
func (h *HeldOut) Stretch(residuals, noise []float64) {
	order := make([]int, len(residuals))
	sizes := make([]float64, len(residuals))
	for i, residual := range residuals {
		sizes[i] = math.Abs(residual) / noise[i]
	}
	floats.Argsort(sizes, order)
	for rank, i := range order {
		size := h.Sizes[(2*rank+1)*len(h.Sizes)/(2*len(order))]
		residuals[i] = math.Copysign(size*noise[i], residuals[i])
	}
}
