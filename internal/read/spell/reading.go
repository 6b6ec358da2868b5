package spell

import (
	"bytes"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// Reading turns the cells of one field into values.
type Reading struct {
	*Notation
	read.Field
	Prior
	read.Spelling
	decimal byte
	affixes affixes
	// likelyFirstYear is what the part's own dates suggest, unless an option or a model has the say.
	likelyFirstYear int

	// These serve a watch.
	polled    bool                  // every cell has a vote
	seen      *evidence             // nil if no cell could change the reading
	recent    *[recentHashes]uint64 // the hashes of the last cells polled
	polledIDs []uint64              // a bit for the key of each whole number that has voted
}

// Store reads a cell into a row of a column.
func (r *Reading) Store(column *read.Column, row int, cell []byte, quoted bool) (err error) {
	if r.Kind == read.Raw {
		column.Cells[row] = r.raw(cell)
		return nil
	}
	if cell = bytes.TrimSpace(cell); len(cell) == 0 || r.Kind != read.Text && r.missing(cell) {
		cell = nil
	}
	if r.polled && cell != nil {
		r.poll(cell)
	}
	switch {
	case r.Kind.Numeric() && cell == nil:
		column.Numbers[row] = math.NaN()
		return nil
	case r.Kind == read.Number:
		column.Numbers[row], err = r.Number(cell)
		return err
	case r.Kind == read.Time:
		column.Numbers[row], err = r.time(cell)
		return err
	case r.Kind == read.Code:
		cell = r.code(cell)
	case !quoted:
		if word := among(r.missingText, cell); word != "" {
			column.Marker, cell = word, nil
		}
	}
	if !utf8.Valid(cell) {
		return cellError(cell, NotUTF8)
	}
	column.Cells[row] = cell
	return nil
}

// TakesAsID is a quick [Reading.Store] for a plain whole number among codes. The cell stays as it is.
func (r *Reading) TakesAsID(cell []byte) bool {
	key := read.WholeKey(cell)
	if word := int(key / 64); word < len(r.polledIDs) && r.polledIDs[word]>>(key%64)&1 != 0 {
		return true
	}
	if key == 0 || r.missingNumbers != nil || r.missing(cell) {
		return false
	}
	if !r.polled {
		return true
	}
	r.poll(cell)
	const mostWords = 1 << 17
	if word := int(key / 64); word < mostWords {
		r.polledIDs = append(r.polledIDs, make([]uint64, max(word+1-len(r.polledIDs), 0))...)
		r.polledIDs[word] |= 1 << (key % 64)
	}
	return true
}

// StoreNumbers is [Reading.Store] for a block of values that are numbers or times already.
func (r *Reading) StoreNumbers(column *read.Column, held read.Kind, values, scratch []float64) {
	if r.missingNumbers != nil && r.Kind != read.Raw {
		for row, value := range values {
			scratch[row] = r.UnlessMissing(value)
		}
		values = scratch
	}
	if r.Kind.Numeric() {
		column.Numbers = values
		return
	}
	for row, value := range values {
		column.Cells[row] = formatNumber(value)
		if held == read.Time && !math.IsNaN(value) {
			column.Cells[row] = []byte(read.FormatDays(value))
		}
	}
}

// NotUTF8 ends a message about text in another encoding.
const NotUTF8 = "is not UTF-8; name the file's encoding, as in --encoding windows-1252 or --encoding cp949"

// Uncalculated stands for a workbook's formula that has no value. It is not UTF-8, so no column can take it for one.
const Uncalculated = "\xffformula"

// ErrUncalculated is the error for such a cell.
var ErrUncalculated = read.Errorf(read.ErrBadCell,
	"it is a formula that Excel has yet to calculate; open the workbook in Excel or LibreOffice, recalculate it, and save it")

// cellError says what is wrong with a cell, unless the fault lies in its encoding.
func cellError(cell []byte, format string, args ...any) error {
	if string(cell) == Uncalculated {
		return ErrUncalculated
	}
	problem := fmt.Sprintf(format, args...)
	if !utf8.Valid(cell) {
		problem = NotUTF8
	}
	return read.Errorf(read.ErrBadCell, "%s %s", read.Quote(string(cell)), problem)
}

// Number reads a trimmed cell that is not missing.
func (r *Reading) Number(cell []byte) (float64, error) {
	if value, ok := parseWord(cell); ok {
		return r.UnlessMissing(value), nil
	}
	f, ok := r.parseFootnoted(cell)
	g := f.grouping(r.decimal)
	if r.seen != nil && ok {
		r.watchFigure(cell, &f, g)
	}
	other := byte(',')
	if r.decimal == ',' {
		other = '.'
	}
	switch {
	case ok && !g.valid && !f.worded() && f.grouping(other).valid:
		return 0, cellError(cell, "is not a number where the decimal mark is %q; correct it, or use --decimal %c", string(r.decimal), other)
	case !ok || !g.valid || f.worded() && r.Unit == "":
		if !r.Guessed {
			return 0, cellError(cell, "is not a number; correct it, or make it a missing value with --na")
		}
		return 0, cellError(cell, "is not a number; correct it, make it a missing value with --na, or write C(…) around a column of categories")
	case g.doubtful && r.Thousands != string(g.mark):
		return 0, cellError(cell, "may have a decimal mark or a thousands mark; %s", nameTheMark)
	}
	value := f.value(r.decimal)
	if unit := string(f.unit); unit != r.Unit && value != 0 && (unit == percent || r.Unit == percent || unit != "" && r.Unit != "") {
		return 0, cellError(cell, "is not in the unit of %s; write them all in one unit", r.otherNumbers())
	}
	return r.UnlessMissing(value), nil
}

// parseFootnoted is parseFigure for a cell that may end in the mark of a footnote.
func (n *Notation) parseFootnoted(cell []byte) (f figure, ok bool) {
	if f, ok = parseFigure(cell); ok {
		return f, true
	}
	if bare := bytes.TrimRight(cell, "*#"); len(bare) == len(cell)-1 {
		f, ok = parseFigure(bare)
	}
	if ok {
		n.footnoted.Store(true)
	}
	return f, ok
}

// otherNumbers names the numbers that set the unit, and says how they are written.
func (r *Reading) otherNumbers() string {
	others := "the column's other numbers"
	if r.Fitted {
		others += " in the fit"
	}
	switch r.Unit {
	case "":
		return others + ", which have none"
	case percent:
		return others + ", which are written as 4% for 0.04"
	}
	return others + ", " + read.Quote(r.Unit)
}

// KeepsAsWritten reports whether a Raw cell goes unchanged from delimited text to CSV.
func (r *Reading) KeepsAsWritten(written []byte) bool {
	return words.IsPlainCell(written) && bytes.Equal(r.raw(written), written)
}

// raw leaves a cell as it is, but for a decimal comma: out of its file, it could be misread.
func (r *Reading) raw(cell []byte) []byte {
	if string(cell) == Uncalculated {
		return cell[:0]
	}
	if r.decimal != ',' {
		return cell
	}
	f, ok := parseFigure(bytes.TrimSpace(cell))
	if g := f.grouping(','); !ok || !g.valid || g.doubtful && r.Thousands == "" || !bytes.ContainsAny(f.digits, ".,") {
		return cell
	}
	return append(f.appendPlain(nil, ','), f.unit...)
}

// code spells a number in one way, and leaves other text alone. A fraction
// keeps its last zeros, since the version 1.10 is not 1.1.
func (r *Reading) code(cell []byte) []byte {
	// Whole numbers stay as they are: as float64, long ones would run together.
	if len(cell) == 0 || cell[0] != '0' && countDigits(cell) == len(cell) && r.missingNumbers == nil {
		return cell
	}
	plain := r.raw(cell)
	value, ok := parseNumber(plain)
	switch {
	case !ok || math.Abs(value) >= 1<<53:
		return cell
	case math.IsNaN(r.UnlessMissing(value)):
		return nil
	case countDigits(cell) > 1 && cell[0] == '0', !bytes.ContainsAny(cell, ".,+-"): // no program writes a quantity as 01234 or 3E5
		return cell
	}
	level := formatNumber(value)
	if value == math.Trunc(value) || r.Fitted && !r.Usual.Codes || !isPlain(level) || bytes.ContainsAny(plain, "eE") {
		return level
	}
	return append(level, plain[len(bytes.TrimRight(plain, "0")):]...)
}
