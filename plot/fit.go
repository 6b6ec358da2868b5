package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

const curveSteps = 400

func (s *scene) lacksCurve() string {
	return needs(len(s.predictors) == 1 || s.summary.Forecast != nil || s.hasNumberAndFewLevels(),
		fmt.Sprintf("one predictor, or a number and a category of up to %d levels", chart.Hues))
}

// hasNumberAndFewLevels reports whether the inputs are one number, and one category whose levels can each have a hue.
func (s *scene) hasNumberAndFewLevels() bool {
	number, _ := probe.NumberAndLevels(s.fitted)
	return number >= 0
}

func (s *scene) fit() *Picture {
	const title = "The fit"
	if s.summary.Forecast != nil {
		return s.forecast()
	}
	if len(s.predictors) == 2 {
		const caption = "Each level has its own curve, which should run through the middle of its own points."
		return newPicture(title, caption, s.pointsNote(s.needsBins()), s.fitByLevel())
	}
	input := s.predictors[0]
	panel, note := s.section(input, probe.TypicalRow(s.fitted, nil), ample)
	caption := "The curve should follow the points without chasing each one."
	if !numeric(s.inputs[input]) {
		caption = "Each level's prediction should sit in the middle of its points."
	}
	if slices.ContainsFunc(panel.Marks, isPredictionBand) {
		caption += " About " + s.percent() + " of new rows" + s.atTypicalWeight() + " should fall within the pale band."
	}
	return newPicture(title, caption, note+s.pointsNote(s.showsBins()), panel)
}

// markNew adds the new predictions of a model with one input, and their intervals if they are few.
func (s *scene) markNew(panel *chart.Panel, place coordinate) {
	const few = 50
	x := column(s.New, place)
	input := s.predictors[0]
	curve := s.Model.Section(input, probe.TypicalRow(s.fitted, nil)).Curve(column(s.New, value(input)), s.summary.Level)
	band := curve.Prediction
	if !s.predictsRows() {
		band = curve.Confidence
	}
	if band.Low != nil && len(x) <= few {
		panel.Add(chart.Mark{Shape: chart.Bars, Ink: chart.Green, X: x, Y: band.Low, To: band.High, Size: 1.5, Loose: true})
	}
	panel.Add(s.newMark(x))
}

func (s *scene) newMark(x []float64) chart.Mark {
	m := cloud(chart.Diamonds, chart.Green, "New predictions", x, column(s.New, s.perExposure(predicted)), len(x))
	m.Opacity = 1
	return m
}

// fitByLevel draws a number and a category, with a hue and a symbol for each level.
func (s *scene) fitByLevel() chart.Panel {
	number, category := probe.NumberAndLevels(s.fitted)
	axis, x := s.inputAxis(number, probe.Resolution(s.fitted, curveSteps))
	panel := chart.Panel{X: axis, Y: s.meanAxis(column(s.Rows, actual))}
	var lines []chart.Mark
	for level, name := range s.inputs[category].Levels {
		ink := chart.Hue(level)
		at := probe.TypicalRow(s.fitted, nil)
		at[category] = float64(level)
		curve := s.Model.Section(number, at).Curve(x, s.summary.Level)
		if s.style.Bands.asksPrediction() && s.predictsRows() {
			wide := bandMark(x, curve.Prediction, "", paleBand)
			wide.Ink = ink
			panel.Add(wide)
		}
		band := bandMark(x, curve.Confidence, "", 0.15)
		band.Ink = ink
		panel.Add(band)
		panel.Add(s.levelPoints(number, category, level)...)
		lines = append(lines, chart.Mark{Shape: chart.Line, Ink: ink, X: x, Y: curve.Values, Loose: true, Tag: name})
	}
	if !s.needsBins() {
		test := column(s.Test, value(number))
		panel.Add(cloud(chart.Crosses, chart.Black, "Test rows", test, column(s.Test, actual), len(test)))
	}
	lost := s.lostMark(thinned(s.Rows, math.MaxInt), value(number), actual, ample)
	lost.Ink = chart.Black // the levels have the hues
	if s.Test == nil {     // and half of them have rings
		lost.Shape = chart.Crosses
	}
	panel.Add(lost)
	panel.Add(lines...)
	added := s.newMark(column(s.New, value(number)))
	added.Ink = chart.Black
	panel.Add(added)
	return panel
}

// levelPoints returns the marks of one level's rows, or of its bins.
func (s *scene) levelPoints(number, category, level int) []chart.Mark {
	ink, shape := chart.Hue(level), chart.Dots
	if level%2 == 1 {
		shape = chart.Rings
	}
	name := s.inputs[category].Levels[level]
	legend := s.inputs[category].Name + ": " + name
	if s.needsBins() {
		marks := s.binMarks(func(r *summary.Rates) []summary.Bin { return r.ByLevel[level] }, value(number), actual)
		for i := range marks {
			marks[i].Ink = ink
			if marks[i].Shape == chart.Dots {
				marks[i].Shape, marks[i].Legend = shape, legend
				marks[i].Brief = name
			}
		}
		return marks
	}
	if s.Rows == nil {
		return nil
	}
	own := filter(s.Rows.Points, func(p summary.Point) bool { return int(p.Values[category]) == level })
	bars := s.errorBars(own, value(number), actual, ample)
	bars.Ink, bars.Legend = ink, ""
	points := cloud(shape, ink, legend, value(number)(own), actual(own), len(s.Rows.Points)/2)
	points.Brief = name
	return []chart.Mark{bars, points}
}
