package model

import (
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/linear"
)

// Interval asks for limits around each prediction. The zero value asks for none.
type Interval struct {
	Level float64
	// NewRow covers a new row's response, and not only its mean.
	NewRow bool
}

// Columns returns the number of columns that predictions with the interval have.
func (i Interval) Columns() int {
	if i.Level > 0 {
		return 3
	}
	return 1
}

// CheckInterval returns an error if the model cannot give an interval.
func (m *Model) CheckInterval(i Interval) error {
	switch {
	case i.Level == 0:
	case !i.NewRow && (m.HeldOut != nil || m.Descended):
		return errors.New("confidence needs standard errors, which only exact least squares has; " +
			"a penalised model, a descent or a net has --interval prediction")
	case !i.NewRow && m.Covariance != nil && m.Layout.Intercept && slices.Contains(m.Covariance.Unknown, 0):
		return errors.New("confidence needs standard errors, and the levels that lie within one cluster have none; use --interval prediction")
	case m.HeldOut != nil && len(m.HeldOut.Sizes) == 0:
		return errors.New("needs held-out residuals, and this model has none, as after an update; fit it again with --checks all, on at least 4 rows")
	}
	return nil
}

// TypicalWeight returns the weight that a new row is given if it has none of its own.
func (m *Model) TypicalWeight() float64 {
	switch {
	case m.Layout.Weights == "":
		return 1
	case m.Moments != nil:
		return m.Moments.TypicalWeight()
	case m.Weight > 0:
		return m.Weight
	}
	return math.Ldexp(0.5, -m.Layout.WeightExponent) // the file tells only the size of the greatest
}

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
	for i := range h.Sizes {
		h.Sizes[i] = residuals[min(((i+1)*(len(residuals)+1)-1)/(len(h.Sizes)+1), len(residuals)-1)]
	}
	return h
}

// reach returns the ⌈(n + 1)·level⌉-th size. Where there are too few for that,
// it falls back on Student's t, and on no less than the largest.
func (h *HeldOut) reach(level float64) float64 {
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
