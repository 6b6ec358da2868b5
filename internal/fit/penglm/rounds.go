package penglm

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/glm"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
)

// Begin, Sum and Advance make the estimator of a fixed penalty a fit.Iterative.

func (e *estimator) Begin(data *rows.Data) (*fit.Iteration, error) {
	return glm.Rounds{Family: e.family}.Begin(data)
}

func (e *estimator) Sum(ctx context.Context, piece *rows.Data, it *fit.Iteration) (*linear.Moments, fit.Totals, error) {
	return glm.Rounds{Family: e.family}.Sum(ctx, piece, it)
}

func (e *estimator) Advance(
	ctx context.Context, data *rows.Data, it *fit.Iteration, working *linear.Moments, sums fit.Totals,
) (*fit.Iteration, *fit.Result, error) {
	s, err := e.surface(data)
	if err != nil {
		return nil, nil, err
	}
	r, err := newRun(s, fit.Job{Final: true}, *e.family)
	if err != nil {
		return nil, nil, err
	}
	r.penalty = e.search.Penalty
	return glm.Rounds{Family: e.family}.Take(ctx, stepper{e, r}, data, it, working, sums)
}

// stepper is the glm.Stepper of a penalty.
type stepper struct {
	*estimator
	run *run
}

func (s stepper) Cost(at []float64) float64 { return s.run.standard.Cost(s.run.penalty, at) }

// Step is never idle, since the penalty keeps every slope finite.
func (s stepper) Step(ctx context.Context, at []float64, working *linear.Moments, _ float64) (step []float64, idle bool, err error) {
	r := s.run
	system := func() *linear.System { return working.System(r.Layout) }
	if r.Fit, err = r.standard.Step(ctx, penalty.WorkingSums{System: system, At: at, Threads: r.Threads}, r.penalty); err != nil {
		return nil, false, err
	}
	return floats.SubTo(make([]float64, len(at)), r.Stable, at), false, nil
}

func (s stepper) Conclude(_ context.Context, end glm.End) (*fit.Result, error) {
	s.run.family, s.run.steps = end.Family, end.Steps
	own := totals{deviance: end.Deviance, Misses: family.Misses{Squares: end.Squares, Pearson: end.Pearson}}
	return s.summarise(s.run, own, totals{deviance: end.NullDeviance, saturated: end.Saturated})
}
