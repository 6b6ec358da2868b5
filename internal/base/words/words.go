// Package words writes numbers, lists and tables for people to read.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Undefined stands for a number that has no value.
const Undefined = "–"

// Number returns a number to so many significant digits, with an exponent
// only where it is very large or very small.
func Number(x float64, digits int) string {
	if math.IsNaN(x) {
		return Undefined
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x+0, 'e', digits-1, 64), 64)
	if size := math.Abs(rounded); size >= 1 && size < 1e12 {
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'g', -1, 64)
}

// Padded is Number with its trailing zeros, for a column of a table.
func Padded(x float64, digits int) string {
	text := Number(x, digits)
	hasAllDigits := math.Abs(x) >= math.Pow10(digits-1) && !strings.Contains(text, "e")
	if x == 0 || math.IsNaN(x) || hasAllDigits {
		return text
	}
	return strings.TrimSuffix(fmt.Sprintf("%#.*g", digits, x), ".")
}

// Whole returns a count with commas between its thousands.
func Whole[N int | int64](n N) string {
	if n < 1000 {
		return strconv.FormatInt(int64(n), 10)
	}
	return fmt.Sprintf("%s,%03d", Whole(n/1000), n%1000)
}

// Count returns a count with its noun: "1 row", "2,000 rows".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Whole(n) + " " + noun + "s"
}

// List joins the first few items, and counts the rest: "a, b and c".
func List(items []string) string {
	const most = 8
	if len(items) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(items[:most-1], ", "), Whole(len(items)-most+1))
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// Capitalised returns a text with its first letter in upper case.
func Capitalised(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Printable returns text from the data with its control characters escaped,
// so that it can neither break a line nor command a terminal.
func Printable(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// Wrap breaks a paragraph into lines that fit a terminal, each ended by a line break.
func Wrap(text string) string {
	const width = 80
	var lines strings.Builder
	line := ""
	for word := range strings.FieldsSeq(Printable(text)) {
		if line != "" && uniseg.StringWidth(line+word) > width {
			lines.WriteString(strings.TrimSpace(line) + "\n")
			line = ""
		}
		line += word + " "
	}
	return lines.String() + strings.TrimSpace(line) + "\n"
}
