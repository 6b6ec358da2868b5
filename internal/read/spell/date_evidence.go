package spell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regress/regress/internal/read"
)

// dateEvidence is what a column's dates show of their order and their century.
type dateEvidence struct {
	packed        bool
	short         shortDates
	numberedShort bool // it has short dates such as 10-01, which only an option makes dates
	// These are by order, and count the dates whose spelling leaves it open.
	open        int
	impossible  [len(dateOrders)]int
	first, last [len(dateOrders)]float64
	// These are the fields of two digits that may be years: those that come first in a date, and those that come last.
	leading, trailing yearSet
}

func (e *dateEvidence) absorbDates(other *dateEvidence) {
	e.packed = e.packed || other.packed
	e.numberedShort = e.numberedShort || other.numberedShort
	e.short.merge(&other.short)
	e.leading.merge(other.leading)
	e.trailing.merge(other.trailing)
	if e.open == 0 {
		e.first, e.last = other.first, other.last
	}
	for i := 0; i < len(dateOrders) && other.open > 0; i++ {
		e.impossible[i] += other.impossible[i]
		e.first[i] = min(e.first[i], other.first[i])
		e.last[i] = max(e.last[i], other.last[i])
	}
	e.open += other.open
}

// takeDate takes in all that a date shows.
func (e *dateEvidence) takeDate(s *stamp) {
	e.takeYear(s)
	if s.order == "" && !s.short {
		e.inspectDate(s)
	}
}

// takeYear takes in what a date shows of the century, and whether it has a year at all.
func (e *dateEvidence) takeYear(s *stamp) {
	first, last := 0, 2 // the fields that may be the year
	switch {
	case s.short && s.numbered():
		e.numberedShort = true
		last = 1
	case s.short:
		e.short.add(s)
		first = slices.IndexFunc(s.widths[:], func(width int) bool { return width > 0 })
		last = first
	case s.order != "":
		first = strings.IndexByte(s.order, 'y')
		last = first
	}
	if s.widths[first] == 2 && s.widths[last] != 4 {
		e.leading.add(s.fields[first])
	}
	if s.widths[last] == 2 {
		e.trailing.add(s.fields[last])
	}
}

// years returns those that have two digits, under a spelling.
func (e *dateEvidence) years(s read.Spelling) yearSet {
	switch order := cmp.Or(s.Short, s.Date); {
	case hasNoYear(s.Short), s.Short == "" && e.undecided():
		return yearSet{}
	case strings.HasPrefix(order, "y"):
		return e.leading
	}
	return e.trailing
}

// firstYear returns the [read.Spelling.FirstYear] that the dates suggest, given the rest of their spelling.
func (e *dateEvidence) firstYear(s read.Spelling) int {
	if hasNoYear(s.Short) {
		return e.short.year()
	}
	return e.years(s).firstYear()
}

func (e *dateEvidence) hasShort() bool { return e.short.any() || e.numberedShort }

// undecided reports whether some short dates need an order that they have not shown.
func (e *dateEvidence) undecided() bool { return e.short.any() && e.short.order() == "" }

func (e *dateEvidence) inspectDate(s *stamp) {
	for i, order := range dateOrders {
		days, exists := s.days(order, posixFirstYear)
		e.impossible[i] += count(!exists)
		if e.open == 0 {
			e.first[i], e.last[i] = days, days
		}
		e.first[i] = min(e.first[i], days)
		e.last[i] = max(e.last[i], days)
	}
	e.open++
}

// order returns the order of day, month and year that the dates show, or "".
func (e *dateEvidence) order() (order string) {
	fewest := slices.Min(e.impossible[:])
	var span float64
	for i, candidate := range dateOrders {
		switch {
		case e.impossible[i] > fewest:
		case order == "":
			order = candidate
			span = e.last[i] - e.first[i]
		// Most dates such as 31/01/24 exist with the year first too, but then scatter over decades.
		case candidate != read.YearFirst || e.last[i]-e.first[i] <= span:
			return ""
		}
	}
	return order
}

// ordered reports whether the dates so far exist in only one order.
func (e *dateEvidence) ordered() bool {
	possible := 0
	for _, n := range e.impossible {
		possible += count(n == 0)
	}
	return possible == 1
}

// unordered reports whether some dates need an order that none has shown.
func (e *dateEvidence) unordered() bool { return e.open > 0 && e.order() == "" }
