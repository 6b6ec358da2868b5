// Package robust is linear models that resist outliers: Huber's M-estimate, with or without a ridge, and Yohai's MM-estimate.
//
// Both are found by iteratively reweighted least squares, in passes that hold no rows.
// Huber's loss is convex, so any start will do. The MM-estimate starts from a search on a sample.
package robust

import (
	"context"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/rows"
)

// Kind is a robust fit with no penalty.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Loss}, Accepts: []fit.Option{fit.StdErrors, fit.Absorbed},
	Because: "a robust loss, which serves a linear model, a ridge, a net or a curve; leave out one of the two",
	New:     newEstimator, Load: load,
}

const name = "robust"

type estimator struct {
	fit.Options
	method inference.Method
}

func newEstimator(o fit.Options) (fit.Estimator, error) {
	if o.Absorbed {
		return nil, fit.Refuse(fit.Loss, "does not go with absorbed effects; write them as C(g) before the |")
	}
	method, err := o.Method()
	return &estimator{o, method}, err
}

// Needs asks for dense sums where the errors are a sandwich, whose bread is not that of the rows' own moments.
// The MM-estimate has a lower limit of its own.
func (e *estimator) Needs() rows.Needs {
	dense := e.Options.Loss == fit.Huber && e.method.Name != ""
	return rows.Needs{Solves: true, Reweights: rows.ManyPasses, Dense: dense, Because: "--loss " + e.Options.Loss}
}

func (e *estimator) Loss() loss.Loss { return loss.Robust }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	r := newRun(data, job)
	fitLoss := r.huber
	switch {
	case r.plain.ResidualDF() == 0:
		fitLoss = r.interpolate
	case e.Options.Loss == fit.MM:
		fitLoss = r.mm
	}
	found, err := fitLoss(ctx)
	if err != nil {
		return nil, err
	}
	m := r.model(e.Options.Loss, found)
	result := r.result(m, m.Stable, float64(r.plain.Rank))
	result.Restraint = "Fewer terms may do better."
	if !data.SampleIsAll() {
		result.Nearby = roughly{e}
	}
	if !job.Final {
		return result, nil
	}
	return result, e.conclude(ctx, r, found, result, m)
}

// roughly is an estimator whose every job is rough, which is enough to rank candidates on a long table.
type roughly struct{ *estimator }

func (e roughly) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	job.Rough = true
	return e.estimator.Fit(ctx, data, job)
}

// conclude gives a final fit its outliers, its standard errors and its table.
func (e *estimator) conclude(ctx context.Context, r *run, found estimate, result *fit.Result, m *model) error {
	sums, err := r.residuals(found.stable).Report(ctx, &result.Summary, m.Loss, found.Scaled)
	if err != nil {
		return err
	}
	solution := r.plain.At(found.stable)
	var errors inference.Errors
	switch {
	case found.exact(): // there are none to give
	case e.method.Name != "":
		errors, err = r.sandwichErrors(ctx, found, e.method)
	case m.Loss == fit.MM:
		errors, err = r.mmErrors(ctx, found)
	default:
		result.Pooled = true
		m.Deviation = sums.Deviation(solution.Rank)
		errors = huberErrors(solution, m.Deviation, m.Moments)
	}
	if err != nil {
		return err
	}
	m.covariance = errors.Covariance
	result.TakeWald(errors)
	if m.Loss == fit.MM {
		result.Summary.Robust.RSquared = sums.RSquared(r.Layout.Intercept)
	}
	if m.Loss == fit.Huber && !e.Bare {
		if err := r.warnOfLeverage(ctx, &result.Summary, found); err != nil {
			return err
		}
	}
	return fit.Estimates{Values: solution.Estimates, Errors: errors, Dependence: solution}.Report(result, r.Data, e.Level)
}
