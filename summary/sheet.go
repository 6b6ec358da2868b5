package summary

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// sheet is a comparison laid out, for any format to print. Every row has the same number of cells.
type sheet struct {
	head, body, foot [][]cell
	notes            []string
}

// cell is text, or a number with its stars. Each format escapes the text as it must.
type cell struct {
	text   string
	number bool
	stars  int
}

// stack is what one fit has in one line of a table: a value, and perhaps its standard error.
type stack struct{ value, beneath cell }

// item is a term or a statistic, with a stack for each fit.
type item struct {
	name   string
	stacks []stack
}

func (c Comparison) sheet() (*sheet, error) {
	entries := c.entries()
	if len(entries) == 0 {
		return nil, errors.New("there is no model to show")
	}
	terms, folded, err := termItems(entries)
	if err != nil {
		return nil, err
	}
	titles, statistics := c.titles(entries), statisticItems(entries)
	if baselinesDiffer(entries) {
		baselines := textItem("Measured from", entries, func(e entry) string { return strings.Join(e.Baselines, ", ") })
		statistics = slices.Insert(statistics, 0, baselines)
	}
	response := textItem("Response", entries, func(e entry) string { return e.Response })
	var shared []string
	if c.grouped() {
		statistics, shared = noteShared(append([]item{response}, statistics...))
	} else {
		response.name = ""
		titles = append(titles, response)
	}
	var s *sheet
	if c.grouped() && len(entries) > mostColumns {
		s = turned(slices.Concat(titles, terms, statistics))
	} else {
		s = &sheet{head: rowsOf(titles), body: rowsOf(terms), foot: rowsOf(statistics)}
	}
	if shared != nil {
		s.notes = []string{strings.Join(shared, " ")}
	}
	s.notes = slices.Concat(s.notes, notesOn(entries, folded), c.failures())
	return s, nil
}

// titles names each fit: by its model if there are several, and by its group.
func (c Comparison) titles(entries []entry) (titles []item) {
	if len(c) > 1 {
		titles = append(titles, textItem("", entries, func(e entry) string { return e.model }))
	}
	for _, column := range c.by() {
		titles = append(titles, textItem(column, entries, func(e entry) string { return e.level(column) }))
	}
	return titles
}

func textItem(name string, entries []entry, text func(entry) string) item {
	stacks := make([]stack, len(entries))
	for i, e := range entries {
		stacks[i].value.text = text(e)
	}
	return item{name, stacks}
}

func rowsOf(items []item) (rows [][]cell) {
	for _, it := range items {
		rows = appendStacks(rows, append([]stack{{value: cell{text: it.name}}}, it.stacks...))
	}
	return rows
}

// appendStacks appends a row of values, and another beneath it if they have standard errors.
func appendStacks(rows [][]cell, stacks []stack) [][]cell {
	values, beneath := make([]cell, len(stacks)), make([]cell, len(stacks))
	for j, s := range stacks {
		values[j], beneath[j] = s.value, s.beneath
	}
	rows = append(rows, values)
	if slices.ContainsFunc(beneath, func(c cell) bool { return c.text != "" }) {
		rows = append(rows, beneath)
	}
	return rows
}

// termItems aligns the terms of the fits, in the order in which they first come. It reports whether any was folded.
func termItems(entries []entry) (lines []item, folded bool, err error) {
	const mostValues = 1 << 22
	all := foldsOf(distinctTerms(entries))
	type key struct {
		name   string
		folded bool
	}
	positions := map[key]int{}
	for i, e := range entries {
		own := foldsOf(e.Coefficients)
		for _, c := range e.Coefficients {
			k, f := key{name: c.Term}, e.stackOf(c)
			if all.hides(c) {
				k, f = key{c.Of, true}, stack{value: cell{text: own.size(c.Of)}}
				folded = true
			}
			if _, found := positions[k]; !found {
				positions[k] = len(lines)
				lines = append(lines, item{k.name, make([]stack, len(entries))})
			}
			if len(lines)*len(entries) > mostValues {
				return nil, false, errors.New("the table would pass the limit of " + words.Count(mostValues, "estimate") + "; write it as csv")
			}
			lines[positions[k]].stacks[i] = f
		}
	}
	return lines, folded, nil
}

// distinctTerms returns one coefficient of each name.
func distinctTerms(entries []entry) (distinct []Coefficient) {
	seen := map[string]bool{}
	for _, e := range entries {
		for _, c := range e.Coefficients {
			if !seen[c.Term] {
				seen[c.Term] = true
				distinct = append(distinct, c)
			}
		}
	}
	return distinct
}

const starNote = "* p < 0.05, ** p < 0.01, *** p < 0.001."

func (s *Fit) stackOf(c Coefficient) (f stack) {
	if math.IsNaN(c.Estimate) {
		return stack{value: cell{text: s.whyMissing(c.Term)}}
	}
	f.value = cell{text: unrounded(c.Estimate, 4+digitsShared(c)), number: true}
	for _, level := range []float64{0.05, 0.01, 0.001} {
		if c.P < level {
			f.value.stars++
		}
	}
	if !math.IsNaN(c.StdError) {
		f.beneath = cell{text: "(" + unrounded(c.StdError, 4) + ")", number: true}
	}
	return f
}

// baselinesDiffer reports whether the fits measure some category from different levels.
func baselinesDiffer(entries []entry) bool {
	first := map[string]string{}
	for _, e := range entries {
		for _, level := range e.Baselines {
			category, _, _ := strings.Cut(level, "[")
			if first[category] = cmp.Or(first[category], level); first[category] != level {
				return true
			}
		}
	}
	return false
}

func notesOn(entries []entry, folded bool) (notes []string) {
	var baselines []string
	seen := map[string]bool{}
	tested := false
	for _, e := range entries {
		tested = tested || e.hasErrors()
		for _, level := range e.Baselines {
			if !seen[level] {
				seen[level] = true
				baselines = append(baselines, level)
			}
		}
	}
	if tested {
		notes = append(notes, "Standard errors are in parentheses. "+starNote)
	}
	if baselines != nil && !baselinesDiffer(entries) {
		notes = append(notes, baselineNote(baselines))
	}
	if folded {
		notes = append(notes, foldNote)
	}
	return notes
}

// starred returns a cell as plain text.
func (c cell) starred() string { return c.text + strings.Repeat("*", c.stars) }

// unrounded is words.Padded with all of a large number's whole digits, since 23860 for 23855 would pass for exact.
func unrounded(x float64, digits int) string {
	if size := math.Abs(x); size >= 1 && size < 1e9 {
		digits = max(digits, int(math.Log10(size))+1)
	}
	return words.Padded(x, digits)
}
