package absorb

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

const (
	// tolerance is the residual of the equations, over the column's norm, at which a solve ends.
	tolerance = 1e-12
	// looseTolerance ends it too once steps no longer gain, as when rounding leaves the equations with no exact solution.
	looseTolerance = 1e-10
	// Plain steps give way to a factor if, after trialSteps, they are on course to take more than slowSteps.
	trialSteps, slowSteps = 6, 40
	mostSteps             = 10_000
)

// ErrNotConverged is the error for a solve that ended short of its tolerance.
var ErrNotConverged = errors.New("the absorbed effects did not converge")

// Solve turns a table's sums into effects, and returns the most steps that any column took. A level with no weight gets 0.
func (w *Weights) Solve(ctx context.Context, t *Table, threads int) (steps int, err error) {
	s := w.newSweeper(threads)
	for g, all := range t.groups {
		for place := w.rest; place < len(all); place++ {
			all[place] = all[place].Scaled(w.inverse(place))
		}
		if w.others == nil {
			continue
		}
		right, err := s.reduce(ctx, all)
		if err != nil {
			return 0, err
		}
		taken, err := s.descend(ctx, all[:w.rest], right, [lanes]float64(t.squares[g*lanes:]))
		if err != nil {
			return 0, err
		}
		if err := s.substitute(ctx, all); err != nil {
			return 0, err
		}
		steps = max(steps, taken)
	}
	return steps, nil
}

// descend solves the reduced system by preconditioned conjugate gradients, with each lane on its own. It consumes the right side.
func (s *sweeper) descend(ctx context.Context, effects, residual []quad, squares [lanes]float64) (steps int, err error) {
	clear(effects)
	direction, work := make([]quad, s.rest), make([]quad, s.rest)
	var done [lanes]bool
	var last [lanes]float64 // residual·preconditioned residual, at the step before
	for ; steps <= mostSteps; steps++ {
		sizes := s.errors(residual, squares)
		if steps >= trialSteps && !s.factored && slices.Max(sizes[:]) > math.Pow(tolerance, float64(steps)/slowSteps) {
			s.factored = true
			if s.factor, err = s.newFactor(ctx, mostLinks(s.rest)); err != nil {
				return steps, err
			}
			last = [lanes]float64{} // the directions start afresh
		}
		s.precondition(work, residual)
		now := dot(residual, work)
		for k, size := range sizes {
			stalled := last[k] > 0 && now[k] >= last[k]
			done[k] = done[k] || size <= tolerance || size <= looseTolerance && stalled
		}
		if !slices.Contains(done[:], false) {
			return steps, nil
		}
		keep := ratio(now, last, done)
		for place := range direction {
			direction[place] = work[place].Plus(direction[place].Times(keep))
		}
		if err := s.multiply(ctx, work, direction); err != nil {
			return steps, err
		}
		length := ratio(now, dot(direction, work), done)
		if length == (quad{}) { // no lane can move
			break
		}
		for place := range effects {
			effects[place] = effects[place].Plus(direction[place].Times(length))
			residual[place] = residual[place].Minus(work[place].Times(length))
		}
		last = now
	}
	return steps, ErrNotConverged
}

// errors returns the norm of the means that each lane's residual still has by level, over its column's norm.
func (s *sweeper) errors(residual []quad, squares [lanes]float64) [lanes]float64 {
	var sum quad
	for place, r := range residual {
		sum = sum.Plus(r.Scaled(s.inverse(place)).Times(r))
	}
	sizes := sum.Array()
	for k, own := range squares {
		if own != 0 {
			sizes[k] = math.Sqrt(sizes[k] / own)
		}
	}
	return sizes
}

// precondition sets dst to a rough solution for a residual: its means by level, or the factor's solution where that has one.
func (s *sweeper) precondition(dst, residual []quad) {
	for place, r := range residual {
		dst[place] = r.Scaled(s.inverse(place))
	}
	if s.factor != nil {
		s.factor.solve(dst, residual)
	}
}

func dot(x, y []quad) [lanes]float64 {
	var sum quad
	for place := range x {
		sum = sum.Plus(x[place].Times(y[place]))
	}
	return sum.Array()
}

// ratio divides lane by lane. It is 0 for a lane that is done, or whose divisor is not positive.
func ratio(x, y [lanes]float64, done [lanes]bool) quad {
	var ratios [lanes]float64
	for k := range ratios {
		if !done[k] && y[k] > 0 {
			ratios[k] = x[k] / y[k]
		}
	}
	return kernel.QuadOf(ratios)
}
