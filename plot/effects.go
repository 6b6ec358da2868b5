package plot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
)

func (s *scene) lacksInputs() string {
	return cmp.Or(needs(len(s.predictors) > 0, "a predictor"), needs(s.Along != nil || s.moves(1, anyInput), "a predictor that the fit kept"))
}

func (s *scene) effects() *Picture {
	const mostPanels = 12
	inputs := s.strongest(mostPanels, anyInput)
	typical := probe.TypicalRow(s.fitted, s.Rows)
	effects := s.Model.Effects(s.Rows)
	averaged := filter(inputs, effects.Interacts)
	note := s.effectsNote(len(averaged), len(inputs))
	note += s.unshownNote(inputs, mostPanels)
	space := cramped
	if len(inputs) == 1 {
		space = ample
	}
	panels := make([]chart.Panel, len(inputs))
	for k, i := range inputs {
		var panelNote string
		if slices.Contains(averaged, i) {
			panels[k], panelNote = s.average(effects, i, space)
		} else {
			panels[k], panelNote = s.section(i, typical, space)
		}
		note += panelNote
	}
	axis, axisNote := s.sharedAxis(panels)
	titled := slices.ContainsFunc(panels, func(p chart.Panel) bool { return p.Title != "" })
	for i := range panels {
		panels[i].Y = axis
		if titled { // a title takes height from its panel, so the others get a blank one to keep the same scale
			panels[i].Title = cmp.Or(panels[i].Title, " ")
		}
	}
	const caption = "Each panel moves one predictor and leaves the rest: the steeper a curve, the more that predictor matters."
	return newPicture("Each predictor's effect", caption, note+axisNote+s.pointsNote(s.showsBins()), panels...)
}

// unshownNote accounts for the predictors that have no panel, where there was room for so many.
func (s *scene) unshownNote(shown []int, room int) string {
	switch {
	case s.Along != nil || len(shown) == len(s.predictors):
		return ""
	case len(shown) == room || len(s.predictors) > probe.Shortlist:
		return fmt.Sprintf("These are the %d strongest of %s predictors. ", len(shown), words.Whole(len(s.predictors)))
	}
	idle := filter(s.predictors, func(i int) bool { return !slices.Contains(shown, i) })
	return "The model makes no use of " + words.List(each(idle, func(i int) string { return s.inputs[i].Name })) + ". "
}

// sharedAxis returns one response axis for all the panels, so that the effects can be compared by eye.
// It covers the points or, with no rows, the curves.
func (s *scene) sharedAxis(panels []chart.Panel) (axis chart.Axis, note string) {
	var curves, points [][]float64
	for _, panel := range panels {
		for _, m := range panel.Marks {
			if !m.Loose || s.family != nil && m.Tag != "" { // a family's curves by group have no points to stand for them
				points = append(points, m.Y)
			} else if m.To == nil {
				curves = append(curves, m.Y)
			}
		}
	}
	if s.Rows == nil || s.family != nil {
		low, high := extent(slices.Concat(curves, points)...)
		axis = s.meanAxis([]float64{low, high})
		axis.Cover = []float64{low, high}
		if s.family != nil && len(panels) > 1 { // so that no band stretches its own panel
			axis.Cover, axis.Fixed = s.meanRange(points, curves), true
		}
		return axis, ""
	}
	responses := column(s.Rows, actual)
	axis = s.responseAxis(responses)
	low, high := extent(points...)
	if least, most := widened(axis.Scale, 0.5, responses); low < least || high > most {
		low = max(low, least)
		high = min(high, most)
		note = "What runs far beyond the observed responses is cut off. "
	}
	axis.Cover = []float64{low, high}
	axis.Fixed = len(panels) > 1
	return axis, note
}

// effectsNote says what became of the other predictors, if so many of the panels are averages.
func (s *scene) effectsNote(averaged, panels int) string {
	over := "the rows"
	if s.Rows == nil {
		over = "the ranges of the others"
	}
	switch {
	case averaged == 0:
		return s.heldNote(1)
	case averaged < panels:
		return "A predictor that interacts is averaged over " + over + ". In the other panels, " + strings.ToLower(s.heldNote(1))
	case s.Rows == nil || s.family != nil:
		return "Each curve is averaged over " + over + ". "
	}
	return "Each curve is averaged over the rows, and each point is its curve plus its row's residual. "
}
