package probe

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// TypicalRow returns a typical value of each predictor: the median, or the commonest
// level, of one of the model's own samples. With none, it goes by the model alone. An exposure is 1.
func TypicalRow(m *model.Model, sample *summary.Sample) []float64 {
	at := centres(m)
	fair := fairPoints(sample)
	for i := 0; len(fair) > 0 && i < min(len(at), len(sample.Columns)); i++ {
		values := make([]float64, len(fair))
		for r, p := range fair {
			values[r] = p.Values[i]
		}
		if m.Layout.Inputs[i].Kind.Numeric() {
			at[i] = median(values)
		} else {
			at[i] = commonest(values)
		}
	}
	if exposure := Exposure(m); exposure >= 0 {
		at[exposure] = 1
	}
	return at
}

// TypicalFitted returns the fitted value of the typical row.
func TypicalFitted(m *model.Model, sample *summary.Sample) float64 {
	fitted := math.NaN()
	line := Line{Model: m, At: TypicalRow(m, sample), Input: -1, X: []float64{0}}
	line.each(model.Interval{}, func(e *model.Evaluator, _ int) { fitted = e.Fitted[0] })
	return fitted
}

// fairPoints returns the points of a sample, if there is one, apart from those that were kept for being extreme.
func fairPoints(sample *summary.Sample) []summary.Point {
	if sample == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(sample.Points), func(p summary.Point) bool { return p.Outlier })
}

// median returns the middle value, or the greater of the two.
func median(values []float64) float64 {
	sorted := sortedOrNaN(values)
	return sorted[len(sorted)/2]
}

// sortedOrNaN returns the values that are not missing, in order, or one NaN if all are.
func sortedOrNaN(values []float64) []float64 {
	if sorted := design.SortedPresent(values); len(sorted) > 0 {
		return sorted
	}
	return []float64{math.NaN()}
}

// commonest returns the most frequent level. Of equals, it is the least.
func commonest[T float64 | string](levels []T) T {
	counts := map[T]int{}
	best := levels[0]
	for _, level := range slices.Sorted(slices.Values(levels)) {
		counts[level]++
		if counts[level] > counts[best] {
			best = level
		}
	}
	return best
}

// centres returns typical values from the model alone: the rough median on which it centred a number, and the first level.
func centres(m *model.Model) []float64 {
	at := make([]float64, m.Layout.Predictors)
	for i, extent := range m.Extents {
		if m.Layout.Inputs[i].Kind.Numeric() {
			at[i] = extent.Low/2 + extent.High/2
		}
	}
	for _, x := range m.Layout.Regressors() {
		if x.IsColumn() {
			extent := m.Extents[x.Input()]
			at[x.Input()] = min(max(x.Centre, extent.Low), extent.High)
		}
	}
	return at
}
