package plot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// mostEstimates is the most coefficients that are written on a figure.
const mostEstimates = 12

// writeEstimates puts the coefficients on a picture's first panel, if they are few, and were asked for or are those of a curve's fit.
func (s *scene) writeEstimates(p *Picture, kind Kind) {
	terms := s.summary.Coefficients
	wanted := s.style.Estimates || s.summary.Curve != nil && kind == Fit && !s.style.NoEstimates
	if !wanted || kind == Coefficients || len(terms) == 0 || len(terms) > mostEstimates {
		return
	}
	lines := each(terms, s.estimateLine)
	if chi := s.summary.Misfit; chi != nil && chi.DF > 0 {
		lines = append(lines, fmt.Sprintf("χ² = %s on %s df", chart.PlusMinus(chi.ChiSquared, 0), words.Number(chi.DF, 6)))
	}
	p.figure.Panels[0].Inset = lines
}

func (s *scene) estimateLine(c summary.Coefficient) string {
	value := chart.PlusMinus(c.Estimate, c.StdError)
	switch {
	case c.Bound == "fixed":
		value += " (fixed)"
	case c.Bound != "":
		value += " (at its bound)"
	case undetermined(&s.summary, c):
		return c.Term + " is undetermined"
	}
	if s.summary.Curve == nil { // "x = 2" would misread a slope
		return c.Term + ": " + value
	}
	return c.Term + " = " + value
}

// undetermined reports whether the data leave a curve's parameter open, so that its estimate means nothing.
func undetermined(fit *summary.Fit, c summary.Coefficient) bool {
	return fit.Curve != nil && slices.Contains(fit.Curve.Undetermined, c.Term)
}

// parameters draws those of a curve, each on an axis of its own, since their units differ.
func (s *scene) parameters() *Picture {
	terms := s.summary.Coefficients
	panels := each(terms[:min(len(terms), mostNames)], func(c summary.Coefficient) chart.Panel {
		panel := chart.Panel{X: chart.Axis{Label: c.Term}, Y: chart.Axis{Names: []string{""}}}
		if undetermined(&s.summary, c) {
			panel.X.Label += " (undetermined)"
		}
		row := []float64{0}
		legend := s.percent() + " confidence interval"
		panel.Add(
			chart.Mark{Shape: chart.Spans, Ink: chart.Blue, Legend: legend, Y: row, X: []float64{c.Low}, To: []float64{c.High}},
			chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: 3.8, Y: row, X: []float64{c.Estimate}},
		)
		return panel
	})
	note := ""
	if len(panels) < len(terms) {
		note = fmt.Sprintf("These are the first %d of %d parameters.", len(panels), len(terms))
	}
	const caption = "Each parameter has its own axis. An interval that runs off an axis has no end on that side: the data do not set one."
	return newPicture("Parameters", caption, note, panels...)
}

// estimatesNote says what follows each ± of the panels' estimates.
func estimatesNote(panels []chart.Panel) string {
	if slices.ContainsFunc(panels, func(p chart.Panel) bool { return strings.Contains(strings.Join(p.Inset, ""), "±") }) {
		return "Estimates are ± their standard errors. "
	}
	return ""
}
