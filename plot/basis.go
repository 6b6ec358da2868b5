package plot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

const mostBasisColumns = 100

func (s *scene) lacksBasis() string {
	lacking := fmt.Sprintf("a linear model or a net of given sizes, of one number, with up to %d terms or units", mostBasisColumns)
	if len(s.inputs) != 1 || !numeric(s.inputs[0]) {
		return lacking
	}
	columns := s.Model.Section(0, nil).Basis(nil)
	if len(columns) < 2 || len(columns) > mostBasisColumns {
		return lacking
	}
	// A smooth's columns have no coefficients to show, and a picture of their own.
	return needs(columns[0].Learned || len(s.summary.Coefficients) > 1, lacking)
}

// showsWaves reports whether a column is a first harmonic, with few enough periods to follow.
func showsWaves(c summary.BasisColumn) bool {
	const mostCrossings = 8
	crossings := 0
	for i, value := range c.Values[1:] {
		if value*c.Values[i] < 0 {
			crossings++
		}
	}
	return strings.Contains(c.Term, "[sin1]") && crossings <= mostCrossings
}

// basisColumns returns the basis along some values of the input. Where the waves of a Fourier basis
// are too many to follow, it halves the range until they are few, and returns the values that it used.
func (s *scene) basisColumns(x []float64) (shown []float64, columns []summary.BasisColumn, note string) {
	const mostHalvings = 20
	section := s.Model.Section(0, nil)
	columns = section.Basis(x)
	if !strings.Contains(s.summary.Formula, "fourier(") {
		return x, columns, ""
	}
	for range mostHalvings {
		if slices.ContainsFunc(columns, showsWaves) {
			break
		}
		x = probe.Steps(x[len(x)/2], x[len(x)-1], len(x))
		columns = section.Basis(x)
		note = "The waves repeat, so only the end of the range is shown. "
	}
	return x, columns, note
}

// briefTerm names a basis function without its input: "[2]" for spline(age, 4)[2], and "x^2" for age^2.
func briefTerm(term, input string) string {
	if i := strings.LastIndex(term, ")["); i >= 0 {
		return term[i+1:]
	}
	if power, found := strings.CutPrefix(term, input); found {
		return "x" + power
	}
	return term
}

func (s *scene) basis() *Picture {
	const mostNamed = 2 * chart.Hues
	axis, x := s.inputAxis(0, curveSteps/2)
	x, columns, note := s.basisColumns(x)
	plain := chart.Panel{Title: "Basis functions", X: axis, Y: chart.Axis{Label: "Value"}}
	weighted := chart.Panel{Title: "Weighted, and summed", X: axis, Y: chart.Axis{Label: s.fittedName()}}
	sum := make([]float64, len(x))
	powers := slices.ContainsFunc(columns, func(c summary.BasisColumn) bool { return strings.Contains(c.Term, "^") })
	if powers {
		note += "Powers are centred, as the solver sees them, and each function is scaled to a peak of 1. "
	}
	for j, c := range columns {
		line := chart.Mark{Shape: chart.Line, Ink: chart.Hue(j), X: x, Y: c.Values, Size: 1.3}
		if j/chart.Hues%2 == 1 { // each second round of the hues is dashed
			line.Shape = chart.Dashes
		}
		if len(columns) <= mostNamed {
			line.Legend, line.Brief = c.Term, briefTerm(c.Term, axis.Label)
		}
		low, high := extent(c.Values)
		if peak := max(-low, high); powers && peak > 0 {
			line.Y = each(c.Values, func(y float64) float64 { return y / peak })
		}
		plain.Add(line)
		line.Y = c.Weighted
		weighted.Add(line)
		for r, y := range c.Weighted {
			sum[r] += y
		}
	}
	if s.family == nil { // a link may send a response to infinity
		s.scatter(&weighted, value(0), onFittedScale, cramped)
		note += s.sampleNote()
	}
	weighted.Add(chart.Mark{Shape: chart.Line, Ink: chart.Black, Legend: "Sum", X: x, Y: sum, Size: 2.4})
	caption := "The fit is a sum of fixed shapes, and fitting only chooses how much of each to take."
	if columns[0].Learned {
		plain.Title = "Hidden units"
		caption = "The fit is a sum of shapes that it learned: training chooses where each one bends, and how much of it to take."
	}
	return newPicture("The basis", caption, note, plain, weighted)
}
