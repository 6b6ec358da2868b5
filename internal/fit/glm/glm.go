// Package glm is generalised linear models, fitted by iteratively reweighted least squares.
package glm

import (
	"context"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/rows"
)

// Kind is a family's fit by maximum likelihood.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Family}, Accepts: []fit.Option{fit.Link, fit.Trials, fit.StdErrors},
	Because: "a family, whose model is fitted exactly and with no penalty; leave it out",
	New:     newEstimator, Load: load,
}

const name = "generalised linear"

type estimator struct {
	fit.Options
	family *family.Family
	method inference.Method
}

func newEstimator(o fit.Options) (_ fit.Estimator, err error) {
	e := &estimator{Options: o}
	if e.family, err = o.CheckFamily(); err != nil {
		return nil, err
	}
	e.method, err = o.Method()
	return e, err
}

func (e *estimator) Needs() rows.Needs {
	return rows.Needs{Reweights: rows.ManyPasses, Because: string(fit.Family), Dense: e.method.Clusters != nil || e.method.Serial}
}

// Loss is the family's deviance. That of a negative binomial is Poisson's, which needs no θ.
func (e *estimator) Loss() loss.Loss { return e.family.Loss }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	r := &run{Data: data, Job: job, family: *e.family}
	if err := r.fit(ctx); err != nil {
		return nil, err
	}
	result := r.result()
	if !job.Final {
		return result, nil
	}
	return result, e.conclude(ctx, r, result)
}
