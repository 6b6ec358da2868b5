package export

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/regress/regress/export/expr"
)

// The engines share no function of dates, so a time is read from its text: a
// date with the year first or a month, a clock, or both with any zone.

// isoDate matches the plainest of those.
var isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)

func substring(text string, from, length int) string {
	return fmt.Sprintf("SUBSTR(%s, %d, %d)", text, from, length)
}

func trimLeft(text, characters string) string { return "LTRIM(" + text + ", '" + characters + "')" }

// field reads up to two digits at a place in some text. Where there are none, it is 0.
func field(text string, from int) string {
	return sqlFloat("'0' || RTRIM(" + substring(text, from, 2) + ", '-/.: T')")
}

// sqlDays returns the days since 1970 of a cell that has passed its timeTests.
func sqlDays(column *expr.Column) string {
	text := sqlText(column)
	if column.Clock() {
		return "((" + secondsOf(withoutEpoch(text)) + ")/86400)"
	}
	return "(CASE" + daysCases(column) + " END)"
}

// daysCases returns the branches of a CASE that reads a date. Here and below, the
// deepest operand comes first, where it takes least of the stack of SQLite's parser.
func daysCases(column *expr.Column) string {
	text := sqlText(column)
	year, month, day := dateFields(text)
	seconds := secondsOf(withoutDate(text)) + " + (" + dayNumber(year, month, day) + ")*86400"
	return fmt.Sprintf(" WHEN %s THEN (%s)/86400 ELSE (%s)/86400", restyled(column), restyledSeconds(column), seconds)
}

// withoutEpoch returns the rest of a cell that has no date, or the date 1970-01-01.
func withoutEpoch(text string) string { return "REPLACE(" + text + ", '1970-01-01', '')" }

func withoutDate(text string) string { return trimLeft(text, digits+"-/.") }

// dateFields returns the parts of a date whose year is first. A month stands for its first day.
func dateFields(text string) (year, month, day string) {
	afterMonth := trimLeft("SUBSTR("+text+", 6)", digits)
	return sqlFloat(substring(text, 1, 4)), field(text, 6), field(afterMonth+" || '-1'", 2)
}

// dayNumber returns the days since 1970. A year that starts in March has its leap day last.
func dayNumber(year, month, day string) string {
	year = "(FLOOR((" + month + " - 3)/12) + " + year + ")"
	return fmt.Sprintf("FLOOR(%[1]s*365.25e0) - FLOOR(%[1]s/100) + FLOOR(%[1]s/400)"+
		" + FLOOR((FLOOR((%[2]s - 3)/12)*(-12) + %[2]s - 3)*30.6e0 + 0.5e0) + %[3]s - 719469", year, month, day)
}

// secondsOf reads what follows a date: h:mm with any seconds, and then any AM, PM or zone. The empty text is 0.
func secondsOf(rest string) string {
	hour := field(trimLeft(rest, " T"), 1)
	afterHour := trimLeft(rest, " T"+digits)
	second := sqlFloat("'0' || SUBSTR(REPLACE(" + afterHour + ", " + trimLeft(rest, " T:."+digits) + ", ''), 5)")
	suffix := trimLeft(rest, digits+":. ZUTCzutc") // empty for UTC
	shift := fmt.Sprintf("CASE UPPER(%s) WHEN '' THEN 0 WHEN 'AM' THEN FLOOR(%[2]s/12)*43200 WHEN 'PM' THEN FLOOR(%[2]s/12 - 1)*43200"+
		" ELSE %[3]s END", suffix, hour, offsetOf(suffix))
	return fmt.Sprintf("%s*(-1) + 3600*%s + 60*%s + %s", shift, hour, field(afterHour, 2), second)
}

// offsetOf returns the seconds of ±hh, ±hhmm, ±hh:mm or ±hh:mm:ss.
func offsetOf(zone string) string {
	hhmmss := sqlFloat(substring("REPLACE("+zone+", ':', '') || '0000'", 1, 7))
	hhmm := sqlFloat(substring("REPLACE("+zone+", ':', '') || '00'", 1, 5))
	hh := sqlFloat(substring(zone, 1, 3))
	// 10000h + 100m + s − 40(100h + m) − 2400h = 3600h + 60m + s
	return fmt.Sprintf("%s - %s*40 - %s*2400", hhmmss, hhmm, hh)
}

