package summary

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// How much of the groups a summary shows, so that it stays short for any number.
const (
	groupsInFull   = 4  // each has its own summary
	groupsListed   = 30 // each has a row
	termsListed    = 5  // across that row
	figuresSpread  = 30 // each has a row of its spread over the groups
	failuresListed = 5
)

// String returns the summary as the command prints it, without the warnings.
// A few groups are shown in full, more in a row each, and many by the spread of their figures.
func (s Groups) String() string {
	head := words.Printable(s.Formula()) + "\n" + s.Method() + "\n"
	for _, line := range s.RowNotes() {
		head += words.Printable(line) + "\n"
	}
	sections := []string{head}
	if len(s.Groups) <= groupsInFull {
		for _, g := range s.fitted() {
			sections = append(sections, "── "+words.Printable(s.Label(g))+" ──\n"+g.text()+"\n")
		}
	} else {
		sections = append(sections, s.Table().String())
	}
	if failures := s.Failures(); failures != nil {
		sections = append(sections, strings.Join(failures, "\n")+"\n")
	}
	return strings.TrimSuffix(strings.Join(sections, "\n"), "\n")
}

// RowNotes is [Fit.RowNotes] for the whole table.
func (s Groups) RowNotes() []string {
	return Fit{Where: s.Where, RowsExcluded: s.RowsExcluded, Reading: s.Reading}.RowNotes()
}

func (g Group) text() string {
	if g.Candidates != nil {
		return Selection{Candidates: g.Candidates, Best: *g.Fit, Folds: g.Folds}.String()
	}
	return g.Fit.String()
}

func (s Groups) fitted() []Group {
	return slices.DeleteFunc(slices.Clone(s.Groups), func(g Group) bool { return g.Fit == nil })
}

// Label names a group, as in "store A, item 7".
func (s Groups) Label(g Group) string {
	var parts []string
	for c, level := range g.Levels[:min(len(g.Levels), len(s.By))] {
		parts = append(parts, s.By[c]+" "+level)
	}
	return strings.Join(parts, ", ")
}

// shared returns the text that every fit has, or "" if they differ.
func (s Groups) shared(text func(*Fit) string) (common string) {
	for _, g := range s.Groups {
		switch {
		case g.Fit == nil:
		case common == "":
			common = text(g.Fit)
		case common != text(g.Fit):
			return ""
		}
	}
	return common
}

// Formula returns the one that the groups share, or says that each has its own.
func (s Groups) Formula() string {
	return cmp.Or(s.shared(func(f *Fit) string { return f.Formula }), "Each group has its own formula")
}

// Method says how the groups were fitted, and to how many rows.
func (s Groups) Method() string {
	var rows int64
	fitted := s.fitted()
	for _, g := range fitted {
		if g.Fit.Quantile == nil || fitted[0].Fit.Quantile == nil || g.Fit.Quantile.Quantile == fitted[0].Fit.Quantile.Quantile {
			rows += g.Fit.Rows // the other quantiles have the same rows
		}
	}
	title := cmp.Or(s.shared((*Fit).kind), s.shared(func(f *Fit) string { return f.Title }), "A model")
	text := fmt.Sprintf("%s for each %s: %s, %s", title, words.Printable(words.List(s.By)),
		words.Count(len(s.Groups), "group"), words.Count(rows, "row"))
	if failed := len(s.Groups) - len(fitted); failed > 0 {
		text += fmt.Sprintf(" (%s failed)", words.Count(failed, "group"))
	}
	return text
}

// Failures returns a line for each of the first few groups that have no fit, and one that counts the rest.
func (s Groups) Failures() (lines []string) {
	failed := slices.DeleteFunc(slices.Clone(s.Groups), func(g Group) bool { return g.Fit != nil })
	for _, g := range failed[:min(len(failed), failuresListed)] {
		lines = append(lines, words.Printable(fmt.Sprintf("No model for %s: %s", s.Label(g), g.Error)))
	}
	if more := len(failed) - failuresListed; more > 0 {
		lines = append(lines, fmt.Sprintf("No model for %s; the JSON gives each reason.", words.Count(more, "more group")))
	}
	return lines
}

// figure is a number that fits have, by fit. It is NaN where one lacks it.
type figure struct {
	name   string
	values []float64
}

