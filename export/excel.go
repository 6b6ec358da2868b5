package export

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// Excel's limits, in UTF-16 units where they are lengths.
const (
	longestFormula = 8192
	longestText    = 255
	deepestFormula = 64
	mostArguments  = 255
)

// excelPrinter writes a formula for row 2 of a sheet that has its headings in row 1.
type excelPrinter struct {
	infix
	cells map[*expr.Column]string
	// headings are those that the formula looks for, and that another could differ from in case alone.
	headings []string
	reading  textReading
	trusting bool
	compares bool // the program tests values, so a time must have the very bits that regress gives it
}

func printExcel(program *expr.Program, options Options) ([]byte, error) {
	p := &excelPrinter{cells: map[*expr.Column]string{}, trusting: options.TrustTable}
	p.compares = slices.ContainsFunc(program.Nodes(), func(n *expr.Node) bool { return n.Op == expr.Less || n.Op == expr.Equal || isMatch(n) })
	if err := p.locate(program.Columns, options.Cells); err != nil {
		return nil, err
	}
	if err := checkSheet(program); err != nil && !options.TrustTable {
		return nil, err
	}
	short := program.Rewritten(shortened)
	for _, reading := range []textReading{zonedText, plainText, noText} { // each is shorter than the last
		p.reading = reading
		for _, form := range []*expr.Program{program, short} {
			if text, fits := p.formula(form); fits {
				return []byte(text + "\n"), refuseNUL(program, "Excel")
			}
		}
	}
	return nil, fmt.Errorf("the formula would pass Excel's limits of %s characters, %d levels and %d arguments; "+
		"shorten it with --cell, fit a smaller model, or export it to another format",
		words.Whole(longestFormula), deepestFormula, mostArguments)
}

// formula returns the formula, and whether it is within Excel's limits. Tabs part those of several quantiles, which paste side by side.
func (p *excelPrinter) formula(program *expr.Program) (text string, fits bool) {
	p.infix = infix{number: excelNumber, other: p.other, limit: 3 * longestFormula}
	// Arithmetic takes an empty cell for 0, so the numbers are counted first.
	needed := p.headingTest()
	for _, column := range program.Columns {
		if column.Kind != expr.Text {
			needed = append(needed, p.counted(column))
		}
	}
	columns, matches := unchecked(program)
	needed = slices.Concat(needed, each(columns, p.level), each(matches, p.print))
	for _, condition := range program.Conditions {
		needed = append(needed, onlyIf(p.holds(condition), "1"))
	}
	formulas := each(program.Results(), p.print)
	if program.Quantiles != nil {
		formulas = sortedInExcel(formulas)
	}
	fits = !p.tooLong && len(needed) <= mostArguments
	for k, text := range formulas {
		if needed != nil {
			text = fmt.Sprintf("IF(COUNT(%s)<%d,NA(),%s)", strings.Join(needed, ","), len(needed), text)
		}
		formulas[k] = "=" + text
		fits = fits && units(formulas[k]) <= longestFormula && nesting(text, func([]byte) int { return 1 }) <= deepestFormula
	}
	return strings.Join(formulas, "\t"), fits
}

func excelNumber(x float64) string { return strconv.FormatFloat(x, 'G', -1, 64) }

// headingTest returns #N/A where MATCH, which ignores case, has found the wrong one of two headings such as t and T.
func (p *excelPrinter) headingTest() []string {
	if p.headings == nil {
		return nil
	}
	list := func(show func(string) string) string {
		return textArray(each(p.headings, show))
	}
	alone := "(COUNTIF($1:$1," + list(func(name string) string { return "=" + literally(name) }) + ")=1)"
	exact := "EXACT(HLOOKUP(" + list(literally) + ",$1:$1,1,0)," + list(func(name string) string { return name }) + ")"
	return []string{onlyIf(fmt.Sprintf("SUMPRODUCT(SIGN(%s+%s))=%d", alone, exact, len(p.headings)), "1")}
}

// literally keeps the functions that search from taking a name for a pattern.
func literally(name string) string {
	return strings.NewReplacer("~", "~~", "*", "~*", "?", "~?").Replace(name)
}

// units returns the length of a text as Excel counts it.
func units(text string) int { return len(utf16.Encode([]rune(text))) }

