package model

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/table"
)

// outcome is something to be said of a row that was to be solved.
type outcome int

const (
	incomplete outcome = iota // it lacks its response, or has no prediction anywhere
	unsolvable
	excluded // its solutions are not between the ends that were asked for
	ambiguous
	unbounded // its interval has no end
	scattered // its interval is one of several pieces
	outcomes
)

// findings counts the rows of each outcome, and keeps the first of each as an example.
type findings struct {
	rows  [outcomes]int64
	first [outcomes]example
	// The caveats are of the rows that were solved, and seen holds the ranges of their predictors.
	caveats
	seen design.Extents
}

type example struct {
	place table.Place
	goal  float64
	roots []float64
}

func newFindings(m *Model) *findings { return &findings{seen: design.NoExtents(m.Layout.Predictors)} }

func (f *findings) note(what outcome, v *design.Values, row int, goal float64, roots []float64) {
	if f.rows[what] == 0 {
		f.first[what] = example{v.Place(row), goal, slices.Clone(roots)}
	}
	f.rows[what]++
}

// take moves in the findings of some later rows.
func (f *findings) take(later *findings) {
	for what, rows := range later.rows {
		if f.rows[what] == 0 {
			f.first[what] = later.first[what]
		}
		f.rows[what] += rows
	}
	clear(later.rows[:])
	f.caveats.take(&later.caveats)
	f.seen.Include(later.seen)
}

func (f *findings) warnings(m *Model, unknown int) (warnings []string) {
	for what, rows := range f.rows {
		if rows == 0 {
			continue
		}
		first := f.first[what]
		problem := first.describe(outcome(what), m.Layout.Inputs[unknown].Name, m.Layout.Response.Quantity.Label)
		if rows > 1 {
			problem += " (and likewise for " + words.Count(rows-1, "more row") + ")"
		}
		warnings = append(warnings, (&table.Error{Place: first.place, Problem: problem}).Error())
	}
	return append(warnings, f.caveats.warnings(m, f.seen)...)
}

// describe words an outcome, given the names of the unknown and of the response.
func (e example) describe(what outcome, unknown, response string) string {
	goal := response + " = " + words.Number(e.goal, 10)
	switch what {
	case unsolvable:
		return fmt.Sprintf("there is no solution: the model does not reach %s in the range of %s, or beyond it before turning back",
			goal, unknown)
	case excluded:
		return fmt.Sprintf("there is no solution within --between: %s only at %s = %s", goal, unknown, e.listRoots())
	case ambiguous:
		return fmt.Sprintf("there are several solutions, so none is given: %s at %s = %s; choose one with --between LOW,HIGH",
			goal, unknown, e.listRoots())
	case unbounded:
		return fmt.Sprintf("the interval is unbounded: the band holds %s however far %s goes, on one side or both", goal, unknown)
	case scattered:
		return fmt.Sprintf("the interval is only the piece around the solution: the band holds %s elsewhere in the range of %s too",
			goal, unknown)
	default:
		return "there is no solution, since the response or a term has no value"
	}
}

func (e example) listRoots() string {
	var roots []string
	for _, root := range e.roots {
		roots = append(roots, words.Number(root, 6))
	}
	return words.List(roots)
}
