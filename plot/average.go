package plot

import (
	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
)

// average draws an input's effect averaged over the rows, with a curve for each group of them in which it differs.
func (s *scene) average(effects regress.Effects, input int, space room) (panel chart.Panel, note string) {
	axis, x := s.inputAxis(input, probe.Resolution(s.fitted, curveSteps/8))
	trace := effects.Trace(input, x)
	place := value(input)
	markOf := fitLine
	if !numeric(s.inputs[input]) {
		if shown := extremeLevels(trace.Overall(), space); len(shown) < len(x) {
			place, note = keepLevels(&axis, input, shown)
			trace = effects.Trace(input, shown)
			x = positions(len(shown))
		}
		markOf = fittedLevels
	}
	panel = chart.Panel{X: axis}
	groupedBy, groups := trace.Groups()
	if s.family == nil || groups == nil { // a bin has rows of every group
		s.observe(&panel, input, place, trace.Partial, space)
	}
	for g, values := range trace.Curves() {
		mark := markOf(x, values)
		if groups != nil {
			mark.Ink = chart.Hue(g)
			mark.Legend = ""
			mark.Tag = groups[g]
			panel.Title = "by " + s.inputs[groupedBy].Name
		}
		panel.Add(mark)
	}
	return panel, note
}
