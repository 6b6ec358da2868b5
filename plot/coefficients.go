package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// mostNames is the most rows of a picture that has one for each term.
const mostNames = 30

func (s *scene) lacksCoefficients() string {
	terms := s.summary.Coefficients
	if s.summary.ShowsIntercept() && len(terms) > 1 {
		terms = terms[1:]
	}
	if bounded, _ := s.boundedTerms(terms); len(bounded) < len(terms) {
		return needs(len(bounded) > 0, "a term with a finite estimate, and the rows are separated")
	}
	return needs(slices.ContainsFunc(terms, estimated), "a linear model")
}

func (s *scene) coefficients() *Picture {
	if study := s.eventStudy(); study != nil {
		return study
	}
	if s.summary.Curve != nil {
		return s.parameters()
	}
	terms, label, scalingNote := s.comparableTerms()
	if s.summary.ShowsIntercept() && len(terms) > 1 {
		terms = terms[1:]
	}
	terms, note := s.boundedTerms(terms)
	terms = filter(terms, estimated)
	if all := len(terms); all > mostNames {
		terms = largestTerms(terms)
		note += fmt.Sprintf("These are the %d largest of %s terms. ", len(terms), words.Whole(all))
	}
	slices.SortStableFunc(terms, func(a, b summary.Coefficient) int { return cmp.Compare(b.Estimate, a.Estimate) })
	note += scalingNote
	rows := positions(len(terms))
	names := each(terms, func(c summary.Coefficient) string { return c.Term })
	panel := chart.Panel{X: chart.Axis{Label: label}, Y: chart.Axis{Names: names}}
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Grey, X: []float64{0}})
	caption := "The further a point is from 0, the more its term moves the prediction. This kind of fit has no standard errors."
	if hasStdErrors(terms) {
		caption = "A term whose interval is clear of 0 has an effect beyond chance, given the other terms."
		low := each(terms, func(c summary.Coefficient) float64 { return c.Low })
		high := each(terms, func(c summary.Coefficient) float64 { return c.High })
		panel.Add(chart.Mark{Shape: chart.Spans, Ink: chart.Blue, Legend: s.percent() + " confidence interval", Y: rows, X: low, To: high})
	}
	estimates := each(terms, func(c summary.Coefficient) float64 { return c.Estimate })
	panel.Add(chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: 3.8, Y: rows, X: estimates})
	return newPicture("Coefficients", caption, note, panel)
}

// boundedTerms leaves out the terms that separate the rows, and names them in a note.
func (s *scene) boundedTerms(terms []summary.Coefficient) (bounded []summary.Coefficient, note string) {
	if s.summary.Family == nil || s.summary.Family.Separation == nil {
		return terms, ""
	}
	unbounded := s.summary.Family.Separation.Terms
	bounded = filter(terms, func(c summary.Coefficient) bool { return !slices.Contains(unbounded, c.Term) })
	return bounded, "Not shown, since they separate the rows and have no finite estimate: " + words.List(unbounded) + ". "
}

func hasStdErrors(terms []summary.Coefficient) bool {
	return slices.ContainsFunc(terms, func(c summary.Coefficient) bool { return c.StdError > 0 })
}

func estimated(c summary.Coefficient) bool { return !math.IsNaN(c.Estimate) }

// comparableTerms returns the coefficients, the label of their axis and a note. Estimates in unlike units cannot share an axis,
// so each is multiplied by a typical change in its column, if those differ more than tenfold.
func (s *scene) comparableTerms() (terms []summary.Coefficient, label, note string) {
	terms = slices.Clone(s.summary.Coefficients)
	changes, switches := probe.Changes(s.fitted)
	if len(changes) != len(terms) || !spansRatio(10, filter(changes, func(change float64) bool { return change > 0 })) {
		for j := range terms {
			terms[j].Term = probe.WithUnit(s.fitted, terms[j].Term)
		}
		if s.family != nil {
			return terms, "Estimate, in " + s.fittedName(), ""
		}
		return terms, "Estimate", ""
	}
	for j, change := range changes {
		terms[j].Estimate *= change
		terms[j].Low *= change
		terms[j].High *= change
	}
	if switches {
		return terms, "Change in " + s.fittedName(), "A number rises by its standard deviation, and a level or a 0/1 column from 0 to 1."
	}
	return terms, "Estimate × the term's standard deviation", ""
}

// largestTerms sorts more than mostNames terms by size, and keeps the largest, apart from those that are 0.
func largestTerms(terms []summary.Coefficient) []summary.Coefficient {
	size := func(c summary.Coefficient) float64 { return math.Abs(c.Estimate) }
	slices.SortStableFunc(terms, func(a, b summary.Coefficient) int { return cmp.Compare(size(b), size(a)) })
	kept := 1
	for kept < mostNames && size(terms[kept]) > 0 {
		kept++
	}
	return terms[:kept]
}

func (s *scene) lacksImportance() string {
	return needs(len(s.summary.Importances()) > 0, "a net with several predictors")
}

func (s *scene) importance() *Picture {
	ranked := s.summary.Importances()
	ranked = ranked[:min(len(ranked), mostNames)]
	rows := positions(len(ranked))
	names := each(ranked, func(in summary.Importance) string { return in.Input })
	rises := each(ranked, func(in summary.Importance) float64 { return in.Rise })
	panel := chart.Panel{X: chart.Axis{Label: "Rise in " + s.measure() + " when shuffled"}, Y: chart.Axis{Names: names}}
	panel.Add(
		chart.Mark{Shape: chart.Spans, Ink: chart.Blue, Y: rows, X: make([]float64, len(rows)), To: rises},
		chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: 3.8, Y: rows, X: rises},
	)
	return newPicture("Importance", "The longer the line, the more the net relies on that predictor.", "", panel)
}
