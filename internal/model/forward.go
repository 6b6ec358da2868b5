package model

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
)

// Forward is what a model that is no forecast learns from being chosen on the future.
type Forward struct {
	// Date is a position among the predictors, or −1 if the model has no use for the date.
	Date int `json:"date"`
	// At d days past the last date, a prediction interval is √(Base + Growth·d) times as wide, and never narrower.
	Base   float64 `json:"base"`
	Growth float64 `json:"growth"`
	// Nonnegative says that no fitted value and no limit is under 0.
	Nonnegative bool `json:"nonnegative"`
}

func (f *Forward) check(l *design.Layout) error {
	dated := f.Date >= 0 && f.Date < l.Predictors && design.IsDate(l.Inputs[f.Date])
	if !dated && f.Date != -1 || f.Growth < 0 {
		return errors.New("the forward errors do not fit the formula")
	}
	return nil
}

// LearnForward compares the model's intervals with the forward errors of the fits that it was chosen by.
// Unseen holds the fitted values of those, for each row of the sample that they held out, and otherwise NaN.
func (m *Model) LearnForward(t *rows.Training, unseen []float64) error {
	interval := Interval{Level: 0.95, NewRow: true}
	date, _ := t.Timeline()
	hasIntervals := m.CheckInterval(interval) == nil
	if m.Forecasts() || m.Family() != nil || m.Layout.Sigma || !hasIntervals {
		return nil
	}
	dates, step := t.Sample.Numbers[t.Rules.Position(date)], t.Spacing().Step()
	normal := linear.TCritical(interval.Level, math.Inf(1))
	e, scorer := m.NewEvaluator(t.Rules.Inputs, interval), m.NewScorer(t.Rules.Inputs)
	var horizons, squares []float64 // of the errors, in the standard deviations that the intervals imply
	row := 0
	err := t.EachSampled(rows.Pass{Layouts: []*design.Layout{m.Layout}}, dataset.Worker{Take: func(v *design.Values) error {
		e.Weights = v.Weights
		if err := errors.Join(e.Predict(v), scorer.Predict(v)); err != nil {
			return err
		}
		for r, meanReach := range e.meanReaches() {
			low, high := e.residualLimits(r, meanReach)
			if miss := (scorer.Target()[r] - unseen[row]) * normal / ((high - low) / 2); math.Abs(miss) < math.Inf(1) {
				horizons = append(horizons, t.Folds.Since(dates[row])+step)
				squares = append(squares, miss*miss)
			}
			row++
		}
		return nil
	}})
	if err != nil || squares == nil {
		return err
	}
	f := &Forward{Date: design.Positions([]design.Input{date}, m.Layout.PredictorInputs())[0], Nonnegative: m.staysNonnegative(t)}
	f.Base, f.Growth = stat.LinearRegression(horizons, squares, nil, false)
	if f.Date < 0 || !(f.Growth > 0) {
		f.Base, f.Growth = stat.Mean(squares, nil), 0
	}
	m.Forward = f
	return nil
}

// staysNonnegative reports whether the response is a column that never went under 0.
func (m *Model) staysNonnegative(t *rows.Training) bool {
	y := m.Layout.Target()
	return y.IsColumn() && t.Survey.ExtentsOf(m.Layout.Inputs[y.Input():][:1])[0].Low >= 0
}

// nonnegative reports whether the fitted values stop at 0.
func (m *Model) nonnegative() bool { return m.Forward != nil && m.Forward.Nonnegative }

// floor raises any negative values to 0, if the model stops there.
func (m *Model) floor(values []float64) {
	if !m.nonnegative() {
		return
	}
	for r, value := range values {
		values[r] = max(value, 0)
	}
}

// forwardWidening returns how many times wider a row's prediction interval is for the forward errors.
func (e *Evaluator) forwardWidening(r int) float64 {
	f := e.Model.Forward
	if f == nil || !e.limits.NewRow || e.limits.Even {
		return 1
	}
	if f.Date < 0 {
		return math.Sqrt(max(f.Base, 1))
	}
	days := e.values.Numbers[e.positions()[f.Date]][r] - e.Model.Extents[f.Date].High
	if !(days > 0) {
		return 1
	}
	return math.Sqrt(max(f.Base+f.Growth*days, 1))
}
