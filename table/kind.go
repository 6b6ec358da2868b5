package table

import (
	"time"

	"github.com/regress/regress/internal/read"
)

// Kind says what a column holds. It is a string. Its method Numeric reports whether it is [Number] or [Time].
type Kind = read.Kind

// The kinds of column.
const (
	// Empty is a column with no value at all.
	Empty Kind = read.Empty
	// Number is a column of numbers.
	Number Kind = read.Number
	// Time is a column of dates or times, which a model sees as [Days].
	Time Kind = read.Time
	// Text is a column of categories.
	Text Kind = read.Text
	// Code is a column of numbers that stand for categories: 4 and 4.0 are one level, but 1.10 is not 1.1.
	Code Kind = read.Code
)

// Days returns a time as a model sees it: days since 1970-01-01 UTC.
func Days(t time.Time) float64 { return read.Days(t) }

// FormatDays is the inverse of [Days], to the millisecond, in ISO 8601.
func FormatDays(days float64) string { return read.FormatDays(days) }
