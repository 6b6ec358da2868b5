package regress

import (
	"slices"
	"time"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/table"
)

// Trend is how a forecast carries on past the last date.
type Trend string

// The trends.
const (
	// LevelTrend stays at the latest level.
	LevelTrend Trend = "level"
	// DampedTrend starts with the latest slope, which fades until the forecast is level.
	DampedTrend Trend = "damped"
	// DriftTrend starts with the latest slope, which fades to the slope of the long run.
	DriftTrend Trend = "drift"
)

// Season is a cycle of the calendar that a forecast repeats.
type Season string

// The seasons.
const (
	Yearly Season = "year"
	Weekly Season = "week"
	Daily  Season = "day"
	// NoSeasons, alone, asks for a forecast that has none.
	NoSeasons Season = "none"
)

// MaxAhead is the most rows that [Model.Ahead] gives.
const MaxAhead = 1_000_000

// Upcoming is the rows that follow the training rows.
type Upcoming struct {
	// Column names the date. Its values are the Dates or, for a forecast along a number such as a year, the Numbers.
	Column  string      `json:"column"`
	Dates   []time.Time `json:"dates,omitempty"`
	Numbers []float64   `json:"numbers,omitempty"`
	// Groups holds each row's level in each of the columns [Model.By].
	Groups map[string][]string `json:"groups,omitempty"`
}

// Ahead returns a table of the n dates that follow the training rows, to give to [Model.Predict].
// The model must be of a date alone, or a forecast along a number alone. If it has groups, each gets its own n dates.
//
// The dates keep the spacing of the training rows: their day of the month, and any weekdays or hours that they always skip.
func (m *Model) Ahead(n int) (table.Source, error) {
	next, err := m.Upcoming(n)
	if err != nil {
		return table.Source{}, err
	}
	var columns []table.Series
	for _, name := range m.By() {
		columns = append(columns, table.Strings(name, next.Groups[name]))
	}
	when := table.Times(next.Column, next.Dates)
	if next.Numbers != nil {
		when = table.Numbers(next.Column, next.Numbers)
	}
	return table.Columns(append(columns, when)...).Named("the dates ahead"), nil
}

// Upcoming returns the rows of [Model.Ahead] as values, in the same order.
func (m *Model) Upcoming(n int) (_ Upcoming, err error) {
	defer publish(&err)
	if err := m.present(); err != nil {
		return Upcoming{}, err
	}
	if most := MaxAhead / len(m.fits()); n < 1 || n > most {
		return Upcoming{}, fit.Refuse("--ahead", "must be from 1 to %s, but is %d", words.Whole(most), n)
	}
	groups := []Group{{Model: m}}
	if len(m.By()) > 0 {
		groups = m.grouping.groups
	}
	next := Upcoming{Groups: map[string][]string{}}
	for _, g := range groups {
		if g.Model == nil {
			continue
		}
		own := g.Model.fits()[0].core
		if numbers := own.NumbersAhead(n); numbers != nil {
			next.Numbers = append(next.Numbers, numbers...)
		} else {
			dates, err := own.Ahead(n)
			if err != nil {
				return Upcoming{}, err
			}
			next.Dates = append(next.Dates, dates...)
		}
		next.Column = own.Layout.Inputs[0].Name
		for k, name := range m.By() {
			next.Groups[name] = append(next.Groups[name], slices.Repeat(g.Levels[k:k+1], n)...)
		}
	}
	return next, nil
}
