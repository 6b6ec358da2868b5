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

// Ahead returns a table of the n dates that follow the training rows, to give to [Model.Predict].
// The model must be of a date alone. If it has groups, each gets its own n dates.
//
// The dates keep the spacing of the training rows: their day of the month, and any weekdays or hours that they always skip.
func (m *Model) Ahead(n int) (_ table.Source, err error) {
	defer publish(&err)
	if err := m.present(); err != nil {
		return table.Source{}, err
	}
	if most := MaxAhead / len(m.fits()); n < 1 || n > most {
		return table.Source{}, fit.Refuse("--ahead", "must be from 1 to %s, but is %d", words.Whole(most), n)
	}
	groups := []Group{{Model: m}}
	if len(m.By()) > 0 {
		groups = m.grouping.groups
	}
	levels := make([][]string, len(m.By()))
	var dates []time.Time
	for _, g := range groups {
		if g.Model == nil {
			continue
		}
		own, err := g.Model.fits()[0].core.Ahead(n)
		if err != nil {
			return table.Source{}, err
		}
		dates = append(dates, own...)
		for k := range levels {
			levels[k] = append(levels[k], slices.Repeat(g.Levels[k:k+1], n)...)
		}
	}
	var columns []table.Series
	for k, name := range m.By() {
		columns = append(columns, table.Strings(name, levels[k]))
	}
	columns = append(columns, table.Times(m.fits()[0].core.Layout.Inputs[0].Name, dates))
	return table.Columns(columns...).Named("the dates ahead"), nil
}
