package plot

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

func (s *scene) lacksTwoNumbers() string {
	if s.Along != nil {
		return needs(len(s.Along) == 2 && len(slices.Compact(s.strongest(2, varies))) == 2, "--along to name two numeric predictors")
	}
	return needs(s.moves(2, varies), "two numeric predictors")
}

// surfaceOf returns the prediction, plus a row's residual, along a line of the surface, and says what became of the other inputs.
func (s *scene) surfaceOf(pair []int) (predict func(x []float64, y float64, row summary.Point) []float64, note string) {
	cohort := probe.NewCohort(s.fitted, s.Rows)
	if len(s.predictors) > 2 && slices.ContainsFunc(pair, cohort.Interacts) {
		predict = func(x []float64, y float64, row summary.Point) []float64 {
			return cohort.Across(pair[0], x, pair[1], y, probe.Residual(&s.fitted.Layout.Response, row))
		}
		points := "each point is that plus its row's residual. "
		if s.family != nil {
			points = "the points are adjusted to match. "
		}
		return predict, "The prediction is averaged over the other predictors, and " + points
	}
	at := probe.TypicalRow(s.fitted, s.Rows)
	predict = func(x []float64, y float64, row summary.Point) []float64 {
		at[pair[1]] = y
		rows := each(x, func(value float64) summary.Point {
			at[pair[0]] = value
			row.Values = slices.Clone(at)
			return row
		})
		return s.Model.Section(pair[0], at).Partial(rows)
	}
	return predict, s.heldNote(2)
}

// surfaceAxis is inputAxis with a margin, which keeps the outermost points off the frame.
func (s *scene) surfaceAxis(input int, scale Scale) (chart.Axis, []float64) {
	const steps = 80
	axis, grid := s.scaledAxis(input, steps, scale)
	if axis.Scale == chart.Log {
		return axis, grid[len(grid)-steps:] // without any 0
	}
	low, high := grid[0], grid[steps-1]
	margin := 0.02 * (high - low)
	return axis, probe.Steps(low-margin, high+margin, steps)
}

func (s *scene) surface() *Picture {
	const mostRows = 500 // more would hide the surface
	pair := s.strongest(2, varies)
	predict, note := s.surfaceOf(pair)
	xAxis, xs := s.surfaceAxis(pair[0], s.style.XScale)
	yAxis, ys := s.surfaceAxis(pair[1], s.style.YScale)
	field := &chart.Field{X: xs, Y: ys, Title: "Predicted " + s.meanName()}
	for _, y := range field.Y {
		field.Z = append(field.Z, predict(field.X, y, summary.Point{})...)
	}
	// A corner far from the data may predict wildly, and must not take all the colours.
	low, high := extent(field.Z)
	if least, most := extent(column(s.Rows, s.perExposure(actual))); least < high && most > low {
		low, high = max(low, least), min(high, most)
	}
	field.Levels, field.Labels = chart.Round(low, high, 12)

	panel := chart.Panel{X: xAxis, Y: yAxis, Field: field}
	caption := "The colour is the prediction at each pair of values; trust it only where there are rows."
	if rows := thinned(s.Rows, mostRows); rows != nil {
		if int64(len(rows)) < s.Rows.Rows {
			note += fmt.Sprintf("The points are %s of the %s rows.", words.Whole(len(rows)), words.Whole(s.Rows.Rows))
		}
		points := cloud(chart.Dots, chart.Black, "", value(pair[0])(rows), value(pair[1])(rows), len(rows))
		for _, row := range rows {
			points.Shades = append(points.Shades, predict([]float64{row.Values[pair[0]]}, row.Values[pair[1]], row)...)
		}
		panel.Add(points)
		caption += " A point is coloured by its actual value"
		if s.family == nil {
			caption += ", so one that stands out is badly predicted"
		}
		caption += "."
	}
	return newPicture("The surface", caption, note, panel)
}
