package train

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/leastsq"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// descender fits a linear model by gradient steps.
type descender struct {
	*Experiment
	*Candidate
	train fold.Set
	ridge float64
	rank  int
}

// coordinates are the parameters that the steps move, and what they mean.
type coordinates struct {
	view
	intercept bool // the first parameter is for a column of ones that the view leaves out
	penalty   descent.Penalty[float64]
	moments   *leastsq.Moments // if they can stand for the rows
	start     []float64
	meaning   func(w []float64) linear.Coefficients
}

// descend runs a textbook descent on the columns as the user has them, or
// standardised. Left to itself, it goes on to orthogonal columns wherever
// standardising leaves the problem badly conditioned.
func (e *Experiment) descend(ctx context.Context, c *Candidate, train fold.Set, ridge float64) (fit *Fit, err error) {
	exact := linear.Solve(c.sums.System(train).InOrder(), e.Threads)
	d := descender{e, c, train, ridge, exact.Rank}
	init, err := descent.Start(c.Steps.Init, c.Layout.Width())
	if err != nil {
		return nil, err
	}
	if textbook := c.Steps.Textbook(); textbook || d.wellConditioned(exact) {
		fit, err = d.run(ctx, d.standardised(init, textbook))
	} else {
		fit, err = d.run(ctx, d.orthogonal(init, exact))
	}
	if err != nil {
		return nil, err
	}
	if ridge == 0 {
		fit.dependent = exact
	}
	fit.advice = d.overruled()
	return fit, nil
}

// wellConditioned reports whether steps on the standardised columns would converge quickly.
func (d *descender) wellConditioned(exact *linear.Solution) bool {
	const mostInflation = 10
	l := d.Layout
	if exact.Rank < l.Width() || d.NoScale && d.ridge > 0 || !l.Intercept || l.Width() > narrow {
		return false
	}
	return !slices.ContainsFunc(exact.Inflation(d.sums.System(d.train)), func(factor float64) bool { return factor > mostInflation })
}

// overruled says what an automatic run did in place of the options that only a textbook run follows.
func (d *descender) overruled() []string {
	if d.Steps.Textbook() {
		return nil
	}
	var instead []string
	if d.Steps.Rate != nil {
		instead = append(instead, fmt.Sprintf("--lr %v was only the first rate that it tried", *d.Steps.Rate))
	}
	if d.NoScale && d.ridge == 0 {
		instead = append(instead, "its steps were on scaled columns despite --no-scale")
	}
	if instead == nil {
		return nil
	}
	advice := "the solver tuned itself, so " + words.List(instead)
	if d.Steps.Method != descent.LBFGS {
		advice += "; give both --lr and --epochs for the textbook run, which follows them exactly"
	}
	return []string{advice}
}

// weight returns what to multiply the weights by: so that their mean is 1, unless the run is the textbook's.
func (d *descender) weight(scaledTotal float64) float64 {
	if d.Steps.Textbook() || !d.Rules.Weighted() {
		return 1
	}
	return float64(d.Rows(d.train)) / math.Ldexp(scaledTotal, -d.Layout.WeightExponent)
}

func (d *descender) standardised(init []float64, textbook bool) coordinates {
	l, asTheyAre := d.Layout, d.NoScale && textbook
	sums := d.sums.System(d.train).Shift(!asTheyAre)
	features, response := sums.Features(!asTheyAre)
	if textbook || response.Scale == 0 {
		response = sums.Basis.PlainResponse()
	}
	c := coordinates{view: featureView(features, response, d.weight(sums.Weight())), intercept: l.Intercept}
	if l.Intercept {
		features = slices.Insert(slices.Clone(features), 0, linear.Feature{Scale: 1})
	}
	c.meaning = func(w []float64) linear.Coefficients {
		shifted := dd.NewVector(l.Width())
		shifted.Hi[0] = response.Offset
		for i, f := range features {
			slope := dd.Product(w[i], response.Scale).Div(dd.Of(f.Scale))
			shifted.Add(f.Column, slope)
			shifted.Add(0, slope.Mul(dd.Of(-f.Offset)))
		}
		return sums.Basis.FromShifted(shifted).LeavingOut(sums.Scaling, l.Intercept)
	}
	c.start = make([]float64, len(features))
	if shifted := sums.Basis.FromEstimates(init); textbook || d.Steps.Init != nil {
		for i, f := range slices.Backward(features) {
			if i == 0 {
				shifted.Add(0, dd.Of(-response.Offset))
			}
			c.start[i] = shifted.Hi[f.Column] * f.Scale / response.Scale
			shifted.Add(0, shifted.At(f.Column).Mul(dd.Of(f.Offset)))
		}
	}
	if d.ridge > 0 {
		if c.penalty.Diagonal = slices.Repeat([]float64{d.ridge * c.weight}, len(features)); l.Intercept {
			c.penalty.Diagonal[0] = 0
		}
	}
	if !d.Steps.Method.NeedsRows() {
		c.moments = d.momentsOf(sums.Cross(append(slices.Clip(features), response)), len(features), c.weight)
	}
	return c
}

