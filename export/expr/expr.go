// Package expr is the one small form that every model is lowered to before it
// is exported: arithmetic, tables and dense nets, on the original columns.
//
// A [Program] holds only the operations that are named here, so a printer for
// another target needs a case for each and no more.
package expr

import "slices"

// Program computes a model's prediction for one row.
type Program struct {
	Formula string
	// Columns are all needed, even those that Result does not read: a row that
	// lacks one that is not Optional, or that has an unknown level, has no prediction.
	Columns []*Column
	// Arguments are what the terms compute from the columns, such as log(x). A
	// row for which one is not finite has no prediction.
	Arguments []*Node
	// Conditions must all hold. A row for which one is 0, or undefined, has no
	// prediction, and is no error whatever a later Match would make of it.
	Conditions []*Node
	Result     *Node
	// Quantiles takes the place of the Result in a model of several. Their predictions are the values of their Fits, sorted.
	Quantiles []Quantile
	// Response names the columns that only the response was made of.
	Response []string
}

// Quantile is one of several that a program predicts, in ascending order.
type Quantile struct {
	Name string // such as "q0.9"
	// Fit may cross the others.
	Fit *Node
}

// Results returns the Result, or else the Fit of each quantile.
func (p *Program) Results() (results []*Node) {
	if p.Quantiles == nil {
		return []*Node{p.Result}
	}
	for _, q := range p.Quantiles {
		results = append(results, q.Fit)
	}
	return results
}

// Nodes returns every node of the conditions, the arguments and the result, each once and after those that it depends on.
func (p *Program) Nodes() []*Node {
	root := Apply(Add, slices.Concat(p.Conditions, p.Arguments, p.Results())...)
	nodes := root.Nodes()
	return nodes[:len(nodes)-1] // without the root
}

// Rewritten returns the program with each node replaced by what a function makes of it, once its arguments have been.
func (p *Program) Rewritten(rewrite func(*Node) *Node) *Program {
	rewritten := map[*Node]*Node{}
	all := func(nodes []*Node) (own []*Node) {
		for _, n := range nodes {
			own = append(own, rewritten[n])
		}
		return own
	}
	for _, n := range p.Nodes() {
		own := *n
		own.Args = all(n.Args)
		rewritten[n] = rewrite(&own)
	}
	own := *p
	own.Arguments, own.Conditions = all(p.Arguments), all(p.Conditions)
	own.Result, own.Quantiles = rewritten[p.Result], slices.Clone(p.Quantiles)
	for k, q := range p.Quantiles {
		own.Quantiles[k].Fit = rewritten[q.Fit]
	}
	return &own
}

// Kind says what a column holds.
type Kind string

// The kinds.
const (
	Number Kind = "number"
	Time   Kind = "time" // whose value is in days since 1970-01-01 UTC
	Text   Kind = "text"
)

// Column is a column of the original table.
type Column struct {
	Name string
	Kind Kind
	// Levels are those of a Text, and Codes are those of a Number that is used as a category.
	Levels []string
	Codes  []float64
	// FoldCase is true if the levels are case-folded, as a cell must be to match one.
	FoldCase bool
	// Values gives what each of the Levels comes to where its text is converted:
	// 7 for 007, 1 for TRUE, the days of a date if Dates is set, and otherwise NaN.
	Values []float64
	Dates  bool
	// Coded is true if the Levels come from a column of numbers, so that 4.0 is the level 4.
	Coded bool
	// Open is true for a Text that is only compared, as in city == "Seoul", and for a random intercept. A
	// level or a code that is not listed is then no error, and takes the position after the listed ones.
	Open bool

	// Optional is true if a row that lacks the column still has a prediction. Input then
	// gives Fill, and Level gives FillLevel. Text that cannot be read is not a missing value.
	Optional  bool
	Fill      float64
	FillLevel int
	// MissingLevel is true if there is one more position, the last, which no cell spells.
	MissingLevel bool

	// Low and High bound the training values of a Number or a Time.
	Low, High float64
	// Spelling is how the training file wrote them.
	Spelling Spelling
	// MissingWords and MissingValues stand for a missing value, as NA and -999 may.
	MissingWords  []string
	MissingValues []float64
}

