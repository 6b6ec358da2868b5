package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/read"
)

// A database or a spreadsheet converts a file's text before an export sees it. The
// checks here refuse a column whose values that could change without any sign.

// The significant digits that a converted number keeps.
const (
	sheetDigits    = 15
	databaseDigits = 17
)

func checkDatabase(program *expr.Program) error {
	names := slices.Concat(each(program.Columns, func(c *expr.Column) string { return c.Name }), program.Response)
	slices.Sort(names)
	names = slices.Compact(names)
	first, second, found := firstCollision(names, func(i int) string { return strings.Map(lowerASCII, names[i]) })
	if found && slices.ContainsFunc(program.Columns, func(c *expr.Column) bool { return c.Name == first || c.Name == second }) {
		return fmt.Errorf("the columns %s and %s differ only in case, which SQLite and DuckDB ignore; "+
			"rename one and fit again, or for PostgreSQL say --trust-table", read.Quote(first), read.Quote(second))
	}
	for _, column := range program.Columns {
		if err := checkColumn(column, "a database", databaseDigits); err != nil {
			return err
		}
	}
	return nil
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r - 'A' + 'a'
	}
	return r
}

func checkSheet(program *expr.Program) error {
	const reader = "a spreadsheet"
	for _, column := range program.Columns {
		for _, level := range codesAndLevels(column) {
			digits := strings.TrimLeft(level, "-0")
			if len(digits) > sheetDigits && strings.Trim(digits, "0123456789") == "" {
				return misread(column, "has the level "+read.Quote(level)+", of more than 15 digits", reader, "text")
			}
		}
		if err := checkColumn(column, reader, sheetDigits); err != nil {
			return err
		}
	}
	return nil
}

func isNumber(x float64) bool { return !math.IsNaN(x) }

func codesAndLevels(column *expr.Column) []string {
	codes := each(column.Codes, func(code float64) string { return strconv.FormatFloat(code, 'f', -1, 64) })
	return append(codes, column.Levels...)
}

func checkColumn(column *expr.Column, reader string, digits int) error {
	switch {
	case column.Spelling.Thousands == ".":
		return misread(column, "has points between thousands", reader, "numbers")
	case column.Spelling.Packed:
		return misread(column, "has dates with no marks", reader, "dates")
	case column.Spelling.Short != "":
		return misread(column, "has dates that lack a day or a year", reader, "dates")
	case column.Spelling.FirstYear != 0 && !inAgreedYears(column):
		return misread(column, "has years of two digits", reader, "dates")
	case column.Spelling.Duration:
		return misread(column, "has durations", reader, "numbers of days")
	}
	levels, values := codesAndLevels(column), slices.Concat(column.Codes, column.Values)
	if digits == databaseDigits && !column.Coded && slices.ContainsFunc(values, math.IsNaN) {
		return nil // a database converts whole columns, so one word keeps them all text
	}
	first, second, found := firstCollision(levels, func(i int) string {
		if math.IsNaN(values[i]) {
			return ""
		}
		return strconv.FormatFloat(values[i]+0, 'g', digits, 64) // −0 + 0 is 0
	})
	if found {
		return misread(column, fmt.Sprintf("has the levels %s and %s, of one value", read.Quote(first), read.Quote(second)), reader, "text")
	}
	return nil
}

// inAgreedYears reports whether a column's dates lie from 1969 to 2029, where all programs read two digits of year alike.
func inAgreedYears(column *expr.Column) bool {
	start := func(year int) float64 { return read.Days(time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)) }
	return start(1969) <= column.Low && column.High < start(2030)
}

func misread(column *expr.Column, habit, reader, stored string) error {
	return fmt.Errorf("the column %s %s, which %s may misread from a file; store it there as %s, and say --trust-table",
		read.Quote(column.Name), habit, reader, stored)
}

func isPercent(column *expr.Column) bool {
	return column.Kind == expr.Number && column.Spelling.Unit == "%"
}

// largestFraction bounds a number that has no % sign, in a column of percents. Such a 4 may stand for 4% or for 400%,
// so it is taken as a fraction only below twice the training values. From 1 up, it must also be too small to be one of them in points.
func largestFraction(column *expr.Column) float64 {
	largest := max(-column.Low, column.High)
	smallest := max(column.Low, -column.High, 0)
	return min(2*cmp.Or(largest, 1), max(1, 100*smallest/2))
}