// momentsOf splits the cross-products of n features and the response.
func (d *descender) momentsOf(cross []float64, n int, weight float64) *leastsq.Moments {
	kernel.Centre(cross, cross, math.Ldexp(weight, -d.Layout.WeightExponent), 0)
	m := &leastsq.Moments{B: cross[n*(n+1):][:n], YY: cross[len(cross)-1], Rows: int(d.Rows(d.train))}
	for i := range n {
		m.A = append(m.A, cross[i*(n+1):][:n]...)
	}
	return m
}

func (d *descender) orthogonal(init []float64, exact *linear.Solution) coordinates {
	l, o := d.Layout, exact.Orthogonal()
	if d.ridge > 0 {
		o = d.sums.System(d.train).InOrder().Shift(!d.NoScale).Orthogonal(math.Ldexp(d.ridge, l.WeightExponent), d.Threads)
	}
	c := coordinates{start: make([]float64, len(o.Stable)), meaning: o.Coefficients}
	c.view = view{columns: len(o.Stable), response: linear.Feature{Scale: 1}, weight: d.weight(exact.Weight.Hi)}
	c.fill = func(f *model.Featurer, rows *design.Rows) kernel.Panel {
		panel := f.Panel(rows.N)
		l.Spread(panel, rows)
		// In place, from the last: a combination uses only columns up to its own.
		for _, combination := range slices.Backward(o.Stable) {
			own := len(combination) - 1
			column := panel.Column(own, rows.N)
			kernel.Centre(column, column, combination[own], 0)
			for j, multiple := range combination[:own] {
				kernel.AddScaled(column, panel.Column(j, rows.N), multiple)
			}
		}
		for k, combination := range o.Stable {
			copy(panel.Column(k, rows.N), panel.Column(len(combination)-1, rows.N))
		}
		return panel
	}
	if c.penalty.Dense = o.Penalty; o.Penalty != nil {
		kernel.Centre(o.Penalty, o.Penalty, math.Ldexp(c.weight, -l.WeightExponent), 0)
	}
	if !d.Steps.Method.NeedsRows() {
		c.moments = d.orthogonalMoments(o, exact.Weight.Hi, math.Ldexp(c.weight, -l.WeightExponent))
	}
	if basis := linear.NewBasis(l); d.Steps.Init != nil {
		c.start = o.Start(basis.FromShifted(basis.FromEstimates(init)).Stable)
	}
	return c
}

// orthogonalMoments are known without a pass. The unit has been applied to the penalty, and not to the weight.
func (d *descender) orthogonalMoments(o *linear.Orthogonal, weight, unit float64) *leastsq.Moments {
	n := len(o.Stable)
	kernel.Centre(o.Response, o.Response, unit, 0)
	m := &leastsq.Moments{A: make([]float64, n*n), B: o.Response[:n], YY: o.Response[n], Rows: int(d.Rows(d.train))}
	kernel.AddScaled(m.A, o.Penalty, -1)
	for i := range n {
		m.A[i*n+i] += weight * unit
	}
	return m
}

func (d *descender) run(ctx context.Context, c coordinates) (fit *Fit, err error) {
	var objective *descent.Objective[float64]
	if c.moments != nil {
		objective = leastsq.OverMoments(*c.moments, c.penalty)
	} else {
		rows, err := store[float64](ctx, d.Experiment, d.Candidate, d.train, c.view)
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		objective = leastsq.OverRows(rows, c.intercept, c.penalty)
	}
	fit = &Fit{Parameters: float64(d.rank)}
	options := d.Steps.Options
	var t *tracer
	final := d.train == nil && !d.Comparing
	if final {
		t, options.RoughTrace = d.newTracer(d.Layout.Names()), d.Trace == nil && c.moments == nil && d.Tally.Rows > 1000
	}
	toUnits := c.toUnits(d.Layout)
	if options.Progress = d.progress(d.train, toUnits); t != nil {
		options.Trace = func(epoch int, sse float64, w []float64) error {
			return t.record(epoch, sse*toUnits, func() []float64 { return c.meaning(w).Estimates })
		}
	}
	if d.CheckGradient && final {
		if fit.Run.GradientCheck, err = gradientCheck(descent.CheckGradient(ctx, objective, c.start)); err != nil {
			return nil, err
		}
	}
	result, err := descent.Minimise(ctx, objective, c.start, options)
	if err != nil {
		return nil, err
	}
	coefficients := c.meaning(c.start)
	fit.Model, fit.Estimates = &model.Model{Layout: d.Layout, Stable: coefficients.Stable, Descended: true}, coefficients.Estimates
	fit.Statistics = d.sums.System(d.train).Measure(coefficients.Stable, fit.Parameters)
	return fit, t.finish(fit, result)
}

// unit returns the size, in the user's units, of an error of 1 in the view.
func (v view) unit(l *design.Layout) float64 { return v.response.Scale / l.TargetFrame().Scale() }

// toUnits returns the factor that takes a sum of squared errors from the view to the user's units.
func (v view) toUnits(l *design.Layout) float64 { return v.unit(l) * v.unit(l) / v.weight }

// progress returns what to tell of a run's progress: nothing, unless it is on all the rows.
func (c *Candidate) progress(train fold.Set, toUnits float64) func(done, loss float64) {
	if train != nil || c.Steps.Progress == nil {
		return nil
	}
	return func(done, loss float64) { c.Steps.Progress(done, loss*toUnits) }
}
