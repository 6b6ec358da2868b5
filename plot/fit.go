package plot

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/words"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

const curveSteps = 400

func numeric(in regress.Input) bool { return in.Levels == nil }

func (s *scene) lacksCurve() string {
	grouped := len(s.inputs) == 2 && numeric(s.inputs[0]) != numeric(s.inputs[1]) && s.inputs[0].Name != s.inputs[1].Name &&
		len(s.inputs[0].Levels)+len(s.inputs[1].Levels) <= chart.Hues
	return needs(len(s.inputs) == 1 || grouped, fmt.Sprintf("one predictor, or a number and a category of up to %d levels", chart.Hues))
}

func (s *scene) fit() *Picture {
	const title = "The fit"
	if len(s.inputs) == 2 {
		return newPicture(title, "Each level has its own curve, which should run through the middle of its own points.", s.sampleNote(), s.fitByLevel())
	}
	panel, note := s.section(0, []float64{0}, ample)
	caption := "The curve should follow the points without chasing each one."
	if !numeric(s.inputs[0]) {
		caption = "Each level's prediction should sit in the middle of its points."
	}
	if slices.ContainsFunc(panel.Marks, func(m chart.Mark) bool { return m.Shape == chart.Band && m.Opacity == paleBand }) {
		caption += " About " + s.percent() + " of new rows" + s.atTypicalWeight() + " should fall within the pale band."
	}
	return newPicture(title, caption, note+s.sampleNote(), panel)
}

// atTypicalWeight states the weight that a prediction band is drawn for, if the rows have any.
func (s *scene) atTypicalWeight() string {
	if s.summary.Weights == "" {
		return ""
	}
	return " at a typical weight (" + words.Number(s.Model.TypicalWeight(), 3) + ")"
}

// markNew adds the new predictions of a model with one input, and their intervals if they are few.
func (s *scene) markNew(panel *chart.Panel, place coordinate) {
	const few = 50
	x := column(s.New, place)
	if band := s.Model.Section(0, nil).Curve(column(s.New, value(0)), s.summary.Level).Prediction; band.Low != nil && len(x) <= few {
		panel.Add(chart.Mark{Shape: chart.Bars, Ink: chart.Green, X: x, Y: band.Low, To: band.High, Size: 1.5, Loose: true})
	}
	panel.Add(s.newMark(x))
}

// floods reports whether a band would cover the whole panel, and so show nothing.
func (s *scene) floods(band summary.Band) bool {
	low, high := extent(column(s.Rows, actual))
	for i := range band.Low {
		if !(band.High[i]-band.Low[i] > 1.8*(high-low)) {
			return false
		}
	}
	return band.Low != nil && low < high
}

func (s *scene) newMark(x []float64) chart.Mark {
	m := cloud(chart.Diamonds, chart.Green, "New predictions", x, column(s.New, predicted), len(x))
	m.Opacity = 1
	return m
}

const paleBand, darkBand = 0.11, 0.24

// bands returns the marks of a curve's bands, which are bars for a category.
func (s *scene) bands(x []float64, curve summary.Curve, levels bool) (marks []chart.Mark) {
	for i, band := range []summary.Band{curve.Prediction, curve.Confidence} {
		m := chart.Mark{Shape: chart.Band, Ink: chart.Blue, X: x, Y: band.Low, To: band.High, Loose: true, Opacity: [...]float64{paleBand, darkBand}[i]}
		m.Legend = s.percent() + [...]string{" prediction band" + s.atTypicalWeight(), " confidence band"}[i]
		if levels {
			m.Shape, m.Opacity, m.Legend = chart.Bars, 1, s.percent()+" confidence interval"
		}
		if low, _ := extent(band.Low); low-low == 0 && (i == 1 || !levels) {
			marks = append(marks, m)
		}
	}
	return marks
}

// fitByLevel draws a number and a category, with a hue and a symbol for each level.
func (s *scene) fitByLevel() chart.Panel {
	number := slices.IndexFunc(s.inputs, numeric)
	category := 1 - number
	axis, x := s.inputAxis(number, probe.Resolution(s.summary.Formula, curveSteps))
	panel := chart.Panel{X: axis, Y: s.responseAxis(column(s.Rows, actual))}
	var lines []chart.Mark
	for level, name := range s.inputs[category].Levels {
		ink, section := chart.Hue(level), s.Model.Section(number, []float64{float64(level), float64(level)})
		curve := section.Curve(x, s.summary.Level)
		for _, band := range s.bands(x, summary.Curve{Confidence: curve.Confidence}, false) {
			band.Ink, band.Opacity, band.Legend = ink, 0.15, ""
			panel.Add(band)
		}
		line := chart.Mark{Shape: chart.Line, Ink: ink, X: x, Y: curve.Values, Loose: true, Tag: name}
		if s.Rows != nil {
			own := filter(s.Rows.Points, func(p summary.Point) bool { return int(p.Values[category]) == level })
			shape := [...]chart.Shape{chart.Dots, chart.Rings}[level%2]
			panel.Add(cloud(shape, ink, s.inputs[category].Name+": "+name, value(number)(own), actual(own), len(s.Rows.Points)/2))
		}
		lines = append(lines, line)
	}
	test := column(s.Test, value(number))
	panel.Add(cloud(chart.Crosses, chart.Black, "Test rows", test, column(s.Test, actual), len(test)))
	panel.Add(lines...)
	added := s.newMark(column(s.New, value(number)))
	added.Ink = chart.Black
	panel.Add(added)
	return panel
}
