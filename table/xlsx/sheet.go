package xlsx

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/spell"
)

// The size of Excel's grid.
const (
	maxRows    = 1 << 20
	maxColumns = 1 << 14
)

var errLargeSheet = read.Errorf(read.ErrLimit,
	"written out, the sheet is larger than the limit of %d GiB; delete the cells that lie far from the table", MaxUnpackedBytes>>30)

// sheet streams the rows of a sheet.
type sheet struct {
	book   *workbook
	name   string
	rows   *elements
	stored storedRow // the last one read
	merged merged

	head        []row // read, and not yet handed on
	left, right int   // the columns that the first rows fill
	read, given int   // the numbers of the last row read, and of the last handed on
	size        int64 // of the cells handed on

	calculated map[int]bool // the columns in which a formula has a value other than 0

	entry      sheetEntry
	overlooked func() // is told of a cell outside those columns
}

// row is one that is not empty.
type row struct {
	number int
	cells  []cell
}

type cell struct {
	column int
	text   string
	number bool
	// placeholder is a formula's 0, in a workbook whose writer may have calculated nothing.
	placeholder bool
}

func (w *workbook) openSheet(entry sheetEntry) (s *sheet, err error) {
	const headRows, headCells = 1000, 100_000
	s = &sheet{book: w, name: entry.Name, entry: entry, left: maxColumns, calculated: map[int]bool{}}
	if s.rows, err = w.elements(w.targets[entry.ID], "row"); err != nil {
		return nil, err
	}
	for cells := 0; len(s.head) < headRows && cells < headCells; {
		r, err := s.readRow()
		if r.cells == nil {
			return s, err
		}
		s.head = append(s.head, r)
		cells += len(r.cells)
		s.left = min(s.left, r.cells[0].column)
		s.right = max(s.right, r.cells[len(r.cells)-1].column+1)
	}
	return s, nil
}

// widen makes the table as wide as all its rows, in a pass of its own.
func (s *sheet) widen() error {
	rest, err := s.book.openSheet(s.entry)
	for err == nil {
		var r row
		if r, err = rest.readRow(); r.cells == nil {
			break
		}
		s.left = min(s.left, r.cells[0].column)
		s.right = max(s.right, r.cells[len(r.cells)-1].column+1)
	}
	if err == nil {
		s.calculated = rest.calculated
	}
	return err
}

func (s *sheet) holdsTable() bool { return len(s.head) > 1 && s.right-s.left > 1 }

// next writes the next row, empty or not, so that lines are numbered as the sheet's rows are.
func (s *sheet) next(record *input.Record) error {
	if len(s.head) == 0 {
		r, err := s.readRow()
		if err != nil {
			return err
		} else if r.cells == nil {
			return io.EOF
		}
		s.head = []row{r}
	}
	var cells []cell
	s.given++
	if s.given == s.head[0].number {
		cells = s.head[0].cells
		s.head = s.head[1:]
	}
	if len(cells) > 0 && (cells[0].column < s.left || cells[len(cells)-1].column >= s.right) {
		s.overlooked()
	}
	for column := s.left; column < s.right; column++ {
		for len(cells) > 0 && cells[0].column < column {
			cells = cells[1:]
		}
		s.size++
		switch {
		case len(cells) == 0 || cells[0].column > column:
			record.Typed("")
		case cells[0].placeholder && !s.calculated[column]:
			record.Typed(spell.Uncalculated)
		case cells[0].number:
			record.Number(cells[0].text)
		default:
			record.Typed(cells[0].text)
			s.size += int64(len(cells[0].text))
		}
		if s.size > MaxUnpackedBytes {
			return errLargeSheet
		}
	}
	return nil
}

// readRow returns the next row that is not empty, or one with no cells at the end.
func (s *sheet) readRow() (r row, err error) {
	for r.cells == nil {
		if found, err := s.rows.find(); !found {
			return row{}, err
		}
		if err := s.rows.check(s.stored.decode(s.rows.scanner)); err != nil {
			return row{}, err
		}
		s.read = max(s.stored.number, s.read+1)
		r.number = s.read
		column := -1
		for i := range s.stored.cells {
			c := &s.stored.cells[i]
			column = max(columnOf(c.Place), column+1)
			value, ok := s.book.valueOf(c)
			if !ok || column >= maxColumns || s.read > maxRows {
				return row{}, errDamaged
			}
			value.column = column
			if c.Formula && s.book.stale {
				value.placeholder = c.Value == "0"
				s.calculated[column] = s.calculated[column] || c.Value != "0" && c.Value != ""
			}
			if value.text != "" {
				r.cells = slices.Grow(r.cells, len(s.stored.cells)-i)
				r.cells = append(r.cells, value)
			}
		}
	}
	if err := s.fillMerged(&r); err != nil {
		return row{}, err
	}
	return r, nil
}

// columnOf returns the column of a place such as AB12, from 0, or −1 if it has none.
func columnOf(place string) (column int) {
	for i := 0; i < min(len(place), 4) && 'A' <= place[i] && place[i] <= 'Z'; i++ {
		column = 26*column + int(place[i]-'A') + 1
	}
	return column - 1
}

func (w *workbook) valueOf(c *storedCell) (value cell, ok bool) {
	text := c.Value
	switch {
	case c.Type == "inlineStr":
		text = c.Inline.String()
	case text == "" && c.Formula && c.Type != "str":
		text = spell.Uncalculated
	case text == "":
	case c.Type == "s":
		i, err := strconv.Atoi(text)
		if err != nil || i < 0 || i >= len(w.strings) {
			return cell{}, false
		}
		text = w.strings[i]
	case c.Type == "b":
		text = strings.ToUpper(strconv.FormatBool(text != "0"))
	case c.Type == "" || c.Type == "n":
		if c.Style >= uint(len(w.styles)) || w.styles[c.Style] == asNumber {
			return cell{text: text, number: true}, true
		}
		serial, err := strconv.ParseFloat(text, 64)
		return cell{text: w.formatSerial(serial, w.styles[c.Style])}, err == nil
	}
	if strings.ContainsAny(text, "\r\n") { // wrapped, and one row must be one line
		text = strings.Join(strings.Fields(strings.ReplaceAll(text, "_x000D_", "")), " ")
	}
	return cell{text: text}, true
}
