package export

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/base/words"
)

//go:embed templates
var templates embed.FS

// language is a programming language. Its template holds all but the arithmetic.
type language struct {
	template string
	// quote returns a literal of the text. It is on one line, and so is safe in a line comment too.
	quote func(string) string
	// function returns the name of a mathematical function.
	function func(expr.Op) string
	// divide, if set, is the function that divides by what may be 0.
	divide string
	// net returns a call of the template's net, given its inputs and the name of its weights.
	net func(inputs, weights string) string
	// field, if set, returns the name of a struct's field for a column.
	field  func(string) string
	indent string
	// finish, if set, checks or tidies the text.
	finish func(*expr.Program, []byte) ([]byte, error)
}

// source is what a template is filled from.
type source struct {
	Name, Formula string
	Columns       []sourceColumn
	Tables        []definition // of lists of numbers
	Steps         []definition
	Arguments     []string // the names of the steps that must be finite
	Result        string
	// Quantiles takes the place of the Result, if there are several.
	Quantiles []sourceQuantile
	// TextMarkers and NumberMarkers list the words for a missing value.
	TextMarkers, NumberMarkers string
	// Sizes lists the inputs of a net and the units of its layers, of which Widest is the most.
	Sizes      string
	Widest     int
	Activation string // of z
	// Uses holds the operations and the kinds of column that occur, "codes", "fold", "optional" and "closed" (not Open)
	// for such columns, and "words" if a text column must know the words for a missing value.
	Uses map[string]bool
}

type sourceColumn struct {
	*expr.Column
	Quoted, Field string
	// Value, Level and Lacks name its variables.
	Value, Level, Lacks string
	IsText              bool
	Filler              string // its Fill
	// Keys is the names of its levels, or its codes. NumberKeys is the levels that a number can find.
	Keys, NumberKeys keys
	// Reading is the arguments that say how its text is spelt, each after a comma.
	Reading string
	Markers []string // the numbers that stand for a missing value
	Words   keys     // the texts that do, where they must be told from an unknown level
}

// keys is a list of literals, and a list of the position that each stands for.
type keys struct {
	List, Positions string
	Count           int
}

type definition struct {
	Name, Text string
	Whole      bool   // it is a position
	Matched    string // the value whose position it is, if it may have none
	Needed     bool   // it is a condition, and has no name
}

// sourcePrinter fills a source.
type sourcePrinter struct {
	*language
	infix
	source
}

func (l *language) print(program *expr.Program, options Options) ([]byte, error) {
	p := &sourcePrinter{language: l, source: source{Name: options.Name, Formula: l.quote(program.Formula), Uses: map[string]bool{}}}
	p.infix = infix{number: floatLiteral, other: p.other, names: map[*expr.Node]string{}, space: " ", divide: l.divide}
	program = withOneShapeOfNet(program)
	p.defineSteps(program, p.declare(program.Columns))
	p.Arguments = each(program.Arguments, p.infix.print)
	p.declareQuantiles(program)
	if program.Result != nil {
		p.Result = p.statement(program.Result)
	}

	var text bytes.Buffer
	parsed := template.Must(template.ParseFS(templates, "templates/"+l.template))
	err := parsed.Execute(&text, p.source)
	if err != nil || l.finish == nil {
		return text.Bytes(), err
	}
	return l.finish(program, text.Bytes())
}

// defineSteps gives a variable to each node that is used twice, or is too long to print in place.
func (p *sourcePrinter) defineSteps(program *expr.Program, columns map[*expr.Column]sourceColumn) {
	nodes := program.Nodes()
	uses := map[*expr.Node]int{}
	for _, n := range nodes {
		for _, arg := range n.Args {
			uses[arg]++
		}
		if isMatch(n) { // it is tested, and the error shows its argument
			uses[n] += 2
			uses[n.Args[0]]++
		}
	}
	for _, argument := range program.Arguments {
		uses[argument] += 2 // so that it has a name
	}
	for _, q := range program.Quantiles {
		uses[q.Fit] += 2
	}
	for _, n := range nodes {
		p.Uses[string(n.Op)] = true
		long := n != program.Result && (n.Op == expr.Net || isLongSum(n))
		switch {
		case n.Op == expr.Input:
			p.names[n] = columns[n.Column].Value
		case n.Op == expr.Level:
			p.names[n] = columns[n.Column].Level
		case n.Op == expr.Missing:
			p.names[n] = columns[n.Column].Lacks
		case n.Op != expr.Constant && (uses[n] > 1 || long):
			p.defineStep(n)
		}
		if slices.Contains(program.Conditions, n) {
			p.Steps = append(p.Steps, definition{Text: p.infix.print(n), Needed: true})
		}
	}
}

