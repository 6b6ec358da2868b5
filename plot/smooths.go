package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func (s *scene) lacksSmooths() string {
	return needs(len(s.drawnSmooths()) > 0, "a smooth or a random intercept, as in y ~ s(x) + (1 | g)")
}

// drawnSmooths returns those that are in the fit, and that read an input which was asked for, if any was.
func (s *scene) drawnSmooths() (drawn []*design.Smooth) {
	l := s.fitted.Layout
	for k := range l.Smooths {
		smooth := &l.Smooths[k]
		asked := slices.ContainsFunc(l.Uses(smooth.From), func(i int) bool { return slices.Contains(s.Along, s.inputs[i].Name) })
		varies := !slices.ContainsFunc(smooth.Bases, func(b int) bool { return len(l.Bases[b].State) == 1 })
		if varies && (s.Along == nil || asked) {
			drawn = append(drawn, smooth)
		}
	}
	return drawn
}

func (s *scene) smooths() *Picture {
	const mostPanels = 12
	drawn := s.drawnSmooths()
	var note string
	if len(drawn) > mostPanels {
		note = fmt.Sprintf("These are the first %d of %s terms; name others with --along. ", mostPanels, words.Whole(len(drawn)))
		drawn = drawn[:mostPanels]
	}
	space := cramped
	if len(drawn) == 1 {
		space = ample
	}
	var panels []chart.Panel
	for _, smooth := range drawn {
		shapes := probe.Shapes(s.fitted, smooth, s.summary.Level)
		switch {
		case smooth.Random():
			panels = append(panels, s.levelsPanel(shapes[0], space))
		case len(smooth.Bases) == 2:
			shown := shapes[:min(len(shapes), 4)]
			panels = append(panels, each(shown, s.surfacePanel)...)
			note += leftOffNote(smooth, len(shown), len(shapes))
		default:
			shown := shapes[:min(len(shapes), chart.Hues)]
			panels = append(panels, s.curvesPanel(smooth, shown, space))
			note += leftOffNote(smooth, len(shown), len(shapes))
		}
	}
	if slices.ContainsFunc(drawn, s.hasPartials) {
		note += "Each point is its curve plus its row's residual. " + s.sampleNote()
	}
	const caption = "Each panel is what one term adds to the fit. Where a band is clear of 0, the term moves the fit from its average."
	return newPicture("Smooths", caption, note, panels...)
}

func leftOffNote(smooth *design.Smooth, shown, all int) string {
	if shown == all {
		return ""
	}
	return fmt.Sprintf("Of the %s levels of %s, the first %d are shown. ", words.Whole(all), smooth.Label, shown)
}

// smoothTitle names a term, with its size if it has only one.
func (s *scene) smoothTitle(term string) string {
	i := slices.IndexFunc(s.summary.Smooths, func(own summary.Smooth) bool { return own.Term == term })
	switch {
	case i < 0:
		return term
	case math.IsNaN(s.summary.Smooths[i].SD):
		return fmt.Sprintf("%s: %.1f df", term, s.summary.Smooths[i].EDF)
	}
	return term + ": SD " + words.Number(s.summary.Smooths[i].SD, 3)
}

func (s *scene) shapeAxis(axis summary.ShapeAxis) chart.Axis {
	if i := s.input(axis.Name); i >= 0 && s.inputs[i].Kind == table.Time && axis.Values[0] == s.inputs[i].Low {
		return chart.Axis{Label: axis.Name, Scale: chart.Time}
	}
	return chart.Axis{Label: axis.Name}
}

// hasPartials reports whether the rows can be drawn around a smooth: it is one curve of a plain column, and they have residuals.
func (s *scene) hasPartials(smooth *design.Smooth) bool {
	l := s.fitted.Layout
	if s.Rows == nil || s.family != nil || len(smooth.Bases) != 1 || smooth.Scaled || l.EffectWidth(smooth.From) > 1 {
		return false
	}
	return l.Arguments[l.Bases[smooth.Bases[0]].Argument].IsColumn()
}

