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

// each evaluates the line in blocks. It skips the rows at which a term has no value, and all if there is no model.
func (l Line) each(interval model.Interval, visit func(e *model.Evaluator, from int)) {
	if l.Model == nil {
		return
	}
	inputs := l.Model.Layout.PredictorInputs()
	e := l.Model.NewEvaluator(inputs, interval)
	v := design.NewValues(len(inputs))
	evaluate := func(from, to int) bool {
		v.N = to - from
		for i := range inputs {
			if i == l.Input {
				v.Numbers[i] = l.X[from:to]
			} else {
				v.Numbers[i] = slices.Repeat(l.At[i:i+1], v.N)
			}
		}
		if !setLevels(&v, l.Model.Layout) || e.Predict(&v) != nil {
			return false
		}
		visit(e, from)
		return true
	}
	for from := 0; from < len(l.X); from += read.BlockRows {
		bisect(from, min(from+read.BlockRows, len(l.X)), evaluate)
	}
}

// bisect tries a range of rows and, if that fails, each half, so that one bad row does not cost the others.
func bisect(from, to int, try func(from, to int) bool) {
	if !try(from, to) && to-from > 1 {
		middle := (from + to) / 2
		bisect(from, middle, try)
		bisect(middle, to, try)
	}
}

// setLevels takes the levels of each category from its numbers, and reports whether the layout knows them all.
func setLevels(v *design.Values, layout *design.Layout) bool {
	for i, in := range layout.PredictorInputs() {
		if in.Kind.Numeric() {
			continue
		}
		count := float64(len(layout.InputLevels(i).Levels))
		v.Levels[i] = v.Levels[i][:0]
		for _, level := range v.Numbers[i] {
			if known := level >= 0 && level < count; !known {
				return false
			}
			v.Levels[i] = append(v.Levels[i], int32(level))
		}
	}
	return true
}

func (l Line) undefined() []float64 { return slices.Repeat([]float64{math.NaN()}, len(l.X)) }

// Curve returns the predictions and, unless the level is 0, the bands that the model can give.
func (l Line) Curve(level float64) summary.Curve {
	curve := summary.Curve{Values: l.undefined()}
	l.each(model.Interval{}, func(e *model.Evaluator, from int) { copy(curve.Values[from:], e.Value) })
	if level > 0 && l.Model != nil {
		curve.Confidence = l.band(model.Interval{Level: level})
		curve.Prediction = l.band(model.Interval{Level: level, NewRow: true})
	}
	return curve
}

// band is empty if the model cannot give the interval.
func (l Line) band(interval model.Interval) summary.Band {
	if l.Model.CheckInterval(interval) != nil {
		return summary.Band{}
	}
	band := summary.Band{Low: l.undefined(), High: l.undefined()}
	l.each(interval, func(e *model.Evaluator, from int) {
		copy(band.Low[from:], e.Low)
		copy(band.High[from:], e.High)
	})
	return band
}

// Residual returns a row's residual on the fitted scale. On a link's, it is infinite for a response at an end of the range.
func Residual(response *design.Response, row summary.Point) float64 {
	switch {
	case response.Family == nil:
		return row.Residual
	case row.Actual == row.Predicted:
		return 0
	}
	return response.Family.Link.Of(row.Actual) - response.Family.Link.Of(row.Predicted)
}

// Plus returns the predictions, each with the residual of a row added on the fitted scale.
func (l Line) Plus(rows []summary.Point) []float64 {
	sums := l.undefined()
	l.each(model.Interval{}, func(e *model.Evaluator, from int) {
		for r, fitted := range e.Fitted {
			response := &l.Model.Layout.Response
			sums[from+r] = response.Restore(fitted + Residual(response, rows[from+r]))
		}
	})
	return sums
}

// Basis returns the functions of a model that is their weighted sum, or else nil.
func (l Line) Basis() (columns []summary.BasisColumn) {
	if l.Model == nil {
		return nil
	}
	expansion, ok := l.Model.Fitted.(fit.Expansion)
	if !ok {
		return nil
	}
	names, learned := expansion.Functions()
	if names == nil {
		return nil
	}
	for _, name := range names {
		columns = append(columns, summary.BasisColumn{Term: name, Learned: learned, Values: l.undefined(), Weighted: l.undefined()})
	}
	frame := l.Model.Layout.TargetFrame()
	l.each(model.Interval{}, func(e *model.Evaluator, from int) {
		rows := e.Rows()
		values := kernel.NewPanel(rows.N, len(columns))
		parts := kernel.NewPanel(rows.N, len(columns))
		expansion.Expand(values, parts, rows)
		for j, column := range columns {
			copy(column.Values[from:], values.Column(j, rows.N))
			for r, part := range parts.Column(j, rows.N) {
				column.Weighted[from+r] = part / frame.Scale()
				if j == 0 {
					column.Weighted[from+r] += frame.Centre // which is 0 with no intercept
				}
			}
		}
	})
	return columns
}

// Resolution returns how many points trace a model's curve: the usual number, or more if it has waves.
// A forecast gets one for each step, since fewer would beat against its seasons.
func Resolution(m *model.Model, usual int) int {
	const forWaves, forSteps = 800, 2000
	switch {
	case m.Forecasts() && m.Extents != nil:
		return max(usual, int(min(pastSteps(m)+1, forSteps)))
	case strings.Contains(m.Layout.Formula, "fourier("):
		return max(usual, forWaves)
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
