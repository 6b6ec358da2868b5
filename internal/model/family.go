package model

import (
	"errors"
	"math"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/linear"
)

// Family returns that of the response, with whatever the fit has learned of its spread, or nil if it has none.
func (m *Model) Family() *family.Family {
	if dispersed, ok := m.Fitted.(fit.Dispersed); ok {
		return dispersed.Family()
	}
	return m.Layout.Response.Family
}

// Loss returns what the model's predictions are scored by: its family's deviance,
// its quantile's pinball loss, the robust measure, or else the squared error.
func (m *Model) Loss() loss.Loss {
	if f := m.Family(); f != nil {
		return f.Loss
	}
	if quantile := m.Quantile(); quantile > 0 {
		return loss.Pinball(quantile)
	}
	if m.Resists {
		return loss.Robust
	}
	return loss.Squared
}

// pearson appends the Pearson residuals of a scorer's rows, (y − μ)·√(weight/V).
func (e *Evaluator) pearson(dst []float64, f *family.Family) []float64 {
	e.work(f)
	for r, y := range e.Target() {
		dst = append(dst, math.Copysign(e.working.Residuals[r]*math.Sqrt(e.working.Weights[r]), y-e.Value[r]))
	}
	return dst
}

// work sets the working weights and residuals of a scorer's rows.
func (e *Evaluator) work(f *family.Family) {
	e.working.Set(f, e.Fitted, nil)
	e.working.Work(e.Target(), e.rows.Weights)
}

// weightName returns the column whose value a new row's interval depends on, or "".
func (m *Model) weightName() string {
	if f := m.Family(); f != nil && f.FixedDispersion() {
		return m.Layout.Trials
	}
	return m.Layout.Weights
}

func (m *Model) checkFamilyInterval() error {
	if !m.Family().HasQuantiles() {
		return errors.New("prediction is not built for a Tweedie power above 2; use --interval confidence")
	}
	return nil
}

// boundByFamily sets the limits to the quantiles of each row's predictive distribution.
func (e *Evaluator) boundByFamily() {
	errors, level := e.meanErrors()
	for r := range e.Value {
		e.predictive = e.predictiveOf(r, errors[r])
		e.Low[r], e.High[r] = e.predictive.Interval(level)
	}
}

// predictiveOf returns a row's distribution, given the standard error of its mean.
func (e *Evaluator) predictiveOf(r int, stdError float64) family.Predictive {
	f, weight := e.limits.family, e.Model.Weight
	switch {
	case e.hasWeight(r) && e.Model.weightName() != "":
		weight = e.Weights[r]
	case f.FixedDispersion():
		weight = 1
	}
	if !f.FixedDispersion() {
		weight *= e.limits.readings() / (e.widening() * e.widening())
	}
	return f.Predictive(e.Value[r], stdError, weight)
}

// meanErrors returns the standard error of each row's mean, which is 0 or NaN where it is not known or not wanted.
// It also returns the level to take quantiles at. An estimated dispersion raises that, as Student's t does a normal quantile.
func (e *Evaluator) meanErrors() (errors []float64, level float64) {
	m, l := e.Model, &e.limits
	e.reaches = resized(e.reaches, e.rows.N)
	p := m.Parameters()
	if l.Even || p == nil || m.Layout.Absorbed != nil {
		return e.reaches, l.Level
	}
	m.Gradient(&e.gradient, e.rows)
	p.Covariance.StdErrors(e.reaches, &e.gradient)
	e.withholdOpen(e.reaches)
	for r, eta := range e.Fitted {
		e.reaches[r] *= math.Abs(l.family.Link.Slope(eta)) / m.Layout.TargetFrame().Scale()
		if m.isNewcomer(e.rows, r) { // its error is large and skewed, so widenForNewcomers adds it on the link's scale
			e.reaches[r] = 0
		}
	}
	if df := p.Covariance.DF; !l.family.FixedDispersion() && df > 0 {
		const most = 1 - 1e-9
		return e.reaches, max(l.Level, min(math.Erf(linear.TCritical(l.Level, df)/math.Sqrt2), most))
	}
	return e.reaches, l.Level
}

// withholdOpen takes away the reaches of rows whose linear predictor the training rows leave open.
func (e *Evaluator) withholdOpen(reaches []float64) {
	null := e.Model.nullVector()
	if null == nil {
		return
	}
	e.scratch = resized(e.scratch, e.rows.N)
	e.Model.Layout.Combine(e.scratch, e.rows, null)
	for r, product := range e.scratch {
		if math.Abs(product) > 1e-6 {
			reaches[r] = math.NaN()
		}
	}
}
