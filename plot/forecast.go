package plot

import (
	"slices"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// forecast draws the series up to its last date, and then the forecast within its widening band.
func (s *scene) forecast() *Picture {
	date := s.input(s.summary.Forecast.Date)
	marked := slices.Concat(column(s.Test, value(date)), column(s.New, value(date)))
	timeline := probe.TimelineOf(s.fitted, s.summary.Forecast.Seasons, filter(marked, finite))
	section := s.Model.Section(date, probe.TypicalRow(s.fitted, s.Rows))
	past, future := section.Curve(timeline.Past, 0), section.Curve(timeline.Future, s.summary.Level)

	response := coordinate(section.Partial)
	if len(s.predictors) == 1 {
		response = actual
	}
	note := s.heldNote(1) + s.sampleNote()
	rows := s.Rows
	if timeline.Cut {
		note += "Earlier dates are left out. "
	}
	if timeline.Cut && rows != nil {
		rows = new(*rows)
		rows.Points = filter(rows.Points, func(p summary.Point) bool { return p.Values[date] >= timeline.Past[0] })
	}

	axis, _ := s.inputAxis(date, 2)
	panel := chart.Panel{X: axis, Y: s.responseAxis(column(rows, actual), past.Values, future.Values)}
	band := bandMark(timeline.Future, future.Prediction, s.percent()+" prediction band"+s.atTypicalWeight(), forecastBand)
	panel.Add(band, chart.Mark{Shape: chart.Rule, Ink: chart.Grey, X: timeline.Past[len(timeline.Past)-1:]})
	scatter(&panel, rows, s.Test, value(date), response, ample)
	panel.Add(
		chart.Mark{Shape: chart.Line, Ink: chart.Black, Size: 0.8, Legend: "Fit", X: timeline.Past, Y: past.Values},
		chart.Mark{Shape: chart.Line, Ink: chart.Blue, Legend: "Forecast", X: timeline.Future, Y: future.Values},
	)
	const few = 6 // more would hide the line that they lie on
	if x := column(s.New, value(date)); len(x) <= few {
		panel.Add(s.newMark(x))
	}
	caption := "The forecast carries on the latest level and seasons. About " + s.percent() + " of later rows should fall within its band."
	return newPicture("The forecast", caption, note, panel)
}
