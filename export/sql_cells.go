package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/read"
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
	case column.Spelling.Unit == "%":
		return "(" + sqlFloat(text) + "/CASE WHEN " + sqlText(column) + " LIKE '%!%%' ESCAPE '!' THEN 100 ELSE 1 END)"
	case column.Binary(): // PostgreSQL casts a boolean to no float
		return "(CASE LOWER(" + text + ") WHEN 'true' THEN 1e0 WHEN 'false' THEN 0e0 ELSE " + sqlFloat(text) + " END)"
	case text != sqlText(column):
		return sqlFloat(text)
	}
	return sqlFloat(sqlName(column)) // SQLite's text keeps only 15 digits
}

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
	if column.MissingValues != nil {
		tests = append(tests, sqlValue(column)+" NOT IN ("+strings.Join(each(column.MissingValues, p.signed), ", ")+")")
	}
	return tests
}

// storedAsNumber is a quick test, which spares a stored number those of its text. In PostgreSQL and DuckDB,
// 01 is 1 only in a numeric type. SQLite, whose LIKE alone ignores case, sorts numbers before all text.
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

// sqlCategory is how a row finds its level.
type sqlCategory struct {
	key   string     // what is compared
	names [][]string // the literals that find each level
	// exact is set where a collation might take one level for another. It holds the test of each name.
	exact map[string]string
	tests []string
}

func (p *sqlPrinter) category(column *expr.Column) *sqlCategory {
	if p.categories[column] != nil {
		return p.categories[column]
	}
	switch {
	case column.Codes != nil:
		p.categories[column] = p.byCode(column)
	case column.Dates && !slices.ContainsFunc(distinctValues(column), math.IsNaN):
		p.categories[column] = p.byDate(column)
	default:
		p.categories[column] = byName(column)
	}
	return p.categories[column]
}

func (p *sqlPrinter) byCode(column *expr.Column) *sqlCategory {
	c := &sqlCategory{key: sqlValue(column)}
	for _, code := range column.Codes {
		c.names = append(c.names, []string{p.signed(code)})
	}
	// A REAL 0.1 widens to 0.100000001, but its text is 0.1.
	if slices.ContainsFunc(column.Codes, func(code float64) bool { return float64(float32(code)) != code }) {
		c.key = fmt.Sprintf("CASE WHEN %[1]s IN (%[2]s) THEN %[1]s ELSE %[3]s END", c.key, c.list(), sqlFloat(bareNumber(column)))
	}
	return c
}

// byDate finds a level by its text, or else by the time that the text stands for: a database rewrites a date.
func (p *sqlPrinter) byDate(column *expr.Column) *sqlCategory {
	const perDay = 86400_000 // milliseconds
	times := *column
	times.Kind, times.Low, times.High = expr.Time, slices.Min(column.Values), slices.Max(column.Values)
	c := &sqlCategory{key: "CASE"}
	for i, level := range column.Levels {
		instant := p.signed(math.Floor(column.Values[i]*perDay + 0.5))
		c.names = append(c.names, []string{instant})
		if !isoDate.MatchString(level) {
			c.key += " WHEN " + sqlText(column) + " = " + sqlString(level) + " THEN " + instant
		}
	}
	c.key += unless(timeTests(&times), " ") + fmt.Sprintf(" ELSE FLOOR(%d*%s + 0.5e0) END", perDay, sqlDays(&times))
	return c
}

func byName(column *expr.Column) *sqlCategory {
	c := &sqlCategory{key: sqlText(column)}
	if column.FoldCase {
		c.key = "LOWER(" + c.key + ")"
	}
	names := levelNames(column)
	addBooleans(names)
	for _, own := range names {
		c.names = append(c.names, each(own, sqlString))
	}
	all := slices.Concat(names...)
	if _, _, alike := twins(column.Levels, func(i int) string { return "." + skeleton(column.Levels[i]) }); alike {
		c.exact = exactTests(c.key, all)
		return c
	}
	spelt := each(all, func(name string) string { return " WHEN " + sqlString(name) + " THEN " + sqlString(name) })
	c.tests = []string{madeOf(c.key, "CASE "+c.key+strings.Join(spelt, "")+" END")}
	return c
}

// madeOf tests that some text has only the characters of another. The engines
// share no collation, but LTRIM heeds none, whereas = may ignore case or accents.
func madeOf(text, characters string) string {
	return "LENGTH(LTRIM(" + text + ", " + characters + ")) = 0"
}

// exactTests returns a test of each name, by its literal. One that is like another is tested a character at a time.
func exactTests(key string, names []string) map[string]string {
	alike := map[string]int{}
	for _, name := range names {
		alike[skeleton(name)]++
	}
	tests := map[string]string{}
	for _, name := range names {
		literal, characters := sqlString(name), []rune(name)
		parts := []string{key + " = " + literal, madeOf(key, literal)}
		if alike[skeleton(name)] > 1 {
			parts[1] = fmt.Sprintf("LENGTH(%s) = %d", key, len(characters))
			for i, character := range characters {
				parts = append(parts, madeOf(substring(key, i+1, 1), sqlString(string(character))))
			}
		}
		tests[literal] = strings.Join(parts, " AND ")
	}
	return tests
}

// skeleton returns what a collation that ignores case, accents and punctuation sees of a level.
func skeleton(level string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, norm.NFD.String(read.Fold(level)))
}

// addBooleans lets true and false find the levels of a column that DuckDB or PostgreSQL would store as booleans.
func addBooleans(names [][]string) {
	meanings := map[string]string{"yes": "true", "y": "true", "t": "true", "no": "false", "n": "false", "f": "false"}
	meaning := func(i int) string { return meanings[strings.ToLower(names[i][0])] }
	for i := range names {
		if meaning(i) == "" || i > 1 || i == 1 && meaning(1) == meaning(0) {
			return
		}
	}
	for i := range names {
		names[i] = append(names[i], meaning(i))
	}
}

func (c *sqlCategory) list() string { return strings.Join(slices.Concat(c.names...), ", ") }

// cases returns the CASE that gives each level its result.
func (c *sqlCategory) cases(results []string) string {
	var text strings.Builder
	text.WriteString("CASE")
	if c.exact == nil {
		text.WriteString(" " + c.key)
	}
	for i, names := range c.names {
		for _, name := range names {
			text.WriteString(" WHEN " + cmp.Or(c.exact[name], name) + " THEN " + results[i])
		}
	}
	return text.String() + " END"
}