func (p *sourcePrinter) defineStep(n *expr.Node) {
	step := definition{Name: "v" + strconv.Itoa(len(p.Steps)+1), Text: p.statement(n), Whole: n.Op == expr.Interval || isMatch(n)}
	if isMatch(n) {
		step.Matched = p.infix.print(n.Args[0])
	}
	p.names[n] = step.Name
	p.Steps = append(p.Steps, step)
}

// declare names the variables and the field of each column, and notes how the template must read it.
func (p *sourcePrinter) declare(columns []*expr.Column) map[*expr.Column]sourceColumn {
	declared := map[*expr.Column]sourceColumn{}
	taken := map[string]bool{} // the names of the fields
	for i, column := range columns {
		number := strconv.Itoa(i + 1)
		own := sourceColumn{
			Column: column, Quoted: p.quote(column.Name), Value: "x" + number, Level: "level" + number, Lacks: "lacks" + number,
			IsText: column.Kind == expr.Text, Filler: p.signed(column.Fill),
		}
		if own.IsText && (column.Open || column.Optional) {
			texts := each(missingTexts(column), p.quote)
			own.Words = keys{List: p.list(texts), Count: len(texts)}
			p.Uses["words"] = true
		}
		own.Keys, own.NumberKeys = p.keys(column)
		own.Reading = p.reading(column)
		own.Markers = each(column.MissingValues, p.signed)
		if own.IsText {
			p.TextMarkers = p.list(each(column.MissingWords, p.quote))
		} else {
			p.NumberMarkers = p.list(each(column.MissingWords, p.quote))
		}
		if p.field != nil {
			own.Field = p.field(column.Name)
			for taken[own.Field] {
				own.Field += "_" + number
			}
			taken[own.Field] = true
		}
		p.Uses[string(column.Kind)] = true
		p.Uses["codes"] = p.Uses["codes"] || column.Codes != nil
		p.Uses["optional"] = p.Uses["optional"] || column.Optional
		p.Uses["closed"] = p.Uses["closed"] || column.Size() > 0 && !column.Open
		p.Uses["fold"] = p.Uses["fold"] || column.FoldCase
		declared[column] = own
		p.Columns = append(p.Columns, own)
	}
	return declared
}

// keys returns what finds a level: its names or its code, and the number that its text comes to.
func (p *sourcePrinter) keys(column *expr.Column) (own, byNumber keys) {
	list := func(literals [][]string) keys {
		var positions []string
		for i, same := range literals {
			positions = append(positions, slices.Repeat([]string{strconv.Itoa(i)}, len(same))...)
		}
		return keys{p.list(slices.Concat(literals...)), p.list(positions), len(positions)}
	}
	var literals [][]string
	for _, names := range levelNames(column) {
		literals = append(literals, each(names, p.quote))
	}
	for _, code := range column.Codes {
		literals = append(literals, []string{p.signed(code)})
	}
	if literals == nil && column.Open { // C has no empty arrays
		literals = [][]string{{p.quote("")}}
	}
	numbers := make([][]string, len(column.Levels))
	for i, value := range distinctValues(column) {
		if !math.IsNaN(value) && !column.Dates {
			numbers[i] = []string{p.signed(value)}
		}
	}
	return list(literals), list(numbers)
}

