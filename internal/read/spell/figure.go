package spell

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/regress/regress/internal/base/words"
)

// parseNumber reads a plain decimal number, or an infinity, which its user can then refuse by name.
func parseNumber(cell []byte) (float64, bool) {
	value, err := strconv.ParseFloat(string(cell), 64)
	ok := err == nil || errors.Is(err, strconv.ErrRange)
	return value, ok && !math.IsNaN(value) && !bytes.ContainsAny(cell, "xX_")
}

// parseWord reads the words that stand for numbers.
func parseWord(cell []byte) (value float64, ok bool) {
	switch { // c|0x20 is the letter c in lower case
	case len(cell) == 0:
	case cell[0]|0x20 == 't':
		return 1, bytes.EqualFold(cell, []byte("true"))
	case cell[0]|0x20 == 'f':
		return 0, bytes.EqualFold(cell, []byte("false"))
	case len(cell) <= len("-infinity") && (cell[len(cell)-1]|0x20 == 'f' || cell[len(cell)-1]|0x20 == 'y'):
		return parseNumber(cell)
	}
	return 0, false
}

// formatNumber returns the shortest text that reads back as the value, or nil for NaN.
func formatNumber(value float64) []byte {
	if math.IsNaN(value) {
		return nil
	}
	return words.AppendNumber(nil, value+0) // −0 + 0 is 0
}

// figure is a number as people write it, taken apart.
type figure struct {
	negative bool
	digits   []byte // with their decimal and thousands marks
	exponent []byte // after its e
	unit     []byte // a percent sign, a currency or a word
	spaced   bool   // a space precedes the unit
}

const (
	percent    = "%"
	hundredths = "e-2" // so that 7% is rounded once, to the same bits as 0.07
)

// sureUnits are those, beside the symbols of currencies, that leave no doubt of a number.
var sureUnits = []string{percent, "USD", "EUR", "GBP", "JPY", "KRW", "CNY", "CHF", "INR", "CAD", "AUD"}

func isDigit(c byte) bool { return c-'0' <= 9 }

func countDigits(text []byte) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

