// Package ols is exact least squares, with classic or robust standard errors.
package ols

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Kind is least squares, the default.
var Kind = fit.Kind{Name: name, Accepts: []fit.Option{fit.StdErrors}, New: newEstimator, Load: load}

const name = "least squares"

type estimator struct{ fit.Options }

func newEstimator(o fit.Options) (fit.Estimator, error) {
	if o.StdErrors != "" && o.StdErrors != "hc3" && o.Cluster() == "" {
		return nil, fit.Refuse(fit.StdErrors, "must be classic, hc3 or cluster:COLUMN, but is %q", o.StdErrors)
	}
	return &estimator{o}, nil
}

func (e *estimator) Needs() rows.Needs {
	needs := rows.Needs{Solves: true, Leverage: true}
	if kind, _, _ := strings.Cut(e.StdErrors, ":"); kind != "" {
		needs.Reweights, needs.Because = rows.OnePass, "--se "+kind
		needs.Dense = e.Cluster() != ""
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
		Summary: summary.Fit{Parameters: float64(solution.Rank), Solver: summary.Run{Name: "exact", Converged: true}},
		Traits:  fit.Traits{Restraint: "Fewer terms or a penalty may do better."},
	}
	if !job.Final {
		return result, nil
	}
	errors, err := e.stdErrors(ctx, data, solution)
	if err != nil {
		return nil, err
	}
	fitted.covariance = errors.Covariance
	result.Solution = solution
	describeTest(result, errors)
	if result.ResidualDF == 0 {
		result.Summary.Warnings = []string{fmt.Sprintf("the model interpolates: with %s for %s it passes through every point, "+
			"so it is over-fitted and its error cannot be judged; use fewer terms, a penalty or more rows",
			words.Count(data.Layout.Width(), "coefficient"), words.Count(data.Tally.Rows, "row"))}
	}
	estimates := fit.Estimates{Values: solution.Estimates, Errors: errors, Dependence: solution}
	return result, estimates.Report(result, data, e.Level)
}

func (e *estimator) stdErrors(ctx context.Context, data *rows.Data, solution *linear.Solution) (inference.Errors, error) {
	switch {
	case e.Cluster() != "":
		return inference.Clustered(ctx, data, solution)
	case e.StdErrors != "":
		return inference.HC3(ctx, data, solution)
	}
	return inference.Classic(solution), nil
}

// describeTest puts Wald's F in place of the classic one, which assumes what robust errors do not.
func describeTest(r *fit.Result, errors inference.Errors) {
	if errors.Kind == "" {
		return
	}
	r.Summary.StdErrors = errors.Kind
	r.F, r.FP = math.NaN(), math.NaN()
	if errors.Tested > 0 && !math.IsNaN(errors.Wald) {
		r.F = errors.Wald
		r.FP = linear.FTail(errors.Wald, float64(errors.Tested), errors.DF)
		r.Summary.WaldDF = []int64{int64(errors.Tested), int64(errors.DF)}
	}
}
