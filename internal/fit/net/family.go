package net

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/glm"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/rows"
)

// Under a family, the net's output is what the linear predictor adds to that of the null model.

// familyOf returns the family that the options name, or nil if they have none.
func familyOf(o fit.Options) (*family.Family, error) {
	switch {
	case o.Family == "" && o.Link != "":
		return nil, fit.Refuse(fit.Link, "is for a family other than gaussian; add --family")
	case o.Family == "":
		return nil, nil
	}
	f, err := o.CheckFamily()
	if err == nil && !f.KeepsRange() {
		err = fit.Refuse(fit.Link, "%s cannot keep a net's means within the family's range; leave it out", o.Link)
	}
	return f, err
}

// byDeviance is the goal of a net that has a family.
type byDeviance struct {
	*rows.Data
	fit.Job
	view   rows.View
	family family.Family
	null   glm.Null
	loss   neural.Deviance
}

func (e *estimator) newByDeviance(ctx context.Context, data *rows.Data, job fit.Job, view rows.View) (_ goal, err error) {
	const most = 1e30
	if mean, _ := data.Moments.System(job.Train).Response(); mean > most || mean > 0 && mean < 1/most {
		return nil, data.Fault("a net's 32-bit numbers cannot hold a response whose mean is %s; rescale it", words.Number(mean, 3))
	}
	g := &byDeviance{Data: data, Job: job, view: view, family: *e.family}
	g.null, err = glm.FitNull(ctx, data, job, g.family)
	return g, err
}

// aim scales the output and the loss. The θ of a negative binomial is that of some quick Poisson nets, unless it is settled.
func (g *byDeviance) aim(ctx context.Context, e *estimator, store *batches.Store[float32], o *neural.Options) (linear.Feature, error) {
	g.calibrate(e)
	o.Deviance = &g.loss
	if g.family.Name == family.NegBin && math.IsInf(g.family.Theta, 1) {
		pilot, err := neural.Pilot(ctx, store, *o)
		if err != nil {
			return linear.Feature{}, err
		}
		if err := g.learnSpread(ctx, pilot); err != nil {
			return linear.Feature{}, err
		}
		g.calibrate(e)
	}
	return linear.Feature{Column: g.Layout.Width(), Offset: g.loss.Intercept, Scale: g.loss.Scale}, nil
}

// calibrate makes the problem like that of a standardised response. The output's unit is the spread of the
// null model's working response, or 1 if that is less, and the loss then has the curvature of a squared error.
func (g *byDeviance) calibrate(e *estimator) {
	const leastScale = 1e-6 // float32 rows tell no smaller difference
	g.loss = neural.Deviance{Family: g.family, Intercept: g.null.Intercept, Scale: 1, Offsets: g.view.Offsets, Factor: 1}
	deviance := max(g.null.Deviance, leastScale*leastScale*g.null.Information)
	if !e.NoScale {
		g.loss.Scale = min(math.Sqrt(deviance/g.null.Information), 1)
	}
	if !e.training.Textbook() {
		g.loss.Factor = g.null.Weight / (g.null.Information * g.loss.Scale * g.loss.Scale)
	}
	g.loss.Null = g.loss.Factor * deviance / g.null.Weight
}

// learnSpread sets θ or the dispersion, if the family has one, from some rows.
func (g *byDeviance) learnSpread(ctx context.Context, s neural.Scored) (err error) {
	var block family.Block
	if len(s.Y) == 0 || !block.Set(&g.family, s.Eta, nil) {
		return nil
	}
	if !g.family.FixedDispersion() {
		g.family.Dispersion = block.Work(s.Y, s.Weights).Pearson / g.view.Weight / float64(len(s.Y))
	}
	if g.family.Name != family.NegBin {
		return nil
	}
	search := family.ThetaSearch{
		Sum:   func(theta float64) (family.ThetaSums, error) { return block.Theta(theta, s.Y, s.Weights), nil },
		Refit: func() error { return nil },
	}
	g.family.Theta = math.Inf(1)
	if _, err := search.Fit(&g.family, stat.Mean(s.Y, s.Weights)); err != nil {
		return err
	}
	g.null, err = glm.FitNull(ctx, g.Data, g.Job, g.family)
	return err
}

func (g *byDeviance) units() units {
	penalty := g.loss.Factor * g.view.Weight
	return units{loss: 1 / penalty, penalty: penalty, rise: 1 / g.loss.Factor}
}

func (g *byDeviance) conclude(ctx context.Context, r *fit.Result, m *model, trained *neural.Trained, store *batches.Store[float32]) error {
	if g.Final && (g.family.Name == family.NegBin || !g.family.FixedDispersion()) {
		unbiased, err := trained.Unbiased(store)
		if err != nil {
			return err
		}
		if err := g.learnSpread(ctx, unbiased); err != nil {
			return err
		}
	}
	if g.family.Theta != g.loss.Family.Theta {
		if err := trained.Rejudge(ctx, store, g.family.Theta); err != nil {
			return err
		}
	}
	m.family, m.Spread = &g.family, g.family.Spread()
	if held := trained.HeldOut; held != nil {
		r.Summary.Net.HeldOutDeviance = held.RMSE * held.RMSE / g.loss.Factor
		r.Summary.Net.LineDeviance = held.LineRMSE * held.LineRMSE / g.loss.Factor
	}
	return glm.Measure(ctx, g.Data, g.Job, g.family, g.null, r)
}