// Spelling is how text writes numbers or dates. The zero value is the plain way.
type Spelling struct {
	Decimal   string // "," or, for the point, ""
	Thousands string // the mark that groups in 1,234 or 1.234
	Unit      string // beside each number: "%", "$" or "kg"
	Date      string // the order of day, month and year: "dmy", "mdy" or "ymd"
	Packed    bool   // dates have no marks
	Short     string // the order of dates that have two fields, as 10-Jan has: "ym", "my", "md" or "dm"
	FirstYear int    // the earliest that two digits stand for, or that of dates with no year; 0 is 1969
	Duration  bool   // the file stored lengths of time, which count in days
}

// Binary reports whether a column may be one of true and false, which count as 1 and 0.
func (c *Column) Binary() bool {
	return c.Kind == Number && (c.Low == 0 || c.Low == 1) && (c.High == 0 || c.High == 1)
}

// Clock reports whether a column holds times of day, which count as parts of 1970-01-01.
func (c *Column) Clock() bool { return c.Kind == Time && c.Low >= 0 && c.High <= 1 }

// Listed returns the number of levels or codes.
func (c *Column) Listed() int { return len(c.Levels) + len(c.Codes) }

// Size returns the number of positions: the listed ones, and those that Open and MissingLevel add.
func (c *Column) Size() int {
	size := c.Listed()
	if c.Open {
		size++
	}
	if c.MissingLevel {
		size++
	}
	return size
}

// Op is an operation.
type Op string

// The operations. Level, Interval and Match give positions, from 0, which only a Lookup takes.
// A row must have a position for every Level and Match, even in a branch that it does not take.
// Whatever compares an undefined value, as Less, Max and the test of an If may, is undefined.
const (
	Constant Op = "constant" // Value
	Input    Op = "input"    // the value of Column
	Level    Op = "level"    // which of its levels or codes Column holds
	Interval Op = "interval" // how many of the ascending Values are at most Args[0]
	Match    Op = "match"    // which of the ascending Values equals Args[0]; a row with none has no prediction
	Lookup   Op = "lookup"   // Values at the positions Args, of which the first varies fastest
	Net      Op = "net"      // the output of Layers for the inputs Args

	Missing Op = "missing" // 1 if the Optional Column has no value, or else 0
	Less    Op = "<"       // 1 or 0
	Equal   Op = "=="      // 1 or 0
	If      Op = "if"      // Args[1] if Args[0] is not 0, or else Args[2]; the one that is not taken may be undefined

	Add      Op = "+" // of two or more, from the left
	Multiply Op = "*"
	Divide   Op = "/"
	Negate   Op = "-"

	Pow   Op = "pow"
	Max   Op = "max"
	Min   Op = "min"
	Exp   Op = "exp"
	Log   Op = "log"
	Sqrt  Op = "sqrt"
	Abs   Op = "abs"
	Floor Op = "floor"
	Sin   Op = "sin"
	Cos   Op = "cos"
	Atan  Op = "atan"
	Tanh  Op = "tanh"

	Normal Op = "normal" // Φ, the standard normal distribution function; see [Node.Unrolled]
)

// Node is an operation on earlier nodes, which several may share. It never changes.
type Node struct {
	Op     Op
	Args   []*Node
	Value  float64
	Values []float64
	Column *Column
	Layers []Layer
	// Index numbers the inputs of a formula, in which a column may be read in two ways. A printer needs only Column.
	Index int
}

// Size returns the number of positions that a Level, an Interval or a Match can give.
func (n *Node) Size() int {
	switch n.Op {
	case Level:
		return n.Column.Size()
	case Match:
		return len(n.Values)
	}
	return len(n.Values) + 1
}

// Nodes returns every node that n depends on, each once and after its arguments, and then n.
func (n *Node) Nodes() (nodes []*Node) {
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, arg := range n.Args {
			visit(arg)
		}
		nodes = append(nodes, n)
	}
	visit(n)
	return nodes
}
