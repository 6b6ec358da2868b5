package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/summary"
)

func (e *Experiment) net(ctx context.Context, c *Candidate, train fold.Set) (*Fit, error) {
	sums, final := c.sums.System(train).Shift(!c.NoScale), train == nil && !e.Comparing
	features, response := sums.Features(!c.NoScale)
	switch {
	case features == nil:
		return nil, e.Fault("a net needs a predictor that varies, and the formula has none")
	case response.Scale == 0:
		return nil, e.Fault("the response is constant, so a net has nothing to learn; leave out --hidden")
	}
	if c.NoScale {
		if err := e.checkUnscaled(c, train, append(slices.Clip(features), response)); err != nil {
			return nil, err
		}
	}
	options, v := c.Steps, featureView(features, response, 1)
	if err := options.Validate(len(features)); err != nil {
		return nil, err
	}
	if e.Rules.Weighted() && !options.Textbook() { // to a mean of 1, which float32 can hold
		v.weight = float64(c.Rows(train)) / math.Ldexp(sums.Weight(), -c.Layout.WeightExponent)
	}
	if options.Ridge != nil {
		options.Ridge = new(*options.Ridge * v.weight)
	}
	rows, err := store[float32](ctx, e, c, train, v)
	if err != nil {
		return nil, err
	}
	defer rows.Close()

	fit, toUnits := &Fit{}, v.toUnits(c.Layout)
	options.Threads, options.NoHeldOut, options.Progress = e.Threads, c.Bare || !final, c.progress(train, toUnits)
	var t *tracer
	if final {
		t, options.RoughTrace = c.newTracer(nil), c.Trace == nil
	}
	if t != nil {
		options.Trace = func(epoch int, sse float64, _ []float64) error {
			return t.record(epoch, sse*toUnits, func() []float64 { return nil })
		}
	}
	if c.CheckGradient && final {
		if fit.Run.GradientCheck, err = gradientCheck(neural.CheckGradient(ctx, rows, options)); err != nil {
			return nil, err
		}
	}
	trained, err := neural.Train(ctx, rows, options)
	if err != nil {
		return nil, err
	}
	fit.Model = &model.Model{Layout: c.Layout, Net: &model.Net{Features: features, Response: response, Model: trained.Model}}
	fit.Ridge, fit.Net = trained.Ridge/v.weight, describeNet(fit, trained, v.unit(c.Layout)/math.Sqrt(v.weight), v.unit(c.Layout))
	if final && !c.Bare {
		if fit.Net.Importance, err = importance(ctx, fit.Model, trained, v.unit(c.Layout), options); err != nil {
			return nil, err
		}
	}
	err = cmp.Or(e.measureNet(ctx, c, train, fit), t.finish(fit, trained.Result))
	fit.advice = netAdvice(options, fit.Net)
	fit.Run.Converged = fit.Run.Converged && !symmetric(options) // it stops at a saddle, not a minimum
	return fit, err
}

// describeNet also sets the fit's held-out residuals and its number of
// parameters. The units are those of a weighted residual, and of an RMSE.
func describeNet(fit *Fit, trained *neural.Trained, residualUnit, unit float64) *summary.Net {
	m := trained.Model
	for _, layer := range m.Nets[0] {
		fit.Parameters += float64(len(layer.Bias) + len(layer.Weights))
	}
	described := &summary.Net{
		Inputs: m.Inputs, Hidden: m.Hidden, Activation: string(m.Activation), Averaged: len(m.Nets), HeldOutRMSE: math.NaN(), LineRMSE: math.NaN(),
	}
	var residuals []float64
	if held := trained.HeldOut; held != nil {
		described.HeldOutRMSE, described.LineRMSE = held.RMSE*unit, held.LineRMSE*unit
		if held.LineRMSE == 0 { // the inputs were too many to fit one
			described.LineRMSE = math.NaN()
		}
		for _, residual := range held.Residuals {
			residuals = append(residuals, residual*residualUnit)
		}
	}
	fit.Model.HeldOut = model.NewHeldOut(residuals)
	return described
}

// importance shuffles, for each of the table's columns, all the features that use it.
func importance(ctx context.Context, m *model.Model, trained *neural.Trained, unit float64, options neural.Options) (ranked []summary.Importance, err error) {
	l := m.Layout
	groups := make([][]int, l.Predictors)
	for i, f := range m.Net.Features {
		for _, input := range l.Uses(l.EffectOf(f.Column)) {
			groups[input] = append(groups[input], i)
		}
	}
	rises, err := trained.Importance(ctx, groups, options.Seed, options.Threads)
	for input, rise := range rises {
		ranked = append(ranked, summary.Importance{Input: l.Inputs[input].Name, Rise: rise * unit})
	}
	slices.SortStableFunc(ranked, func(a, b summary.Importance) int { return cmp.Compare(b.Rise, a.Rise) })
	return ranked, err
}

// measureNet sets a fit's statistics, by a pass over its rows.
func (e *Experiment) measureNet(ctx context.Context, c *Candidate, train fold.Set, fit *Fit) error {
	var sse float64
	frame := c.Layout.TargetFrame()
	err := e.eachTraining(ctx, c.Layout, train, false, func() dataset.Worker {
		judge := fit.Model.NewScorer(e.Rules.Inputs)
		var own float64
		var residuals []float64
		return dataset.Worker{
			Take: func(v *design.Values) error {
				if err := judge.Predict(v); err != nil {
					return err
				}
				residuals = judge.Residuals(residuals[:0])
				for _, residual := range residuals {
					own += residual * frame.Scale() * residual * frame.Scale()
				}
				return nil
			},
			Commit: func() error {
				sse, own = sse+own, 0
				return nil
			},
		}
	})
	sums := c.sums.System(train)
	_, total := sums.Response()
	fit.Statistics = linear.Measure(c.Layout, sums.Rows, sums.Weight.Hi, math.Ldexp(sse, c.Layout.WeightExponent), total, 0)
	fit.ResidualSD = math.NaN() // a net has no degrees of freedom to correct by
	return err
}
