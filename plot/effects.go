package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

func (s *scene) lacksInputs() string { return needs(len(s.inputs) > 0, "a predictor") }

func (s *scene) effects() *Picture {
	const mostPanels = 12
	inputs, at := s.ranked(mostPanels, func(regress.Input) bool { return true }), s.Model.Typical(s.Rows)
	effects, space := s.Model.Effects(s.Rows), cramped
	averaged := filter(inputs, effects.Interacts)
	note := s.effectsNote(len(averaged), len(inputs))
	if len(inputs) == 1 {
		space = ample
	}
	if s.Along == nil && len(inputs) < len(s.inputs) {
		note += fmt.Sprintf("These are the %d strongest of %s predictors. ", len(inputs), words.Whole(len(s.inputs)))
	}
	var panels []chart.Panel
	var curves, points [][]float64
	for _, i := range inputs {
		var panel chart.Panel
		var remark string
		if slices.Contains(averaged, i) {
			panel, remark = s.average(effects, i, space)
		} else {
			panel, remark = s.section(i, at, space)
		}
		panels, note = append(panels, panel), note+remark
		for _, m := range panel.Marks {
			if !m.Loose {
				points = append(points, m.Y)
			} else if m.To == nil {
				curves = append(curves, m.Y)
			}
		}
	}
	// One scale for all, so that the effects can be compared by eye.
	if s.Rows == nil {
		points = curves
	}
	low, high := extent(points...)
	axis := s.responseAxis([]float64{low, high})
	if s.Rows != nil {
		axis = s.responseAxis(column(s.Rows, actual))
		if least, most := beyond(axis.Scale, 0.5, column(s.Rows, actual)); low < least || high > most {
			low, high, note = max(low, least), min(high, most), note+"What runs far beyond the observed responses is cut off. "
		}
	}
	titled := slices.ContainsFunc(panels, func(p chart.Panel) bool { return p.Title != "" })
	for i := range panels {
		if titled { // a title takes room from the scale
			panels[i].Title = cmp.Or(panels[i].Title, " ")
		}
		panels[i].Y = axis
		panels[i].Y.Cover, panels[i].Y.Fixed = []float64{low, high}, s.Rows != nil && len(panels) > 1
	}
	return newPicture("Each predictor's effect",
		"Each panel moves one predictor and leaves the rest: the steeper a curve, the more that predictor matters.",
		note+s.sampleNote(), panels...)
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
	case s.Rows == nil:
		return "Each curve is averaged over " + over + ". "
	}
	return "Each curve is averaged over the rows, and each point is its curve plus its row's residual. "
}

// section draws the prediction along one input, over the rows as they would be at the same other inputs.
func (s *scene) section(input int, at []float64, space room) (panel chart.Panel, note string) {
	steps, levels := curveSteps, !numeric(s.inputs[input])
	if space == cramped {
		steps /= 4
	}
	axis, x := s.inputAxis(input, probe.Resolution(s.summary.Formula, steps))
	section, place := s.Model.Section(input, at), value(input)
	curve := section.Curve(x, s.summary.Level)
	if len(s.inputs) > 1 {
		curve.Prediction = summary.Band{}
	} else if !levels && s.floods(curve.Prediction) {
		curve.Prediction, note = summary.Band{}, "The "+s.percent()+" prediction band is far wider than the data, and is not drawn. "
	}
	line := chart.Mark{Shape: chart.Line, Ink: chart.Blue, Legend: "Fit", X: x, Y: curve.Values, Loose: true}
	if levels {
		line.Shape, line.Size, line.Legend = chart.Diamonds, 3.4, "Fitted level"
		if shown := extremeLevels(curve.Values, space); len(shown) < len(x) {
			place, note = keepLevels(&axis, input, shown)
			curve, x = section.Curve(shown, s.summary.Level), positions(len(shown))
			line.X, line.Y = x, curve.Values
		}
		place = jittered(place)
	}
	panel = chart.Panel{X: axis, Y: s.responseAxis(column(s.Rows, actual), curve.Values)}
	bands, response := s.bands(x, curve, levels), coordinate(section.Partial)
	if len(s.inputs) == 1 {
		response = actual
	}
	if !levels {
		panel.Add(bands...)
		bands = nil
	}
	s.scatter(&panel, place, response, space)
	if panel.Add(append(bands, line)...); len(s.inputs) == 1 && s.New != nil {
		s.markNew(&panel, place)
	}
	return panel, note
}

// keepLevels cuts an input's axis to some of its levels, and returns where the rows then lie along it.
func keepLevels(axis *chart.Axis, input int, shown []float64) (place coordinate, note string) {
	note = fmt.Sprintf("Of the %s levels of %s, the %d lowest and highest are shown. ", words.Whole(len(axis.Names)), axis.Label, len(shown)/2)
	axis.Names = each(shown, func(level float64) string { return axis.Names[int(level)] })
	return by(func(p summary.Point) float64 {
		if i := slices.Index(shown, p.Values[input]); i >= 0 {
			return float64(i)
		}
		return math.NaN()
	}), note
}

// extremeLevels returns as many levels as a panel has room to name: those with the lowest and the highest predictions, in that order.
func extremeLevels(predictions []float64, space room) []float64 {
	most, levels := 24, positions(len(predictions))
	if space == cramped {
		most = 12
	}
	if len(levels) <= most {
		return levels
	}
	slices.SortStableFunc(levels, func(a, b float64) int { return cmp.Compare(predictions[int(a)], predictions[int(b)]) })
	return slices.Delete(levels, most/2, len(levels)-most/2)
}
