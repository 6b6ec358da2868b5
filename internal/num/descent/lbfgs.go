package descent

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// LBFGSMemory is the number of steps from which L-BFGS estimates the curvature.
const LBFGSMemory = 16

// lbfgs is written here because its line search must work where rounding hides
// the change in J but not the slope, and in float32.
type lbfgs[T kernel.Float] struct {
	*Objective[T]
	history   []secant[T] // oldest first
	direction []T
	stuck     bool
}

// secant is a step s, the change y that it made in the gradient, and s·y.
type secant[T kernel.Float] struct {
	s, y      []T
	curvature float64
}

func newLBFGS[T kernel.Float](objective *Objective[T]) *lbfgs[T] {
	return &lbfgs[T]{Objective: objective}
}

func (l *lbfgs[T]) advance(ctx context.Context, at, next *point[T]) (bool, error) {
	if l.stuck {
		return false, nil
	}
	l.aim(at.gradient)
	lower, err := l.search(ctx, at, next)
	if lower {
		l.remember(at, next)
	} else {
		// Try once more along the gradient alone, unless that is what just failed.
		l.stuck = len(l.history) == 0
		l.history = nil
	}
	return lower, err
}

// aim sets the direction to −H·gradient, by the two-loop recursion.
func (l *lbfgs[T]) aim(gradient []T) {
	l.direction = append(l.direction[:0], gradient...)
	d := l.direction
	var alpha [LBFGSMemory]float64
	for i, h := range slices.Backward(l.history) {
		alpha[i] = dot(h.s, d) / h.curvature
		kernel.Blend(d, h.y, 1, T(-alpha[i]))
	}
	scale := 1 / float64(l.rows) // exact for orthonormal columns
	if len(l.history) > 0 {
		last := l.history[len(l.history)-1]
		scale = last.curvature / dot(last.y, last.y)
	}
	kernel.Blend(d, d, T(-scale), 0)
	for i, h := range l.history {
		kernel.Blend(d, h.s, 1, T(-alpha[i]-dot(h.y, d)/h.curvature))
	}
}

// search looks along the direction for a point that meets the Wolfe conditions.
func (l *lbfgs[T]) search(ctx context.Context, at, next *point[T]) (lower bool, err error) {
	const (
		decrease = 1e-4 // Wolfe's c₁
		flatten  = 0.9  // and c₂
		tries    = 30
	)
	// The answer lies between a length that is too short and one that is too long.
	short := 0.0
	long := math.Inf(1)
	length := 1.0
	for range tries {
		copy(next.w, at.w)
		kernel.Blend(next.w, l.direction, 1, T(length))
		if err := l.evaluate(ctx, next); err != nil {
			return false, err
		}
		m := l.moveBetween(at, next)
		lower = m.change < 0 && m.change <= decrease*m.before
		switch {
		case m.before >= 0:
			return false, nil
		case !lower:
			long = length
		case m.after < flatten*m.before:
			short = length
		default:
			return true, nil
		}
		switch {
		case math.IsInf(long, 1):
			length *= 4
		case short > 0:
			length = (short + long) / 2
		case finite(m.change): // the minimum of the parabola through what is known
			length *= min(max(m.before/(2*(m.before-m.change)), 1e-3), 0.5)
		default:
			length *= 1e-3
		}
	}
	return lower, nil
}

// remember adds a step to the history, in the memory of the oldest if that is full.
func (l *lbfgs[T]) remember(from, to *point[T]) {
	var h secant[T]
	if len(l.history) == LBFGSMemory {
		h = l.history[0]
		l.history = slices.Delete(l.history, 0, 1)
	}
	h.s = append(h.s[:0], to.w...)
	h.y = append(h.y[:0], to.gradient...)
	kernel.Blend(h.s, from.w, 1, -1)
	kernel.Blend(h.y, from.gradient, 1, -1)
	h.curvature = dot(h.s, h.y)
	if h.curvature > 0 {
		l.history = append(l.history, h)
	}
}
