package layout

import (
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// shape is the kind of each cell of a row. A missing value is of any kind.
type shape []read.Kind

// run is consecutive records of one shape.
type run struct {
	shape  shape
	from   int
	weight int
}

// longestRun returns the run that holds the most. That is the table, and all else is placed by it.
func longestRun(records []*record) (longest run) {
	const valueWeight = 16 // beside a cell of text, so that a few rows outweigh many lines of prose
	var current run
	for i, r := range records {
		if !current.shape.admits(r) {
			current = run{shape: make(shape, len(r.Cells)), from: i}
		}
		for j, kind := range r.kinds {
			if kind != read.Empty {
				current.shape[j] = kind
			}
		}
		current.weight += r.filled + r.values
		if !r.isDetail() {
			current.weight += valueWeight * r.values
		}
		if current.weight > longest.weight {
			longest = current
		}
	}
	return longest
}

// admits reports whether a record has the shape.
func (s shape) admits(r *record) bool {
	return slices.EqualFunc(s, r.kinds, func(a, b read.Kind) bool { return a == b || a == read.Empty || b == read.Empty })
}

// revised gives each column the kind that most of its cells have, since a column of codes may have a run of numbers.
// The later half of the full records vote.
func (s shape) revised(records []*record) shape {
	reach := s.reach()
	partial := func(r *record) bool {
		return len(r.Cells) != len(s) || r.reach < reach || r.isDetail() || r.statistic() != unlabelled
	}
	records = slices.DeleteFunc(slices.Clone(records), partial)
	revised := slices.Clone(s)
	for j := range s {
		var numbers, times, text int
		for _, r := range records[(len(records)+1)/2:] {
			numbers += count(r.kinds[j] == read.Number)
			times += count(r.kinds[j] == read.Time)
			text += count(r.kinds[j] == read.Text)
		}
		if kind := spell.Elect(numbers, times, text); kind != read.Empty {
			revised[j] = kind
		}
	}
	return revised
}

func (s shape) hasValues() bool { return slices.ContainsFunc(s, read.Kind.Numeric) }

// reach returns the position after the last column that is not empty.
func (s shape) reach() int {
	n := len(s)
	for n > 1 && s[n-1] == read.Empty {
		n--
	}
	return n
}

// compare counts a record's cells that are like the numbers or times of their columns, and those that are not.
func (s shape) compare(r *record) (like, unlike int) {
	for j, kind := range r.kinds[:min(len(r.kinds), len(s))] {
		if s[j].Numeric() && kind != read.Empty {
			like += count(kind == s[j])
			unlike += count(kind != s[j])
		}
	}
	return like, unlike
}

// isRow reports whether a record is as wide as the rows, and has values where they do and nothing else there.
func (s shape) isRow(r *record) bool {
	like, unlike := s.compare(r)
	return like > 0 && unlike == 0 && len(r.Cells) >= s.reach()
}

// namedBy reports whether there is a distinct name for every column, but perhaps an index.
func (s shape) namedBy(names []string) bool {
	reach := s.reach()
	if len(names) < reach || slices.ContainsFunc(names[min(len(s), len(names)):], func(name string) bool { return name != "" }) {
		return false
	}
	for j := 1; j < reach; j++ {
		if names[j] == "" && s[j] != read.Empty {
			return false
		}
	}
	return allDiffer(names[:reach])
}

// isHeader reports whether a record names every column, and could not be a row.
func (s shape) isHeader(r *record) bool {
	like, unlike := s.compare(r)
	return like == 0 && unlike > 0 && !r.isDetail() && s.namedBy(r.Cells)
}
