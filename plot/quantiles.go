package plot

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// A model of several quantiles is drawn as its central one, with the others in a fan around its curves.

// central returns the subject of one fan, given the group of each of its quantiles.
func central(quantiles []regress.Group) Subject {
	fan := each(quantiles, func(g regress.Group) *regress.Model { return g.Model })
	if len(fan) == 1 || fan[0] == nil {
		return Subject{Model: fan[0]}
	}
	return Subject{Model: fan[model.Central(each(fan, func(m *regress.Model) *model.Model { return probe.ModelOf(m) }))], fan: fan}
}

func quantileOf(m *regress.Model) float64 { return m.Quantiles()[0] }

func (s *scene) ofQuantile() bool { return s.summary.Quantile != nil }

// lacksMean is lacksSpread for a picture that judges a mean.
func (s *scene) lacksMean() string {
	return cmp.Or(needs(!s.ofQuantile(), "a model of the mean, and not of a quantile"), s.lacksSpread())
}

// fanCurves returns each quantile's predictions along an input, sorted so that they never cross.
func (s *scene) fanCurves(input int, at, x []float64) [][]float64 {
	curves := each(s.fan, func(m *regress.Model) []float64 { return m.Section(input, at).Curve(x, 0).Values })
	for i := range x {
		heights := each(curves, func(curve []float64) float64 { return curve[i] })
		slices.Sort(heights)
		for k := range curves {
			curves[k][i] = heights[k]
		}
	}
	return curves
}

// fanBands returns a band from each quantile to its opposite, so that they darken towards the centre.
func (s *scene) fanBands(x []float64, curves [][]float64) (bands []chart.Mark) {
	const most = 5
	pairs := len(curves) / 2
	for k := 0; k < pairs; k += (pairs + most - 1) / most {
		bands = append(bands, bandMark(x, summary.Band{Low: curves[k], High: curves[len(curves)-1-k]}, "", paleBand))
	}
	bands[0].Legend = "Quantiles " + s.outerQuantiles()
	return bands
}

func (s *scene) outerQuantiles() string {
	return summary.QuantileLevel(quantileOf(s.fan[0])) + " to " + summary.QuantileLevel(quantileOf(s.fan[len(s.fan)-1]))
}

// fanLines returns a line for each of a few quantiles, or else for the outer and the central ones.
func (s *scene) fanLines(x []float64, curves [][]float64, space room) (lines []chart.Mark) {
	const few = 7
	for k, m := range slices.Backward(s.fan) { // so that the tags of lines that end together are in order
		line := chart.Mark{Shape: chart.Line, Ink: chart.Blue, X: x, Y: curves[k], Loose: true, Size: 1}
		if space == ample {
			line.Tag = summary.QuantileLevel(quantileOf(m))
		}
		if m == s.Model {
			line.Size, line.Legend = 0, s.fitLegend()
		}
		if m == s.Model || len(s.fan) <= few || k == 0 || k == len(s.fan)-1 {
			lines = append(lines, line)
		}
	}
	return lines
}

// fanBars is the fan of a category: a bar between the outer quantiles of each level.
func (s *scene) fanBars(x []float64, curves [][]float64) chart.Mark {
	return chart.Mark{
		Shape: chart.Bars, Ink: chart.Vermilion, Legend: "Quantiles " + s.outerQuantiles(), X: x, Y: curves[0], To: curves[len(curves)-1],
	}
}

// fitLegend names the line of a fit.
func (s *scene) fitLegend() string {
	if !s.ofQuantile() {
		return "Fit"
	}
	return "Quantile " + summary.QuantileLevel(s.summary.Quantile.Quantile)
}

// fanByLevel puts a band for each level, between its outer quantiles, in place of the confidence bands of fitByLevel.
func (s *scene) fanByLevel(panel *chart.Panel) {
	number, category := probe.NumberAndLevels(s.fitted)
	_, x := s.inputAxis(number, probe.Resolution(s.fitted, curveSteps))
	var bands []chart.Mark
	for level := range s.inputs[category].Levels {
		at := probe.TypicalRow(s.fitted, nil)
		at[category] = float64(level)
		curves := s.fanCurves(number, at, x)
		band := bandMark(x, summary.Band{Low: curves[0], High: curves[len(curves)-1]}, "", paleBand)
		band.Ink = chart.Hue(level)
		bands = append(bands, band)
	}
	panel.Marks = slices.Concat(bands, slices.DeleteFunc(panel.Marks, isConfidenceBand))
}

// explainQuantile rewords a picture whose caption takes the fit for a mean, and says which quantile of a fan it is of.
func (s *scene) explainQuantile(p *Picture, kind Kind) {
	if !s.ofQuantile() {
		return
	}
	share := func(share float64) string { return words.Number(100*share, 6) + "%" }
	var note string
	below := share(s.summary.Quantile.Quantile)
	switch {
	case kind == Fit && s.fan != nil:
		between := share(quantileOf(s.fan[len(s.fan)-1]) - quantileOf(s.fan[0]))
		p.Caption = "All along the fan, about " + between + " of the points should lie between the quantiles " + s.outerQuantiles() + "."
		if len(s.predictors) == 2 {
			s.fanByLevel(&p.figure.Panels[0])
			note = "Each band runs from the quantile " + s.outerQuantiles() + ", and each line is the " + strings.ToLower(s.fitLegend()) + ". "
		}
	case kind == Fit:
		p.Caption = "All along the fit, about " + below + " of the points should lie below it."
	case kind == Residuals:
		p.Caption = "From left to right, about " + below + " of the points should lie below the line. Their spread may vary freely."
	}
	if s.fan != nil && kind != Fit && kind != Effects {
		note = "This is the " + strings.ToLower(s.fitLegend()) + ". "
	}
	p.figure.Note = strings.TrimSpace(note + p.figure.Note)
}

// processPanel draws one term's estimates against their quantiles.
func (m *multiples) processPanel(estimates []groupEstimate) chart.Panel {
	panel := chart.Panel{Title: estimates[0].Term, X: chart.Axis{Label: "Quantile"}, Y: chart.Axis{Label: "Estimate"}}
	x := m.Model.Quantiles()
	values := each(estimates, func(e groupEstimate) float64 { return e.Estimate })
	band := summary.Band{
		Low:  each(estimates, func(e groupEstimate) float64 { return e.Low }),
		High: each(estimates, func(e groupEstimate) float64 { return e.High }),
	}
	limits := m.scenes[0].confidenceBand(x, band)
	limits.Loose = false
	panel.Add(limits, chart.Mark{Shape: chart.Line, Ink: chart.Blue, X: x, Y: values})
	panel.Add(chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: min(3.4, 15/math.Sqrt(float64(len(x)))), X: x, Y: values})
	return panel
}
