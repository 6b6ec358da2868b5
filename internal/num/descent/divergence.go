package descent

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// How many times worse than both the start and the prediction 0 a loss must be
// to count as divergence. A run may come back from more than it may end with.
const (
	blowUp   = 1e6
	worstEnd = 10
)

// probe estimates the mean squared error from a few rows, so that watching for
// divergence costs no pass.
func (s *scheduled[T]) probe(ctx context.Context) (float64, error) {
	if s.store == nil {
		sse, err := s.total(ctx, nil, s.w)
		return sse / float64(s.rows), err
	}
	rows, err := s.store.Pick(s.store.Sample(256, 0))
	if err != nil {
		return 0, err
	}
	return s.terms.Sum(nil, s.w, rows, false) / float64(rows.Len()), nil
}

// checkEnd catches a divergence too slow to blow up within the run.
func (s *scheduled[T]) checkEnd(ctx context.Context) error {
	end, err := s.probe(ctx)
	if err != nil {
		return err
	}
	if !(end <= worstEnd*s.reference) {
		return s.diverged()
	}
	const rounding = 1e-9
	rows := float64(s.rows)
	if s.store != nil || s.objectiveAt(end*rows) <= s.lowestJ+rounding*s.reference*rows {
		return nil
	}
	// Moments describe a quadratic, on which plain steps raise J only if they will do so for ever.
	if s.Momentum == 0 {
		return s.diverged()
	}
	// Momentum also raises J on its way down. It is stable while rate × curvature < 2(1 + μ).
	curvature, err := s.greatestCurvature(ctx)
	if err == nil && *s.Rate*curvature >= 2*(1+s.Momentum) {
		return s.diverged()
	}
	return err
}

// greatestCurvature bounds the largest eigenvalue of the Hessian of J/n from
// below, by the power method. It starts from the velocity, in which an unstable direction has grown.
func (s *scheduled[T]) greatestCurvature(ctx context.Context) (float64, error) {
	const iterations = 100
	atZero, gradient := make([]T, len(s.w)), make([]T, len(s.w))
	if _, _, err := s.Evaluate(ctx, atZero, make([]T, len(s.w))); err != nil {
		return 0, err
	}
	direction := slices.Clone(s.stepper.mean)
	curvature := 0.0
	reach := math.Sqrt(s.reference) // a step that the rounding of the gradient cannot hide
	for range iterations {
		kernel.Blend(direction, direction, 0, T(reach/norm(direction)))
		if _, _, err := s.Evaluate(ctx, gradient, direction); err != nil {
			return 0, err
		}
		for i := range direction {
			direction[i] = gradient[i] - atZero[i]
		}
		curvature = norm(direction) / reach / float64(s.rows)
	}
	return curvature, nil
}

func norm[T kernel.Float](x []T) (length float64) {
	for _, value := range x {
		length = math.Hypot(length, float64(value))
	}
	return length
}

func (s *scheduled[T]) diverged() error { return &DivergedError{*s.Rate, s.epoch} }
