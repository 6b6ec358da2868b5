package summary

import (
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
	terms, folded, err := termLines(entries)
	if err != nil {
		return nil, err
	}
	s := &sheet{head: c.titles(entries), body: rowsOf(terms), foot: rowsOf(statisticLines(entries))}
	s.notes = notesOn(entries, folded)
	return s, nil
}

// titles names each model if there are several, and then gives its response.
func (c Comparison) titles(entries []entry) [][]cell {
	models, responses := []cell{{}}, []cell{{}}
	for _, e := range entries {
		models = append(models, cell{text: e.model})
		responses = append(responses, cell{text: e.Response})
	}
	if len(c) == 1 {
		return [][]cell{responses}
	}
	return [][]cell{models, responses}
}

// rowsOf gives each line a row, and another beneath it if it has standard errors.
func rowsOf(lines []item) (rows [][]cell) {
	for _, l := range lines {
		values, beneath := []cell{{text: l.name}}, []cell{{}}
		for _, f := range l.stacks {
			values = append(values, f.value)
			beneath = append(beneath, f.beneath)
		}
		rows = append(rows, values)
		if slices.ContainsFunc(beneath, func(c cell) bool { return c.text != "" }) {
			rows = append(rows, beneath)
		}
	}
	return rows
}

// termLines aligns the terms of the fits, in the order in which they first come. It reports whether any was folded.
func termLines(entries []entry) (lines []item, folded bool, err error) {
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
			k, f := key{name: c.Term}, stack{}
			if all.hides(c) {
				k, f = key{c.Of, true}, stack{value: cell{text: own.size(c.Of)}}
				folded = true
			} else {
				f = c.stack()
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

func (c Coefficient) stack() (f stack) {
	if math.IsNaN(c.Estimate) {
		return stack{value: cell{text: "left out"}}
	}
	f.value = cell{text: words.Padded(c.Estimate, 4+digitsShared(c)), number: true}
	for _, level := range []float64{0.05, 0.01, 0.001} {
		if c.P < level {
			f.value.stars++
		}
	}
	if !math.IsNaN(c.StdError) {
		f.beneath = cell{text: "(" + words.Padded(c.StdError, 4) + ")", number: true}
	}
	return f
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
	if baselines != nil {
		notes = append(notes, baselineNote(baselines))
	}
	if folded {
		notes = append(notes, foldNote)
	}
	return notes
}

// starred returns a cell as plain text.
func (c cell) starred() string { return c.text + strings.Repeat("*", c.stars) }
