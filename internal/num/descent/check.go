package descent

import (
	"context"
	"math"
)

// Check compares the analytic gradient of J with central finite differences.
type Check struct {
	Parameters        []int // those compared: all, or an even spread of many
	Analytic, Numeric []float64
	// Error is the largest difference beyond the rounding of J, as a share of
	// the largest derivative.
	Error float64
}

// Agrees reports whether the two gradients are the same, as far as finite
// differences can tell.
func (c Check) Agrees() bool { return c.Error < 1e-5 }

// CheckGradient checks the gradient at w.
func CheckGradient(ctx context.Context, objective *Objective[float64], w []float64) (Check, error) {
	const most = 256
	at := newPoint(w)
	if err := objective.evaluate(ctx, at); err != nil {
		return Check{}, err
	}
	if !finite(at.j) {
		return Check{}, ErrOverflow
	}
	var c Check
	var largest float64
	count := min(len(w), most)
	for k := range count {
		i := k * (len(w) - 1) / max(count-1, 1)
		var best, miss float64
		// A shorter step clears a kink, such as ReLU's, that a longer one straddles.
		for try, h := range []float64{1e-5, 1e-7} {
			h *= max(1, math.Abs(w[i]))
			slope, err := objective.centralDifference(ctx, at.w, i, h)
			if err != nil {
				return Check{}, err
			}
			off := math.Abs(slope - at.gradient[i])
			if try == 0 || off < math.Abs(best-at.gradient[i]) {
				rounding := 1e-14 * (at.j + objective.baseline*float64(objective.rows)) / h
				best = slope
				miss = off - rounding
			}
		}
		c.Parameters = append(c.Parameters, i)
		c.Analytic = append(c.Analytic, at.gradient[i])
		c.Numeric = append(c.Numeric, best)
		c.Error = max(c.Error, miss)
		largest = max(largest, math.Abs(best), math.Abs(at.gradient[i]))
	}
	if c.Error > 0 {
		c.Error /= largest
	}
	return c, nil
}

func (o *Objective[T]) centralDifference(ctx context.Context, w []T, i int, h T) (float64, error) {
	centre := w[i]
	defer func() { w[i] = centre }()
	w[i] = centre + h
	_, above, err := o.Evaluate(ctx, nil, w)
	if err != nil {
		return 0, err
	}
	w[i] = centre - h
	_, below, err := o.Evaluate(ctx, nil, w)
	return (above - below) / float64(2*h), err
}
