package penglm

import (
	"context"
	"sync"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
)

// nearby fits the folds of a long table under a given penalty, by one step from the fit of all its rows. One pass gives all those steps.
type nearby struct {
	*estimator
	whole  *run
	result fit.Result

	summing sync.Once
	shared  byFold
	err     error
}

// Fit falls back on the usual one where a fold lies further off. The statistics of a step are those of the whole.
func (n *nearby) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	whole := n.whole
	if data != whole.Data || job.Final {
		return n.estimator.Fit(ctx, data, job)
	}
	n.summing.Do(func() { n.shared, n.err = whole.expandFolds(ctx, whole.at(whole.Stable), nil) })
	if n.err != nil {
		return nil, n.err
	}
	r, err := newRun(whole.surface, job, whole.family)
	if err != nil {
		return nil, err
	}
	r.penalty = whole.penalty
	if r.Fit, err = r.stepNear(ctx, n.shared(job.Train)); err != nil {
		return nil, err
	}
	if r.Fit == nil {
		return n.estimator.Fit(ctx, data, job)
	}
	result := n.result
	result.Fitted = n.model(r)
	return &result, nil
}