// locate sets the cell of each column: the one given, or else the one under its heading.
func (p *excelPrinter) locate(columns []*expr.Column, given map[string]string) error {
	names := each(columns, func(c *expr.Column) string { return c.Name })
	reference := regexp.MustCompile(`^\$?[A-Za-z]{1,3}\$?[1-9][0-9]*$`)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return badOption("--cell", "names %s, which the model does not use; %s", read.Quote(name), read.Suggest(name, names, "columns"))
		}
		if !reference.MatchString(given[name]) {
			return badOption("--cell", "must give a cell such as B2, but gives %s", read.Quote(given[name]))
		}
	}
	headings := map[string]int{}
	for _, name := range names {
		headings[strings.ToLower(name)]++
	}
	for _, column := range columns {
		if slices.ContainsFunc(column.Levels, func(level string) bool { return units(level) > longestText }) {
			return fmt.Errorf("the column %s has a level past Excel's limit of %d characters; shorten it, and fit again",
				read.Quote(column.Name), longestText)
		}
		if cell := given[column.Name]; cell != "" {
			p.cells[column] = strings.ToUpper(cell)
			continue
		}
		pattern := literally(column.Name)
		if headings[strings.ToLower(column.Name)] > 1 || units(pattern) > longestText {
			return fmt.Errorf("a formula cannot find the heading %s, which is too long or differs from another only in case; "+
				"give its cell with --cell", read.Quote(column.Name))
		}
		p.cells[column] = cellUnder(column.Name)
		hasCase := strings.ToLower(column.Name) != strings.ToUpper(column.Name)
		if hasCase && controls(column.Name) == nil && units(pattern) < longestText {
			p.headings = append(p.headings, column.Name)
		}
	}
	return nil
}

// cellUnder returns the cell of row 2 that is under a heading.
func cellUnder(name string) string {
	heading := quoted(literally(name), `"`)
	for _, control := range controls(name) {
		heading = strings.ReplaceAll(heading, string(control), fmt.Sprintf(`"&CHAR(%d)&"`, control))
	}
	position := "MATCH(" + heading + ",$1:$1,0)"
	if number, err := strconv.Atoi(name); err == nil { // a sheet makes a number of the heading 2024
		position = fmt.Sprintf("IFERROR(%s,MATCH(%d,$1:$1,0))", position, number)
	}
	return "OFFSET($A2,0," + position + "-1)"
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

// excelNames holds the functions whose name in Excel is not their own in capitals.
var excelNames = map[expr.Op]string{expr.Log: "LN", expr.Pow: "POWER", expr.Floor: "INT", expr.Normal: "NORMSDIST"}

func (p *excelPrinter) other(n *expr.Node) string {
	switch n.Op {
	case expr.Input:
		if n.Column.Optional {
			return excelIf(p.lacks(n.Column), p.signed(n.Column.Fill), p.value(n.Column))
		}
		return p.value(n.Column)
	case expr.Level:
		return p.level(n.Column)
	case expr.Less, expr.Equal, expr.Missing:
		return excelIf(p.holds(n), "1", "0")
	case expr.If:
		return excelIf(p.holds(n.Args[0]), p.print(n.Args[1]), p.print(n.Args[2]))
	case expr.Match:
		return "MATCH(" + p.print(n.Args[0]) + "," + p.array(n.Values) + ",0)"
	case expr.Interval:
		return "MATCH(" + p.print(n.Args[0]) + "," + p.array(append([]float64{-1e307}, n.Values...)) + ")"
	case expr.Lookup:
		return "INDEX(" + p.array(n.Values) + ",1," + p.position(n, func(at *expr.Node) string {
			if at == n.Args[0] { // MATCH counts from 1, as INDEX does
				return p.print(at)
			}
			return "(" + p.print(at) + "-1)"
		}) + ")"
	case jumps:
		return p.jumps(n)
	case expr.Net:
		return p.factor(n.Unrolled())
	}
	return p.call(cmp.Or(excelNames[n.Op], strings.ToUpper(string(n.Op))), n.Args...)
}

// holds prints the test that a node is not 0.
func (p *excelPrinter) holds(n *expr.Node) string { return p.comparison(n, p.lacks) }

func (p *excelPrinter) array(values []float64) string {
	return "{" + strings.Join(each(values, p.signed), ",") + "}"
}

// byName returns the position of the level that a cell spells. MATCH alone would ignore case and take * for a wildcard.
func (p *excelPrinter) byName(column *expr.Column) string {
	cell := p.cells[column]
	levels := strings.Join(each(column.Levels, func(level string) string { return quoted(level, `"`) }), ",")
	if !strings.Contains(levels, "  ") { // TRIM shortens inner runs of spaces too
		cell = "TRIM(" + cell + ")"
	}
	if column.FoldCase {
		cell = "LOWER(" + cell + ")"
	}
	for _, control := range controls(levels) { // an array holds only literals, so both sides use the character's picture
		picture := string('␀' + control)
		cell = fmt.Sprintf(`SUBSTITUTE(%s,CHAR(%d),"%s")`, cell, control, picture)
		levels = strings.ReplaceAll(levels, string(control), picture)
	}
	return "MATCH(1,1*EXACT(" + cell + ",{" + levels + "}),0)"
}
