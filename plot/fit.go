package plot

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

const curveSteps = 400

func (s *scene) lacksCurve() string {
	return needs(len(s.inputs) == 1 || s.hasNumberAndFewLevels(),
		fmt.Sprintf("one predictor, or a number and a category of up to %d levels", chart.Hues))
}

// hasNumberAndFewLevels reports whether the inputs are one number, and one category whose levels can each have a hue.
func (s *scene) hasNumberAndFewLevels() bool {
	if len(s.inputs) != 2 {
		return false
	}
	a, b := s.inputs[0], s.inputs[1]
	return numeric(a) != numeric(b) && a.Name != b.Name && len(a.Levels)+len(b.Levels) <= chart.Hues
}

func (s *scene) fit() *Picture {
	const title = "The fit"
	if len(s.inputs) == 2 {
		const caption = "Each level has its own curve, which should run through the middle of its own points."
		return newPicture(title, caption, s.sampleNote(), s.fitByLevel())
	}
	panel, note := s.section(0, []float64{0}, ample)
	caption := "The curve should follow the points without chasing each one."
	if !numeric(s.inputs[0]) {
		caption = "Each level's prediction should sit in the middle of its points."
	}
	if slices.ContainsFunc(panel.Marks, isPredictionBand) {
		caption += " About " + s.percent() + " of new rows" + s.atTypicalWeight() + " should fall within the pale band."
	}
	return newPicture(title, caption, note+s.sampleNote(), panel)
}

// markNew adds the new predictions of a model with one input, and their intervals if they are few.
func (s *scene) markNew(panel *chart.Panel, place coordinate) {
	const few = 50
	x := column(s.New, place)
	curve := s.Model.Section(0, nil).Curve(column(s.New, value(0)), s.summary.Level)
	if band := curve.Prediction; band.Low != nil && len(x) <= few {
		panel.Add(chart.Mark{Shape: chart.Bars, Ink: chart.Green, X: x, Y: band.Low, To: band.High, Size: 1.5, Loose: true})
	}
	panel.Add(s.newMark(x))
}

func (s *scene) newMark(x []float64) chart.Mark {
	m := cloud(chart.Diamonds, chart.Green, "New predictions", x, column(s.New, predicted), len(x))
	m.Opacity = 1
	return m
}

// fitByLevel draws a number and a category, with a hue and a symbol for each level.
func (s *scene) fitByLevel() chart.Panel {
	number := slices.IndexFunc(s.inputs, numeric)
	category := 1 - number
	axis, x := s.inputAxis(number, probe.Resolution(s.summary.Formula, curveSteps))
	panel := chart.Panel{X: axis, Y: s.responseAxis(column(s.Rows, actual))}
	var lines []chart.Mark
	for level, name := range s.inputs[category].Levels {
		ink := chart.Hue(level)
		at := make([]float64, 2)
		at[category] = float64(level)
		curve := s.Model.Section(number, at).Curve(x, s.summary.Level)
		band := bandMark(x, curve.Confidence, "", 0.15)
		band.Ink = ink
		panel.Add(band)
		if s.Rows != nil {
			own := filter(s.Rows.Points, func(p summary.Point) bool { return int(p.Values[category]) == level })
			shape := chart.Dots
			if level%2 == 1 {
				shape = chart.Rings
			}
			panel.Add(cloud(shape, ink, s.inputs[category].Name+": "+name, value(number)(own), actual(own), len(s.Rows.Points)/2))
		}
		lines = append(lines, chart.Mark{Shape: chart.Line, Ink: ink, X: x, Y: curve.Values, Loose: true, Tag: name})
	}
	test := column(s.Test, value(number))
	panel.Add(cloud(chart.Crosses, chart.Black, "Test rows", test, column(s.Test, actual), len(test)))
	panel.Add(lines...)
	added := s.newMark(column(s.New, value(number)))
	added.Ink = chart.Black
	panel.Add(added)
	return panel
}
