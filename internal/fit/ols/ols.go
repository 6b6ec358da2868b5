// Package ols is exact least squares, with classic or robust standard errors.
package ols

import (
	"context"
	"fmt"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Kind is least squares, the default.
var Kind = fit.Kind{Name: name, Accepts: []fit.Option{fit.StdErrors, fit.Sigma}, New: newEstimator, Load: load}

const name, title = "least squares", "Least squares"

var exact = summary.Run{Name: "exact", Converged: true}

type estimator struct {
	fit.Options
	method inference.Method
}

func newEstimator(o fit.Options) (fit.Estimator, error) {
	method, err := o.Method()
	return &estimator{o, method}, err
}

func (e *estimator) Needs() rows.Needs {
	needs := rows.Needs{Solves: true, Leverage: true, Absorbs: true}
	if e.method.Name != "" {
		needs.Reweights, needs.Because = rows.OnePass, "--se "+e.method.Name
		needs.Dense = e.method.Clusters != nil || e.method.Serial
	}
	return needs
}

func (e *estimator) Loss() loss.Loss { return loss.Squared }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	solution, err := fit.LeastSquares(ctx, data, job)
	if err != nil {
		return nil, err
	}
	fitted := &model{Linear: fit.NewLinear(data, job, solution.Stable)}
	result := &fit.Result{
		Fitted: fitted, Statistics: solution.Statistics(), Settled: e,
		Summary: summary.Fit{Parameters: float64(solution.Rank), Solver: exact},
		Traits:  fit.Traits{Restraint: "Fewer terms or a penalty may do better."},
	}
	if !job.Final {
		return result, nil
	}
	result.Regression = &inference.Regression{Data: data, Solution: solution}
	errors, err := result.Regression.Errors(ctx, e.method)
	if err != nil {
		return nil, err
	}
	fitted.covariance = errors.Covariance
	result.Solution = solution
	result.TakeTest(errors)
	if result.ResidualDF == 0 && !data.Layout.Sigma {
		result.Summary.Warnings = []string{fmt.Sprintf("the model interpolates: with %s for %s it passes through every point, "+
			"so it is over-fitted and its error cannot be judged; use fewer terms, a penalty or more rows",
			words.Count(data.Layout.Width(), "coefficient"), words.Count(data.Tally.Rows, "row"))}
	}
	estimates := fit.Estimates{Values: solution.Estimates, Errors: errors, Dependence: solution}
	return result, estimates.Report(result, data, e.Level)
}
