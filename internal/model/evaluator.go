package model

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
)

// Evaluator applies a model to rows, for one thread.
type Evaluator struct {
	*design.Encoder
	// Model may be changed for another with the same layout.
	Model *Model
	// These are for the rows last evaluated. Fitted is on the fitted scale, and
	// the others are in the response's own units.
	Fitted, Value, Low, High []float64
	// Weights, if set, holds those of the rows to predict, for their intervals. One that is not positive stands for a typical one.
	Weights []float64

	rows     *design.Rows
	nets     netEvaluator
	interval Interval
	reach    float64 // of a new row of weight 1, if its mean were known
	reaches  []float64
	leverage []float64
	scratch  []float64
}

// NewEvaluator returns an evaluator of Values that hold the inputs. The model can give the interval.
func (m *Model) NewEvaluator(inputs []design.Input, interval Interval) *Evaluator {
	e := &Evaluator{Encoder: m.Layout.NewEncoder(inputs, design.Predicting), Model: m, interval: interval}
	switch {
	case interval.Level == 0:
	case m.HeldOut != nil:
		e.reach = m.HeldOut.reach(interval.Level)
	default:
		e.reach = linear.TCritical(interval.Level, m.Theory().ResidualDF) * m.Theory().ResidualSD
	}
	return e
}

// NewScorer returns an evaluator of Values that hold the response too, as Residuals needs.
func (m *Model) NewScorer(inputs []design.Input) *Evaluator {
	return &Evaluator{Encoder: m.Layout.NewEncoder(inputs, design.Fitting), Model: m}
}

func resized(s []float64, n int) []float64 { return append(s[:0], make([]float64, n)...) }

// Predict sets the evaluator's Fitted and Value, and Low and High if there is an interval.
func (e *Evaluator) Predict(v *design.Values) (err error) {
	if e.rows, err = e.Encode(v); err != nil {
		return err
	}
	l := e.Model.Layout
	e.Fitted = resized(e.Fitted, v.N)
	if e.Model.Net != nil {
		e.nets.predict(e.Fitted, e.Model, e.rows)
	} else {
		l.Combine(e.Fitted, e.rows, e.Model.Stable)
	}
	frame := l.TargetFrame()
	for r, z := range e.Fitted {
		e.Fitted[r] = frame.Restore(z)
	}
	e.Value = append(e.Value[:0], e.Fitted...)
	if e.interval.Level > 0 {
		e.bound()
	} else if l.Response.Transformed() {
		for r, fitted := range e.Fitted {
			e.Value[r] = l.Response.Restore(fitted)
		}
	}
	return nil
}

// bound sets the limits. They reach as far as the errors of the mean and of a new row, added in quadrature.
func (e *Evaluator) bound() {
	e.Low, e.High = resized(e.Low, e.rows.N), resized(e.High, e.rows.N)
	reaches, typical := e.meanReaches(), e.Model.TypicalWeight()
	for r, fitted := range e.Fitted {
		reach := reaches[r]
		if e.interval.NewRow {
			weight := typical
			if e.Weights != nil && e.Weights[r] > 0 {
				weight = e.Weights[r]
			}
			reach = math.Hypot(reach, e.reach/math.Sqrt(weight))
		}
		if math.IsNaN(reach) {
			e.Value[r], e.Low[r], e.High[r] = e.Model.Layout.Response.Restore(fitted), reach, reach
			continue
		}
		e.Value[r], e.Low[r], e.High[r] = e.Model.Layout.Response.RestoreInterval(fitted, fitted-reach, fitted+reach)
	}
}

// meanReaches returns how far each row's confidence interval reaches. Held-out residuals include that error already.
func (e *Evaluator) meanReaches() []float64 {
	m := e.Model
	e.reaches = resized(e.reaches, e.rows.N)
	if m.HeldOut != nil {
		return e.reaches
	}
	if m.Covariance != nil {
		m.Covariance.StdErrors(e.reaches, m.Layout, e.rows)
		kernel.Centre(e.reaches, e.reaches, linear.TCritical(e.interval.Level, m.Covariance.DF), 0)
		if !e.interval.NewRow || m.Covariance.Unknown == nil {
			return e.reaches
		}
	}
	for r, leverage := range e.Leverage(m.Theory().leverage) {
		if m.Covariance == nil || math.IsNaN(e.reaches[r]) {
			e.reaches[r] = e.reach * math.Sqrt(leverage)
		}
	}
	return e.reaches
}

// Rows returns the columns of the rows last evaluated.
func (e *Evaluator) Rows() *design.Rows { return e.rows }

// Leverage returns the leverage of the rows last evaluated, as if each had a weight of 1.
func (e *Evaluator) Leverage(l *linear.Leverage) []float64 {
	e.leverage, e.scratch = resized(e.leverage, e.rows.N), resized(e.scratch, max(e.rows.N, e.Model.Layout.Width()))
	l.Of(e.leverage, e.rows, e.scratch)
	return e.leverage
}

// Residuals appends a judge's residuals for the rows last evaluated: on the
// fitted scale, and each times the root of its weight.
func (e *Evaluator) Residuals(dst []float64) []float64 {
	for r, y := range e.Target() {
		if dst = append(dst, y-e.Fitted[r]); e.rows.Weights != nil {
			dst[len(dst)-1] *= math.Sqrt(e.rows.Weights[r])
		}
	}
	return dst
}
