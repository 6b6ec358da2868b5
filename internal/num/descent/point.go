package descent

import (
	"context"
	"math"

	"github.com/regress/regress/internal/num/kernel"
)

// point is a place where the objective has been evaluated in full.
type point[T kernel.Float] struct {
	w, gradient []T
	sse         float64
	j           float64 // the objective, J
}

func newPoint[T kernel.Float](w []T) *point[T] {
	p := &point[T]{w: kernel.Aligned[T](len(w)), gradient: kernel.Aligned[T](len(w))}
	copy(p.w, w)
	return p
}

func (o *Objective[T]) evaluate(ctx context.Context, p *point[T]) (err error) {
	p.sse, p.j, err = o.Evaluate(ctx, p.gradient, p.w)
	return err
}

// move describes J along the line from one point to another.
type move struct {
	change        float64 // +Inf if J overflows
	before, after float64 // the slopes at the two ends, per whole move
}

func (o *Objective[T]) moveBetween(from, to *point[T]) move {
	m := move{change: to.j - from.j}
	for i, w := range to.w {
		d := float64(w) - float64(from.w[i])
		m.before += d * float64(from.gradient[i])
		m.after += d * float64(to.gradient[i])
	}
	// Near a minimum, rounding swamps the difference of two losses long before
	// it swamps the slopes. The trapezoid rule is exact for a quadratic.
	noise := 1e-13 * o.baseline * float64(o.rows)
	trapezoid := (m.before + m.after) / 2
	if !finite(m.change + trapezoid) {
		m.change = math.Inf(1)
	} else if math.Abs(m.change) < noise && math.Abs(trapezoid) < noise {
		m.change = trapezoid
	}
	return m
}

// steepness returns the squared gradient of J/n, over the tolerance on it, so a run
// has converged at 1 or less. On orthonormal columns that square is the excess of
// the mean squared error over its minimum.
func (o *Objective[T]) steepness(p *point[T]) float64 {
	const ofLoss, ofBaseline = 1e-13, 1e-27 // the second for a perfect fit
	n := float64(o.rows)
	square := dot(p.gradient, p.gradient) / (n * n)
	if square == 0 {
		return 0
	}
	return square / (ofLoss*max(p.sse, 0)/n + ofBaseline*o.baseline + 1e-290)
}

func dot[T kernel.Float](x, y []T) (sum float64) {
	y = y[:len(x)]
	for i, v := range x {
		sum += float64(v) * float64(y[i])
	}
	return sum
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
