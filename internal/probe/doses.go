package probe

import (
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
)

// IsDoseResponse reports whether a model is a logistic curve, which is symmetric, or nearly so, in the logarithm of its dose.
func IsDoseResponse(m *model.Model) bool {
	c := m.Layout.Curve
	return c != nil && c.Shape != nil && strings.HasPrefix(c.Shape.Name, "logistic")
}

// SuitsLogAxis reports whether a model is a curve, and some values of an input are like a series of dilutions:
// none is negative, they span decades, and they would crowd the start of a linear axis.
func SuitsLogAxis(m *model.Model, values []float64) bool {
	doses := slices.Compact(design.SortedPresent(values))
	if len(doses) > 0 && doses[0] == 0 { // the control
		doses = doses[1:]
	}
	if m.Layout.Curve == nil || len(doses) < 3 || doses[0] < 0 {
		return false
	}
	leastRatio := 100.0
	if IsDoseResponse(m) {
		leastRatio = 10
	}
	low := doses[0]
	middle := doses[(len(doses)-1)/2]
	high := doses[len(doses)-1]
	// The median's share of the way along each axis: it should be nearer to a half on the log one.
	linear, log := (middle-low)/(high-low), math.Log(middle/low)/math.Log(high/low)
	return high >= leastRatio*low && linear < 0.25 && math.Abs(log-0.5) < math.Abs(linear-0.5)
}

// LogSteps returns so many values, evenly spaced on a log scale from the least positive value to the greatest, after any 0.
func LogSteps(values []float64, n int) []float64 {
	positive := slices.DeleteFunc(design.SortedPresent(values), func(x float64) bool { return x <= 0 })
	steps := Steps(math.Log(positive[0]), math.Log(positive[len(positive)-1]), n)
	for i, step := range steps {
		steps[i] = math.Exp(step)
	}
	if slices.Contains(values, 0) {
		return slices.Insert(steps, 0, 0)
	}
	return steps
}
