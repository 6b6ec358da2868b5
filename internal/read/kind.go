package read

// Kind says what a column holds, or how to read it.
type Kind string

// The kinds.
const (
	// Empty is the kind of a column with no value at all.
	Empty Kind = ""
	// Number cells are delivered in [Column.Numbers].
	Number Kind = "number"
	// Time cells are delivered in [Column.Numbers], as days since 1970-01-01 UTC.
	Time Kind = "time"
	// Text cells are delivered in [Column.Cells], trimmed.
	Text Kind = "text"
	// Code is Text for numbers that stand for categories: 4 and 4.0 are both "4", but 1.10 is not "1.1".
	Code Kind = "code"
	// Raw cells are delivered in [Column.Cells] as written, less their quotes.
	// Only a decimal comma is changed, to a point.
	Raw Kind = "raw"
)

// Numeric reports whether the kind's cells are delivered as numbers.
func (k Kind) Numeric() bool { return k == Number || k == Time }

// Spelling is how a column's text writes its numbers or dates. The zero value is the plain way.
type Spelling struct {
	Decimal   string `json:"decimal,omitempty"`   // "," or, for the point, ""
	Thousands string `json:"thousands,omitempty"` // the mark that groups in 1,234 or 1.234
	Unit      string `json:"unit,omitempty"`      // beside each number: "%", "$" or "kg"
	Date      string `json:"date,omitempty"`      // the order of day, month and year: "dmy", "mdy" or "ymd"
	Packed    bool   `json:"packed,omitempty"`    // dates have no marks
	// Short is the order of dates that have two fields, as 10-Jan has: "ym", "my", "md" or "dm".
	Short string `json:"short,omitempty"`
	// FirstYear is the earliest year that two digits stand for, or the year of dates that have none. A model without it has 1969.
	FirstYear int `json:"first_year,omitempty"`
	// Duration says that the file stores lengths of time, which count in days. A model without it has counted the file's own ticks.
	Duration bool `json:"duration,omitempty"`
	// Codes says that the column names categories, among which 1.10 is not 1.1. A model without it has joined the two.
	Codes bool `json:"codes,omitempty"`
}

// The orders of a date's day, month and year.
const (
	DayFirst   = "dmy"
	MonthFirst = "mdy"
	YearFirst  = "ymd"
)

// The orders of a date that has two fields.
const (
	YearMonth = "ym"
	MonthYear = "my"
	MonthDay  = "md"
	DayMonth  = "dm"
)
