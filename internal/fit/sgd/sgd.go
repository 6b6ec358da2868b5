// Package sgd fits a linear model by gradient steps: gd, sgd, adam or lbfgs, with or without a ridge.
package sgd

import (
	"cmp"
	"context"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/ols"
	"github.com/regress/regress/internal/fit/penalised"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Kind is a linear model by gradient descent.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Solver}, Accepts: append([]fit.Option{fit.Ridge}, fit.StepOptions...),
	New: newEstimator, Load: load,
}

const name = "descent"

type estimator struct {
	fit.Options
	// exact has the same optimum. It chooses any ridge, and stands in wherever the steps themselves are of no interest.
	exact fit.Estimator
}

func newEstimator(o fit.Options) (_ fit.Estimator, err error) {
	o.Steps.Method = descent.Method(o.Solver)
	e := &estimator{Options: o, exact: penalised.New(o)}
	if !o.Ridge.Acts() {
		e.exact, err = ols.Kind.New(fit.Options{})
	}
	return e, cmp.Or(err, o.Steps.Validate())
}

func (e *estimator) Needs() rows.Needs {
	return rows.Needs{Solves: true, Dense: e.Steps.Textbook(), Batches: true, Folds: e.exact.Needs().Folds, Because: "--solver " + e.Solver}
}

func (e *estimator) Loss() loss.Loss { return loss.Squared }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	r := &run{Options: &e.Options, data: data, job: job}
	r.exact = linear.Solve(r.system(), data.Threads)
	result := &fit.Result{
		Settled: e.exact, Summary: summary.Fit{Parameters: float64(r.exact.Rank)},
		Traits: fit.Traits{Restraint: "Fewer terms or a penalty may do better."},
	}
	fitted := new(model)
	if e.Ridge.Acts() {
		chosen, err := e.exact.Fit(ctx, data, job)
		if err != nil {
			return nil, err
		}
		r.ridge = chosen.Summary.Ridge
		result = &fit.Result{
			Settled: chosen.Settled, History: chosen.History, Traits: chosen.Traits,
			Summary: summary.Fit{Parameters: chosen.Summary.Parameters, Ridge: r.ridge, Chosen: chosen.Summary.Chosen},
		}
		fitted.penalty = &penalised.Penalty{Ridge: r.ridge, NoScale: e.NoScale}
	}
	coefficients, err := r.descend(ctx, result)
	if err != nil {
		return nil, err
	}
	fitted.Linear = fit.NewLinear(data, job, coefficients.Stable)
	result.Fitted = fitted
	if !job.Final {
		return result, nil
	}
	if err := fit.CheckDigits(data, data.Moments.System(nil).ErrorBound(coefficients.Stable)); err != nil {
		return nil, err
	}
	estimates := fit.Estimates{Values: coefficients.Estimates}
	if r.ridge == 0 {
		estimates.Dependence = r.exact
	}
	return result, estimates.Report(result, data, e.Level)
}
