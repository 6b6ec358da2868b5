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
	Name: name, ChosenBy: []fit.Option{fit.Family}, Accepts: []fit.Option{fit.Link, fit.Trials, fit.StdErrors, fit.Absorbed},
	Because: "a family, which is fitted by exact maximum likelihood; leave out one or the other",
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
	switch {
	case o.Absorbed && e.method.Name == "hc3":
		return nil, fit.Refuse(fit.StdErrors, "hc3 needs each row's leverage, which absorbed effects do not give; use hc1")
	case o.Absorbed && !e.family.KeepsRange():
		return nil, fit.Refuse(fit.Link, "%s cannot keep absorbed effects within the family's range; leave it out", o.Link)
	}
	return e, err
}

func (e *estimator) Needs() rows.Needs {
	dense := e.method.Clusters != nil || e.method.Serial || e.Absorbed
	return rows.Needs{Reweights: rows.ManyPasses, Because: string(fit.Family), Dense: dense, Absorbs: true}
}

// Loss is the family's deviance. That of a negative binomial is Poisson's, which needs no θ.
func (e *estimator) Loss() loss.Loss { return e.family.Loss }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (_ *fit.Result, err error) {
	r := &run{Data: data, Job: job, family: *e.family, predictor: newColumns(data, job.Train)}
	if data.Layout.Absorbed != nil {
		if r.panel, err = newAbsorbed(ctx, data, job.Train); err != nil {
			return nil, err
		}
		defer r.panel.close()
		r.predictor = r.panel
	}
	if err := r.fit(ctx); err != nil {
		return nil, err
	}
	m, err := r.predictor.fitted(ctx, r.search.At, r.last)
	if err != nil {
		return nil, err
	}
	m.family = r.family
	result := r.result(m)
	if !job.Final {
		result.Nearby = e.nearbyOf(r, result)
		return result, nil
	}
	return result, e.conclude(ctx, r, result, m)
}
