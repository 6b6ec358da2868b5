package plot

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// coordinate places some rows along one axis.
type coordinate func([]summary.Point) []float64

// by returns the coordinate that is f of each row.
func by(f func(summary.Point) float64) coordinate {
	return func(points []summary.Point) []float64 { return each(points, f) }
}

func value(column int) coordinate {
	return by(func(p summary.Point) float64 { return p.Values[column] })
}

func actual(points []summary.Point) []float64 {
	return each(points, func(p summary.Point) float64 { return p.Actual })
}

func predicted(points []summary.Point) []float64 {
	return each(points, func(p summary.Point) float64 { return p.Predicted })
}

// column returns a coordinate of every row of a sample, which may be nil.
func column(sample *summary.Sample, c coordinate) []float64 {
	if sample == nil {
		return nil
	}
	return c(sample.Points)
}

// jittered spreads the rows of each level sideways, by the golden ratio, which leaves no clumps.
func jittered(c coordinate) coordinate {
	return func(points []summary.Point) []float64 {
		x := c(points)
		for r, p := range points {
			x[r] += 0.5 * (math.Mod(float64(p.Row.Row)*math.Phi, 1) - 0.5)
		}
		return x
	}
}

// thinned returns all the rows of a sample, or up to so many of its fair ones.
func thinned(sample *summary.Sample, most int) (rows []summary.Point) {
	switch {
	case sample == nil:
		return nil
	case len(sample.Points) <= most:
		return sample.Points
	}
	fair := filter(sample.Points, func(p summary.Point) bool { return !p.Outlier })
	stride := (len(fair)-1)/most + 1
	for r := 0; r < len(fair); r += stride {
		rows = append(rows, fair[r])
	}
	return rows
}

// cloud returns a mark whose points are the smaller and fainter, the more of them there are.
func cloud(shape chart.Shape, ink chart.Ink, legend string, x, y []float64, crowd int) chart.Mark {
	density := math.Log10(float64(max(crowd, 20)) / 20)
	size := max(3.6-0.9*density, 1.6)
	opacity := max(0.95-0.27*density, 0.4)
	return chart.Mark{Shape: shape, Ink: ink, Legend: legend, X: x, Y: y, Size: size, Opacity: opacity}
}

// room says whether a panel has a figure to itself, or is one of many.
type room bool

const (
	ample   room = false
	cramped room = true
)

// scatter adds the scene's training rows and test rows to a panel, with any error bars, and rings any that lost their weight.
func (s *scene) scatter(p *chart.Panel, x, y coordinate, space room) {
	p.Add(s.errorBars(thinned(s.Rows, math.MaxInt), x, y, space))
	scatter(p, s.Rows, s.Test, x, y, space)
	p.Add(s.lostMark(thinned(s.Rows, math.MaxInt), x, y, space))
}

func scatter(p *chart.Panel, training, heldOut *summary.Sample, x, y coordinate, space room) {
	rows := thinned(training, math.MaxInt)
	test := thinned(heldOut, math.MaxInt)
	if space == cramped {
		test = thinned(heldOut, 200)
	}
	legend := ""
	if test != nil {
		legend = "Training rows"
	}
	ink := chart.Black
	if len(rows) > 200 { // so many black points would hide the curve
		ink = chart.Grey
	}
	marks := []chart.Mark{
		cloud(chart.Crosses, chart.Vermilion, "Test rows", x(test), y(test), len(test)),
		cloud(chart.Dots, ink, legend, x(rows), y(rows), len(rows)),
	}
	if len(test) < len(rows) { // the fewer go on top
		slices.Reverse(marks)
	}
	for _, m := range marks {
		if space == cramped {
			m.Size *= 0.8
		}
		p.Add(m)
	}
}
