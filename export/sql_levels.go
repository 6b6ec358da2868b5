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
	case column.Dates && !column.Open && !slices.ContainsFunc(distinctValues(column), math.IsNaN):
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
	times.Kind = expr.Time
	times.Low, times.High = slices.Min(column.Values), slices.Max(column.Values)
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
	if column.Open {
		c.exact = exactTests(c.key, all, true)
		if !slices.Contains(all, column.Name) { // SQLite takes the name of an absent column for text
			c.tests = []string{"NOT ('a' LIKE 'A' AND " + sqlText(column) + " = " + sqlString(column.Name) + ")"}
		}
		return c
	}
	key := func(i int) string { return "." + skeleton(column.Levels[i]) } // never empty, so that two empty skeletons collide
	if _, _, alike := firstCollision(column.Levels, key); alike {
		c.exact = exactTests(c.key, all, false)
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

// exactTests returns a test of each name, by its literal. One that is like another is tested a character at a time,
// as is one of an open column that a cell could be like with the same characters, as aA is like Aa.
func exactTests(key string, names []string, open bool) map[string]string {
	alike := map[string]int{}
	for _, name := range names {
		alike[skeleton(name)]++
	}
	tests := map[string]string{}
	for _, name := range names {
		literal := sqlString(name)
		characters := []rune(name)
		parts := []string{key + " = " + literal, madeOf(key, literal)}
		if alike[skeleton(name)] > 1 || open && hasTwins(name) {
			parts[1] = fmt.Sprintf("LENGTH(%s) = %d", key, len(characters))
			for i, character := range characters {
				parts = append(parts, madeOf(substring(key, i+1, 1), sqlString(string(character))))
			}
		}
		tests[literal] = strings.Join(parts, " AND ")
	}
	return tests
}

// hasTwins reports whether a name has two characters that only a strict collation tells apart.
func hasTwins(name string) bool {
	characters := strings.Split(name, "")
	slices.Sort(characters)
	characters = slices.Compact(characters)
	_, _, found := firstCollision(characters, func(i int) string { return skeleton(characters[i]) })
	return found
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
	if len(names) > 2 || len(names) == 2 && meaning(0) == meaning(1) {
		return
	}
	for i := range names {
		if meaning(i) == "" {
			return
		}
	}
	for i := range names {
		names[i] = append(names[i], meaning(i))
	}
}

func (c *sqlCategory) list() string { return strings.Join(slices.Concat(c.names...), ", ") }

// levelCases gives each position of a column its result. It is NULL for an unknown level.
func (p *sqlPrinter) levelCases(column *expr.Column, results []string) string {
	c := p.category(column)
	var cases strings.Builder
	if c.exact == nil {
		cases.WriteString(" " + c.key)
	}
	for i, names := range c.names {
		for _, name := range names {
			cases.WriteString(" WHEN " + cmp.Or(c.exact[name], name) + " THEN " + results[i])
		}
	}
	if column.Open {
		cases.WriteString(" ELSE " + results[column.Listed()])
	}
	text := "(CASE" + cases.String() + " END)"
	if column.Listed() == 0 {
		text = results[0]
	}
	if column.Optional {
		return sqlIf(p.lacks(column), results[column.FillLevel], text)
	}
	return text
}
