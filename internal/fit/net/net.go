// Package net fits a neural net on a design's columns.
package net

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

// Kind is a neural net.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Hidden}, New: newEstimator, Load: load,
	Accepts: append([]fit.Option{fit.Activation, fit.Ridge, fit.Family, fit.Link, fit.Trials, fit.Sigma, fit.Loss}, fit.StepOptions...),
}

const name = "net"

type estimator struct {
	fit.Options
	training neural.Options
	family   *family.Family // nil for the squared error
}

func newEstimator(o fit.Options) (fit.Estimator, error) {
	if o.Solver == "exact" {
		return nil, fit.Refuse(fit.Solver, "exact is for linear models; leave it out, or leave out --hidden")
	}
	if o.Ridge.Auto && o.Steps.Textbook() {
		return nil, fit.Refuse(fit.Ridge, "auto needs a search, which a net's textbook run never makes; "+
			"give a number, or leave out --lr or --epochs")
	}
	if err := o.CheckHuber("a net"); err != nil {
		return nil, err
	}
	training := neural.Options{
		Options: o.Steps, Hidden: o.Hidden, Activation: neural.Activation(o.Activation), Init: o.Init, AnyHeldOut: o.Thorough,
	}
	training.Tuning = o.Tuning
	training.Method = descent.Method(o.Solver)
	if o.Ridge.Given && !o.Ridge.Auto {
		training.Ridge = &o.Ridge.Value
	}
	f, err := familyOf(o)
	if err != nil {
		return nil, err
	}
	return &estimator{o, training, f}, training.Validate(0)
}

// Needs asks for no folds: a net holds out rows of its own. The levels that a self-tuned one embeds are no columns.
func (e *estimator) Needs() rows.Needs {
	return rows.Needs{Dense: !e.AutoHidden, Batches: true, Because: string(fit.Hidden)}
}

func (e *estimator) Loss() loss.Loss {
	if e.family != nil {
		return e.family.Loss
	}
	return e.Measure()
}

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	m, view, err := e.standardise(data, job.Train)
	if err != nil {
		return nil, err
	}
	options := e.training
	options.Threads = data.Threads
	options.Levels = levelCounts(data.Layout, m.Embedded)
	if err := options.Validate(view.Columns); err != nil {
		return nil, err
	}
	var goal goal = bySquares{data, job, view}
	switch {
	case e.family != nil:
		goal, err = e.newByDeviance(ctx, data, job, view)
	case e.Options.Loss != "":
		goal, err = e.newByHuber(ctx, data, job, &view)
	}
	if err != nil {
		return nil, err
	}
	store, err := rows.Batches[float32](ctx, data, job.Train, view)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	if m.Response, err = goal.aim(ctx, e, store, &options); err != nil {
		return nil, err
	}
	units := goal.units()
	e.direct(&options, job, units)

	result := &fit.Result{Fitted: m, Traits: fit.Traits{Flexible: true, Restraint: "A smaller net or a larger --ridge may do better."}}
	watcher := e.Watch(job, nil)
	if watcher != nil {
		options.Trace = func(epoch int, sse float64, _ []float64) error {
			return watcher.Record(epoch, sse*units.loss, func() []float64 { return nil })
		}
	}
	if e.CheckGradient && job.Final {
		result.Summary.Solver.GradientCheck, err = fit.GradientCheck(neural.CheckGradient(ctx, store, options))
		if err != nil {
			return nil, err
		}
	}
	trained, err := neural.Train(ctx, store, options)
	if err != nil {
		return nil, err
	}
	m.Model = trained.Model
	m.describe(result, trained, units)
	if err := goal.conclude(ctx, result, m, trained, store); err != nil {
		return nil, err
	}
	result.Settled = e.settled(m, trained, result.Summary.Ridge)
	if options.Haste == neural.Briefly {
		result.Nearby = result.Settled
	}
	if job.Final && !e.Bare {
		if result.Summary.Net.Importance, err = m.importance(ctx, trained, units.rise, options); err != nil {
			return nil, err
		}
	}
	advise(&result.Summary, options, trained.HeldOut)
	err = watcher.Finish(result, trained.Result)
	if symmetric(options) { // it stops at a saddle, not a minimum
		result.Summary.Solver.Converged = false
	}
	return result, err
}