// restyled tests whether a column is a date or a timestamp that PostgreSQL's DateStyle does not write as ISO 8601.
func restyled(column *expr.Column) string {
	return "CAST(" + inTypeOf(column, "2001-02-03") + " AS TEXT) NOT LIKE '2001%'"
}

// restyledSeconds reads such a column by casts. Its text will not do, since the name of a zone, such as IST, is ambiguous.
func restyledSeconds(column *expr.Column) string {
	name := sqlName(column)
	if column.Spelling.Packed { // it may be an integer, which has none of these casts
		name = sqlText(column)
	}
	local := "CAST(CAST(CAST(" + name + " AS TIMESTAMP) AS TIME) AS TEXT)"
	zone := trimLeft("CAST(CAST(CAST("+name+" AS TIMESTAMPTZ) AS TIMETZ) AS TEXT)", digits+":.")
	zoned := inTypeOf(column, "2001-02-03 00:00:00+00") + " <> " + inTypeOf(column, "2001-02-03 00:00:00+01")
	return fmt.Sprintf("86400e0*(CAST(%s AS DATE) - CAST('1970-01-01' AS DATE)) + 3600*%s + 60*%s + %s - CASE WHEN %s THEN %s ELSE 0 END",
		name, field(local, 1), field(local, 4), sqlFloat("SUBSTR("+local+", 7)"), zoned, offsetOf(zone))
}

// timeTests returns what must hold, in turn, for a cell to be a time.
func timeTests(column *expr.Column) []string {
	text := sqlText(column)
	if column.Clock() {
		return append([]string{text + " <> ''"}, clockTests(withoutEpoch(text))...)
	}
	shapes := []string{"0000-00", "0000/00", "0000-0", "0000/0"}
	for _, mark := range []string{"-", "/", "."} {
		for _, shape := range []string{"0000-00-00", "0000-0-00", "0000-00-0", "0000-0-0"} {
			shapes = append(shapes, strings.ReplaceAll(shape, "-", mark))
		}
	}
	date := fmt.Sprintf("SUBSTR(%[1]s, 1, LENGTH(%[1]s) - LENGTH(%[2]s))", text, trimLeft(text, digits+"-/."))
	year, month, day := dateFields(text)
	exists := fmt.Sprintf("%[1]s BETWEEN 1 AND 12 AND %[2]s >= 1 AND (%[2]s <= 28 OR %[3]s < %[4]s)",
		month, day, dayNumber(year, month, day), dayNumber(year, "("+month+" + 1)", "1"))
	monthAlone := text + " = " + date + " OR LENGTH(" + date + ") > 7" // a month takes no clock
	own := append([]string{hasShape(date, shapes), monthAlone, exists}, clockTests(withoutDate(text))...)
	finite := text + " NOT LIKE '%infinity'"
	return []string{"CASE WHEN " + restyled(column) + " THEN " + finite + unless(own, " ") + " ELSE 1 = 1 END"}
}

// clockTests returns what must hold, in turn, of the text that secondsOf reads.
func clockTests(rest string) []string {
	clock := trimLeft(rest, " T")
	suffix := trimLeft(clock, digits+":.")
	bare := fmt.Sprintf("SUBSTR(%[1]s, 1, LENGTH(%[1]s) - LENGTH(%[2]s))", clock, suffix)
	whole := fmt.Sprintf("CASE WHEN %[1]s LIKE '%%.%%' THEN RTRIM(%[1]s, '%[2]s') ELSE %[1]s END", bare, digits)
	return []string{
		hasShape(whole, []string{"", "0:00", "00:00", "0:00:00", "00:00:00", "0:00:00.", "00:00:00."}),
		hasShape("UPPER(LTRIM(REPLACE("+suffix+", '-', '+')))", []string{"", "Z", "UTC", "AM", "PM", "+00", "+0000", "+00:00", "+00:00:00"}),
		fmt.Sprintf("%s <= CASE WHEN UPPER(%s) LIKE '%%M' THEN 12 ELSE 24 END AND %s <= 60",
			field(clock, 1), clock, field(trimLeft(clock, digits), 2)),
		clock + " = '' OR " + bare + " <> ''",
	}
}

// hasShape tests that text is one of some shapes, in which 0 stands for any digit.
func hasShape(text string, shapes []string) string {
	for _, digit := range digits[1:] {
		text = "REPLACE(" + text + ", '" + string(digit) + "', '0')"
	}
	return text + " IN (" + strings.Join(each(shapes, sqlString), ", ") + ")"
}
