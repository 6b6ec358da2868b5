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

// diagonal returns the line y = x, across some values.
func diagonal(legend string, values ...[]float64) chart.Mark {
	low, high := extent(values...)
	ends := []float64{low, high}
	return chart.Mark{Shape: chart.Dashes, Ink: chart.Blue, Legend: legend, X: ends, Y: ends, Size: 1.5, Straight: true}
}

func (s *scene) actual() *Picture {
	low, high := extent(column(s.Rows, actual), column(s.Rows, predicted), column(s.Test, actual), column(s.Test, predicted))
	ends := []float64{low, high}
	panel := chart.Panel{X: s.responseAxis(ends), Y: s.responseAxis(ends)}
	panel.X.Label = "Predicted " + panel.X.Label
	panel.Y.Label = "Actual " + panel.Y.Label
	s.scatter(&panel, predicted, actual, ample)
	heldOut := s.addHeldOutError(&panel, func(fitted, miss float64) (x, y float64) {
		response := &s.fitted.Layout.Response
		return response.Restore(fitted), response.Restore(fitted + miss)
	})
	panel.Add(diagonal("Perfect prediction", ends))
	const caption = "The closer the points lie to the line, the better the model; a bend shows where it is biased."
	return newPicture("Predicted against actual", caption, heldOut+s.sampleNote(), panel)
}

func (s *scene) residuals() *Picture {
	switch {
	case s.yesOrNo():
		return s.binnedResiduals()
	case s.family != nil:
		return s.quantileResiduals()
	}
	panel := chart.Panel{X: chart.Axis{Label: "Fitted " + s.summary.Response}, Y: chart.Axis{Label: "Residual"}}
	fitted := by(func(p summary.Point) float64 { return p.Fitted })
	residual := by(func(p summary.Point) float64 { return p.Residual })
	s.scatter(&panel, fitted, residual, ample)
	heldOut := s.addHeldOutError(&panel, func(fitted, miss float64) (x, y float64) { return fitted, miss })
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Blue, Y: []float64{0}, Size: 1.5})
	caption := "Look for an even, level band: a curve means that a term is missing, and a fan that the variance is unequal."
	if s.summary.Robust != nil {
		caption = "Apart from the ringed outliers, look for an even, level band: a curve means that a term is missing."
	} else if s.summary.Curve != nil {
		caption = "Look for an even, level band: a wave means that the curve has the wrong shape, and a fan that the variance is unequal."
	}
	return newPicture("Residuals", caption, heldOut+s.sampleNote(), panel)
}

func (s *scene) qq() *Picture {
	ranked := filter(s.Rows.Points, func(p summary.Point) bool { return !math.IsNaN(p.Normal) })
	slices.SortFunc(ranked, func(a, b summary.Point) int { return cmp.Compare(a.Normal, b.Normal) })
	x := each(ranked, func(p summary.Point) float64 { return p.Normal })
	y := each(ranked, func(p summary.Point) float64 { return p.Error })
	panel := chart.Panel{X: chart.Axis{Label: "Normal quantile"}, Y: chart.Axis{Label: "Residual"}}
	if slices.ContainsFunc(ranked, func(p summary.Point) bool { return p.Error == p.Studentised }) {
		panel.Y.Label = "Studentised residual"
	}
	const title = "Normal Q-Q"
	caption := "Points on the line mean normal residuals; ends that peel away mean skew or heavy tails."
	points := cloud(chart.Dots, chart.Black, "", x, y, len(x))
	points.Opacity = max(points.Opacity, 0.6)
	panel.Add(points)
	normal, residual := by(func(p summary.Point) float64 { return p.Normal }), by(func(p summary.Point) float64 { return p.Error })
	panel.Add(s.lostMark(ranked, normal, residual, ample))
	if s.family != nil { // the family fixes the spread too, so the line is not fitted to the points
		panel.Y.Label = s.residualName()
		panel.Add(diagonal("As the family expects", x))
		caption = "Points on the line mean that the family suits the rows; a steeper run means that they spread more than it allows."
		return newPicture(title, caption, s.fairNote(), panel)
	}
	if len(x) > 1 {
		panel.Add(quartileLine(x, y))
	}
	return newPicture(title, caption, s.sampleNote(), panel)
}

// quartileLine returns the line through the quartiles of sorted points, as R's qqline draws it.
func quartileLine(x, y []float64) chart.Mark {
	lower := len(x) / 4
	upper := len(x) - 1 - lower
	ends := []float64{x[0], x[len(x)-1]}
	heights := each(ends, func(at float64) float64 { return y[lower] + (at-x[lower])*(y[upper]-y[lower])/(x[upper]-x[lower]) })
	line := diagonal("Normal residuals", ends)
	line.Y, line.Loose = heights, true
	return line
}

func (s *scene) lacksLeverage() string {
	theory := s.fitted.Theory()
	if s.Rows == nil && theory != nil && theory.Leverage != nil {
		return s.lacksRows()
	}
	return needs(s.Rows != nil && slices.ContainsFunc(s.Rows.Points, isStudentised),
		"linear least squares, with no penalty and with rows to spare")
}

func isStudentised(p summary.Point) bool { return !math.IsNaN(p.Studentised) }

func studentised(points []summary.Point) []float64 {
	return each(points, func(p summary.Point) float64 { return p.Studentised })
}

func (s *scene) leverage() *Picture {
	const named = 3
	leverage := by(func(p summary.Point) float64 { return p.Leverage })
	defined := filter(s.Rows.Points, isStudentised)
	note := s.sampleNote()
	if pinned := len(s.Rows.Points) - len(defined); pinned > 0 {
		note += fmt.Sprintf("Not shown: %s of leverage 1, which the fit must pass through.", words.Count(pinned, "row"))
	}
	panel := chart.Panel{
		X: chart.Axis{Label: "Leverage", Scale: logIfWide(50, leverage(defined))},
		Y: chart.Axis{Label: "Studentised residual"},
	}
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Grey, Y: []float64{0}})
	scatter(&panel, &summary.Sample{Points: defined}, nil, leverage, studentised, ample)

	slices.SortStableFunc(defined, func(a, b summary.Point) int { return cmp.Compare(b.Cook, a.Cook) })
	worst := defined[:min(named, len(defined))]
	panel.Add(chart.Mark{
		Shape: chart.Rings, Ink: chart.Vermilion, Legend: "Greatest Cook's distance", Size: 5,
		X: leverage(worst), Y: studentised(worst), Labels: each(worst, rowLabel),
	})
	const caption = "A row far to the right and far from 0 pulls the fit towards itself; check that the marked ones are not mistakes."
	return newPicture("Leverage", caption, note, panel)
}

// rowLabel names a row by its line in the file, where that is known.
func rowLabel(p summary.Point) string {
	if p.Line > 0 {
		return fmt.Sprint("line ", p.Line)
	}
	return fmt.Sprint("row ", p.Row.Row)
}
