package export

import (
	"fmt"
	"strings"

	"github.com/regress/regress/export/expr"
)

// A column's declared type is not known, so what is here must parse for any,
// in all three engines. PostgreSQL and DuckDB abort a query at a cast that
// fails, and SQLite casts any text to 0, so tests come before each cast.

const digits = "0123456789"

func sqlName(column *expr.Column) string { return quoted(column.Name, `"`) }
func sqlString(text string) string       { return quoted(text, "'") }
func sqlText(column *expr.Column) string { return "TRIM(CAST(" + sqlName(column) + " AS TEXT))" }
func sqlFloat(x string) string           { return "CAST(" + x + " AS FLOAT8)" }

// inTypeOf returns a literal in the type of a column. SQLite leaves it as text.
func inTypeOf(column *expr.Column, literal string) string {
	return "CASE WHEN 1 = 0 THEN " + sqlName(column) + " ELSE " + sqlString(literal) + " END"
}

// sqlValue reads a column of numbers or times.
func sqlValue(column *expr.Column) string {
	text := bareNumber(column)
	switch {
	case column.Kind == expr.Time:
		return sqlDays(column)
	case isPercent(column): // it is rounded once, so that 1.1% equals 0.011
		return fmt.Sprintf("(CASE WHEN NOT %s THEN %s WHEN LOWER(%s) LIKE '%%e%%' THEN %[2]s/100 ELSE %[4]s END)",
			hasPercentSign(column), sqlFloat(text), sqlText(column), sqlFloat(text+" || 'e-2'"))
	case column.Binary(): // PostgreSQL casts a boolean to no float
		return "(CASE LOWER(" + text + ") WHEN 'true' THEN 1e0 WHEN 'false' THEN 0e0 ELSE " + sqlFloat(text) + " END)"
	case text != sqlText(column):
		return sqlFloat(text)
	}
	return sqlFloat(sqlName(column)) // SQLite's text keeps only 15 digits
}

func hasPercentSign(column *expr.Column) string { return sqlText(column) + " LIKE '%!%%' ESCAPE '!'" }

// withoutUnit returns the text of a number without its unit.
func withoutUnit(column *expr.Column) string {
	if column.Spelling.Unit == "" {
		return sqlText(column)
	}
	return "TRIM(REPLACE(" + sqlText(column) + ", " + sqlString(column.Spelling.Unit) + ", ''))"
}

// bareNumber returns the text of a number in the plain spelling. Points between thousands are never read.
func bareNumber(column *expr.Column) string {
	switch {
	case column.Spelling.Thousands == ",":
		return "REPLACE(" + withoutUnit(column) + ", ',', '')"
	case column.Spelling.Decimal == ",":
		return "REPLACE(" + withoutUnit(column) + ", ',', '.')"
	}
	return withoutUnit(column)
}

// cellTests returns what must hold, in turn, for a cell to be read. That of an optional column may be missing instead.
func (p *sqlPrinter) cellTests(column *expr.Column) (tests []string) {
	switch column.Kind {
	case expr.Number:
		tests = p.numberTests(column)
	case expr.Time:
		tests = timeTests(column)
	default:
		tests = p.category(column).tests
	}
	switch {
	case column.Optional && tests != nil:
		return []string{sqlIf(blank(column), "1 = 1", allOf(tests))}
	case column.Open && !column.Optional && column.Kind == expr.Text:
		return append([]string{"NOT " + blank(column)}, tests...)
	case column.MissingValues != nil:
		return append(tests, "NOT "+p.marked(column))
	}
	return tests
}

// lacks tests whether a cell that has passed its tests is missing.
func (p *sqlPrinter) lacks(column *expr.Column) string {
	if column.MissingValues == nil {
		return blank(column)
	}
	return sqlIf(blank(column), "1 = 1", p.marked(column))
}

// marked tests whether a number stands for a missing value.
func (p *sqlPrinter) marked(column *expr.Column) string {
	return sqlValue(column) + " IN (" + strings.Join(each(column.MissingValues, p.signed), ", ") + ")"
}

// blank tests whether a cell is NULL, empty, or a word for a missing value.
func blank(column *expr.Column) string {
	text := "COALESCE(" + sqlText(column) + ", '')"
	words := each(missingTexts(column), sqlString)
	test := text + " IN (" + strings.Join(words, ", ") + ")"
	if column.Kind != expr.Text {
		return test
	}
	// A collation must not take the level Na for NA.
	spelt := each(words, func(word string) string { return text + " = " + word + " AND " + madeOf(text, word) })
	return sqlIf(test, strings.Join(spelt, " OR "), "1 = 0")
}

// numberTests returns what must hold, in turn, for a cell to be a number.
func (p *sqlPrinter) numberTests(column *expr.Column) []string {
	text := bareNumber(column)
	test := isNumeral("LOWER(" + text + ")")
	switch {
	case column.Binary():
		test = "LOWER(" + text + ") IN ('true', 'false', '0', '1') OR " + test
	case text == sqlText(column):
		test = storedAsNumber(column) + " OR " + test
	}
	tests := []string{test}
	if column.Spelling.Thousands == "," {
		tests = append(tests, fmt.Sprintf("%[1]s NOT LIKE '%%,%%' OR %[1]s || '.' LIKE '%%,___.%%'", withoutUnit(column)))
	}
	if isPercent(column) && !p.trusting {
		test := hasPercentSign(column) + " OR ABS(" + sqlValue(column) + ") < " + p.signed(largestFraction(column))
		if column.MissingValues != nil {
			test += " OR " + p.marked(column)
		}
		tests = append(tests, test)
	}
	return tests
}

// storedAsNumber tests that a cell is stored as a number, so that the slow tests of its text can be skipped.
// In PostgreSQL and DuckDB, '01' equals '1' only in a numeric type. SQLite is the one
// engine in which 'a' LIKE 'A', and it sorts every number before all text.
func storedAsNumber(column *expr.Column) string {
	name := sqlName(column)
	typed := inTypeOf(column, "01") + " = '1' AND " + name + " IS NOT NULL"
	inSQLite := fmt.Sprintf("'a' LIKE 'A' AND COALESCE(%[1]s, %[1]s) < %[2]s AND CAST(%[1]s AS TEXT) > '!'", name, inTypeOf(column, " 0"))
	return typed + " OR " + inSQLite
}

// isNumeral tests that lower-case text is a number such as -1.5e3, within the range of float64.
func isNumeral(text string) string {
	return fmt.Sprintf("LTRIM(RTRIM(LTRIM(%[1]s, '+-'), '%[2]s'), '.%[2]s') IN ('', 'e', 'e+', 'e-')"+
		" AND %[1]s NOT LIKE '%%.%%.%%' AND RTRIM(%[1]s, 'e+-') = %[1]s"+
		" AND SUBSTR(LTRIM(SUBSTR(REPLACE(%[1]s, '.', ''), 1, 2), '+-'), 1, 1) BETWEEN '0' AND '9'"+
		" AND (%[1]s NOT LIKE '%%e%%' OR LENGTH(%[3]s) < 3 OR LENGTH(%[3]s) = 3 AND %[3]s < '300')",
		text, digits, "LTRIM(LTRIM("+text+", '+-."+digits+"'), 'e+-0')")
}
