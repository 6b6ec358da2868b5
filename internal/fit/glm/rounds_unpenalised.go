package glm

import (
	"context"
	"math"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

func (e *estimator) rounds() Rounds { return Rounds{Family: e.family, Fisher: true} }

// Begin, Sum and Advance make the estimator a fit.Iterative.

func (e *estimator) Begin(data *rows.Data) (*fit.Iteration, error) {
	return e.rounds().Begin(data)
}

func (e *estimator) Sum(ctx context.Context, piece *rows.Data, it *fit.Iteration) (*linear.Moments, fit.Totals, error) {
	return e.rounds().Sum(ctx, piece, it)
}

func (e *estimator) Advance(
	ctx context.Context, data *rows.Data, it *fit.Iteration, working *linear.Moments, sums fit.Totals,
) (*fit.Iteration, *fit.Result, error) {
	r := &run{Data: data, Job: fit.Job{Final: true}, predictor: newColumns(data, nil)}
	return e.rounds().Take(ctx, unpenalised{e, r}, data, it, working, sums)
}

// unpenalised is the Stepper of maximum likelihood.
type unpenalised struct {
	*estimator
	run *run
}

func (unpenalised) Cost([]float64) float64 { return 0 }

func (u unpenalised) Step(_ context.Context, _ []float64, working *linear.Moments, least float64) ([]float64, bool, error) {
	s := &u.run.last
	s.moments = working
	s.solve(u.run.Layout, u.run.Threads)
	return s.coefficients, s.decrement < least, nil
}

func (u unpenalised) Conclude(ctx context.Context, end End) (*fit.Result, error) {
	r, all := u.run, u.run.Solve(nil)
	lost := make([]float64, len(all.Estimates)) // the columns that have lost all their weight
	for j, estimate := range all.Estimates {
		r.dependent = append(r.dependent, math.IsNaN(estimate))
		if math.IsNaN(r.last.solution.Estimates[j]) && !r.dependent[j] {
			lost[j] = 1
		}
	}
	if r.last.solution.Rank < all.Rank {
		return nil, errSeparated(r.Data, lost)
	}
	r.family, r.steps = end.Family, end.Steps
	r.search = &family.Search{At: end.To, Best: end.From}
	r.last.totals = totals{deviance: end.Deviance, Misses: family.Misses{Squares: end.Squares, Pearson: end.Pearson}}
	r.null.nullTotals = nullTotals{deviance: end.NullDeviance, saturated: end.Saturated, weight: end.Weight}
	r.thetaError = math.Sqrt(-1 / end.Theta.Bend)
	m := &model{Linear: fit.Linear{Layout: r.Layout, Stable: end.To}, family: end.Family}
	result := r.result(m)
	return result, u.conclude(ctx, r, result, m)
}
