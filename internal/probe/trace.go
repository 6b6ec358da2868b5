package probe

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/summary"
)

// Trace is a cohort's mean fitted value along one input: over all its rows, and over each group of them.
type Trace struct {
	Split
	Overall []float64
	Curves  [][]float64

	response *design.Response
	along    int
	x        []float64
	levels   bool
}

// Trace follows an input through some values.
func (c Cohort) Trace(input int, x []float64) Trace {
	t := Trace{Split: whole, along: input}
	if !c.has(input) {
		t.Overall = slices.Repeat([]float64{math.NaN()}, len(x))
		t.Curves = [][]float64{t.Overall}
		return t
	}
	t.x = x
	t.response = &c.model.Layout.Response
	const mostValues, fewestRows = 1 << 20, 16
	rows := min(len(c.columns[input]), max(mostValues/max(len(x), 1), fewestRows))
	fitted := c.fitted(input, x, rows)
	t.Split = c.bestSplit(input)
	t.levels = c.levels(input) != nil
	t.Overall = c.groupMeans(fitted, whole)[0]
	t.Curves = c.groupMeans(fitted, t.Split)
	return t
}

// groupMeans turns values by step and row into their means by group and step.
func (c Cohort) groupMeans(values [][]float64, split Split) [][]float64 {
	curves := make([][]float64, split.count())
	groups := c.groups(split)
	for _, step := range values {
		means := make([]mean, len(curves))
		for r, value := range step {
			means[groups[r]].add(value)
		}
		for g := range curves {
			curves[g] = append(curves[g], means[g].value())
		}
	}
	return curves
}

// Restored returns fitted values in the response's own units.
func (t Trace) Restored(fitted []float64) []float64 {
	if t.response == nil { // the trace is of no input
		return slices.Clone(fitted)
	}
	restored := make([]float64, len(fitted))
	for i, value := range fitted {
		restored[i] = t.response.Restore(value)
	}
	return restored
}

// Partial returns each row's curve at the row's own value, plus its residual, in the response's own units.
func (t Trace) Partial(rows []summary.Point) []float64 {
	sums := slices.Repeat([]float64{math.NaN()}, len(rows))
	for r, row := range rows {
		if len(t.x) == 0 || max(t.along, t.Input) >= len(row.Values) {
			continue
		}
		group := 0
		if t.Input >= 0 {
			group = t.of(row.Values[t.Input])
		}
		sums[r] = t.at(t.Curves[group], row.Values[t.along]) + Residual(t.response, row)
	}
	return t.Restored(sums)
}

// at looks a level up in a curve, or interpolates a number.
func (t Trace) at(curve []float64, value float64) float64 {
	if t.levels {
		if k := slices.Index(t.x, value); k >= 0 {
			return curve[k]
		}
		return math.NaN()
	}
	k, found := slices.BinarySearch(t.x, value)
	if found || k == 0 || k == len(t.x) {
		return curve[min(k, len(t.x)-1)]
	}
	share := (value - t.x[k-1]) / (t.x[k] - t.x[k-1])
	return (1-share)*curve[k-1] + share*curve[k]
}
