package plot

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

func (s *scene) lacksSteps() string {
	lacksPair := func(e summary.Epoch) bool {
		return len(e.Coefficients) != 2 || math.IsNaN(e.Coefficients[0]+e.Coefficients[1])
	}
	epochs := s.history.Epochs
	hasSteps := len(epochs) > 0 && !slices.ContainsFunc(epochs, lacksPair)
	return needs(hasSteps && len(s.summary.Coefficients) == 2 && s.hasMoments(),
		"a linear model with two coefficients, fitted in steps by --solver")
}

// hasMoments reports whether the model keeps the sums that give its loss at any coefficients.
func (s *scene) hasMoments() bool { return s.fitted.Moments() != nil }

func (s *scene) descent() *Picture {
	sse, least, _ := s.Model.Loss() // lacksSteps has seen that there are moments
	epochs := s.history.Epochs
	x := each(epochs, func(e summary.Epoch) float64 { return e.Coefficients[0] })
	y := each(epochs, func(e summary.Epoch) float64 { return e.Coefficients[1] })

	terms := s.summary.Coefficients
	panel := chart.Panel{
		X:     chart.Axis{Label: "Coefficient of " + terms[0].Term},
		Y:     chart.Axis{Label: "Coefficient of " + terms[1].Term},
		Field: lossField(sse, sse(least...), gridAround(x, least[0]), gridAround(y, least[1])),
	}
	if s.summary.Intercept {
		panel.X.Label = "Intercept"
	}
	last := len(epochs) - 1
	lastLabel := "epoch " + words.Whole(epochs[last].Epoch)
	panel.Add(
		chart.Mark{Shape: chart.Line, Ink: chart.Vermilion, X: x, Y: y, Size: 1.4},
		chart.Mark{Shape: chart.Dots, Ink: chart.Vermilion, Legend: "Epochs", X: x, Y: y, Size: 2.2},
		chart.Mark{Shape: chart.Rings, Ink: chart.Black, X: x[:1], Y: y[:1], Size: 4.5, Labels: []string{"start"}},
		chart.Mark{Shape: chart.Dots, Ink: chart.Vermilion, X: x[last:], Y: y[last:], Labels: []string{lastLabel}},
		chart.Mark{Shape: chart.Crosses, Ink: chart.Black, Legend: "Least squares", X: least[:1], Y: least[1:], Size: 5},
	)
	const caption = "Each step runs downhill across the contours of the loss, and slows as the valley flattens."
	return newPicture("The descent", caption, "", panel)
}

// gridAround returns evenly spaced values of a coefficient that cover its steps and its optimum, with a margin.
func gridAround(steps []float64, optimum float64) []float64 {
	low, high := extent(steps, []float64{optimum})
	margin := max(0.3*(high-low), 0.1*math.Abs(high), 1e-9)
	return probe.Steps(low-margin, high+margin, 120)
}

// lossField returns the contours of the SSE, as those of √(SSE − least).
// That is a cone, which interpolation on a grid follows far better than it does the bowl of the SSE.
func lossField(sse func(...float64) float64, least float64, xs, ys []float64) *chart.Field {
	const contours = 8
	field := &chart.Field{X: xs, Y: ys, Title: "Sum of squared errors", Pale: true}
	for _, y := range ys {
		for _, x := range xs {
			field.Z = append(field.Z, math.Sqrt(max(sse(x, y)-least, 0)))
		}
	}
	_, top := extent(field.Z)
	var sses []float64
	for k := 1.0; k <= contours && top > 0; k++ {
		// Contours are closer near the optimum. Each lies at a round SSE, with enough digits to tell it from the least.
		height := top * math.Pow(k/(contours+1), 1.5)
		excess := height * height
		digits := 2 + int(min(math.Log10(1+least/excess), 13))
		if level := chart.Digits(least+excess, digits); level > least {
			field.Levels = append(field.Levels, math.Sqrt(level-least))
			sses = append(sses, level)
		}
	}
	field.Labels = chart.Numbers(sses)
	return field
}
