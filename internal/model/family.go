package model

import (
	"errors"
	"math"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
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

// boundByFamily sets the limits to the family's quantiles at each row's mean.
func (e *Evaluator) boundByFamily() {
	f := e.limits.family
	for r, mean := range e.Value {
		weight := e.Model.Weight
		switch {
		case e.hasWeight(r) && e.Model.weightName() != "":
			weight = e.Weights[r]
		case f.FixedDispersion():
			weight = 1
		}
		if !f.FixedDispersion() {
			weight /= e.widening() * e.widening()
		}
		e.Low[r], e.High[r] = f.Interval(e.limits.Level, mean, weight)
	}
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
