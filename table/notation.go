package table

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// notation is what holds for the text of every cell of a part.
type notation struct {
	missingText    []string  // in any column, unless quoted in a text column
	missingNumber  []string  // in a column of numbers or times
	missingNumbers []float64 // values, such as -999, however they are spelt
	endsMissing    [256]bool // the last bytes of missingNumber, which rule out most cells

	given   Spelling // by the options
	givenNA bool
	packed  bool // dates may have no marks

	// These settle a column whose own cells do not.
	between byte  // the separator of cells
	marks   marks // of all the columns
}

var (
	usualMissingText   = []string{"NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A"}
	usualMissingNumber = append([]string{
		"na", "Na", "NAN", "-nan", "Null", "NaT", "<NA>", "?", "-", "***",
		"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
	}, usualMissingText...)
)

func newNotation(options Options) notation {
	n := notation{missingText: usualMissingText}
	n.setMissingNumber(usualMissingNumber)
	n.given.Decimal = options.decimal()
	n.given.Thousands = cmp.Or(options.Thousands, otherMark(options.Decimal))
	if options.DateFormat != "" {
		n.given.Date, n.packed = options.dateOrder()
	}
	if n.givenNA = options.NA != nil; n.givenNA {
		n.setMissing(options.NA)
	}
	return n
}

func (n *notation) setMissing(words []string) {
	n.missingText, n.missingNumbers = nil, nil
	for _, word := range words {
		word = strings.TrimSpace(word)
		n.missingText = append(n.missingText, word)
		if value, ok := parseNumber([]byte(strings.Replace(word, ",", ".", 1))); ok {
			n.missingNumbers = append(n.missingNumbers, value)
		}
	}
	n.setMissingNumber(n.missingText)
}

func (n *notation) setMissingNumber(words []string) {
	n.missingNumber = words
	for _, word := range words {
		if word != "" {
			n.endsMissing[word[len(word)-1]] = true
		}
	}
}

// among returns the word that a cell spells, or "".
func among(words []string, cell []byte) string {
	for _, word := range words {
		if len(word) == len(cell) && word == string(cell) {
			return word
		}
	}
	return ""
}

// missing reports whether a trimmed cell is missing in a column of numbers or times.
func (n *notation) missing(cell []byte) bool {
	return len(cell) == 0 || n.endsMissing[cell[len(cell)-1]] && among(n.missingNumber, cell) != ""
}

func (n *notation) unlessMissing(value float64) float64 {
	if slices.Contains(n.missingNumbers, value) {
		return math.NaN()
	}
	return value
}

// reset prepares a column for as many rows as there is room for numbers.
func (c *Column) reset(kind Kind, numbers []float64) {
	if c.Marker = ""; kind.Numeric() {
		c.Numbers = numbers
	} else {
		c.Cells = slices.Grow(c.Cells[:0], len(numbers))[:len(numbers)]
	}
}

// reading turns the cells of one field into values.
type reading struct {
	*notation
	Field
	Spelling
	decimal byte
	worn    dress

	// These serve a watch.
	polled bool      // every cell has a vote
	seen   *evidence // nil if no cell could change the reading
	recent *[recentHashes]uint64
}

// store reads a cell into a row of a column.
func (r *reading) store(column *Column, row int, cell []byte, quoted bool) (err error) {
	if r.Kind == Raw {
		column.Cells[row] = r.raw(cell)
		return nil
	}
	if cell = bytes.TrimSpace(cell); len(cell) == 0 || r.Kind != Text && r.missing(cell) {
		cell = nil
	}
	if r.polled && cell != nil {
		r.poll(cell)
	}
	switch {
	case r.Kind.Numeric() && cell == nil:
		column.Numbers[row] = math.NaN()
		return nil
	case r.Kind == Number:
		column.Numbers[row], err = r.number(cell)
		return err
	case r.Kind == Time:
		column.Numbers[row], err = r.time(cell)
		return err
	case r.Kind == Code:
		cell = r.code(cell)
	case !quoted:
		if word := among(r.missingText, cell); word != "" {
			column.Marker, cell = word, nil
		}
	}
	if !utf8.Valid(cell) {
		return cellError(cell, notUTF8)
	}
	column.Cells[row] = cell
	return nil
}

