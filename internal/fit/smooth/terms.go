package smooth

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// coordinate is a column of the penalised problem: a weighted sum of some of the layout's, which are evenly spaced.
type coordinate struct {
	first, stride int
	weights       []float64
	// mode is what those were before they were centred.
	mode
}

// only returns the coordinate that is one column of the layout.
func only(column int) coordinate {
	one := []float64{1}
	return coordinate{column, 1, one, mode{weights: one}}
}

// dot returns the product with a vector over the layout's columns.
func (c *coordinate) dot(x []float64) float64 { return c.product(c.weights, x) }

func (c *coordinate) product(weights, x []float64) (sum float64) {
	if c.stride == 1 {
		return kernel.Dot(weights, x[c.first:])
	}
	for k, weight := range weights {
		sum += weight * x[c.first+k*c.stride]
	}
	return sum
}

// addTo adds a multiple of the coordinate to such a vector.
func (c *coordinate) addTo(x []float64, multiple float64) {
	for k, weight := range c.weights {
		x[c.first+k*c.stride] += multiple * weight
	}
}

// in returns the coordinate's multiple in some stable coefficients.
// Centring does not change that, since a mode is orthogonal to the constant.
func (c *coordinate) in(stable []float64) float64 {
	return c.product(c.mode.weights, stable) / kernel.Dot(c.mode.weights, c.mode.weights)
}

// term is a random intercept, or one curve or surface: a smooth, or one level of a smooth that is by a category.
type term struct {
	*design.Smooth
	label string
	// column is the layout's first for it. A curve's others follow at the stride.
	column, stride int
	coordinates    []coordinate
	// from and to bound its columns in the problem. The random intercept that is the problem's Levels has none.
	from, to int
	// weight is the position of a random intercept's among the problem's, or −1 if the rows cannot tell its variance.
	weight int
	// groups counts the levels of a random intercept that have rows.
	groups int
}

// meansOf returns those of the columns.
func meansOf(sums *linear.System) []float64 {
	l := sums.Layout
	means := make([]float64, len(l.Effects)) // over all the levels
	for column, e := range l.Columns() {
		means[e] += sums.Totals.Hi[column] / sums.Weight.Hi
	}
	return means
}

// curvesOf returns the terms of a smooth. Each has a mean of 0 over all the rows, unless a number multiplies it.
func curvesOf(l *design.Layout, s *design.Smooth, means []float64) (terms []*term) {
	modes := modesOf(l, s)
	var coordinates []coordinate
	for k, m := range modes {
		if k == 0 && !s.Scaled || repeats(l, s, m) {
			continue
		}
		c := coordinate{weights: slices.Clone(m.weights), mode: m}
		if !s.Scaled {
			constant := modes[0].weights
			floats.AddScaled(c.weights, -kernel.Dot(m.weights, means[s.From:s.To])/slices.Max(constant), constant)
		}
		coordinates = append(coordinates, c)
	}
	levels := l.EffectWidth(s.From)
	for level := range levels {
		t := &term{Smooth: s, label: s.Label, column: l.Starts[s.From] + level, stride: levels, coordinates: slices.Clone(coordinates)}
		for _, name := range l.Cell(t.column, s.From) {
			t.label += "[" + name + "]"
		}
		for k := range t.coordinates {
			t.coordinates[k].first, t.coordinates[k].stride = t.column, t.stride
		}
		terms = append(terms, t)
	}
	return terms
}

// repeats reports whether a mode of a surface changes along only one number, which has a curve of its own.
// So s(a) + s(b) + s(a, b) leaves the surface with the interaction.
func repeats(l *design.Layout, s *design.Smooth, m mode) bool {
	if len(s.Bases) < 2 || s.Scaled {
		return false
	}
	for axis, b := range s.Bases {
		isCurve := func(other design.Smooth) bool {
			return len(other.Bases) == 1 && !other.Scaled && l.Bases[other.Bases[0]].Argument == l.Bases[b].Argument &&
				l.Effects[other.From].Group == l.Effects[s.From].Group
		}
		if m.flat[1-axis] && slices.ContainsFunc(l.Smooths, isCurve) {
			return true
		}
	}
	return false
}

// randomOf returns the term of a random intercept.
func randomOf(sums *linear.System, s *design.Smooth, knownVariance bool) *term {
	l := sums.Layout
	t := &term{Smooth: s, label: s.Label, column: l.Starts[s.From], stride: 1}
	for column := t.column; column < l.Starts[s.To]; column++ {
		t.coordinates = append(t.coordinates, only(column))
		if sums.At(column, column) > 1e-14*sums.Weight.Hi { // a fold's sums are differences
			t.groups++
		}
	}
	// One group cannot be told from the intercept, nor a group for each row from the noise.
	if t.groups < 2 || int64(t.groups) >= sums.Rows && !knownVariance {
		t.coordinates, t.weight = nil, -1
	}
	return t
}
