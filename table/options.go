package table

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// Options says how to read a source where it is ambiguous, or the defaults do not fit.
type Options struct {
	// NA, unless nil, replaces the usual words for a missing value, such as NA
	// and null. An empty cell is always missing.
	NA []string
	// Separator is the character between cells, or "tab". "space" is any run of spaces and tabs.
	Separator string
	// Decimal is the decimal mark, "." or ",". The other one then groups thousands.
	Decimal string
	// Thousands is the mark between thousands: ".", ",", "'" or " ".
	Thousands string
	// Encoding names the encoding of text that has no byte-order mark; "" is UTF-8.
	Encoding string
	// Skip is the number of lines, or rows of a sheet, to pass over before the table.
	Skip int
	// Header makes the first row the names, though it looks like data.
	Header bool
	// NoHeader makes the first row data. The columns are V1, V2, and so on.
	NoHeader bool
	// Totals settles a last row that looks like totals: "keep" reads it as data,
	// and "skip" skips it even where there is doubt.
	Totals string
	// DateFormat gives the order of day, month and year: "dmy", "%d/%m/%Y" or "dd/mm/yyyy".
	// One with no marks, "%Y%m%d" or "yyyymmdd", also makes dates of eight-digit numbers.
	DateFormat string
	// Sheet is the name of a workbook's sheet, or its number from 1.
	Sheet string

	job *job // set when the source is opened
}

const keepTotals, skipTotals = "keep", "skip"

// OptionError is an option whose value makes no sense, alone or beside another.
type OptionError struct {
	Option  string // as the command spells it, such as "--level"
	Problem string
}

func (e *OptionError) Error() string { return e.Option + " " + e.Problem }

// check finds what is wrong with the options before any data is read.
func (o Options) check() error {
	bad := func(option, want, value string) error {
		return &OptionError{option, fmt.Sprintf("must be %s, but is %s", want, Quote(value))}
	}
	oneOf := func(mark, marks string) bool { return len(mark) <= 1 && strings.Contains(marks, mark) }
	_, knownEncoding := o.encoding()
	switch order, _ := o.dateOrder(); {
	case o.Separator != "" && o.separator() == 0:
		return bad("--sep", "one punctuation mark, tab or space", o.Separator)
	case !oneOf(o.Decimal, ".,"):
		return bad("--decimal", `"." or ","`, o.Decimal)
	case !oneOf(o.Thousands, ".,' ") || o.Thousands != "" && o.Thousands == o.Decimal:
		return bad("--thousands", `".", ",", "'" or " ", and not the decimal mark`, o.Thousands)
	case !knownEncoding:
		return bad("--encoding", "the name of an encoding, such as windows-1252, cp949, shift_jis or utf-16le", o.Encoding)
	case o.Skip < 0:
		return bad("--skip", "0 or more", fmt.Sprint(o.Skip))
	case o.Header && o.NoHeader:
		return &OptionError{"--header", "contradicts --no-header; give one of them"}
	case o.Totals != "" && o.Totals != keepTotals && o.Totals != skipTotals:
		return bad("--totals", "keep or skip", o.Totals)
	case o.DateFormat != "" && order == "":
		return bad("--date-format", "dmy, mdy, ymd, or a pattern such as %d/%m/%Y", o.DateFormat)
	}
	return nil
}

// separator returns the byte between cells, or 0 if the options name none.
func (o Options) separator() byte {
	switch s := o.Separator; {
	case s == "tab" || s == `\t`:
		return '\t'
	case s == "space":
		return ' '
	case len(s) == 1 && s[0] < 0x7f && !strings.ContainsAny(strings.ToLower(s), "\"\r\n0123456789abcdefghijklmnopqrstuvwxyz"):
		return s[0]
	}
	return 0
}

// otherMark returns the comma for the point, and the point for the comma.
func otherMark(mark string) string { return map[string]string{".": ",", ",": "."}[mark] }

// decimal returns the decimal mark that the options name or imply, or "".
func (o Options) decimal() string { return cmp.Or(o.Decimal, otherMark(o.Thousands)) }

// directives turns strftime's into the letters of their fields.
var directives = strings.NewReplacer("%f", "", "%F", "y-m-d", "%D", "m/d/y", "%b", "m", "%B", "m", "%e", "d", "%M", "", "%", "")

// dateOrder returns the order that the date format names, or "", and whether it has no marks.
func (o Options) dateOrder() (order string, packed bool) {
	format := directives.Replace(o.DateFormat)
	for _, c := range strings.ToLower(format) {
		if strings.ContainsRune("dmy", c) && !strings.ContainsRune(order, c) {
			order += string(c)
		}
	}
	if order != dayFirst && order != monthFirst && order != yearFirst {
		return "", false
	}
	return order, len(o.DateFormat) > len(order) && strings.Trim(format, "dmyDMY") == ""
}

// encodingAliases holds common names that the WHATWG's list of encodings lacks.
var encodingAliases = map[string]string{
	"": "utf-8", "utf-8-sig": "utf-8", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "latin-1": "latin1",
}

// encoding returns nil for UTF-8, which needs no decoding.
func (o Options) encoding() (_ encoding.Encoding, known bool) {
	name := strings.ToLower(o.Encoding)
	e, err := htmlindex.Get(cmp.Or(encodingAliases[name], name))
	if e == unicode.UTF8 {
		e = nil
	}
	return e, err == nil
}