// figures returns the estimates of the first so many terms, the statistics that any fit has, and the number of other terms.
func figures(fitted []Group, terms int) (all []figure, others int) {
	none := func() []float64 { return slices.Repeat([]float64{math.NaN()}, len(fitted)) }
	positions := map[string]int{}
	for i, g := range fitted {
		for _, c := range g.Fit.Coefficients {
			j, found := positions[c.Term]
			if !found {
				j = len(positions)
				positions[c.Term] = j
			}
			if !found && j < terms {
				all = append(all, figure{c.Term, none()})
			}
			if j < terms && !g.Fit.Curve.leavesOpen(c.Term) {
				all[j].values[i] = c.Estimate
			}
		}
	}
	others = len(positions) - len(all)
	statistics := []figure{{"R²", none()}, {"RMSE", none()}, {"CV RMSE", none()}, {"Test RMSE", none()}}
	statistics = append(statistics, figure{"Mean deviance", none()}, figure{"CV mean deviance", none()}, figure{"Test mean deviance", none()})
	ofQuantiles := len(fitted) > 0 && fitted[0].Fit.Quantile != nil
	if ofQuantiles {
		statistics = []figure{{"Pseudo R²", none()}, {"Pinball", none()}, {"CV pinball", none()}, {"Test pinball", none()}}
	}
	if len(fitted) > 0 && fitted[0].Fit.Robust != nil {
		statistics = []figure{{"Scale", none()}, {outliersFigure, none()}, {"CV robust RMSE", none()}, {"Test robust RMSE", none()}}
	}
	for i, g := range fitted {
		values := []float64{g.Fit.RSquared, g.Fit.RMSE, rmseOf(g.Fit.CV), rmseOf(g.Fit.Test)}
		if f := g.Fit.Family; f != nil {
			nan := math.NaN()
			values = []float64{nan, nan, nan, nan, f.MeanDeviance, g.Fit.CV.meanDeviance(), g.Fit.Test.meanDeviance()}
		}
		if ofQuantiles {
			q := cmp.Or(g.Fit.Quantile, &noQuantile)
			values = []float64{q.PseudoRSquared, q.Pinball, g.Fit.CV.pinball(), g.Fit.Test.pinball()}
		}
		if r := g.Fit.Robust; r != nil {
			values = []float64{r.Scale, float64(r.Outliers.Count), g.Fit.CV.robustRMSE(), g.Fit.Test.robustRMSE()}
		}
		for j, value := range values {
			statistics[j].values[i] = value
		}
	}
	return append(all, slices.DeleteFunc(statistics, func(f figure) bool { return len(f.defined()) == 0 })...), others
}

func rmseOf(score *Score) float64 {
	if score == nil {
		return math.NaN()
	}
	return score.RMSE
}

// outliersFigure names the one figure that is a count.
const outliersFigure = "Outliers"

// text writes the value of one fit.
func (f figure) text(i int) string {
	if value := f.values[i]; f.name == outliersFigure && value == math.Trunc(value) {
		return words.Whole(int64(value))
	}
	return words.Padded(f.values[i], 4)
}

// defined returns the values that are not NaN, in ascending order.
func (f figure) defined() []float64 {
	values := slices.DeleteFunc(slices.Clone(f.values), math.IsNaN)
	slices.Sort(values)
	return values
}

// Table returns a row of titles, and then one for each fitted group. For many groups,
// it has one for each coefficient and statistic, with its spread over the groups.
func (s Groups) Table() Table {
	fitted := s.fitted()
	layOut, terms := s.listed, termsListed
	if len(s.Groups) > groupsListed && !slices.Equal(s.By, []string{QuantileColumn}) {
		layOut, terms = s.spread, figuresSpread
	}
	ownFormulas := s.shared(func(f *Fit) string { return f.Formula }) == ""
	if ownFormulas {
		terms = 0
	}
	all, others := figures(fitted, terms)
	t := layOut(fitted, all, ownFormulas)
	note := "--to csv lists each group's coefficients and their errors; the JSON has everything."
	if others > 0 && !ownFormulas {
		t.Notes = append(t.Notes, fmt.Sprintf("Not shown: %s.", words.Count(others, "more term")))
	}
	if slices.ContainsFunc(fitted, func(g Group) bool { return g.Fit.Curve != nil && g.Fit.Curve.Undetermined != nil }) && !ownFormulas {
		t.Notes = append(t.Notes, "A parameter is left out where a group's data cannot determine it.")
	}
	t.Notes = append(t.Notes, note)
	return t
}

func (s Groups) listed(fitted []Group, all []figure, ownFormulas bool) Table {
	titles := slices.Concat(s.By, []string{"Rows"})
	aligns := append(slices.Repeat([]words.Align{words.Left}, len(s.By)), words.Right)
	for _, f := range all {
		titles, aligns = append(titles, f.name), append(aligns, words.Point)
	}
	if ownFormulas {
		titles, aligns = append(titles, "Formula"), append(aligns, words.Left)
	}
	rows := [][]string{titles}
	for i, g := range fitted {
		row := slices.Concat(g.Levels, []string{words.Whole(g.Fit.Rows)})
		for _, f := range all {
			row = append(row, f.text(i))
		}
		rows = append(rows, append(row, g.Fit.Formula))
	}
	return newTable(aligns, rows)
}

func (s Groups) spread(fitted []Group, all []figure, ownFormulas bool) Table {
	sizes := figure{"Rows", make([]float64, len(fitted))}
	for i, g := range fitted {
		sizes.values[i] = float64(g.Fit.Rows)
	}
	rows := [][]string{{"Over the groups", "Least", "25%", "Median", "75%", "Greatest", "Groups"}}
	for _, f := range append(all, sizes) {
		row := []string{f.name}
		sorted := f.defined()
		for quarter := range 5 {
			row = append(row, words.Number(quantile(sorted, float64(quarter)/4), 4))
		}
		rows = append(rows, append(row, words.Whole(len(sorted))))
	}
	t := newTable([]words.Align{words.Left, words.Point, words.Point, words.Point, words.Point, words.Point, words.Right}, rows)
	if ownFormulas {
		t.Notes = commonestFormulas(fitted)
	}
	return t
}

// quantile interpolates between sorted values, as R does by default.
func quantile(sorted []float64, share float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, fraction := math.Modf(share * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + fraction*(above-below)
}

func commonestFormulas(fitted []Group) (lines []string) {
	const most = 5
	counts := map[string]int{}
	for _, g := range fitted {
		counts[g.Fit.Formula]++
	}
	formulas := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(formulas, func(a, b string) int { return counts[b] - counts[a] })
	for _, formula := range formulas[:min(len(formulas), most)] {
		lines = append(lines, fmt.Sprintf("Chosen in %s: %s", words.Count(counts[formula], "group"), formula))
	}
	return lines
}
