package summary

import (
	"slices"
)

// mostColumns is the most fits that stand side by side, if some are groups. More would not fit a page.
const mostColumns = 6

func (c Comparison) grouped() bool { return c.by() != nil }

// by returns the columns that make the groups of any model.
func (c Comparison) by() (columns []string) {
	for _, m := range c {
		if m.Groups == nil {
			continue
		}
		for _, column := range m.Groups.By {
			if !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

// level returns the entry's value in a column, or "" if its model is not grouped by that.
func (e entry) level(column string) string {
	if c := slices.Index(e.by, column); c >= 0 && c < len(e.levels) {
		return e.levels[c]
	}
	return ""
}

// failures returns notes on the groups that have no fit.
func (c Comparison) failures() (notes []string) {
	for i, m := range c {
		if m.Groups == nil {
			continue
		}
		for _, failure := range m.Groups.Failures() {
			if len(c) > 1 {
				failure = "In " + c.name(i) + ": " + failure
			}
			notes = append(notes, failure)
		}
	}
	return notes
}

// noteShared turns the items that have one text for every fit into notes.
func noteShared(items []item) (rest []item, notes []string) {
	for _, it := range items {
		first := it.stacks[0]
		if first.value.number || slices.ContainsFunc(it.stacks, func(s stack) bool { return s != first }) {
			rest = append(rest, it)
		} else {
			notes = append(notes, it.name+": "+first.value.text+".")
		}
	}
	return rest, notes
}

// turned returns the sheet that has a row for each fit, and a column for each item.
func turned(items []item) *sheet {
	var titles []cell
	for _, it := range items {
		titles = append(titles, cell{text: it.name})
	}
	s := &sheet{head: [][]cell{titles}}
	for i := range items[0].stacks {
		stacks := make([]stack, len(items))
		for j, it := range items {
			stacks[j] = it.stacks[i]
		}
		s.body = appendStacks(s.body, stacks)
	}
	return s
}
