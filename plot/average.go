package plot

import (
	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
)

// average draws an input's effect averaged over the rows, with a curve for each group of them in which it differs.
func (s *scene) average(effects regress.Effects, input int, space room) (panel chart.Panel, note string) {
	axis, x := s.inputAxis(input, probe.Resolution(s.summary.Formula, curveSteps/8))
	trace, place := effects.Trace(input, x), value(input)
	shape := chart.Line
	if !numeric(s.inputs[input]) {
		if shown := extremeLevels(trace.Overall(), space); len(shown) < len(x) {
			place, note = keepLevels(&axis, input, shown)
			trace, x = effects.Trace(input, shown), positions(len(shown))
		}
		shape, place = chart.Diamonds, jittered(place)
	}
	panel = chart.Panel{X: axis}
	s.scatter(&panel, place, trace.Partial, space)
	by, groups := trace.Groups()
	for g, values := range trace.Curves() {
		mark := chart.Mark{Shape: shape, Ink: chart.Blue, Legend: "Fit", X: x, Y: values, Loose: true}
		if shape == chart.Diamonds {
			mark.Size, mark.Legend = 3.4, "Fitted level"
		}
		if groups != nil {
			mark.Ink, mark.Legend, mark.Tag = chart.Hue(g), "", groups[g]
			panel.Title = "by " + s.inputs[by].Name
		}
		panel.Add(mark)
	}
	return panel, note
}
