package glm

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// nearby fits the folds of a long table by one step from the fit of all its rows. One pass gives all those steps.
type nearby struct {
	*estimator
	whole  *run
	result fit.Result

	summing sync.Once
	moments *linear.Folded
	err     error
}

// nearbyOf returns nil unless a run is of all the rows of a long table.
func (e *estimator) nearbyOf(r *run, result *fit.Result) fit.Estimator {
	if r.Train != nil || r.panel != nil || r.Folds == nil || !family.FoldsNear(r.Rows(nil), r.Layout.Width(), r.Folds.K) {
		return nil
	}
	return &nearby{estimator: e, whole: r, result: *result}
}

// Fit falls back on the usual one where a fold lies further off. The statistics of a step are those of the whole.
func (n *nearby) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	r := n.whole
	if data != r.Data || job.Final {
		return n.estimator.Fit(ctx, data, job)
	}
	from := r.at(r.search.At)
	from.observed = !r.family.Canonical()
	n.summing.Do(func() { n.moments, n.err = from.working(nil).SumFolds(ctx, nil) })
	if n.err != nil {
		return nil, n.err
	}
	solution := linear.Solve(n.moments.System(job.Train), 1)
	step := solution.Stable
	squared := math.Ldexp(n.moments.System(job.Train).Explained(step), -r.Layout.WeightExponent)
	if solution.Rank < r.last.solution.Rank || !family.Fair.Covers(r.family.Link, from.coefficients, step, squared, r.last.deviance) {
		return n.estimator.Fit(ctx, data, job)
	}
	floats.Add(step, from.coefficients)
	result := n.result
	result.Fitted = &model{Linear: fit.Linear{Layout: r.Layout, Stable: step}, family: r.family}
	return &result, nil
}
