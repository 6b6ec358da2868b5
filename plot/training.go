package plot

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

func (s *scene) lacksLearning() string {
	return needs(s.summary.Verdict != nil && len(s.summary.Verdict.Learning) > 1, "a model from select, or one fitted with --cv 10")
}

func (s *scene) learning() *Picture {
	points := s.summary.Verdict.Learning
	train, held := each(points, func(p summary.LearningPoint) float64 { return p.TrainRMSE }), each(points, func(p summary.LearningPoint) float64 { return p.CVRMSE })
	axis, note := errorAxis("RMSE of "+cmp.Or(s.summary.Verdict.LearningOf, s.summary.Response), train, held, nil)
	panel := chart.Panel{X: chart.Axis{Label: "Training rows", Scale: chart.Whole}, Y: axis}
	panel.Add(errorMarks(each(points, func(p summary.LearningPoint) float64 { return float64(p.Rows) }), train, held, nil, true)...)
	return newPicture("The learning curve", "While the two errors are still closing in on each other, more rows would help.", note, panel)
}

func (s *scene) lacksPath() string {
	return needs(s.history.Path != nil, "a model fitted with --ridge auto or --lasso auto")
}

func (s *scene) path() *Picture {
	path, chosen := s.history.Path, s.summary.Ridge
	if path.Penalty == "lasso" {
		chosen = s.summary.Lasso
	}
	axis := chart.Axis{Label: strings.Replace(path.Penalty, path.Penalty[:1], strings.ToUpper(path.Penalty[:1]), 1) + " penalty", Scale: chart.Log, Reversed: true}
	terms := chart.Panel{X: axis, Y: chart.Axis{Label: "Standardised coefficient"}}
	for j, term := range path.Terms {
		line := chart.Mark{Shape: chart.Line, Ink: chart.Hue(j), X: path.Values, Y: term.Standardised, Size: 1.6, Tag: term.Term}
		if j >= chart.Hues {
			line.Shape = chart.Dashes
		}
		terms.Add(line)
	}
	errors := chart.Panel{X: axis, Y: chart.Axis{Label: "Cross-validated RMSE", Scale: logIfWide(8, path.CVRMSE)}}
	errors.Add(chart.Mark{Shape: chart.Line, Ink: chart.Blue, X: path.Values, Y: path.CVRMSE})
	rule := chart.Mark{Shape: chart.Rule, Ink: chart.Black, Legend: "Chosen: " + words.Number(chosen, 3), X: []float64{max(chosen, path.Values[len(path.Values)-1])}} // 0 is off the axis
	terms.Add(rule)
	errors.Add(rule)
	return newPicture("The penalty path", "As the penalty eases, the coefficients grow from 0; it stops where the held-out error is least.", "", terms, errors)
}

func (s *scene) lacksEpochs() string {
	return needs(len(s.history.Epochs) > 1, "a model fitted in steps, by --solver or --hidden")
}

func (s *scene) loss() *Picture {
	epochs := s.history.Epochs
	sse := each(epochs, func(e summary.Epoch) float64 { return e.SSE })
	panel := chart.Panel{X: chart.Axis{Label: "Epoch", Scale: chart.Whole}, Y: chart.Axis{Label: "Sum of squared errors", Scale: logIfWide(10, sse)}}
	line := chart.Mark{Shape: chart.Line, Ink: chart.Blue, X: each(epochs, func(e summary.Epoch) float64 { return float64(e.Epoch) }), Y: sse}
	if panel.Add(line); len(epochs) <= 20 {
		line.Shape = chart.Dots
		panel.Add(line)
	}
	return newPicture("The loss", "The loss should fall and level off; if it is still falling at the end, the fit needs more epochs.", "", panel)
}

func (s *scene) lacksSteps() string {
	drawable := func(e summary.Epoch) bool {
		return len(e.Coefficients) == 2 && !math.IsNaN(e.Coefficients[0]+e.Coefficients[1])
	}
	epochs := s.history.Epochs
	return needs(len(epochs) > 0 && len(filter(epochs, drawable)) == len(epochs) && len(s.summary.Coefficients) == 2 && s.Model.Spreads() != nil,
		"a linear model with two coefficients, fitted in steps by --solver")
}

func (s *scene) descent() *Picture {
	const steps, contours = 120, 8
	sse, least, _ := s.Model.Loss() // lacksSteps has seen that there are moments
	var path, grid [2][]float64
	for j := range path {
		path[j] = each(s.history.Epochs, func(e summary.Epoch) float64 { return e.Coefficients[j] })
		low, high := extent(path[j], least[j:j+1])
		margin := max(0.3*(high-low), 0.1*math.Abs(high), 1e-9)
		grid[j] = probe.Steps(low-margin, high+margin, steps)
	}
	// The root of the excess loss is a cone, which a grid follows far better than a bowl.
	floor, field := sse(least...), &chart.Field{X: grid[0], Y: grid[1], Title: "Sum of squared errors", Pale: true}
	for _, y := range field.Y {
		field.Z = append(field.Z, each(field.X, func(x float64) float64 { return math.Sqrt(max(sse(x, y)-floor, 0)) })...)
	}
	_, top := extent(field.Z)
	for k := 1.0; k <= contours && top > 0; k++ {
		excess := math.Pow(top*math.Pow(k/(contours+1), 1.5), 2)
		digits := 2 + int(min(math.Log10(1+floor/excess), 14))
		label := words.Number(floor+excess, digits)
		if level, _ := strconv.ParseFloat(label, 64); level > floor {
			field.Levels, field.Labels = append(field.Levels, math.Sqrt(level-floor)), append(field.Labels, label)
		}
	}
	terms, last := s.summary.Coefficients, len(path[0])-1
	panel := chart.Panel{Y: chart.Axis{Label: "Coefficient of " + terms[1].Term}, Field: field}
	if panel.X.Label = "Coefficient of " + terms[0].Term; s.summary.Intercept {
		panel.X.Label = "Intercept"
	}
	panel.Add(
		chart.Mark{Shape: chart.Line, Ink: chart.Vermilion, X: path[0], Y: path[1], Size: 1.4},
		chart.Mark{Shape: chart.Dots, Ink: chart.Vermilion, Legend: "Epochs", X: path[0], Y: path[1], Size: 2.2},
		chart.Mark{Shape: chart.Rings, Ink: chart.Black, X: path[0][:1], Y: path[1][:1], Size: 4.5, Labels: []string{"start"}},
		chart.Mark{Shape: chart.Dots, Ink: chart.Vermilion, X: path[0][last:], Y: path[1][last:], Labels: []string{"epoch " + words.Whole(s.history.Epochs[last].Epoch)}},
		chart.Mark{Shape: chart.Crosses, Ink: chart.Black, Legend: "Least squares", X: least[:1], Y: least[1:], Size: 5},
	)
	return newPicture("The descent", "Each step runs downhill across the contours of the loss, and slows as the valley flattens.", "", panel)
}
