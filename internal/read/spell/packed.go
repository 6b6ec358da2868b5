package spell

import (
	"strings"

	"github.com/regress/regress/internal/read"
)

// readPacked reads a date with no marks, such as 20240131 or 202401. A year has four digits. If it fails, the stamp is left empty.
func (s *stamp) readPacked(cell []byte, order string) bool {
	if len(cell) != 2*len(order)+2 || countDigits(cell) < len(cell) || !strings.Contains(order, "y") {
		return false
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
	if !s.exists() {
		*s = stamp{}
	}
	return s.n > 0
}

// looksPacked reports whether a number is a date such as 20240131, from 1700 to 2199. Few numbers of eight digits are.
func looksPacked(cell []byte) bool {
	if len(cell) != 8 || string(cell[:2]) < "17" || string(cell[:2]) > "21" {
		return false
	}
	return new(stamp).readPacked(cell, read.YearFirst)
}

// MayBePacked reports whether some stored integer within bounds may be a date with no marks.
func (n *Notation) MayBePacked(low, high float64) bool {
	return n.given.Packed || n.findsPacked && high >= 17e6 && low < 22e6
}
