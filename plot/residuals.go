package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

func onFittedScale(points []summary.Point) []float64 {
	return each(points, func(p summary.Point) float64 { return p.Fitted + p.Residual })
}

func (s *scene) actual() *Picture {
	low, high := extent(column(s.Rows, actual), column(s.Rows, predicted), column(s.Test, actual), column(s.Test, predicted))
	ends := []float64{low, high}
	panel := chart.Panel{X: s.responseAxis(ends), Y: s.responseAxis(ends)}
	panel.X.Label, panel.Y.Label = "Predicted "+panel.X.Label, "Actual "+panel.Y.Label
	s.scatter(&panel, predicted, actual, ample)
	panel.Add(chart.Mark{Shape: chart.Dashes, Ink: chart.Blue, Legend: "Perfect prediction", X: ends, Y: ends, Size: 1.5})
	return newPicture("Predicted against actual", "The closer the points lie to the line, the better the model; a bend shows where it is biased.", s.sampleNote(), panel)
}

func (s *scene) residuals() *Picture {
	panel := chart.Panel{X: chart.Axis{Label: "Fitted " + s.summary.Response}, Y: chart.Axis{Label: "Residual"}}
	s.scatter(&panel, by(func(p summary.Point) float64 { return p.Fitted }), by(func(p summary.Point) float64 { return p.Residual }), ample)
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Blue, Y: []float64{0}, Size: 1.5})
	return newPicture("Residuals", "Look for an even, level band: a curve means that a term is missing, and a fan that the variance is unequal.", s.sampleNote(), panel)
}

func (s *scene) qq() *Picture {
	ranked := filter(s.Rows.Points, func(p summary.Point) bool { return !math.IsNaN(p.Normal) })
	slices.SortFunc(ranked, func(a, b summary.Point) int { return cmp.Compare(a.Normal, b.Normal) })
	x, y := each(ranked, func(p summary.Point) float64 { return p.Normal }), each(ranked, func(p summary.Point) float64 { return p.Error })
	panel := chart.Panel{X: chart.Axis{Label: "Normal quantile"}, Y: chart.Axis{Label: "Residual"}}
	if slices.ContainsFunc(ranked, func(p summary.Point) bool { return p.Error == p.Studentised }) {
		panel.Y.Label = "Studentised residual"
	}
	points := cloud(chart.Dots, chart.Black, "", x, y, len(x))
	points.Opacity = max(points.Opacity, 0.6)
	if panel.Add(points); len(x) > 1 {
		// The line runs through the quartiles, as R's does.
		a, b := len(x)/4, len(x)-1-len(x)/4
		ends := []float64{x[0], x[len(x)-1]}
		panel.Add(chart.Mark{Shape: chart.Dashes, Ink: chart.Blue, Legend: "Normal residuals", Size: 1.5, Loose: true, X: ends,
			Y: each(ends, func(at float64) float64 { return y[a] + (at-x[a])*(y[b]-y[a])/(x[b]-x[a]) })})
	}
	return newPicture("Normal Q-Q", "Points on the line mean normal residuals; ends that peel away mean skew or heavy tails.", s.sampleNote(), panel)
}

func (s *scene) lacksLeverage() string {
	return cmp.Or(s.lacksRows(), needs(slices.ContainsFunc(column(s.Rows, studentised), func(t float64) bool { return !math.IsNaN(t) }),
		"least squares, with no penalty and with rows to spare"))
}

func studentised(points []summary.Point) []float64 {
	return each(points, func(p summary.Point) float64 { return p.Studentised })
}

func (s *scene) leverage() *Picture {
	const named = 3
	leverage := by(func(p summary.Point) float64 { return p.Leverage })
	defined := filter(s.Rows.Points, func(p summary.Point) bool { return !math.IsNaN(p.Studentised) })
	note := s.sampleNote()
	if pinned := len(s.Rows.Points) - len(defined); pinned > 0 {
		note += fmt.Sprintf("Not shown: %s of leverage 1, which the fit must pass through.", words.Count(pinned, "row"))
	}
	panel := chart.Panel{X: chart.Axis{Label: "Leverage", Scale: logIfWide(50, leverage(defined))}, Y: chart.Axis{Label: "Studentised residual"}}
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Grey, Y: []float64{0}})
	training := scene{Subject: Subject{Rows: &summary.Sample{Rows: s.Rows.Rows - int64(len(s.Rows.Points)-len(defined)), Points: defined}}}
	training.scatter(&panel, leverage, studentised, ample)

	slices.SortStableFunc(defined, func(a, b summary.Point) int { return cmp.Compare(b.Cook, a.Cook) })
	worst := defined[:min(named, len(defined))]
	panel.Add(chart.Mark{Shape: chart.Rings, Ink: chart.Vermilion, Legend: "Greatest Cook's distance", Size: 5, X: leverage(worst), Y: studentised(worst),
		Labels: each(worst, func(p summary.Point) string {
			if p.Line > 0 {
				return fmt.Sprint("line ", p.Line)
			}
			return fmt.Sprint("row ", p.Row.Row)
		})})
	return newPicture("Leverage", "A row far to the right and far from 0 pulls the fit towards itself; check that the marked ones are not mistakes.", note, panel)
}
