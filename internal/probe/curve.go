package probe

import (
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// Line is rows that differ in one input only.
type Line struct {
	Model *model.Model
	// At holds a value for each predictor, as a summary.Point does. The one at Input, if any, takes each X in turn.
	At    []float64
	Input int
	X     []float64
}

// each evaluates the line in blocks. It skips the rows at which a term has no value.
func (l Line) each(interval model.Interval, visit func(e *model.Evaluator, from int)) {
	layout := l.Model.Layout
	inputs := layout.PredictorInputs()
	e, v := l.Model.NewEvaluator(inputs, interval), design.NewValues(len(inputs))
	var evaluate func(from, to int)
	evaluate = func(from, to int) {
		v.N = to - from
		for i := range inputs {
			if v.Numbers[i] = l.X[from:to]; i != l.Input {
				v.Numbers[i] = slices.Repeat(l.At[i:i+1], v.N)
			}
		}
		known := true
		for c, i := range layout.Categories {
			v.Levels[i] = v.Levels[i][:0]
			for _, level := range v.Numbers[i] {
				v.Levels[i], known = append(v.Levels[i], int32(level)), known && level >= 0 && level < float64(len(layout.Levels[c].Levels))
			}
		}
		if known && e.Predict(&v) == nil {
			visit(e, from)
		} else if v.N > 1 {
			evaluate(from, (from+to)/2)
			evaluate((from+to)/2, to)
		}
	}
	for from := 0; from < len(l.X); from += read.BlockRows {
		evaluate(from, min(from+read.BlockRows, len(l.X)))
	}
}

func (l Line) undefined() []float64 { return slices.Repeat([]float64{math.NaN()}, len(l.X)) }

// Curve returns the predictions and, unless the level is 0, the bands that the model can give.
func (l Line) Curve(level float64) summary.Curve {
	curve := summary.Curve{Values: l.undefined()}
	l.each(model.Interval{}, func(e *model.Evaluator, from int) { copy(curve.Values[from:], e.Value) })
	for i, band := range []*summary.Band{&curve.Confidence, &curve.Prediction} {
		if interval := (model.Interval{Level: level, NewRow: i == 1}); level > 0 && l.Model.CheckInterval(interval) == nil {
			band.Low, band.High = l.undefined(), l.undefined()
			l.each(interval, func(e *model.Evaluator, from int) {
				copy(band.Low[from:], e.Low)
				copy(band.High[from:], e.High)
			})
		}
	}
	return curve
}

// Plus returns the predictions, each with a residual added on the fitted scale.
func (l Line) Plus(residuals []float64) []float64 {
	sums := l.undefined()
	l.each(model.Interval{}, func(e *model.Evaluator, from int) {
		for r, fitted := range e.Fitted {
			sums[from+r] = l.Model.Layout.Response.Restore(fitted + residuals[from+r])
		}
	})
	return sums
}

// Basis returns the columns of a model that is their sum, or else nil.
func (l Line) Basis() []summary.BasisColumn {
	layout, sum := l.Model.Layout, fit.AsLinear(l.Model.Fitted)
	if sum == nil {
		return nil
	}
	columns, frame := make([]summary.BasisColumn, layout.Width()), layout.TargetFrame()
	for j, name := range layout.Names() {
		columns[j] = summary.BasisColumn{Term: name, Values: l.undefined(), Weighted: l.undefined()}
	}
	l.each(model.Interval{}, func(e *model.Evaluator, from int) {
		rows := e.Rows()
		panel := kernel.NewPanel(rows.N, layout.Width())
		layout.Spread(panel, rows)
		for j, column := range columns {
			for r, value := range panel.Column(j, rows.N) {
				column.Values[from+r] = value
				column.Weighted[from+r] = value * sum.Stable[j] / frame.Scale()
				if j == 0 {
					column.Weighted[from+r] += frame.Centre // which is 0 with no intercept
				}
			}
		}
	})
	return columns
}

// Typical returns the median of some numbers, or the commonest of some levels. It sorts them.
func Typical[T float64 | string](values []T, levels bool) T {
	slices.Sort(values)
	typical, longest := values[len(values)/2], 0
	for from, to := 0, 0; levels && from < len(values); from = to {
		for to < len(values) && values[to] == values[from] {
			to++
		}
		if to-from > longest {
			typical, longest = values[from], to-from
		}
	}
	return typical
}

// Centres returns typical values from the model alone: the rough median on which it centred a number, and the first level.
func Centres(m *model.Model) []float64 {
	at := make([]float64, m.Layout.Predictors)
	for i, extent := range m.Extents {
		if m.Layout.Inputs[i].Kind.Numeric() {
			at[i] = extent.Low/2 + extent.High/2
		}
	}
	for _, x := range m.Layout.Regressors() {
		if x.IsColumn() {
			at[x.Input()] = min(max(x.Centre, m.Extents[x.Input()].Low), m.Extents[x.Input()].High)
		}
	}
	return at
}

// Resolution returns how many points trace a formula's curve: the usual number, or more if it has waves.
func Resolution(formula string, usual int) int {
	if strings.Contains(formula, "fourier(") {
		return max(usual, 800)
	}
	return usual
}

// Steps returns so many values, evenly spaced from one to another.
func Steps(from, to float64, n int) []float64 {
	steps := make([]float64, n)
	for i := range steps {
		share := float64(i) / float64(n-1)
		steps[i] = float64((1-share)*from) + float64(share*to)
	}
	return steps
}
