package read

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// Options has the fields of table.Options, which documents them and converts to it.
type Options struct {
	NA         []string
	Separator  string
	Decimal    string
	Thousands  string
	Encoding   string
	Skip       int
	Header     bool
	NoHeader   bool
	HeaderLine int
	LastLine   int
	Table      int
	Totals     string
	DateFormat string
	FirstYear  int
	Sheet      string
	Where      string
}

// The values of Options.Totals.
const (
	KeepTotals = "keep"
	SkipTotals = "skip"
)

// Check finds what is wrong with the options before any data is read.
func (o Options) Check() error {
	bad := func(option, want, value string) error {
		return &OptionError{Option: option, Problem: fmt.Sprintf("must be %s, but is %s", want, Quote(value))}
	}
	oneOf := func(mark, marks string) bool { return len(mark) <= 1 && strings.Contains(marks, mark) }
	_, knownEncoding := o.Charset()
	dates := o.Dates()
	switch {
	case o.Separator != "" && o.SeparatorByte() == 0:
		return bad("--sep", "one punctuation mark, tab or space", o.Separator)
	case !oneOf(o.Decimal, ".,"):
		return bad("--decimal", `"." or ","`, o.Decimal)
	case !oneOf(o.Thousands, ".,' ") || o.Thousands != "" && o.Thousands == o.Decimal:
		return bad("--thousands", `".", ",", "'" or " ", and not the decimal mark`, o.Thousands)
	case !knownEncoding:
		return bad("--encoding", "the name of an encoding, such as windows-1252, cp949, shift_jis or utf-16le", o.Encoding)
	case o.Totals != "" && o.Totals != KeepTotals && o.Totals != SkipTotals:
		return bad("--totals", "keep or skip", o.Totals)
	case o.DateFormat != "" && o.DateFormat != NoPackedDates && dates == Spelling{}:
		return bad("--date-format", "dmy, mdy, ymd, a pattern such as %d/%m/%Y or %y-%b, or none", o.DateFormat)
	case o.FirstYear != 0 && (o.FirstYear < 1000 || o.FirstYear > 9900):
		return bad("--first-year", "a year of four digits, up to 9900", fmt.Sprint(o.FirstYear))
	}
	return o.checkPlace()
}

// checkPlace checks the options that say where the table is.
func (o Options) checkPlace() error {
	negative := func(option, least string, value int) error {
		return &OptionError{Option: option, Problem: fmt.Sprintf(`must be %s or more, but is "%d"`, least, value)}
	}
	contradicts := func(option, other string) error {
		return &OptionError{Option: option, Problem: "contradicts " + other + "; give one of them"}
	}
	switch {
	case o.Skip < 0:
		return negative("--skip", "0", o.Skip)
	case o.HeaderLine < 0:
		return negative("--header-line", "1", o.HeaderLine)
	case o.LastLine < 0:
		return negative("--last-line", "1", o.LastLine)
	case o.Table < 0:
		return negative("--table", "1", o.Table)
	case o.Header && o.NoHeader:
		return contradicts("--header", "--no-header")
	case o.HeaderLine > 0 && o.NoHeader:
		return contradicts("--header-line", "--no-header")
	case o.HeaderLine > 0 && o.Skip > 0:
		return contradicts("--header-line", "--skip")
	case o.HeaderLine > 0 && o.Table > 0:
		return contradicts("--header-line", "--table")
	case o.LastLine > 0 && o.LastLine <= max(o.HeaderLine, o.Skip):
		return &OptionError{Option: "--last-line", Problem: "leaves no rows; give a line below the header, counted from the top of the file"}
	}
	return nil
}

// SeparatorByte returns the byte between cells, or 0 if the options name none.
func (o Options) SeparatorByte() byte {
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
func otherMark(mark string) string {
	switch mark {
	case ".":
		return ","
	case ",":
		return "."
	}
	return ""
}

// ThousandsMark returns the mark between thousands that the options name or imply, or "".
func (o Options) ThousandsMark() string { return cmp.Or(o.Thousands, otherMark(o.Decimal)) }

// DecimalMark returns the decimal mark that the options name or imply, or "".
func (o Options) DecimalMark() string { return cmp.Or(o.Decimal, otherMark(o.Thousands)) }

// directives turns strftime's into the letters of their fields.
var directives = strings.NewReplacer("%f", "", "%F", "y-m-d", "%D", "m/d/y", "%b", "m", "%B", "m", "%e", "d", "%M", "", "%", "")

// NoPackedDates is the date format under which 20240131 is a number.
const NoPackedDates = "none"

// Dates returns what the date format says of a column's spelling. It says nothing if it is not valid.
func (o Options) Dates() (s Spelling) {
	if o.DateFormat == "" {
		return s
	}
	format := directives.Replace(o.DateFormat)
	var order string
	for _, c := range strings.ToLower(format) {
		if strings.ContainsRune("dmy", c) && !strings.ContainsRune(order, c) {
			order += string(c)
		}
	}
	switch order {
	case DayFirst, MonthFirst, YearFirst:
		s.Date = order
	case YearMonth, MonthYear, MonthDay, DayMonth:
		s.Short = order
	default:
		return s
	}
	s.Packed = len(o.DateFormat) > len(order) && strings.Trim(format, "dmyDMY") == ""
	return s
}

// encodingAliases holds common names that the WHATWG's list of encodings lacks.
var encodingAliases = map[string]string{
	"": "utf-8", "utf-8-sig": "utf-8", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "latin-1": "latin1",
}

// Charset returns the encoding of the text. It is nil for UTF-8, which needs no decoding.
func (o Options) Charset() (_ encoding.Encoding, known bool) {
	name := strings.ToLower(o.Encoding)
	e, err := htmlindex.Get(cmp.Or(encodingAliases[name], name))
	if e == unicode.UTF8 {
		e = nil
	}
	return e, err == nil
}
