// Package bounded is exact least squares with bounds on its coefficients.
//
// Its standard errors are those of the fit that takes each coefficient on a bound as known.
package bounded

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/ols"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Kind is least squares within bounds.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Bounds, fit.Nonnegative}, Accepts: []fit.Option{fit.Sigma},
	Because: "bounds, which are for exact least squares with classic errors; leave out one or the other",
	New:     newEstimator, Load: load,
}

const name = "bounded least squares"

type estimator struct {
	limits    fit.Limits
	level     float64
	unbounded fit.Estimator
}

func newEstimator(o fit.Options) (_ fit.Estimator, err error) {
	e := &estimator{level: o.Level}
	if e.limits, err = fit.LimitsOf(o); err != nil {
		return nil, err
	}
	e.unbounded, err = ols.Kind.New(o)
	return e, err
}

func (e *estimator) Needs() rows.Needs { return e.limits.Needs(rows.Needs{Solves: true}) }

func (e *estimator) Loss() loss.Loss { return loss.Squared }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (result *fit.Result, err error) {
	box, err := e.limits.Box(data.Layout)
	if err != nil {
		return nil, err
	}
	if unbounded := data.Solve(job.Train); inside(box, unbounded.Estimates) {
		result, err = e.fitInside(ctx, data, job)
	} else {
		result, err = e.fitOnBounds(ctx, data, job, box, unbounded)
	}
	if err != nil {
		return nil, err
	}
	result.Settled = e
	e.limits.Report(&result.Summary, box)
	return result, nil
}

// inside reports whether no bound touches some estimates. One that was left out is 0, and may rest on a bound.
func inside(box *bounds.Box, estimates []float64) bool {
	for j, estimate := range estimates {
		within := box.Low[j] < estimate && estimate < box.High[j]
		if !within && !(math.IsNaN(estimate) && box.Clamp(j, 0) == 0) {
			return false
		}
	}
	return true
}

// fitInside returns plain least squares, with all that is known of it.
func (e *estimator) fitInside(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	result, err := e.unbounded.Fit(ctx, data, job)
	if err != nil {
		return nil, err
	}
	inferential, _ := result.Fitted.(fit.Inferential)
	result.Fitted = &model{Linear: *fit.AsLinear(result.Fitted), limits: e.limits, inside: inferential}
	return result, nil
}

func (e *estimator) fitOnBounds(
	ctx context.Context, data *rows.Data, job fit.Job, box *bounds.Box, unbounded *linear.Solution,
) (*fit.Result, error) {
	problem := penalty.Moments{Folded: data.Moments, Standardise: true, Threads: data.Threads, Box: box}
	solved, err := penalty.Solve(ctx, problem, job.Train, penalty.Penalty{})
	if err != nil {
		return nil, err
	}
	m := &model{Linear: fit.NewLinear(data, job, solved.Stable), limits: e.limits, roles: rolesOf(box, solved.Bounded)}
	result := &fit.Result{
		Fitted: m, Statistics: statistics(data.Moments.System(job.Train), solved.Stable, solved.Parameters),
		Summary: summary.Fit{Parameters: solved.Parameters, Solver: summary.Run{Name: "exact", Converged: solved.Converged}},
		Traits:  fit.Traits{Shrunk: true, Restraint: "Fewer terms or a penalty may do better."},
	}
	if !job.Final {
		return result, nil
	}
	if err := fit.CheckOptimum(data, solved.Bounded); err != nil {
		return nil, err
	}
	if !solved.Converged {
		return nil, data.Fault("rounding keeps the fit within the bounds from settling; drop a column that nearly depends on others")
	}
	if unbounded.Rank < data.Layout.Width() && !slices.ContainsFunc(solved.Estimates, math.IsNaN) {
		result.Summary.Warnings = []string{"on these rows some columns depend on others, so other coefficients may fit just as well"}
	}
	estimates := fit.Estimates{Values: solved.Estimates, Errors: errorsOf(m.Parameters()), Dependence: unbounded}
	err = estimates.Report(result, data, e.level)
	result.Summary.Rank = len(solved.Bounded.Free)
	return result, err
}

// statistics returns those of a fit with so many free coefficients. It has no F, since the model without its slopes may lie out of bounds.
func statistics(sums *linear.System, stable []float64, free float64) linear.Statistics {
	t := sums.Measure(stable, free)
	if t.ResidualDF > 0 {
		totalDF := float64(sums.Rows)
		if sums.Layout.Intercept {
			totalDF--
		}
		t.AdjRSquared = 1 - (1-t.RSquared)*totalDF/t.ResidualDF
	}
	if t.ResidualDF > 0 && t.SSE > 0 {
		rows := float64(sums.Rows)
		t.SetCriteria(rows, free, math.Log(t.SSE/rows), sums.LogWeights)
	}
	return t
}

// errorsOf returns the standard errors of the free coefficients.
func errorsOf(p *linear.Parameters) inference.Errors {
	errors := inference.Errors{StdErrors: make([]float64, len(p.Coefficients)), DF: p.Covariance.DF}
	for j, c := range p.Coefficients {
		errors.StdErrors[j] = math.NaN()
		if c.Combination != nil && errors.DF > 0 {
			errors.StdErrors[j] = p.Covariance.StdError(c.Combination)
		}
	}
	return errors
}
