package words

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Align says how a column of a Grid lines up.
type Align int

// The alignments.
const (
	Left Align = iota
	Right
	Point // on the decimal point, under a title set to the right
)

// Grid returns rows as aligned lines, by their width on a terminal. The first row holds the titles.
func Grid(aligns []Align, rows [][]string) string {
	lines := make([]string, len(rows))
	for j, align := range aligns {
		cells := make([]string, len(rows))
		for i, row := range rows {
			if j < len(row) {
				cells[i] = Printable(row[j])
			}
		}
		if align == Point {
			padFractions(cells[1:])
		}
		width := 0
		for _, cell := range cells {
			width = max(width, uniseg.StringWidth(cell))
		}
		for i, cell := range cells {
			padding := strings.Repeat(" ", width-uniseg.StringWidth(cell))
			if align == Left {
				lines[i] += cell + padding + "  "
			} else {
				lines[i] += padding + cell + "  "
			}
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// padFractions gives every number an equally long part from its decimal point on.
func padFractions(cells []string) {
	fraction := func(cell string) int {
		if point := strings.IndexAny(cell, ".e"); point >= 0 {
			return len(cell) - point
		}
		return 0
	}
	longest := 0
	for _, cell := range cells {
		longest = max(longest, fraction(cell))
	}
	for i, cell := range cells {
		if strings.ContainsAny(cell, "0123456789") {
			cells[i] += strings.Repeat(" ", longest-fraction(cell))
		}
	}
}
