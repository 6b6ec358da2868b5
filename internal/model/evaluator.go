package model

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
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

	values     *design.Values
	inputs     []design.Input // of the values
	source     []int          // for each predictor, its position among those
	rows       *design.Rows
	picked     design.Values
	limits     limits
	gradient   linear.Gradient
	reaches    []float64 // of the means
	leverage   []float64
	scratch    []float64
	working    family.Block
	predictive family.Predictive // of one row, here so that it needs no allocation
}

// NewEvaluator returns an evaluator of Values that hold the inputs. The model can give the interval.
func (m *Model) NewEvaluator(inputs []design.Input, interval Interval) *Evaluator {
	return &Evaluator{Encoder: m.Layout.NewEncoder(inputs, design.Predicting), Model: m, inputs: inputs, limits: m.limits(interval)}
}

// NewScorer returns an evaluator of Values that hold the response too, as Residuals needs.
func (m *Model) NewScorer(inputs []design.Input) *Evaluator {
	return &Evaluator{Encoder: m.Layout.NewEncoder(inputs, design.Fitting), Model: m, inputs: inputs}
}

func resized(s []float64, n int) []float64 { return append(s[:0], make([]float64, n)...) }

// Predict sets the evaluator's Fitted and Value, and Low and High if there is an interval.
func (e *Evaluator) Predict(v *design.Values) (err error) {
	if e.rows, err = e.Encode(v); err != nil {
		return err
	}
	e.values = v
	e.PredictAgain()
	if v.Block == nil { // made-up rows, as of a picture, may lie outside a curve's domain
		return nil
	}
	return e.CheckCurve(e.Fitted, v)
}

// PredictAgain is Predict for the rows last evaluated, whose levels the caller may have changed.
func (e *Evaluator) PredictAgain() {
	l := e.Model.Layout
	e.Fitted = resized(e.Fitted, e.rows.N)
	e.Model.Fitted.Predict(e.Fitted, e.rows)
	frame := l.TargetFrame()
	for r, z := range e.Fitted {
		e.Fitted[r] = frame.Restore(z)
	}
	for r, offset := range e.Offsets() {
		e.Fitted[r] += offset
	}
	e.Model.floor(e.Fitted)
	e.Value = append(e.Value[:0], e.Fitted...)
	if l.Response.Transformed() || l.Response.Family != nil {
		for r, fitted := range e.Fitted {
			e.Value[r] = e.Model.restore(fitted)
		}
	}
	if e.limits.Level > 0 {
		e.bound()
	}
}

// positions returns that of each predictor among the inputs.
func (e *Evaluator) positions() []int {
	if e.source == nil {
		e.source = design.Positions(e.Model.Layout.PredictorInputs(), e.inputs)
	}
	return e.source
}

// Rows returns the columns of the rows last evaluated.
func (e *Evaluator) Rows() *design.Rows { return e.rows }

// Leverage returns the leverage of the rows last evaluated, as if each had a weight of 1.
func (e *Evaluator) Leverage(l *linear.Leverage) []float64 {
	e.leverage, e.scratch = resized(e.leverage, e.rows.N), resized(e.scratch, max(e.rows.N, e.Model.Layout.Width()))
	l.Of(e.leverage, e.rows, e.scratch)
	return e.leverage
}

// Residuals appends a scorer's residuals for the rows last evaluated: on the
// fitted scale, and each times the root of its weight. Under a family they are Pearson's.
func (e *Evaluator) Residuals(dst []float64) []float64 {
	if f := e.Model.Family(); f != nil {
		return e.pearson(dst, f)
	}
	for r, y := range e.Target() {
		residual := y - e.Fitted[r]
		if e.rows.Weights != nil {
			residual *= math.Sqrt(e.rows.Weights[r])
		}
		dst = append(dst, residual)
	}
	return dst
}