// storeNumbers is store for a block of values that are numbers or times already.
func (r *reading) storeNumbers(column *Column, held Kind, values, scratch []float64) {
	if r.missingNumbers != nil && r.Kind != Raw {
		for row, value := range values {
			scratch[row] = r.unlessMissing(value)
		}
		values = scratch
	}
	if r.Kind.Numeric() {
		column.Numbers = values
		return
	}
	for row, value := range values {
		if column.Cells[row] = formatNumber(value); held == Time && !math.IsNaN(value) {
			column.Cells[row] = []byte(FormatDays(value))
		}
	}
}

const notUTF8 = "is not UTF-8; name the file's encoding, as in --encoding windows-1252 or --encoding cp949"

// cellError says what is wrong with a cell, unless the fault lies in its encoding.
func cellError(cell []byte, format string, args ...any) error {
	problem := fmt.Sprintf(format, args...)
	if !utf8.Valid(cell) {
		problem = notUTF8
	}
	return fmt.Errorf("%s %s", Quote(string(cell)), problem)
}

func (r *reading) number(cell []byte) (float64, error) {
	if value, ok := parseWord(cell); ok {
		return r.unlessMissing(value), nil
	}
	f, ok := parseFigure(cell)
	g := f.grouping(r.decimal)
	if r.seen != nil && ok {
		r.watchFigure(cell, &f, g)
	}
	switch other := '.' + ',' - r.decimal; {
	case ok && !g.valid && !f.worded() && f.grouping(other).valid:
		return 0, cellError(cell, "is not a number where the decimal mark is %q; correct it, or use --decimal %c", string(r.decimal), other)
	case !ok || !g.valid || f.worded() && r.Unit == "":
		if !r.guessed {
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
	return r.unlessMissing(value), nil
}

// otherNumbers names the numbers that set the unit, and says how they are written.
func (r *reading) otherNumbers() string {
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
	return others + ", " + Quote(r.Unit)
}

func (r *reading) time(cell []byte) (float64, error) {
	s, ok := parseStamp(cell)
	if !ok && (r.Packed || r.packed) && r.Date != "" {
		s, ok = parsePacked(cell, r.Date)
	}
	if r.seen != nil && ok && s.order == "" && r.given.Date == "" && !r.seen.ordered() {
		r.seen.inspectDate(&s)
	}
	orders := dateOrders[:]
	if order := cmp.Or(s.order, r.Date); order != "" {
		orders = []string{order}
	}
	days := math.NaN()
	for i := 0; ok && i < len(orders); i++ {
		switch other, exists := s.days(orders[i]); {
		case exists && math.IsNaN(days):
			days = other
		case exists && other != days:
			return 0, cellError(cell, "may be %s or %s, and the rest of the column does not tell; give the order of day, month and year, as in --date-format dmy or --date-format mdy",
				FormatDays(math.Floor(days)), FormatDays(math.Floor(other)))
		}
	}
	switch {
	case !math.IsNaN(days):
		return days, nil
	case ok && s.exists():
		return 0, cellError(cell, "is not a date in the column's order, %s; correct it, or give the order with --date-format", r.Date)
	}
	return 0, cellError(cell, "is not a date such as 2024-01-31; correct it, or make it a missing value with --na")
}

// raw leaves a cell as it is, but for a decimal comma: out of its file, it could be misread.
func (r *reading) raw(cell []byte) []byte {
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
func (r *reading) code(cell []byte) []byte {
	// Whole numbers stay as they are: as float64, long ones would run together.
	if len(cell) == 0 || cell[0] != '0' && countDigits(cell) == len(cell) && r.missingNumbers == nil {
		return cell
	}
	plain := r.raw(cell)
	value, ok := parseNumber(plain)
	switch {
	case !ok || math.Abs(value) >= 1<<53:
		return cell
	case math.IsNaN(r.unlessMissing(value)):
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