// settled returns the estimator that repeats a fit with no search. Only its final fit keeps many nets.
func (e *estimator) settled(m *model, trained *neural.Trained, ridge float64) *estimator {
	settled := *e
	settled.family = m.family
	settled.training.Ridge = &ridge
	if e.AutoHidden {
		settled.training.Chosen = &trained.Choices
		settled.training.Haste = neural.Briefly
	}
	return &settled
}

// standardise returns a model with its inputs and no weights yet, and the view that training takes of the rows.
func (e *estimator) standardise(data *rows.Data, train fold.Set) (*model, rows.View, error) {
	shifted := data.Moments.System(train).Shift(!e.NoScale)
	features, response := shifted.Features(!e.NoScale)
	var embedded []int
	if e.AutoHidden {
		embedded = largeCategories(data.Layout)
	}
	m, err := newModel(data.Layout, parameters{Embedded: embedded})
	if err != nil {
		return nil, rows.View{}, err
	}
	m.Features = m.narrowed(data.Layout, features)
	held := append(slices.Clip(features), response)
	if e.family != nil { // its response stays as it is
		held, response = features, linear.Feature{Scale: 1}
	}
	switch {
	case features == nil:
		return nil, rows.View{}, data.Fault("a net needs a predictor that varies, and the formula has none")
	case m.narrow.Width() > linear.MaxColumns:
		return nil, rows.View{}, data.TooDense(m.narrow, data.Needs)
	case response.Scale == 0:
		return nil, rows.View{}, data.Fault("the response is constant, so a net has nothing to learn; leave out --hidden")
	case e.NoScale:
		if err := checkUnscaled(data, train, held); err != nil {
			return nil, rows.View{}, err
		}
	}
	view := rows.View{Columns: len(m.Features) + len(embedded), Room: m.room(), Response: response, Weight: 1}
	view.Fill = func(dst kernel.Panel, block *design.Rows) { m.fill(dst, block, m.Features) }
	view.Offsets = e.family != nil && data.Layout.Offset >= 0
	if !e.training.Textbook() { // float32 can hold weights with a mean of 1
		view.Weight = data.EvenWeight(train, shifted.Weight())
	}
	return m, view, nil
}

// direct fits the options of training to a job.
func (e *estimator) direct(options *neural.Options, job fit.Job, u units) {
	if options.Ridge != nil {
		options.Ridge = new(*options.Ridge * u.penalty)
	}
	if job.Final {
		options.Haste, options.Share = neural.NoHaste, job.Share
	}
	options.NoHeldOut = e.Bare || !job.Final
	options.RoughTrace = job.Final && e.Trace == nil
	options.Progress = e.Progress(job, u.loss)
}

// checkUnscaled refuses columns whose variation float32 would lose. The features are those of --no-scale.
func checkUnscaled(data *rows.Data, train fold.Set, features []linear.Feature) error {
	const (
		mostMeanPerSpread = 1e5  // rounding is then under 1% of the spread
		mostSpread        = 1e15 // or its inverse, so that squares are in range
	)
	standard := data.Moments.System(train).Shift(true)
	names := append(data.Layout.Names(), "the response")
	for _, f := range features {
		mean := (standard.Means[f.Column] - f.Offset) / f.Scale
		spread := standard.Scales[f.Column] / f.Scale
		if spread != 0 && (math.Abs(mean) > mostMeanPerSpread*spread || max(spread, 1/spread) > mostSpread) {
			return data.Fault("a net's 32-bit numbers cannot hold %s as it is, with mean %s and standard deviation %s; leave out --no-scale",
				names[f.Column], words.Number(mean, 3), words.Number(spread, 3))
		}
	}
	return nil
}
