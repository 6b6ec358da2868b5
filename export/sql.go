package export

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/base/words"
)

// The limits of older releases of SQLite, which are the tightest: on the bytes
// of a statement, and on its parser's stack, of 100 less some for the query.
const (
	longestSQL = 1_000_000
	deepestSQL = 88
)

// sqlPrinter keeps to what SQLite, PostgreSQL and DuckDB share.
type sqlPrinter struct {
	infix
	domain     *domain
	categories map[*expr.Column]*sqlCategory
	trusting   bool
}

func printSQL(program *expr.Program, options Options) ([]byte, error) {
	if err := checkDatabase(program); err != nil && !options.TrustTable {
		return nil, err
	}
	p := &sqlPrinter{domain: newDomain(program), categories: map[*expr.Column]*sqlCategory{}, trusting: options.TrustTable}
	p.infix = infix{number: sqlNumber, other: p.other, space: " ", limit: longestSQL}
	values := each(p.domain.results, p.statement)
	if program.Quantiles != nil {
		values = sortedInSQL(values)
	}
	tests := p.tests(program)
	for k, value := range values {
		if tests != nil {
			values[k] = "CASE" + unless(tests, "\n  ") + "\n  ELSE " + value + " END"
		}
	}
	text := strings.Join(values, "")
	const advice = "; export it to another format, or fit a smaller model, as select --readable does"
	switch {
	case p.tooLong || len(text) > longestSQL:
		return nil, fmt.Errorf("as one SQL expression, the model would pass the limit of %s bytes%s", words.Whole(longestSQL), advice)
	case nesting(text, parserSlots) > deepestSQL:
		return nil, errors.New("as one SQL expression, the model would be nested too deeply" + advice)
	}
	if program.Quantiles != nil {
		return []byte(namedInSQL(program.Quantiles, values)), refuseNUL(program, "SQL")
	}
	return []byte("(" + text + ")\n"), refuseNUL(program, "SQL")
}

// statement prints a node, with a line for each term of a sum.
func (p *sqlPrinter) statement(n *expr.Node) string {
	if n.Op == expr.Add {
		return p.sum(n, "\n  ")
	}
	return p.print(n)
}

// parserSlots estimates how much of SQLite's stack a bracket takes, with the operators that wait on it.
func parserSlots(before []byte) int {
	slots := 1
	bare := bytes.TrimRight(before, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	switch {
	case bytes.HasSuffix(before, []byte("CAST")):
		slots++
	case len(bare) < len(before): // a call
		slots += 2
	}
	if bytes.HasSuffix(bare, []byte("*")) || bytes.HasSuffix(bare, []byte("/")) {
		slots += 2
	}
	if bytes.ContainsAny(bare, "+-,|") {
		slots += 2
	}
	open := bytes.Count(before, []byte("CASE")) - bytes.Count(before, []byte(" END"))
	return slots + 5*open
}

// unless returns the branches of a CASE that give NULL at the first test to fail, so that a test may rely on those before it.
func unless(tests []string, gap string) string {
	return strings.Join(each(tests, func(test string) string { return gap + "WHEN (" + test + ") IS NOT TRUE THEN NULL" }), "")
}

// allOf returns one test that makes some tests in turn.
func allOf(tests []string) string {
	switch len(tests) {
	case 0:
		return "1 = 1"
	case 1:
		return "(" + tests[0] + ")"
	}
	return "CASE" + unless(tests, " ") + " ELSE 1 = 1 END"
}

// tests returns what must hold of a row: that each cell can be read, that no operation fails, and that it meets the conditions.
func (p *sqlPrinter) tests(program *expr.Program) (tests []string) {
	for _, column := range program.Columns {
		tests = append(tests, p.cellTests(column)...)
	}
	columns, _ := unchecked(program)
	for _, column := range columns {
		if !column.Open { // whose own tests are enough
			tests = append(tests, p.levelCases(column, slices.Repeat([]string{"1"}, column.Size()))+" = 1")
		}
	}
	tests = append(tests, p.domainTests()...)
	for _, condition := range program.Conditions {
		tests = append(tests, p.holds(p.domain.copies[condition]))
	}
	return tests
}

// holds prints the test that a node is not 0.
func (p *sqlPrinter) holds(n *expr.Node) string { return p.comparison(n, p.lacks) }

func sqlIf(test, yes, no string) string {
	return "(CASE WHEN " + test + " THEN " + yes + " ELSE " + no + " END)"
}

// sqlNumber always has an exponent, without which DuckDB reads a decimal of fixed width.
func sqlNumber(x float64) string {
	text := strconv.FormatFloat(x, 'g', -1, 64)
	if !strings.Contains(text, "e") {
		text += "e0"
	}
	return text
}

func (p *sqlPrinter) other(n *expr.Node) string {
	if f, vanishes := p.domain.floors[n]; vanishes {
		return sqlIf(p.print(f.measure)+" < "+p.signed(f.bound), "0e0", p.operation(n))
	}
	return p.operation(n)
}

func (p *sqlPrinter) operation(n *expr.Node) string {
	switch n.Op {
	case expr.Input:
		return p.input(n.Column)
	case expr.Less, expr.Equal, expr.Missing:
		return sqlIf(p.holds(n), "1e0", "0e0")
	case expr.If:
		return p.choice(n)
	case expr.Lookup:
		return p.lookup(n.Values, n.Args)
	case expr.Max:
		return p.clamp(n, "<")
	case expr.Min:
		return p.clamp(n, ">")
	case expr.Log:
		return p.call("LN", n.Args...)
	case expr.Pow:
		return p.call("POWER", n.Args...)
	}
	return p.call(strings.ToUpper(string(n.Op)), n.Args...)
}

func (p *sqlPrinter) input(column *expr.Column) string {
	switch {
	case !column.Optional:
		return sqlValue(column)
	case column.Kind == expr.Time && !column.Clock(): // one CASE, since a date is deep already
		return "(CASE WHEN " + p.lacks(column) + " THEN " + p.signed(column.Fill) + daysCases(column) + " END)"
	}
	return sqlIf(p.lacks(column), p.signed(column.Fill), sqlValue(column))
}

// choice prints a chain of Ifs as one CASE, which may be of any length.
func (p *sqlPrinter) choice(n *expr.Node) string {
	var text strings.Builder
	for ; n.Op == expr.If; n = n.Args[2] {
		text.WriteString(" WHEN " + p.holds(n.Args[0]) + " THEN " + p.print(n.Args[1]))
	}
	return "(CASE" + text.String() + " ELSE " + p.print(n) + " END)"
}

// clamp prints Max or Min as a CASE, since GREATEST and LEAST would skip a NULL.
func (p *sqlPrinter) clamp(n *expr.Node, beyond string) string {
	x, bound := p.print(n.Args[0]), p.print(n.Args[1])
	return sqlIf(x+" "+beyond+" "+bound, bound, x)
}
