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

// axisFor is axis for candidates. It stops at the last error within a limit, so that a wild one cannot flatten the contenders.
func (e errorSeries) axisFor(label string, limit float64) (axis chart.Axis, note string) {
	axis, note = e.axis(label)
	all := slices.Concat(e.train, e.cv, e.test)
	within := filter(all, func(size float64) bool { return size <= limit })
	if len(within) == 0 || !slices.ContainsFunc(all, func(size float64) bool { return size > limit }) {
		return axis, note
	}
	axis.Scale = logIfWide(8, within)
	low, _ := extent(within)
	_, high := widened(axis.Scale, 0.1, within) // which leaves room for the arrows
	if high == low {
		high = limit
	}
	axis.Cover, axis.Fixed = []float64{low, high}, true
	return axis, note
}

// beyond returns an arrow at the end of the axis for each held-out error that lies past it.
func (e errorSeries) beyond(x []float64, axis chart.Axis) chart.Mark {
	arrows := chart.Mark{Shape: chart.UpArrows, Ink: chart.Blue, Legend: "Off the scale", Size: 3.2}
	for i := 0; axis.Fixed && i < len(x); i++ {
		if end := axis.Cover[1]; e.cv[i] > end || e.test[i] > end {
			arrows.X, arrows.Y = append(arrows.X, x[i]), append(arrows.Y, end)
		}
	}
	return arrows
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
