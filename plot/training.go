package plot

import (
	"cmp"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/summary"
)

func (s *scene) lacksLearning() string {
	return needs(s.summary.Verdict != nil && len(s.summary.Verdict.Learning) > 1, "a model from select, or one fitted with --cv 10")
}

func (s *scene) learning() *Picture {
	points := s.summary.Verdict.Learning
	series := errorSeries{
		train: each(points, func(p summary.LearningPoint) float64 { return p.TrainRMSE }),
		cv:    each(points, func(p summary.LearningPoint) float64 { return p.CVRMSE }),
	}
	rows := each(points, func(p summary.LearningPoint) float64 { return float64(p.Rows) })
	label := "RMSE of " + cmp.Or(s.summary.Verdict.LearningOf, s.summary.Response)
	if s.summary.Robust != nil {
		label = "Robust " + label
	}
	if s.ofQuantile() {
		label = "Pinball loss"
	}
	if s.family != nil { // the points hold its root
		label = "Mean deviance"
		floats.Mul(series.train, series.train)
		floats.Mul(series.cv, series.cv)
	}
	axis, note := series.axis(label)
	panel := chart.Panel{X: chart.Axis{Label: "Training rows", Scale: chart.Whole}, Y: axis}
	panel.Add(series.marks(rows, true)...)
	return newPicture("The learning curve", "While the two errors are still closing in on each other, more rows would help.", note, panel)
}

func (s *scene) lacksPath() string {
	return needs(s.history.Path != nil, "a model fitted with --ridge auto or --lasso auto")
}

// chosenPenalty returns the name of the penalty that the path varies, and the value that the model took.
func (s *scene) chosenPenalty() (name string, value float64) {
	if s.history.Path.Penalty == "lasso" {
		return "Lasso", s.summary.Lasso
	}
	return "Ridge", s.summary.Ridge
}

func (s *scene) path() *Picture {
	path := s.history.Path
	name, chosen := s.chosenPenalty()
	axis := chart.Axis{Label: name + " penalty", Scale: chart.Log, Reversed: true}
	terms := chart.Panel{X: axis, Y: chart.Axis{Label: "Standardised coefficient"}}
	for j, term := range path.Terms {
		line := chart.Mark{Shape: chart.Line, Ink: chart.Hue(j), X: path.Values, Y: term.Standardised, Size: 1.6, Tag: term.Term}
		if j >= chart.Hues {
			line.Shape = chart.Dashes
		}
		terms.Add(line)
	}
	label, held := "Cross-validated RMSE", path.CVRMSE
	if path.CVMeanDeviance != nil {
		label, held = "Cross-validated mean deviance", path.CVMeanDeviance
	}
	errors := chart.Panel{X: axis, Y: chart.Axis{Label: label, Scale: logIfWide(8, held)}}
	errors.Add(chart.Mark{Shape: chart.Line, Ink: chart.Blue, X: path.Values, Y: held})
	// A penalty of 0 has no place on a log scale, so it is marked at the smallest on the path.
	smallest := path.Values[len(path.Values)-1]
	rule := chart.Mark{Shape: chart.Rule, Ink: chart.Black, Legend: "Chosen: " + words.Number(chosen, 3), X: []float64{max(chosen, smallest)}}
	terms.Add(rule)
	errors.Add(rule)
	const caption = "As the penalty eases, the coefficients grow from 0; it stops where the held-out error is least."
	return newPicture("The penalty path", caption, "", terms, errors)
}

func (s *scene) lacksEpochs() string {
	return needs(len(s.history.Epochs) > 1, "a model fitted in steps, by --solver or --hidden")
}

func (s *scene) loss() *Picture {
	epochs := s.history.Epochs
	sse := each(epochs, func(e summary.Epoch) float64 { return e.SSE })
	panel := chart.Panel{
		X: chart.Axis{Label: "Epoch", Scale: chart.Whole},
		Y: chart.Axis{Label: "Sum of squared errors", Scale: logIfWide(10, sse)},
	}
	if s.family != nil {
		panel.Y.Label = "Deviance"
	}
	numbers := each(epochs, func(e summary.Epoch) float64 { return float64(e.Epoch) })
	line := chart.Mark{Shape: chart.Line, Ink: chart.Blue, X: numbers, Y: sse}
	panel.Add(line)
	if len(epochs) <= 20 {
		line.Shape = chart.Dots
		panel.Add(line)
	}
	caption := "The loss falls as the fit learns. The fit chose for itself when to stop."
	if s.summary.Solver.Stop == string(descent.EpochsDone) {
		caption = "The loss should fall and level off; if it is still falling at the end, the fit needs more epochs."
	}
	return newPicture("The loss", caption, "", panel)
}
