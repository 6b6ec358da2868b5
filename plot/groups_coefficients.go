package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// coefficients draws a panel for each term, in which the groups can be compared.
func (m *multiples) coefficients() *Picture {
	const mostTerms = 9
	var terms []string
	var open bool // some value is undetermined
	estimates := map[string][]groupEstimate{}
	for _, g := range m.all.Groups {
		if g.Fit == nil {
			continue
		}
		for _, c := range g.Fit.Coefficients {
			if estimates[c.Term] == nil {
				terms = append(terms, c.Term)
			}
			e := groupEstimate{strings.Join(g.Levels, ", "), c}
			if undetermined(g.Fit, c) {
				e.group += " ?"
				e.Estimate = math.NaN()
				e.Low, e.High = math.NaN(), math.NaN()
				open = true
			}
			estimates[c.Term] = append(estimates[c.Term], e)
		}
	}
	note := ""
	if len(terms) > mostTerms {
		note = fmt.Sprintf("These are the first %d of %s terms. ", mostTerms, words.Whole(len(terms)))
		terms = terms[:mostTerms]
	}
	if len(m.by) == 0 {
		panels := each(terms, func(term string) chart.Panel { return m.processPanel(estimates[term]) })
		const caption = "A slope that rises with the quantile widens the response's spread as it raises it; a level one only shifts it."
		return newPicture("Coefficients, by quantile", caption, note, panels...)
	}
	named := len(m.all.Groups) <= mostNames
	switch {
	case open && named:
		note += "A ? marks a value that the data cannot determine, which is not drawn. "
	case open:
		note += "Values that the data cannot determine are left out. "
	}
	if !named {
		note += "Each panel ranks the groups by its own term."
	}
	panels := each(terms, func(term string) chart.Panel { return m.termPanel(estimates[term], named) })
	const caption = "Groups whose estimates are far apart, beside their intervals, differ in that term by more than chance."
	return newPicture("Coefficients, by "+words.List(m.all.By), caption, note, panels...)
}

type groupEstimate struct {
	group string
	summary.Coefficient
}

// termPanel draws one term's estimates: each beside the name of its group, or else evenly spaced ones in order.
func (m *multiples) termPanel(estimates []groupEstimate, named bool) chart.Panel {
	panel := chart.Panel{Title: estimates[0].Term, X: chart.Axis{Label: "Estimate"}}
	rows, size := positions(len(estimates)), 3.4
	if named {
		panel.Y.Names = each(estimates, func(e groupEstimate) string { return e.group })
	} else {
		estimates, rows = ranked(estimates)
		panel.Y.Label, size = "% of the groups", 1.8
	}
	if m.scenes[0].summary.Curve == nil { // a curve's parameters are compared with each other, not with 0
		panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Grey, X: []float64{0}})
	}
	if slices.ContainsFunc(estimates, func(e groupEstimate) bool { return e.StdError > 0 }) {
		low, high := intervalEnds(estimates)
		legend := m.scenes[0].percent() + " confidence interval"
		panel.Add(chart.Mark{Shape: chart.Spans, Ink: chart.Blue, Size: size / 2, Legend: legend, Y: rows, X: low, To: high})
	}
	values := each(estimates, func(e groupEstimate) float64 { return e.Estimate })
	panel.Add(chart.Mark{Shape: chart.Dots, Ink: chart.Blue, Size: size, Y: rows, X: values})
	return panel
}

// intervalEnds returns those of some estimates. One so far out that it would flatten the others is made infinite, and runs off the axis.
func intervalEnds(estimates []groupEstimate) (low, high []float64) {
	const farthest = 10
	reach := math.Inf(1)
	if widths := filter(each(estimates, func(e groupEstimate) float64 { return e.High - e.Low }), finite); len(widths) > 2 {
		slices.Sort(widths)
		least, greatest := extent(each(estimates, func(e groupEstimate) float64 { return e.Estimate }))
		reach = farthest * (greatest - least + widths[len(widths)/2])
	}
	for _, e := range estimates {
		if e.Estimate-e.Low > reach {
			e.Low = math.Inf(-1)
		}
		if e.High-e.Estimate > reach {
			e.High = math.Inf(1)
		}
		low, high = append(low, e.Low), append(high, e.High)
	}
	return low, high
}

// ranked returns as many estimates as a panel has room for, from the least to the greatest, and the percentage that lies below each.
func ranked(all []groupEstimate) (shown []groupEstimate, percents []float64) {
	const most = 51
	all = filter(all, func(e groupEstimate) bool { return finite(e.Estimate) })
	slices.SortStableFunc(all, func(a, b groupEstimate) int { return cmp.Compare(a.Estimate, b.Estimate) })
	count := min(len(all), most)
	for k := range count {
		rank := k * (len(all) - 1) / max(count-1, 1)
		shown = append(shown, all[rank])
		percents = append(percents, 100*(float64(rank)+0.5)/float64(len(all)))
	}
	return shown, percents
}
