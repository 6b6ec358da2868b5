// Package panel is least squares on columns that are projected first: away from absorbed effects, onto instruments, or both.
package panel

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/within"
	"github.com/regress/regress/summary"
)

// The kinds. Two-stage least squares may have absorbed effects too.
var (
	Absorbed = fit.Kind{
		Name: absorbedName, ChosenBy: []fit.Option{fit.Absorbed}, Accepts: []fit.Option{fit.StdErrors},
		Because: "absorbed effects, which are fitted by exact least squares; leave it out, or write the effects as C(g) before the |",
		New:     newEstimator, Load: load,
	}
	TwoStage = fit.Kind{
		Name: twoStageName, ChosenBy: []fit.Option{fit.Instruments}, Accepts: []fit.Option{fit.StdErrors, fit.Absorbed},
		Because: "instruments, which are fitted by exact two-stage least squares; leave it out",
		New:     newEstimator, Load: load,
	}
)

const absorbedName, twoStageName = "absorbed effects", "two-stage least squares"

type estimator struct {
	fit.Options
	method inference.Method
}

func newEstimator(o fit.Options) (fit.Estimator, error) {
	method, err := o.Method()
	if method.Name == "hc3" {
		return nil, fit.Refuse(fit.StdErrors, "hc3 needs each row's leverage, which absorbed effects and instruments do not give; use hc1")
	}
	return &estimator{o, method}, err
}

func (e *estimator) Needs() rows.Needs {
	return rows.Needs{Dense: true, Absorbs: true, Reweights: rows.ManyPasses, Because: "a formula with |"}
}

func (e *estimator) Loss() loss.Loss { return loss.Squared }

// columns is the widest design's columns and its response, less any absorbed effects.
type columns struct {
	rows   *rows.Data // a flat view
	system *linear.System
	// These are nil unless there are absorbed effects.
	panel      *within.Panel
	projection *within.Projection
	// total is the framed sum of squares of the response, with any effects still in it.
	total float64
}

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (_ *fit.Result, err error) {
	widest := data.Widest()
	var c columns
	if data.Layout.Absorbed == nil {
		c.rows = widest.Flat(nil)
		if c.system, err = c.rows.Resum(ctx, job.Train); err != nil {
			return nil, err
		}
		c.total = c.within(data.Layout)
		return e.fit(ctx, data, c, job)
	}
	if c.panel, err = within.NewPanel(ctx, widest, job.Train); err != nil {
		return nil, err
	}
	defer c.panel.Close()
	if c.projection, err = c.panel.Project(ctx, c.panel.Rows); err != nil {
		return nil, err
	}
	if c.total, err = c.projection.TotalSquares(ctx); err != nil {
		return nil, err
	}
	c.rows, c.system = c.projection.Rows, c.projection.System
	return e.fit(ctx, data, c, job)
}

func (e *estimator) fit(ctx context.Context, data *rows.Data, c columns, job fit.Job) (_ *fit.Result, err error) {
	l := data.Layout
	s := c.own(l)
	if l.Whole != nil {
		if s, err = c.secondStage(data, job); err != nil {
			return nil, err
		}
	}
	solution := c.solve(s)
	fitted := &model{sum: fit.Linear{Layout: l, Stable: solution.Unaliased()}}
	result := &fit.Result{
		Fitted: fitted, Statistics: c.statistics(l, solution), Settled: e,
		Summary: summary.Fit{Parameters: float64(solution.Rows) - solution.ResidualDF(), Solver: summary.Run{Name: "exact", Converged: true}},
		Traits:  fit.Traits{Endogenous: l.Whole != nil, Restraint: "Fewer terms or coarser effects may do better."},
	}
	if c.projection != nil {
		if fitted.effects, err = c.projection.Effects(l, fitted.sum.Stable); err != nil {
			return nil, err
		}
	}
	if !job.Final {
		return result, nil
	}
	regression := c.regression(s, solution)
	errors, err := regression.Errors(ctx, e.method)
	if err != nil {
		return nil, err
	}
	fitted.system, fitted.covariance = new(c.system.Combined(l, s.combinations).Save()), errors.Covariance
	result.Regression = &regression
	result.TakeTest(errors)
	estimates := fit.Estimates{Values: solution.Estimates, Errors: errors, Dependence: solution}
	if err := estimates.Report(result, data, e.Level); err != nil {
		return nil, err
	}
	if c.projection != nil {
		c.describeEffects(result, l, solution, fitted.effects)
	}
	if solution.ResidualDF() <= 0 {
		result.Summary.Warnings = append(result.Summary.Warnings, fmt.Sprintf("the model has %s for %s, so its error cannot be judged; "+
			"use fewer terms or effects", words.Count(int(result.Summary.Parameters), "parameter"), words.Count(solution.Rows, "row")))
	}
	if l.Whole != nil {
		return result, e.describeFirstStages(ctx, data, c, &result.Summary)
	}
	return result, nil
}

// stage is a regression in a layout. Each of its columns, and then its response, is a combination of some columns and their response.
type stage struct {
	layout       *design.Layout
	combinations [][]float64
}

// own returns the regression of the response on a layout's columns, which are the first of these.
func (c columns) own(l *design.Layout) stage {
	width := c.rows.Layout.Width()
	s := stage{l, make([][]float64, l.Width()+1)}
	for j := range s.combinations {
		s.combinations[j] = make([]float64, width+1)
		if j < l.Width() {
			s.combinations[j][j] = 1
		}
	}
	s.response()[width] = 1
	return s
}

func (s stage) response() []float64 { return s.combinations[len(s.combinations)-1] }

func (c columns) solve(s stage) *linear.Solution {
	return linear.Solve(c.system.Combined(s.layout, s.combinations), c.rows.Threads)
}

func (c columns) regression(s stage, solution *linear.Solution) inference.Regression {
	g := inference.Regression{Data: c.rows.Combined(s.layout, s.combinations), Solution: solution}
	if c.panel != nil {
		g.Effects = c.panel.Described()
	}
	return g
}

// within returns the framed sum of squares of the response, once any effects are out of it.
func (c columns) within(l *design.Layout) float64 {
	return c.system.Combined(l, c.own(l).combinations).TotalSquares()
}

// statistics returns those of the whole model, with its effects. F tests the coefficients alone.
func (c columns) statistics(l *design.Layout, solution *linear.Solution) linear.Statistics {
	t := solution.Statistics()
	whole := linear.Measure(l, solution.Rows, solution.Weight.Hi, solution.FramedSSE(), c.total, float64(solution.Rows)-t.ResidualDF)
	t.ResponseSD, t.RSquared = whole.ResponseSD, whole.RSquared
	t.AdjRSquared = math.NaN()
	totalDF := float64(solution.Rows)
	if l.Intercept {
		totalDF--
	}
	if t.ResidualDF > 0 {
		t.AdjRSquared = 1 - (1-t.RSquared)*totalDF/t.ResidualDF
	}
	if l.Whole != nil { // two stages maximise no likelihood
		t.AIC, t.BIC = math.NaN(), math.NaN()
	}
	return t
}

// describeEffects completes the summary. The constant is the mean effect, and is no coefficient.
func (c columns) describeEffects(r *fit.Result, l *design.Layout, solution *linear.Solution, effects *within.Effects) {
	s := &r.Summary
	s.Coefficients = slices.Clone(s.Coefficients[1:])
	s.Rank = int(s.Parameters)
	s.Absorbed = c.panel.Summary(effects)
	if total := c.within(l); total > 0 {
		s.WithinRSquared = new(1 - solution.FramedSSE()/total)
	}
}
