package plot

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/chart"
)

// errorSeries is the RMSE of some fits on each kind of rows. It is NaN, or nil, where it is unknown.
type errorSeries struct{ train, cv, test []float64 }

// axis returns the series' axis. It takes out the training errors that are only rounding, which would stretch a log scale without end.
func (e errorSeries) axis(label string) (axis chart.Axis, note string) {
	least, _ := extent(e.cv)
	for i, rmse := range e.train {
		if rmse < 1e-6*least {
			e.train[i] = math.NaN()
			note = "A training error of 0 is not drawn. "
		}
	}
	return chart.Axis{Label: label, Scale: logIfWide(8, e.train, e.cv, e.test)}, note
}

// marks returns the points of each series at some positions, perhaps joined by lines.
func (e errorSeries) marks(x []float64, joined bool) (marks []chart.Mark) {
	for _, m := range []chart.Mark{
		{Shape: chart.Rings, Ink: chart.Grey, Legend: "Training error", X: x, Y: e.train, Size: 4.4},
		{Shape: chart.Crosses, Ink: chart.Vermilion, Legend: "Test error", X: x, Y: e.test, Size: 3.8},
		{Shape: chart.Dots, Ink: chart.Blue, Legend: "Cross-validated error", X: x, Y: e.cv, Size: 3.3},
	} {
		if !slices.ContainsFunc(m.Y, finite) {
			continue
		}
		if joined {
			marks = append(marks, chart.Mark{Shape: chart.Line, Ink: m.Ink, X: x, Y: m.Y, Size: 1.4})
		}
		marks = append(marks, m)
	}
	return marks
}
