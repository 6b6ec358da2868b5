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
}

func printSQL(program *expr.Program, options Options) ([]byte, error) {
	if err := checkDatabase(program); err != nil && !options.TrustTable {
		return nil, err
	}
	p := &sqlPrinter{domain: newDomain(program), categories: map[*expr.Column]*sqlCategory{}}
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

// tests returns what must hold of a row: that each cell can be read, and then that no operation fails.
func (p *sqlPrinter) tests(program *expr.Program) (tests []string) {
	for _, column := range program.Columns {
		switch column.Kind {
		case expr.Number:
			tests = append(tests, p.numberTests(column)...)
		case expr.Time:
			tests = append(tests, timeTests(column)...)
		default:
			tests = append(tests, p.category(column).tests...)
		}
	}
	for _, column := range unreadCategories(program) {
		category := p.category(column)
		tests = append(tests, category.key+" IN ("+category.list()+")")
	}
	return append(tests, p.domainTests()...)
}

// unreadCategories returns the categories that the result does not use, as after a lasso.
// A row with an unknown level of one must still have no prediction.
func unreadCategories(program *expr.Program) []*expr.Column {
	read := map[*expr.Column]bool{}
	for _, n := range program.Result.Nodes() {
		read[n.Column] = read[n.Column] || n.Op == expr.Level
	}
	return slices.DeleteFunc(slices.Clone(program.Columns), func(c *expr.Column) bool { return read[c] || c.Size() == 0 })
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
		return "(CASE WHEN " + p.print(f.measure) + " < " + p.signed(f.bound) + " THEN 0e0 ELSE " + p.operation(n) + " END)"
	}
	return p.operation(n)
}

func (p *sqlPrinter) operation(n *expr.Node) string {
	switch n.Op {
	case expr.Input:
		return sqlValue(n.Column)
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
	return "(CASE WHEN " + x + " " + beyond + " " + bound + " THEN " + bound + " ELSE " + x + " END)"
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
		return "(" + p.category(outer.Column).cases(results) + ")"
	}
	var text strings.Builder
	for i, at := range outer.Values {
		text.WriteString(" WHEN " + p.print(outer.Args[0]) + " < " + p.signed(at) + " THEN " + results[i])
	}
	return "(CASE" + text.String() + " ELSE " + results[len(outer.Values)] + " END)"
}
