// Package forecast carries a series on past its last date.
//
// The response is a structural time series along the formula's date, plus a weighted sum of the formula's other columns.
// The rows are pooled by date, so the filter's work does not grow with their number. The model that remains is an
// expression of the date: the filter's last state for the future, and a coarse curve for the past.
package forecast

import (
	"cmp"
	"context"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/structural"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// Kind is a forecast.
var Kind = fit.Kind{
	Name:     name,
	ChosenBy: []fit.Option{fit.Trend, fit.Seasons},
	Because:  "a forecast, which --trend and --seasons ask for; leave out one or the other",
	New:      newEstimator,
	Load:     load,
}

const name = "forecast"

type estimator struct {
	trend string
	// seasons are those asked for, unless the dates are to decide.
	seasons    []calendar.Season
	anySeasons bool
	level      float64
	tunedOnce  bool
	// settled, if set, is from a fit to all the rows, and spares the search.
	settled *settings
}

// settings are what a fit chooses.
type settings struct {
	spacing calendar.Spacing
	seasons []calendar.Season
	parts   structural.Model
	tuning  structural.Tuning
}

func newEstimator(o fit.Options) (fit.Estimator, error) {
	e := &estimator{trend: cmp.Or(o.Trend, fit.DampedTrend), anySeasons: len(o.Seasons) == 0, level: o.Level, tunedOnce: o.TunedOnce}
	if !slices.Contains([]string{fit.LevelTrend, fit.DampedTrend, fit.DriftTrend}, e.trend) {
		return nil, fit.Refuse(fit.Trend, "must be level, damped or drift, but is %q", o.Trend)
	}
	if slices.Equal(o.Seasons, []string{fit.NoSeasons}) {
		return e, nil
	}
	for _, name := range o.Seasons {
		if !slices.ContainsFunc(calendar.Seasons, func(s calendar.Season) bool { return s.Name == name }) {
			return nil, fit.Refuse(fit.Seasons, "must be none alone, or any of year, week and day, but has %q", name)
		}
	}
	for _, season := range calendar.Seasons {
		if slices.Contains(o.Seasons, season.Name) {
			e.seasons = append(e.seasons, season)
		}
	}
	return e, nil
}

func (e *estimator) Needs() rows.Needs {
	return rows.Needs{Solves: true, Reweights: rows.ManyPasses, Because: string(fit.Trend)}
}

func (e *estimator) Loss() loss.Loss { return loss.Squared }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	date, err := e.findDate(data)
	if err != nil {
		return nil, err
	}
	pooled, err := pool(ctx, data, job.Train, date)
	if err != nil {
		return nil, err
	}
	r := &run{estimator: e, data: data, job: job, pooled: pooled, model: &model{layout: data.Layout, date: date}}
	if err := r.settle(); err != nil {
		return nil, err
	}
	if err := r.estimate(ctx); err != nil {
		return nil, err
	}
	return r.result(ctx)
}

// findDate returns the date of a formula that suits a forecast.
func (e *estimator) findDate(data *rows.Data) (dateColumn, error) {
	date, found := dateOf(data.Layout)
	switch {
	case !found:
		return date, data.Fault("--trend and --seasons need a date or a number as a term of its own, as in y ~ date + price")
	case e.seasons != nil && !design.IsDate(date.input):
		return date, data.Fault("--seasons needs a date, but %s holds numbers; write its months as 2024-01, or leave out --seasons",
			read.Quote(date.input.Name))
	case !data.Layout.Intercept:
		return date, data.Fault("--trend and --seasons need an intercept, since the trend has a level; take the 0 out of the formula")
	case data.Layout.Width() > fit.MaxForecastColumns:
		return date, data.PastLimit("the model has %s columns, past the limit of %d for a forecast; use fewer terms, or --by for a category",
			words.Whole(data.Layout.Width()), fit.MaxForecastColumns)
	}
	return date, nil
}