// plainRune maps the typographic and full-width forms of a number's characters to ASCII.
func plainRune(r rune) rune {
	switch {
	case r == '−' || r == '–':
		return '-'
	case r == '’':
		return '\''
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

// parseFigure takes apart such cells as -1.5e3, ($1,200), 12,5 % and 3 kg.
func parseFigure(cell []byte) (f figure, ok bool) {
	if utf8.RuneCount(cell) < len(cell) {
		cell = bytes.Map(plainRune, cell)
	}
	from := 0
	for from < len(cell) && !isDigit(cell[from]) && cell[from] != '.' && cell[from] != ',' {
		from++
	}
	to := from
	for to < len(cell) && (isDigit(cell[to]) || cell[to] == '.' || cell[to] == ',' ||
		(cell[to] == ' ' || cell[to] == '\'') && countDigits(cell[to+1:]) > 0) {
		to++
	}
	f.digits = cell[from:to]
	before, after := cell[:from], cell[to:]
	if len(after) > 1 && (after[0]|0x20 == 'e' || after[0] == 'D' && !isDigit(after[1])) { // Fortran writes 1D+00
		n := 1
		if after[1] == '-' || after[1] == '+' {
			n++
		}
		if digits := countDigits(after[n:]); digits > 0 {
			f.exponent, after = after[1:n+digits], after[n+digits:]
		}
	}
	if len(after) == 0 && (from == 0 || string(before) == "-") {
		f.negative = from > 0
		return f, to > from
	}
	ok = to > from && f.readAffixes(before, after)
	return f, ok
}

// readAffixes reads the sign and the unit from the text around the digits.
func (f *figure) readAffixes(before, after []byte) bool {
	if i := bytes.IndexAny(before, "-+("); i >= 0 {
		f.negative = before[i] != '+'
		if before[i] == '(' {
			var closed bool
			if after, closed = bytes.CutSuffix(after, []byte(")")); !closed {
				return false
			}
		}
		before = append(before[:i:i], before[i+1:]...)
	} else {
		after, f.negative = bytes.CutSuffix(after, []byte("-"))
	}
	f.spaced = bytes.HasPrefix(after, []byte(" "))
	before = bytes.TrimSpace(before)
	after = bytes.TrimSpace(after)
	if len(before) > 0 {
		f.unit = before
		return len(after) == 0 && f.isSymbol()
	}
	f.unit = after
	first, _ := utf8.DecodeRune(after)
	const longest = 12
	word := bytes.TrimSuffix(bytes.TrimSuffix(after, []byte("2")), []byte("3")) // as in m2
	if !f.worded() {
		return true
	}
	isWord := len(word) <= longest && !bytes.ContainsAny(word, " ,;|\t0123456789")
	return isWord && (unicode.IsLetter(first) || unicode.Is(unicode.So, first))
}

// isSymbol reports whether the unit is a percent sign or a currency, such as € or R$.
func (f *figure) isSymbol() bool {
	if among(sureUnits, f.unit) != "" {
		return true
	}
	last, size := utf8.DecodeLastRune(f.unit)
	country := f.unit[:len(f.unit)-size]
	notCapital := func(r rune) bool { return r < 'A' || r > 'Z' }
	return isCurrencySign(last) && len(country) <= 3 && !bytes.ContainsFunc(country, notCapital)
}

// worded reports whether the unit is a word, which might as well be part of a label.
func (f *figure) worded() bool { return len(f.unit) > 0 && !f.isSymbol() }

// grouping is how a figure's digits read, given its decimal mark.
type grouping struct {
	valid bool
	mark  byte // between thousands; 0 if there is none
	// doubtful says that the only mark might be a decimal one, as in 1,234.
	doubtful bool
}

func (f *figure) grouping(decimal byte) (g grouping) {
	whole, fraction, pointed := bytes.Cut(f.digits, []byte{decimal})
	lead := countDigits(whole)
	if countDigits(fraction) < len(fraction) || lead+len(fraction) == 0 {
		return g
	}
	if lead == len(whole) {
		return grouping{valid: true}
	}
	g.mark = whole[lead]
	if lead == 0 || lead > 3 || whole[0] == '0' || f.exponent != nil {
		return g
	}
	for rest := whole[lead:]; len(rest) > 0; {
		n := countDigits(rest[1:])
		lakh := n == 2 && g.mark == ',' && len(rest) > 3 // as in 12,34,567
		if rest[0] != g.mark || n != 3 && !lakh {
			return g
		}
		rest = rest[1+n:]
	}
	g.valid = true
	g.doubtful = !pointed && len(whole) == lead+4 && (g.mark == '.' || g.mark == ',')
	return g
}

// appendPlain appends the figure as a plain number, without its unit.
func (f *figure) appendPlain(dst []byte, decimal byte) []byte {
	if f.negative {
		dst = append(dst, '-')
	}
	for _, c := range f.digits {
		if c == decimal {
			dst = append(dst, '.')
		} else if isDigit(c) {
			dst = append(dst, c)
		}
	}
	if f.exponent != nil {
		dst = append(append(dst, 'e'), f.exponent...)
	}
	return dst
}

// value returns the number of a figure whose grouping is valid.
func (f *figure) value(decimal byte) float64 {
	text := f.appendPlain(make([]byte, 0, 32), decimal)
	scale := 1.0
	switch {
	case string(f.unit) != percent:
	case f.exponent == nil:
		text = append(text, hundredths...)
	default:
		scale = 100
	}
	value, _ := strconv.ParseFloat(string(text), 64) // out of range is infinite
	return value / scale
}

// IsPlainWord reports whether text is letters alone, and more of them than the symbol of a unit has.
func IsPlainWord(cell string) bool {
	return utf8.RuneCountInString(cell) > 3 && strings.TrimFunc(cell, unicode.IsLetter) == ""
}

// IsCurrency reports whether a unit is money.
func IsCurrency(unit string) bool { return unit != percent && (&figure{unit: []byte(unit)}).isSymbol() }
