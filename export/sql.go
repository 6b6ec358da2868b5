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
	text := p.print(p.domain.result)
	if p.domain.result.Op == expr.Add {
		text = p.sum(p.domain.result, "\n  ")
	}
	if tests := p.tests(program); tests != nil {
		text = "CASE" + unless(tests, "\n  ") + "\n  ELSE " + text + " END"
	}
	const advice = "; export it to another format, or fit a smaller model"
	switch {
	case p.tooLong || len(text) > longestSQL:
		return nil, fmt.Errorf("as one SQL expression, the model would pass the limit of %s bytes%s", words.Whole(longestSQL), advice)
	case nesting(text, parserSlots) > deepestSQL:
		return nil, errors.New("as one SQL expression, the model would be nested too deeply" + advice)
	}
	return []byte("(" + text + ")\n"), refuseNUL(program, "SQL")
}

// parserSlots estimates how much of SQLite's stack a bracket takes, with the operators that wait on it.
func parserSlots(before []byte) int {
	slots := 1
	bare := bytes.TrimRight(before, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if len(bare) < len(before) { // a call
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
	columns, matches := unchecked(program)
	for _, column := range columns {
		if !column.Open { // whose own tests are enough
			tests = append(tests, p.levelCases(column, slices.Repeat([]string{"1"}, column.Size()))+" = 1")
		}
	}
	tests = append(tests, p.domainTests()...)
	for _, match := range matches {
		tests = append(tests, p.print(p.domain.copies[match].Args[0])+" IN ("+strings.Join(each(match.Values, p.signed), ", ")+")")
	}
	for _, condition := range program.Conditions {
		tests = append(tests, p.holds(p.domain.copies[condition]))
	}
	return tests
}

// holds prints the test that a node is not 0.
func (p *sqlPrinter) holds(n *expr.Node) string {
	switch n.Op {
	case expr.Less:
		return p.print(n.Args[0]) + " < " + p.print(n.Args[1])
	case expr.Equal:
		return p.print(n.Args[0]) + " = " + p.print(n.Args[1])
	case expr.Missing:
		return p.lacks(n.Column)
	}
	return p.print(n) + " <> 0"
}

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
		if n.Column.Optional {
			return sqlIf(p.lacks(n.Column), p.signed(n.Column.Fill), sqlValue(n.Column))
		}
		return sqlValue(n.Column)
	case expr.Less, expr.Equal, expr.Missing:
		return sqlIf(p.holds(n), "1e0", "0e0")
	case expr.If:
		return sqlIf(p.holds(n.Args[0]), p.print(n.Args[1]), p.print(n.Args[2]))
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

// clamp prints Max or Min as a CASE, since GREATEST and LEAST would skip a NULL.
func (p *sqlPrinter) clamp(n *expr.Node, beyond string) string {
	x, bound := p.print(n.Args[0]), p.print(n.Args[1])
	return sqlIf(x+" "+beyond+" "+bound, bound, x)
}

// lookup gives NULL for an unknown level.
func (p *sqlPrinter) lookup(values []float64, positions []*expr.Node) string {
	if len(positions) == 0 {
		return p.signed(values[0])
	}
	inner, outer := positions[:len(positions)-1], positions[len(positions)-1]
	size := len(values) / outer.Size()
	results := make([]string, outer.Size())
	for i := range results {
		results[i] = p.lookup(values[i*size:][:size], inner)
	}
	if outer.Op == expr.Level {
		return p.levelCases(outer.Column, results)
	}
	var text strings.Builder
	if isMatch(outer) {
		for i, value := range outer.Values {
			text.WriteString(" WHEN " + p.signed(value) + " THEN " + results[i])
		}
		return "(CASE " + p.print(outer.Args[0]) + text.String() + " END)"
	}
	for i, at := range outer.Values {
		text.WriteString(" WHEN " + p.print(outer.Args[0]) + " < " + p.signed(at) + " THEN " + results[i])
	}
	return "(CASE" + text.String() + " ELSE " + results[len(outer.Values)] + " END)"
}
