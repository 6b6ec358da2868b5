package plot

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// A bin is placed as a row would be whose every value is the bin's own, so the coordinates of rows serve for bins.

func byPrediction(r *summary.Rates) []summary.Bin { return r.ByPrediction }

// binPoints returns bins as rows, with some height for their response.
func (s *scene) binPoints(bins []summary.Bin, height func(summary.Bin) float64) []summary.Point {
	return each(bins, func(bin summary.Bin) summary.Point {
		return summary.Point{Values: slices.Repeat([]float64{bin.At}, len(s.inputs)+1), Actual: height(bin), Predicted: bin.Predicted}
	})
}

// binMarks returns the training bins with their intervals, and the test bins.
func (s *scene) binMarks(of func(*summary.Rates) []summary.Bin, x, y coordinate) (marks []chart.Mark) {
	observed := func(bin summary.Bin) float64 { return bin.Observed }
	if s.Rows != nil && s.Rows.Rates != nil {
		bins := of(s.Rows.Rates)
		points := s.binPoints(bins, observed)
		lows := s.binPoints(bins, func(bin summary.Bin) float64 { low, _ := s.interval(bin); return low })
		highs := s.binPoints(bins, func(bin summary.Bin) float64 { _, high := s.interval(bin); return high })
		marks = append(marks,
			chart.Mark{Shape: chart.Bars, Ink: chart.Grey, X: x(points), Y: y(lows), To: y(highs), Size: 1, Loose: true},
			chart.Mark{Shape: chart.Dots, Ink: chart.Black, Legend: "Observed", X: x(points), Y: y(points), Size: 3},
		)
	}
	if s.Test != nil && s.Test.Rates != nil {
		points := s.binPoints(of(s.Test.Rates), observed)
		marks = append(marks, chart.Mark{Shape: chart.Crosses, Ink: chart.Vermilion, Legend: "Test rows", X: x(points), Y: y(points), Size: 3.6})
	}
	return marks
}

// fewRows is the most that are drawn without their bins.
const fewRows = 200

// rowsSpeak reports whether a row's response can stand beside a curve as it is.
func (s *scene) rowsSpeak() bool { return s.exposure < 0 && !s.yesOrNo() }

// needsBins reports whether a picture that could show the rows as they are needs their bins.
func (s *scene) needsBins() bool {
	return s.family != nil && (!s.rowsSpeak() || s.Rows != nil && s.Rows.Rows > fewRows)
}

// showsRows and showsBins report whether a panel along one input has the rows, and their bins.
func (s *scene) showsRows() bool { return s.family == nil || len(s.predictors) == 1 && s.rowsSpeak() }

func (s *scene) showsBins() bool { return !s.showsRows() || s.needsBins() }

// observe adds what was observed along an input: the rows, their bins, or both.
func (s *scene) observe(panel *chart.Panel, input int, x, y coordinate, space room) {
	place := x
	if !numeric(s.inputs[input]) {
		place = jittered(x)
		x = beside(x)
	}
	switch {
	case !s.showsBins():
		s.scatter(panel, place, y, space)
		return
	case s.showsRows():
		rows := column(fair(s.Rows), place)
		faint := cloud(chart.Dots, chart.Grey, "", rows, column(fair(s.Rows), y), len(rows))
		faint.Opacity /= 2
		panel.Add(faint)
	}
	panel.Add(s.binMarks(func(r *summary.Rates) []summary.Bin {
		if input >= len(r.ByInput) {
			return nil
		}
		return r.ByInput[input]
	}, x, y)...)
}

// beside moves a level's bin clear of its fitted value.
func beside(c coordinate) coordinate {
	return func(points []summary.Point) []float64 {
		return each(c(points), func(x float64) float64 { return x - 0.2 })
	}
}

// pointsNote says what the points of a picture are.
func (s *scene) pointsNote(binned bool) string {
	if !binned || s.Rows == nil {
		return s.sampleNote()
	}
	return s.binsNote()
}

func (s *scene) binsNote() string {
	rows := "the " + words.Count(s.Rows.Rows, "row")
	if r := s.Rows.Rates; r != nil && r.Rows < s.Rows.Rows {
		rows = "a fair sample of " + words.Count(r.Rows, "row")
	}
	return fmt.Sprintf("Each bar is the %s interval of the mean in one bin of %s. ", s.percent(), rows)
}
