package probe

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// Shapes returns what a smooth adds to the fitted value, with intervals of some level: one for each level that it is by.
func Shapes(m *model.Model, s *design.Smooth, level float64) (shapes []summary.Shape) {
	l := m.Layout
	if s.Random() {
		levels := l.Levels[l.Groups[l.Effects[s.From].Group].Categories[0]]
		shape := summary.Shape{Term: s.Label, Levels: slices.Clone(levels.Seen())}
		for k := range shape.Levels {
			addValue(&shape, m, linear.Only(l.Starts[s.From]+k), level)
		}
		return []summary.Shape{shape}
	}
	var axes []summary.ShapeAxis
	for _, k := range s.Bases {
		axes = append(axes, summary.ShapeAxis{Name: l.Arguments[l.Bases[k].Argument].Label, Values: grid(&l.Bases[k], len(s.Bases))})
	}
	rows := gridRows(l, s, axes)
	for cell := range l.EffectWidth(s.From) {
		shape := summary.Shape{Term: s.Label, Axes: axes}
		if by := l.Cell(l.Starts[s.From]+cell, s.From); by != nil {
			shape.By = by[0]
		}
		for _, row := range rows {
			var columns linear.Combination
			for e, value := range row {
				if value != 0 {
					columns = append(columns, linear.Entry{Index: l.Starts[s.From+e] + cell, Weight: dd.Of(value)})
				}
			}
			addValue(&shape, m, columns, level)
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

// grid returns values from one end of a basis to the other. A curve's include its knots, which crowd where the rows do.
func grid(b *design.Basis, numbers int) []float64 {
	const alongCurve, alongSurface = 161, 41
	knots := b.State
	if b.Spline.Period > 0 {
		knots = []float64{0, b.Spline.Period}
	}
	if numbers > 1 {
		return slices.Compact(Steps(knots[0], knots[len(knots)-1], alongSurface))
	}
	values := append(Steps(knots[0], knots[len(knots)-1], alongCurve), knots...)
	slices.Sort(values)
	return slices.Compact(values)
}

// gridRows returns a smooth's effects at each point of a grid. A number that multiplies it is held at 1.
func gridRows(l *design.Layout, s *design.Smooth, axes []summary.ShapeAxis) [][]float64 {
	unit := 1.0
	for _, p := range l.Effects[s.From].Powers {
		unit *= math.Pow(l.Frame(p.Variable).Scale(), float64(p.Degree))
	}
	rows := [][]float64{{unit}}
	for k, axis := range axes {
		b := &l.Bases[s.Bases[k]]
		columns := make([]float64, b.Columns)
		var products [][]float64
		for _, x := range axis.Values {
			b.Spline.Eval(columns, x)
			for _, row := range rows {
				var product []float64
				for _, column := range columns {
					for _, value := range row {
						product = append(product, column*value)
					}
				}
				products = append(products, product)
			}
		}
		rows = products
	}
	return rows
}

// addValue appends a sum of the model's columns to a shape.
func addValue(shape *summary.Shape, m *model.Model, columns linear.Combination, level float64) {
	estimate := math.NaN()
	stdError := math.NaN()
	critical := math.NaN()
	if p := m.Parameters(); p != nil {
		scale := m.Layout.TargetFrame().Scale()
		estimate = 0
		for _, e := range columns {
			estimate += e.Weight.Hi * p.Values[e.Index] / scale
		}
		if p.Covariance.DF > 0 {
			stdError, critical = p.Covariance.StdError(columns)/scale, linear.TCritical(level, p.Covariance.DF)
		}
	}
	shape.Estimates, shape.StdErrors = append(shape.Estimates, estimate), append(shape.StdErrors, stdError)
	shape.Low, shape.High = append(shape.Low, estimate-critical*stdError), append(shape.High, estimate+critical*stdError)
}
