package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/table"
)

// dateColumn is where a layout has its date. A plain number, such as a year, may stand in for one.
type dateColumn struct {
	column, argument int
	panel            int // its place among the encoded products
	frame            design.Frame
	input            design.Input
}

func dateOf(l *design.Layout) (_ dateColumn, found bool) {
	effect, argument := l.TimeTerm()
	if effect < 0 {
		return dateColumn{}, false
	}
	x := &l.Arguments[argument]
	return dateColumn{l.Starts[effect], argument, l.Effects[effect].Column, x.Frame, l.Inputs[x.Input()]}, true
}

// spacing returns that of some ascending dates. Numbers have no calendar, so their step is their median gap.
func (d dateColumn) spacing(dates []float64) calendar.Spacing {
	if len(dates) < 2 { // as in a fold
		return calendar.Spacing{Days: 1}
	}
	if design.IsDate(d.input) {
		if learned := calendar.Learn(dates, 1); learned != nil {
			return *learned
		}
	}
	gaps := floats.SubTo(make([]float64, len(dates)-1), dates[1:], dates[:len(dates)-1])
	slices.Sort(gaps)
	return calendar.Spacing{Days: gaps[len(gaps)/2]}
}

// format writes a date.
func (d dateColumn) format(date float64) string {
	if design.IsDate(d.input) {
		return table.FormatDays(date)
	}
	return words.Number(date, 10)
}

// steps names the length of so many steps.
func (d dateColumn) steps(spacing calendar.Spacing, n float64) string {
	if design.IsDate(d.input) {
		return spacing.Steps(n)
	}
	return words.Number(n*spacing.Days, 3)
}

// at returns a row's date.
func (d dateColumn) at(block *design.Rows, row int) float64 {
	return d.frame.Restore(block.Hi.Column(d.panel, block.N)[row])
}

// present is the time at which the future starts. It is a little past the last date, so that no rounding of that date moves it there.
const present = 1e-3

// clock counts the steps since the last date.
type clock struct {
	calendar.Spacing
	Last float64 `json:"last"`
}

// steps is negative for the past. Where the dates go by months, each counts as the nearest whole month, so that all are equally long.
func (c clock) steps(date float64) float64 {
	if c.Months > 0 {
		return math.Floor(date/calendar.Month+(0.5-c.Last/calendar.Month)) / float64(c.Months)
	}
	return (date - c.Last) / c.Days
}
