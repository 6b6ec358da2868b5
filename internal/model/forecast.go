package model

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
)

// forecaster returns the fitted part if it gives its own prediction intervals, or else nil.
func (m *Model) forecaster() fit.Forecaster {
	forecaster, _ := m.Fitted.(fit.Forecaster)
	return forecaster
}

// Forecasts reports whether the model is made to predict past its last date.
func (m *Model) Forecasts() bool { return m.forecaster() != nil }

// DateInput returns the position among the predictors of the date of a model that Forecasts.
func (m *Model) DateInput() int {
	_, argument := m.Layout.TimeTerm()
	return m.Layout.Arguments[argument].Input()
}

// Clock returns the last date of a model that Forecasts, and the mean length of its step.
func (m *Model) Clock() (last, step float64) { return m.forecaster().Clock() }

func checkForecastInterval(i Interval) error {
	switch {
	case !i.NewRow:
		return errors.New("confidence needs standard errors, and a forecast has none; use --interval prediction")
	case i.Even:
		return errors.New("classic would ignore how a forecast's errors grow; use --interval prediction")
	}
	return nil
}

// boundByForecaster sets the limits that the fitted part gives.
func (e *Evaluator) boundByForecaster() {
	e.scratch = resized(e.scratch, e.rows.N)
	weights := e.scratch
	for r := range weights {
		weights[r] = e.Model.Weight
		if e.hasWeight(r) {
			weights[r] = e.Weights[r]
		}
	}
	e.limits.forecast(e.Low, e.High, e.Fitted, weights, e.rows)
	for r, fitted := range e.Fitted {
		_, e.Low[r], e.High[r] = e.Model.Layout.Response.RestoreInterval(fitted, e.Low[r], e.High[r])
	}
}

// spacingOf returns that of the rows' dates, for a model of a date alone. It is nil for any other, and if no dates are at hand.
func spacingOf(data *rows.Data) *calendar.Spacing {
	if !data.Layout.DateAlone() || data.Sample == nil {
		return nil
	}
	dates := data.Sample.Numbers[data.Rules.Position(data.Layout.Inputs[0])]
	known := slices.DeleteFunc(slices.Clone(dates), math.IsNaN) // a missing one is filled later
	return calendar.Learn(known, float64(len(dates))/float64(data.Tally.Rows))
}

// Ahead returns the n dates that follow the last of the training rows.
func (m *Model) Ahead(n int) ([]time.Time, error) {
	const option = "--ahead"
	switch {
	case !m.Layout.DateAlone():
		return nil, fit.Refuse(option, "is for a model of a date alone, such as y ~ date; give this one a file of the rows to predict")
	case m.Spacing == nil:
		return nil, fit.Refuse(option, "needs the spacing of the dates, which this model lacks; fit it again, on two dates or more")
	}
	const lastDay = 2932896 // of the year 9999
	last := m.Extents[0].High
	if last+float64(n)*m.Spacing.Step() > lastDay {
		return nil, fit.Refuse(option, "%d would pass the year 9999, in steps of %s; ask for fewer", n, m.Spacing.Steps(1))
	}
	return m.Spacing.After(last, n), nil
}

// NumbersAhead is Ahead for a forecast along a plain number alone, such as a year. It is nil for any other model.
func (m *Model) NumbersAhead(n int) (numbers []float64) {
	if !m.Forecasts() || m.Layout.Predictors != 1 || m.Layout.DateAlone() {
		return nil
	}
	last, step := m.Clock()
	for k := range n {
		numbers = append(numbers, last+float64(k+1)*step)
	}
	return numbers
}

// covered returns the values of a predictor that need no warning, given its training range.
// A forecast is meant for later dates, but nothing has tested it further ahead than its series is long.
func (m *Model) covered(input int, known design.Extent) design.Extent {
	if m.Forecasts() && input == m.DateInput() {
		known.High += known.High - known.Low
	}
	return known
}
