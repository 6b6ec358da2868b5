package export

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/words"
	"github.com/regress/regress/table"
)

// Excel's limits, in UTF-16 units where they are lengths.
const (
	longestFormula = 8192
	longestText    = 255
	deepestFormula = 64
	mostArguments  = 255
)

// excelEpoch is the serial number of 1970-01-01.
const excelEpoch = "25569"

// excelPrinter writes a formula for row 2 of a sheet that has its headings in row 1.
type excelPrinter struct {
	infix
	cells map[*expr.Column]string
}

func printExcel(program *expr.Program, options Options) ([]byte, error) {
	p := &excelPrinter{cells: map[*expr.Column]string{}}
	p.infix = infix{number: func(x float64) string { return strconv.FormatFloat(x, 'G', -1, 64) }, other: p.other, limit: 3 * longestFormula}
	if err := p.locate(program.Columns, options.Cells); err != nil {
		return nil, err
	}
	// Arithmetic takes an empty cell for 0, so the numbers are counted first.
	var needed []string
	for _, column := range program.Columns {
		if column.Kind != expr.Text {
			needed = append(needed, p.cells[column])
		}
	}
	needed = append(needed, each(unreadCategories(program), p.level)...)
	text := p.print(program.Result)
	if needed != nil {
		text = fmt.Sprintf("IF(COUNT(%s)<%d,NA(),%s)", strings.Join(needed, ","), len(needed), text)
	}
	if p.tooLong || units("="+text) > longestFormula || nesting(text, func([]byte) int { return 1 }) > deepestFormula || len(needed) > mostArguments {
		return nil, fmt.Errorf("the formula would pass Excel's limits of %s characters, %d levels and %d arguments; shorten it with --cell, fit a smaller model, or export it to another format",
			words.Whole(longestFormula), deepestFormula, mostArguments)
	}
	return []byte("=" + text + "\n"), refuseNUL(program, "Excel")
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

// locate sets the cell of each column: the one given, or else the one under its heading.
func (p *excelPrinter) locate(columns []*expr.Column, given map[string]string) error {
	names := each(columns, func(c *expr.Column) string { return c.Name })
	reference := regexp.MustCompile(`^\$?[A-Za-z]{1,3}\$?[1-9][0-9]*$`)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return badOption("--cell", "names %s, which the model does not use; %s", table.Quote(name), table.Suggest(name, names, "columns"))
		}
		if !reference.MatchString(given[name]) {
			return badOption("--cell", "must give a cell such as B2, but gives %s", table.Quote(given[name]))
		}
	}
	headings := map[string]int{}
	for _, name := range names {
		headings[strings.ToLower(name)]++
	}
	for _, column := range columns {
		if slices.ContainsFunc(column.Levels, func(level string) bool { return units(level) > longestText }) {
			return fmt.Errorf("the column %s has a level past Excel's limit of %d characters; shorten it, and fit again", table.Quote(column.Name), longestText)
		}
		if p.cells[column] = strings.ToUpper(given[column.Name]); p.cells[column] != "" {
			continue
		}
		pattern := strings.NewReplacer("~", "~~", "*", "~*", "?", "~?").Replace(column.Name)
		if headings[strings.ToLower(column.Name)] > 1 || units(pattern) > longestText {
			return fmt.Errorf("a formula cannot find the heading %s, which is too long or differs from another only in case; give its cell with --cell", table.Quote(column.Name))
		}
		heading := quoted(pattern, `"`)
		for _, control := range controls(column.Name) {
			heading = strings.ReplaceAll(heading, string(control), fmt.Sprintf(`"&CHAR(%d)&"`, control))
		}
		p.cells[column] = "OFFSET($A2,0,MATCH(" + heading + ",$1:$1,0)-1)"
	}
	return nil
}

// controls returns the distinct control characters of a text. Pasting would split a formula at them.
func controls(text string) (found []rune) {
	for _, r := range text {
		if r < ' ' && !slices.Contains(found, r) {
			found = append(found, r)
		}
	}
	return found
}

func (p *excelPrinter) other(n *expr.Node) string {
	switch n.Op {
	case expr.Input:
		if n.Column.Kind == expr.Time {
			return "(" + p.cells[n.Column] + "-" + excelEpoch + ")"
		}
		return p.cells[n.Column]
	case expr.Level:
		return p.level(n.Column)
	case expr.Interval:
		return "MATCH(" + p.print(n.Args[0]) + "," + p.array(append([]float64{-1e307}, n.Values...)) + ")"
	case expr.Lookup:
		return "INDEX(" + p.array(n.Values) + ",1," + p.position(n, func(at *expr.Node) string {
			if at == n.Args[0] { // MATCH counts from 1, as INDEX does
				return p.print(at)
			}
			return "(" + p.print(at) + "-1)"
		}) + ")"
	case expr.Net:
		return p.factor(n.Unrolled())
	}
	name, renamed := map[expr.Op]string{expr.Log: "LN", expr.Pow: "POWER", expr.Floor: "INT"}[n.Op]
	if !renamed {
		name = strings.ToUpper(string(n.Op))
	}
	return p.call(name, n.Args...)
}

func (p *excelPrinter) array(values []float64) string {
	return "{" + strings.Join(each(values, p.signed), ",") + "}"
}

// level returns a level's position from 1, or #N/A. MATCH alone would ignore case and take * for a wildcard.
func (p *excelPrinter) level(column *expr.Column) string {
	cell := p.cells[column]
	if column.Codes != nil {
		return "MATCH(" + cell + "," + p.array(column.Codes) + ",0)"
	}
	levels := strings.Join(each(column.Levels, func(level string) string { return quoted(level, `"`) }), ",")
	if !strings.Contains(levels, "  ") { // TRIM shortens inner runs of spaces too
		cell = "TRIM(" + cell + ")"
	}
	if column.FoldCase {
		cell = "LOWER(" + cell + ")"
	}
	for _, control := range controls(levels) { // an array holds only literals, so both sides use the character's picture
		picture := string('␀' + control)
		cell, levels = fmt.Sprintf(`SUBSTITUTE(%s,CHAR(%d),"%s")`, cell, control, picture), strings.ReplaceAll(levels, string(control), picture)
	}
	return "MATCH(1,1*EXACT(" + cell + ",{" + levels + "}),0)"
}
