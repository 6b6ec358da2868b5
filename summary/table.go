package summary

import (
	"slices"

	"github.com/regress/regress/internal/base/words"
)

// Table is figures rounded for people to read, as the command prints them and a report shows them.
type Table struct {
	Rows   [][]string
	Notes  []string
	aligns []words.Align
}

func newTable(aligns []words.Align, rows [][]string) Table {
	for i, row := range rows {
		rows[i] = make([]string, len(aligns))
		copy(rows[i], row)
	}
	return Table{Rows: rows, aligns: aligns}
}

// Numeric reports whether a column holds numbers, which line up to the right.
func (t Table) Numeric(column int) bool {
	return column >= 0 && column < len(t.aligns) && t.aligns[column] != words.Left
}

// String returns the table in aligned lines, and then its notes.
func (t Table) String() string {
	text := words.Grid(t.aligns, t.Rows)
	for _, note := range t.Notes {
		text += words.Printable(note) + "\n"
	}
	return text
}

// insertColumn adds a column, whose cells are by row.
func (t *Table) insertColumn(at int, align words.Align, cells map[int]string) {
	t.aligns = slices.Insert(t.aligns, at, align)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Insert(row, at, cells[i])
	}
}
