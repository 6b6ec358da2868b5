package sgd

import (
	"context"
	"fmt"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/leastsq"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// run is one descent.
type run struct {
	*fit.Options
	data  *rows.Data
	job   fit.Job
	ridge float64
	exact *linear.Solution // with no ridge
}

// descend takes the steps, and fills in the result's statistics, solver and warnings.
func (r *run) descend(ctx context.Context, result *fit.Result) (linear.Coefficients, error) {
	c, err := r.coordinates(ctx)
	if err != nil {
		return linear.Coefficients{}, err
	}
	if c.moments != nil {
		return r.minimise(ctx, leastsq.OverMoments(*c.moments, c.penalty), c, result)
	}
	store, err := rows.Batches[float64](ctx, r.data, r.job.Train, c.View)
	if err != nil {
		return linear.Coefficients{}, err
	}
	defer store.Close()
	if c.inCells > 0 {
		return r.minimise(ctx, leastsq.OverCells(store, c.Columns-c.inCells, c.penalty), c, result)
	}
	return r.minimise(ctx, leastsq.OverRows(store, c.intercept, c.penalty), c, result)
}

func (r *run) minimise(
	ctx context.Context, objective *descent.Objective[float64], c coordinates, result *fit.Result,
) (coefficients linear.Coefficients, err error) {
	l, steps := r.data.Layout, r.Steps
	toUnits := c.SquaredUnit(l)
	steps.Progress = r.Progress(r.job, toUnits)
	var watcher *fit.Watcher
	if r.job.Final {
		watcher = r.Watch(r.job, l.Names())
		steps.RoughTrace = r.Trace == nil && c.moments == nil && r.data.Tally.Rows > 1000
	}
	if watcher != nil {
		steps.Trace = func(epoch int, sse float64, w []float64) error {
			return watcher.Record(epoch, sse*toUnits, func() []float64 { return c.meaning(w).Estimates })
		}
	}
	if r.CheckGradient && r.job.Final {
		result.Summary.Solver.GradientCheck, err = fit.GradientCheck(descent.CheckGradient(ctx, objective, c.start))
		if err != nil {
			return coefficients, err
		}
	}
	outcome, err := descent.Minimise(ctx, objective, c.start, steps) // it leaves its answer in c.start
	if err != nil {
		return coefficients, err
	}
	coefficients = c.meaning(c.start)
	result.Statistics = r.system().Measure(coefficients.Stable, float64(r.exact.Rank))
	result.Summary.Solver.Orthonormal = c.orthonormal
	result.Summary.Warnings = r.overruled(c)
	if outcome.Stop == descent.EpochLimit {
		result.Summary.Warnings = append(result.Summary.Warnings,
			"the solver reached its limit on epochs before it converged; raise --epochs, or use --solver exact")
	}
	return coefficients, watcher.Finish(result, outcome)
}

// system returns new normal equations of the training rows.
func (r *run) system() *linear.System { return r.data.Moments.System(r.job.Train) }

// overruled says what an automatic run did in place of the options that only a textbook run follows.
func (r *run) overruled(c coordinates) []string {
	if r.Steps.Textbook() {
		return nil
	}
	var instead []string
	if r.Steps.Rate != nil {
		instead = append(instead, fmt.Sprintf("--lr %v was only the first rate that it tried", *r.Steps.Rate))
	}
	if r.NoScale && r.ridge == 0 && !c.asGiven {
		instead = append(instead, "its steps were on scaled columns despite --no-scale")
	}
	if instead == nil {
		return nil
	}
	advice := "the solver tuned itself, so " + words.List(instead)
	if r.Steps.Method != descent.LBFGS {
		advice += "; give both --lr and --epochs for the textbook run, which follows them exactly"
	}
	return []string{advice}
}
