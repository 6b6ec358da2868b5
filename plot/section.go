package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// section draws the prediction along one input, with the others held at some values. Each row is moved to those values too.
func (s *scene) section(input int, at []float64, space room) (panel chart.Panel, note string) {
	steps := curveSteps
	if s.summary.Curve != nil { // it may have a narrow peak, or many waves
		steps *= 3
	}
	if space == cramped {
		steps /= 4
	}
	axis, x := s.inputAxis(input, probe.Resolution(s.fitted, steps))
	section := s.Model.Section(input, at)
	curve := section.Curve(x, s.summary.Level)
	place := value(input)
	response := coordinate(section.Partial)
	lone := len(s.predictors) == 1
	if lone {
		response = actual
	}

	if numeric(s.inputs[input]) {
		panel = chart.Panel{X: axis, Y: s.meanAxis(column(s.Rows, actual), curve.Values)}
		if lone && s.predictsRows() {
			note = s.addPredictionBand(&panel, x, curve.Prediction)
		}
		bands, lines := []chart.Mark{s.confidenceBand(x, curve.Confidence)}, []chart.Mark{fitLine(x, curve.Values)}
		lines[0].Legend = s.fitLegend()
		if s.fan != nil {
			curves := s.fanCurves(input, at, x)
			bands, lines = s.fanBands(x, curves), s.fanLines(x, curves, space)
		}
		panel.Add(bands...)
		note += s.crossedBands(&panel, curve)
		s.observe(&panel, input, place, response, space)
		panel.Add(lines...)
	} else {
		if shown := extremeLevels(curve.Values, space); len(shown) < len(x) {
			place, note = keepLevels(&axis, input, shown)
			curve = section.Curve(shown, s.summary.Level)
			x = positions(len(shown))
		}
		panel = chart.Panel{X: axis, Y: s.meanAxis(column(s.Rows, actual), curve.Values)}
		s.observe(&panel, input, place, response, space)
		bars := s.confidenceBars(x, curve.Confidence)
		if s.fan != nil {
			bars = s.fanBars(x, s.fanCurves(input, at, x))
		}
		panel.Add(bars, fittedLevels(x, curve.Values))
		place = jittered(place)
	}
	if lone && s.New != nil {
		s.markNew(&panel, place)
	}
	return panel, note
}

func fitLine(x, y []float64) chart.Mark {
	return chart.Mark{Shape: chart.Line, Ink: chart.Blue, Legend: "Fit", X: x, Y: y, Loose: true}
}

func fittedLevels(x, y []float64) chart.Mark {
	return chart.Mark{Shape: chart.Diamonds, Ink: chart.Blue, Legend: "Fitted level", X: x, Y: y, Loose: true, Size: 3.4}
}

// keepLevels cuts an input's axis to some of its levels, and returns where the rows then lie along it.
func keepLevels(axis *chart.Axis, input int, shown []float64) (place coordinate, note string) {
	all := axis.Names
	note = fmt.Sprintf("Of the %s levels of %s, the %d lowest and highest are shown. ", words.Whole(len(all)), axis.Label, len(shown)/2)
	axis.Names = each(shown, func(level float64) string { return all[int(level)] })
	place = by(func(p summary.Point) float64 {
		if i := slices.Index(shown, p.Values[input]); i >= 0 {
			return float64(i)
		}
		return math.NaN()
	})
	return place, note
}

// extremeLevels returns as many levels as a panel has room to name: those with the lowest and the highest predictions, in that order.
func extremeLevels(predictions []float64, space room) []float64 {
	most := 24
	if space == cramped {
		most = 12
	}
	levels := positions(len(predictions))
	if len(levels) <= most {
		return levels
	}
	slices.SortStableFunc(levels, func(a, b float64) int { return cmp.Compare(predictions[int(a)], predictions[int(b)]) })
	return slices.Delete(levels, most/2, len(levels)-most/2)
}
