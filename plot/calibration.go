package plot

import (
	"cmp"
	"fmt"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

func (s *scene) lacksRates() string {
	return cmp.Or(needs(s.family != nil, "a model fitted with --family"), s.lacksRows(),
		needs(s.Rows != nil && s.Rows.Rates != nil, "rows that hold the response"))
}

func (s *scene) calibration() *Picture {
	marks := s.binMarks(byPrediction, predicted, actual)
	var values [][]float64
	for _, m := range marks {
		values = append(values, m.X)
		if !m.Loose {
			values = append(values, m.Y)
		}
	}
	scale := logIfWide(50, values...)
	if low, high := extent(values...); s.binomial() && high > 0.5 || low < 1e-9*high {
		scale = chart.Linear
	}
	panel := chart.Panel{
		X: chart.Axis{Label: "Predicted " + s.meanName(), Scale: scale},
		Y: chart.Axis{Label: "Observed " + s.meanName(), Scale: scale},
	}
	panel.Add(diagonal("Perfect calibration", values...))
	panel.Add(marks...)
	const caption = "Rows with like predictions are binned together. Points on the line mean that the predictions can be taken at face value."
	return newPicture("Calibration", caption, s.binsNote(), panel)
}

func rocOf(sample *summary.Sample) *summary.ROC {
	if sample == nil || sample.Rates == nil {
		return nil
	}
	return sample.Rates.ROC
}

func (s *scene) lacksROC() string {
	return cmp.Or(needs(s.binomial(), "a model fitted with --family binomial"), s.lacksRows(),
		needs(rocOf(s.Rows) != nil, "rows with both outcomes"))
}

func (s *scene) roc() *Picture {
	own := rocOf(s.Rows)
	panel := chart.Panel{
		Title: fmt.Sprintf("AUC %.3f", own.AUC),
		X:     chart.Axis{Label: "False positive rate"},
		Y:     chart.Axis{Label: "True positive rate"},
	}
	chance := diagonal("Chance", []float64{0, 1})
	chance.Ink, chance.Size = chart.Grey, 1
	panel.Add(chance, chart.Mark{Shape: chart.Line, Ink: chart.Blue, Legend: "Training rows", X: own.FalsePositives, Y: own.TruePositives})
	note := ""
	if test := rocOf(s.Test); test != nil {
		panel.Title += fmt.Sprintf(", test %.3f", test.AUC)
		panel.Add(chart.Mark{Shape: chart.Dashes, Ink: chart.Vermilion, Legend: "Test rows", X: test.FalsePositives, Y: test.TruePositives})
	} else if s.Test != nil {
		note = "The test rows have only one outcome, and so no curve."
	}
	const caption = "The nearer the curve comes to the top left, the better the model tells the outcomes apart. " +
		"The area under it is the chance that an event has a higher prediction than a non-event."
	return newPicture("The ROC curve", caption, note, panel)
}
