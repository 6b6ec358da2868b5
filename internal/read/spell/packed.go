package spell

import (
	"cmp"
	"strings"

	"github.com/regress/regress/internal/read"
)

// parsePacked reads a date with no marks, such as 20240131 or 202401, in the order of a spelling. A year has four digits.
func parsePacked(cell []byte, spelling read.Spelling) (s stamp, ok bool) {
	order := cmp.Or(spelling.Date, spelling.Short)
	if !strings.Contains(order, "y") || len(cell) != 2*len(order)+2 || countDigits(cell) < len(cell) {
		return s, false
	}
	for _, field := range order {
		width := 2
		if field == 'y' {
			width = 4
		}
		s.add(atoi(cell[:width]), width)
		cell = cell[width:]
	}
	s.order = order
	if len(order) == 2 {
		s.setMonth(s.fields[strings.IndexByte(order, 'y')], s.fields[strings.IndexByte(order, 'm')])
	}
	ok = s.exists()
	return s, ok
}

// looksPacked reports whether a number is a date such as 20240131, from 1700 to 2199. Few numbers of eight digits are.
func looksPacked(cell []byte) bool {
	if len(cell) != 8 || string(cell[:2]) < "17" || string(cell[:2]) > "21" {
		return false
	}
	_, ok := parsePacked(cell, read.Spelling{Date: read.YearFirst})
	return ok
}

// MayBePacked reports whether a stored integer may be a date with no marks.
func (n *Notation) MayBePacked(value float64) bool {
	return n.given.Packed || n.findsPacked && 17e6 <= value && value < 22e6
}
