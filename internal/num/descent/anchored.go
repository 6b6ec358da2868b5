package descent

import (
	"cmp"
	"context"
	"math"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// anchored is GD, SGD or Adam with a rate that tunes itself. Each epoch starts
// from an anchor, a point whose full gradient is known, and a batch estimates
// only how the gradient has changed since (SVRG). Its noise therefore shrinks
// with the distance to the minimum, and the rate need not decay to 0.
type anchored[T kernel.Float] struct {
	*run[T]
	stepper *stepper[T]
	batcher *batcher[T] // nil for GD
	rate    float64

	sum, sumAtAnchor []T // the gradients of a batch, here and at the anchor
	full             []T // the gradient of all the rows at the anchor, without the penalty
}

func newAnchored[T kernel.Float](r *run[T], size int) *anchored[T] {
	a := &anchored[T]{
		run: r, stepper: newStepper[T](&r.Options, size), rate: 1,
		sum: kernel.Aligned[T](size), sumAtAnchor: kernel.Aligned[T](size), full: kernel.Aligned[T](size),
	}
	if r.Method.NeedsRows() {
		// A step costs as much as all the weights, and a row of many levels touches few of them.
		automatic := max(min(r.rows/256, 256), size/16, 1)
		a.batcher = r.newBatcher(cmp.Or(r.Batch, automatic))
		// On orthonormal columns, steps whose rates add up to τ leave e^(−2τ) of
		// the excess loss, and add about τ·size/n of it as noise.
		n := float64(r.rows)
		tau := max(1, math.Log(n/float64(size+1))/2)
		a.rate = min(1, tau*float64(a.batcher.size)/n)
	}
	a.rate = valueOr(r.Rate, a.rate*(1-r.Momentum))
	return a
}

func (a *anchored[T]) advance(ctx context.Context, at, next *point[T]) (bool, error) {
	copy(next.w, at.w)
	if err := a.pass(ctx, at, next.w); err != nil {
		return false, err
	}
	if err := a.evaluate(ctx, next); err != nil {
		return false, err
	}
	m := a.moveBetween(at, next)
	// The slopes at the two ends tell what multiple of the move was best.
	best := 2.0
	if m.after > m.before {
		best = m.before / (m.before - m.after)
	}
	switch {
	case m.change < 0:
		a.rate *= min(max(best, 0.5), 2)
		if a.Method == SGD && dot(next.gradient, next.gradient) > dot(at.gradient, at.gradient)/2 {
			// Rows of high leverage can turn the epoch's move aside rather than
			// overshoot. They cannot once the rates of an epoch add up to 1.
			a.rate = min(a.rate, (1-a.Momentum)*float64(a.batcher.size)/float64(a.rows))
		}
		return true, nil
	case m.change == 0: // too short to change w at all
		a.rate *= 16
	case m.change > blowUp*math.Abs(at.j):
		a.rate /= 256
	case m.before < 0:
		a.rate /= 4
	default: // stale momentum led uphill
		a.rate /= 2
	}
	a.stepper.forget()
	return false, nil
}

// pass runs one epoch on w.
func (a *anchored[T]) pass(ctx context.Context, anchor *point[T], w []T) error {
	n := float64(a.rows)
	rate := a.rate
	if a.batcher == nil {
		a.stepper.step(w, anchor.gradient, 1/n, rate)
		return nil
	}
	if a.stepper.adam {
		// Adam's steps do not shrink with the gradient, so its rate must. An ε as large keeps the
		// weights that are nearly right from stepping as far as the one that is most wrong.
		var steepest float64
		for _, g := range anchor.gradient {
			steepest = max(steepest, math.Abs(float64(g))/n)
		}
		rate *= steepest
		a.stepper.epsilon = steepest
		a.stepper.forget()
	}
	copy(a.full, anchor.gradient)
	a.penalty.addGradient(a.full, anchor.w, -1)
	return a.batcher.epoch(ctx, func(piece batches.Block[T], add bool, complete int) error {
		a.terms.Sum(a.sum, w, piece, add)
		a.terms.Sum(a.sumAtAnchor, anchor.w, piece, add)
		if complete > 0 {
			share := float64(complete) / n
			for i, full := range a.full {
				a.sum[i] = a.sum[i] - a.sumAtAnchor[i] + T(share)*full
			}
			a.penalty.addGradient(a.sum, w, share)
			// Dividing by the full size keeps a short last batch from counting for more.
			a.stepper.step(w, a.sum, 1/float64(a.batcher.size), rate)
		}
		return nil
	})
}