func (s *scene) curvesPanel(smooth *design.Smooth, shapes []summary.Shape, space room) chart.Panel {
	axis := shapes[0].Axes[0]
	panel := chart.Panel{Title: s.smoothTitle(smooth.Label), X: s.shapeAxis(axis), Y: chart.Axis{Label: "Effect on " + s.fittedName()}}
	if s.fitted.Layout.Bases[smooth.Bases[0]].Spline.Period > 0 {
		panel.X.Label += ", within its cycle"
	}
	if smooth.Scaled {
		panel.Y.Label += ", per unit"
	}
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Grey, Y: []float64{0}})
	if s.hasPartials(smooth) {
		x, y := s.partials(smooth, shapes[0])
		scatter(&panel, s.Rows, nil, x, y, space)
	}
	for k, shape := range shapes {
		band := s.confidenceBand(axis.Values, summary.Band{Low: shape.Low, High: shape.High})
		line := fitLine(axis.Values, shape.Estimates)
		line.Loose = false
		if shape.By != "" {
			band.Ink, line.Ink = chart.Hue(k), chart.Hue(k)
			band.Legend, line.Legend = "", ""
			line.Tag = shape.By
		}
		panel.Add(band, line)
	}
	return panel
}

// partials returns where the rows lie along a curve, and the curve there plus their residuals.
func (s *scene) partials(smooth *design.Smooth, shape summary.Shape) (x, y coordinate) {
	l := s.fitted.Layout
	b, grid := &l.Bases[smooth.Bases[0]], shape.Axes[0].Values
	along := func(p summary.Point) float64 {
		value := p.Values[l.Arguments[b.Argument].Input()]
		if period := b.Spline.Period; period > 0 {
			return value - period*math.Floor(value/period)
		}
		return value
	}
	return by(along), by(func(p summary.Point) float64 {
		i, _ := slices.BinarySearch(grid, along(p))
		i = min(max(i, 1), len(grid)-1)
		share := (along(p) - grid[i-1]) / (grid[i] - grid[i-1])
		return (1-share)*shape.Estimates[i-1] + share*shape.Estimates[i] + p.Residual
	})
}

func (s *scene) surfacePanel(shape summary.Shape) chart.Panel {
	term := shape.Term
	if shape.By != "" {
		term += "[" + shape.By + "]"
	}
	field := &chart.Field{X: shape.Axes[0].Values, Y: shape.Axes[1].Values, Z: shape.Estimates, Title: "Effect on " + s.fittedName()}
	low, high := extent(field.Z)
	field.Levels, field.Labels = chart.Round(low, high, 10)
	return chart.Panel{Title: s.smoothTitle(term), X: s.shapeAxis(shape.Axes[0]), Y: s.shapeAxis(shape.Axes[1]), Field: field}
}

// levelsPanel draws the levels of a random intercept in order of size. Too many to name are drawn against their rank.
func (s *scene) levelsPanel(shape summary.Shape, space room) chart.Panel {
	order := positions(len(shape.Levels))
	slices.SortStableFunc(order, func(a, b float64) int { return cmp.Compare(shape.Estimates[int(a)], shape.Estimates[int(b)]) })
	panel := chart.Panel{Title: s.smoothTitle(shape.Term), Y: chart.Axis{Label: "Effect on " + s.fittedName()}}
	x := positions(len(order))
	if len(extremeLevels(shape.Estimates, space)) == len(order) {
		panel.X.Names = each(order, func(level float64) string { return shape.Levels[int(level)] })
	} else {
		const mostBars = 80
		panel.X.Label = "Levels, by rank"
		ranks := each(probe.Steps(0, float64(len(order)-1), min(len(order), mostBars)), math.Round)
		order = each(ranks, func(rank float64) float64 { return order[int(rank)] })
		x = each(ranks, func(rank float64) float64 { return rank + 1 })
	}
	sorted := func(values []float64) []float64 {
		return each(order, func(level float64) float64 { return values[int(level)] })
	}
	bars := s.confidenceBars(x, summary.Band{Low: sorted(shape.Low), High: sorted(shape.High)})
	bars.Size, bars.Opacity = 1.2, 0.6
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Grey, Y: []float64{0}}, bars)
	panel.Add(chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: 2.4, X: x, Y: sorted(shape.Estimates)})
	return panel
}