// reading returns the further arguments of a template's number or days, for a column that is not plain.
func (p *sourcePrinter) reading(column *expr.Column) string {
	markers := "[" + strings.Join(each(column.MissingValues, p.signed), ", ") + "]"
	switch s := column.Spelling; {
	case s == expr.Spelling{} && column.MissingValues == nil:
		return ""
	case column.Kind == expr.Time && s.Short == "" && s.FirstYear == 0:
		return ", " + p.quote(s.Date) + ", " + markers
	case column.Kind == expr.Time:
		return fmt.Sprintf(", %s, %s, %d", p.quote(cmp.Or(s.Short, s.Date)), markers, cmp.Or(s.FirstYear, 1969))
	default:
		marks := each([]string{s.Unit, cmp.Or(s.Decimal, "."), s.Thousands}, p.quote)
		text := ", " + strings.Join(marks, ", ") + ", " + markers
		if isPercent(column) {
			text += ", " + p.signed(largestFraction(column))
		}
		return text
	}
}

func isLongSum(n *expr.Node) bool { return n.Op == expr.Add && len(n.Args) > 3 }

// statement prints a node's own operation, with a line for each term of a long sum.
func (p *sourcePrinter) statement(n *expr.Node) string {
	if isLongSum(n) {
		return "(" + p.sum(n, "\n"+p.indent+p.indent) + ")"
	}
	return p.infix.print(n)
}

func (p *sourcePrinter) other(n *expr.Node) string {
	switch n.Op {
	case expr.Lookup:
		return p.table(n.Values) + "[" + p.position(n, p.infix.print) + "]"
	case expr.Interval, expr.Match:
		return string(n.Op) + "(" + p.infix.print(n.Args[0]) + ", " + p.table(n.Values) + ")"
	case expr.Net:
		return p.callNet(n)
	}
	return p.call(cmp.Or(helperNames[n.Op], p.function(n.Op)), n.Args...)
}

// helperNames holds the operations that every template defines, since a language's own would lose a NaN.
var helperNames = map[expr.Op]string{expr.Less: "less", expr.Equal: "equal", expr.If: "choose"}

// withOneShapeOfNet unrolls each net that has other sizes or activations than the first, since a template runs only one shape.
func withOneShapeOfNet(program *expr.Program) *expr.Program {
	var first []expr.Layer
	alike := func(a, b expr.Layer) bool {
		return len(a.Weights) == len(b.Weights) && len(a.Bias) == len(b.Bias) && a.Activation == b.Activation
	}
	return program.Rewritten(func(n *expr.Node) *expr.Node {
		if first == nil {
			first = n.Layers
		}
		if n.Op == expr.Net && !slices.EqualFunc(n.Layers, first, alike) {
			return n.Unrolled()
		}
		return n
	})
}

// callNet prints a call of the template's net, and tells the template its shape.
func (p *sourcePrinter) callNet(n *expr.Node) string {
	sizes := []int{len(n.Args)}
	var weights []float64
	for _, layer := range n.Layers {
		sizes = append(sizes, len(layer.Bias))
		weights = slices.Concat(weights, layer.Bias, layer.Weights)
	}
	p.Sizes = p.list(each(sizes, strconv.Itoa))
	p.Widest = slices.Max(sizes)
	z := &expr.Node{Op: expr.Input}
	p.names[z] = "z"
	activation := n.Layers[0].Activation.Of(z)
	p.Activation = p.infix.print(activation)
	p.Uses[string(activation.Op)] = true
	inputs := p.list(each(n.Args, p.infix.print))
	return p.net(inputs, p.table(weights))
}

// table defines a list of numbers, and returns its name.
func (p *sourcePrinter) table(values []float64) string {
	name := "table" + strconv.Itoa(len(p.Tables)+1)
	p.Tables = append(p.Tables, definition{Name: name, Text: p.list(each(values, p.signed))})
	return name
}

// list joins items with commas, on lines of their own if they are many.
func (p *sourcePrinter) list(items []string) string {
	const width = 90
	if short := strings.Join(items, ", "); len(short) <= width {
		return short
	}
	var text strings.Builder
	used := width
	for _, item := range items {
		gap := " "
		used += len(item) + 2
		if used > width {
			gap = "\n" + p.indent
			used = len(item)
		}
		text.WriteString(gap + item + ",")
	}
	return text.String() + "\n"
}

// floatLiteral never looks like an integer, whose division would truncate.
func floatLiteral(x float64) string {
	text := string(words.AppendNumber(nil, x))
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
