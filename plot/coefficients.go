package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// mostNames is the most rows of a picture that has one for each term.
const mostNames = 30

func (s *scene) lacksCoefficients() string {
	return needs(len(s.summary.Coefficients) > 0, "a linear model")
}

func (s *scene) coefficients() *Picture {
	terms, label, note := slices.Clone(s.summary.Coefficients), "Estimate", ""
	// Estimates in unlike units cannot share an axis.
	spreads := s.Model.Spreads()
	if logIfWide(10, filter(spreads, func(spread float64) bool { return spread > 0 })) == chart.Log {
		for j, spread := range spreads {
			terms[j].Estimate, terms[j].Low, terms[j].High = terms[j].Estimate*spread, terms[j].Low*spread, terms[j].High*spread
		}
		label = "Estimate × the term's standard deviation"
	}
	if s.summary.Intercept && len(terms) > 1 {
		terms = terms[1:]
	}
	if all := len(terms); all > mostNames {
		size := func(c summary.Coefficient) float64 { return math.Abs(c.Estimate) }
		slices.SortStableFunc(terms, func(a, b summary.Coefficient) int { return cmp.Compare(size(b), size(a)) })
		for terms = terms[:mostNames]; len(terms) > 1 && !(size(terms[len(terms)-1]) > 0); {
			terms = terms[:len(terms)-1]
		}
		note = fmt.Sprintf("These are the %d largest of %s terms.", len(terms), words.Whole(all))
	}
	rows := positions(len(terms))
	panel := chart.Panel{X: chart.Axis{Label: label}, Y: chart.Axis{Names: each(terms, func(c summary.Coefficient) string { return c.Term })}}
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Grey, X: []float64{0}})
	caption := "The further a point is from 0, the more its term moves the prediction. This kind of fit has no standard errors."
	if slices.ContainsFunc(terms, func(c summary.Coefficient) bool { return c.StdError > 0 }) {
		caption = "A term whose interval is clear of 0 has an effect beyond chance, given the other terms."
		panel.Add(chart.Mark{
			Shape: chart.Spans, Ink: chart.Blue, Legend: s.percent() + " confidence interval", Y: rows,
			X: each(terms, func(c summary.Coefficient) float64 { return c.Low }), To: each(terms, func(c summary.Coefficient) float64 { return c.High }),
		})
	}
	panel.Add(chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: 3.8, Y: rows, X: each(terms, func(c summary.Coefficient) float64 { return c.Estimate })})
	return newPicture("Coefficients", caption, note, panel)
}

func (s *scene) importances() []summary.Importance {
	if s.summary.Net == nil {
		return nil
	}
	return s.summary.Net.Importance
}

func (s *scene) lacksImportance() string {
	return needs(len(s.importances()) > 0, "a net with several predictors")
}

func (s *scene) importance() *Picture {
	ranked := s.importances()[:min(len(s.importances()), mostNames)]
	rows, rises := positions(len(ranked)), each(ranked, func(in summary.Importance) float64 { return in.Rise })
	panel := chart.Panel{X: chart.Axis{Label: "Rise in RMSE when shuffled"}, Y: chart.Axis{Names: each(ranked, func(in summary.Importance) string { return in.Input })}}
	panel.Add(
		chart.Mark{Shape: chart.Spans, Ink: chart.Blue, Y: rows, X: make([]float64, len(rows)), To: rises},
		chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: 3.8, Y: rows, X: rises},
	)
	return newPicture("Importance", "The longer the line, the more the net relies on that predictor.", "", panel)
}
