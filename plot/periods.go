package plot

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/summary"
)

// period is a level of an event study. The baseline's coefficient is 0, with no error.
type period struct {
	summary.Coefficient
	at float64
}

// periods returns the first term that is an event study, in order, and the positions of its coefficients.
// That is a category of numbers with a baseline that the formula names, as in C(rel, ref=-1).
func (s *scene) periods() (category *design.Category, periods []period, from, to int) {
	l := s.fitted.Layout
	hidden := l.Width() - len(s.summary.Coefficients)
	for e, effect := range l.Effects {
		categories := l.Groups[effect.Group].Categories
		if len(categories) != 1 || !effect.Contrast[0] || l.Categories[categories[0]].Baseline == "" || l.EffectWidth(e) < 2 {
			continue
		}
		from, to = l.Starts[e]-hidden, l.Starts[e+1]-hidden
		terms := append([]summary.Coefficient{{Low: math.NaN(), High: math.NaN()}}, s.summary.Coefficients[from:to]...)
		periods = nil
		for k, level := range l.Levels[categories[0]].Levels {
			if at, isNumber := design.CodeValue(level); isNumber {
				periods = append(periods, period{terms[k], at})
			}
		}
		if len(periods) == len(terms) {
			return &l.Categories[categories[0]], periods, from, to
		}
	}
	return nil, nil, 0, 0
}

// eventStudy draws the periods along the axis, or returns nil if the model has none.
func (s *scene) eventStudy() *Picture {
	category, periods, from, to := s.periods()
	if category == nil {
		return nil
	}
	baseline := periods[0].at
	slices.SortFunc(periods, func(a, b period) int { return cmp.Compare(a.at, b.at) })
	panel := chart.Panel{X: chart.Axis{Label: category.Name, Scale: chart.Whole}, Y: chart.Axis{Label: "Effect on " + s.fittedName()}}
	intervals := chart.Mark{Shape: chart.Bars, Ink: chart.Blue, Legend: s.percent() + " confidence interval"}
	estimates := chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: 3.8}
	for _, p := range periods {
		if p.at != math.Trunc(p.at) {
			panel.X.Scale = chart.Linear
		}
		if p.StdError > 0 {
			intervals.X = append(intervals.X, p.at)
			intervals.Y, intervals.To = append(intervals.Y, p.Low), append(intervals.To, p.High)
		}
		if p.at != baseline {
			estimates.X, estimates.Y = append(estimates.X, p.at), append(estimates.Y, p.Estimate)
		}
	}
	panel.Add(
		chart.Mark{Shape: chart.Rule, Ink: chart.Grey, Y: []float64{0}}, intervals, estimates,
		chart.Mark{Shape: chart.Rings, Ink: chart.Black, Size: 3.8, Legend: "Baseline", X: []float64{baseline}, Y: []float64{0}},
	)
	var others []string
	for j, c := range s.summary.Coefficients {
		if (j < from || j >= to) && (j > 0 || !s.summary.ShowsIntercept()) {
			others = append(others, c.Term)
		}
	}
	note := ""
	if others != nil {
		note = "The model also has " + words.List(others) + "."
	}
	caption := "Each point is the effect at one value of " + category.Name + ", measured from the baseline, given the other terms."
	return newPicture("Coefficients", caption, note, panel)
}
