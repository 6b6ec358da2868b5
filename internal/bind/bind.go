// Package bind gives meaning to the expressions of a formula, and to a condition
// on rows. It turns their syntax into arithmetic on the inputs: the columns
// that they read. Numbers, dates and conditions are all float64, and text is a code.
package bind

import (
	"math"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

// Table is what a Binder knows of the columns.
type Table struct {
	Kinds map[string]read.Kind
	// Spellings tell the order of day and month, in a date that is written beside a column.
	Spellings map[string]read.Spelling
	FoldCase  bool
	// By are columns that every lag is also grouped by.
	By      []string
	Learned []Statistic
}

// Binder binds the expressions of one formula or condition, which share their inputs.
type Binder struct {
	Table
	Formula *formula.Formula
	Inputs  []Input
	// Unlearned are the expressions whose Statistic is needed next. Until there are none, the nodes are not final.
	Unlearned []Expression

	positions map[Input]int
	lag       Input               // the Lag and By of the calls around the node being bound
	guesses   int                 // how many statistics have been stood in for
	texts     []string            // the results of ifelse(), by code
	dates     map[*expr.Node]bool // the constants that were written as dates
}

// New returns a binder with no inputs.
func New(f *formula.Formula, t Table) *Binder {
	return &Binder{Table: t, Formula: f, positions: map[Input]int{}, dates: map[*expr.Node]bool{}}
}

// Input returns the position of an input, which it adds if it is new.
func (b *Binder) Input(in Input) int {
	i, found := b.positions[in]
	if !found {
		i = len(b.Inputs)
		b.positions[in] = i
		b.Inputs = append(b.Inputs, in)
	}
	return i
}

// constants are the names that need no column. A column of the same name comes first.
var constants = map[string]float64{
	"pi": math.Pi, "Inf": math.Inf(1), "NA": math.NaN(),
	"TRUE": 1, "True": 1, "true": 1, "FALSE": 0, "False": 0, "false": 0,
}

// IsConstant reports whether a name, such as pi, needs no column.
func IsConstant(name string) bool {
	_, found := constants[name]
	return found
}

// maxParts keeps a long chain such as a + a + … from growing too deep a tree. The items of a list do not count.
const maxParts = 1000

func countParts(e *formula.Expr, most int) int {
	parts := 1
	for k := 0; k < len(e.Args) && parts <= most && !isList(e); k++ {
		parts += countParts(e.Args[k], most-parts)
	}
	return parts
}

// Bind checks that a node is arithmetic, and binds it to the inputs. It may prove to be a constant.
func (b *Binder) Bind(e *formula.Expr) (Expression, error) {
	if countParts(e, maxParts) > maxParts {
		return Expression{}, b.Formula.Errorf(e, "the expression has more than the limit of %d parts", maxParts)
	}
	x, err := b.bind(e)
	if err == nil && arith.TooLarge(x.Node) {
		err = b.Formula.Errorf(e, "the expression nests too many of round(), %%%% and %%in%%; write it more simply")
	}
	x.Label = e.Label()
	return x, err
}

// Expression is Bind for a node that must use a column.
func (b *Binder) Expression(e *formula.Expr) (Expression, error) {
	x, err := b.Bind(e)
	if err == nil && x.Node.Op == expr.Constant {
		err = b.Formula.Errorf(e, "%s uses no column", e)
	}
	return x, err
}

// bind turns syntax into arithmetic. Any part that uses no column becomes a constant.
func (b *Binder) bind(e *formula.Expr) (x Expression, err error) {
	switch {
	case e.Op == formula.Name:
		x.Node, err = b.name(e)
	case e.Op == formula.Number:
		x.Node = expr.Of(e.Value)
	case e.Op == formula.Text:
		err = b.Formula.Errorf(e, "the text %s is not a number; compare it with a column of text or dates, "+
			"or put backticks around a column's name", e)
	case e.Op == formula.Range:
		err = b.StrayRange(e)
	case e.Op == formula.Call:
		return b.call(e)
	case e.Op == formula.In:
		x.Node, err = b.among(e)
	case e.Op.IsComparison():
		x.Node, err = b.comparison(e)
	default:
		x.Node, err = b.operator(e)
	}
	return x, err
}

func (b *Binder) name(e *formula.Expr) (*expr.Node, error) {
	kind, known := b.Kinds[e.Name]
	switch {
	case !known && IsConstant(e.Name):
		return expr.Of(constants[e.Name]), nil
	case !known:
		return nil, b.Formula.Errorf(e, "there is no column %s", read.Quote(e.Name))
	case !kind.Numeric():
		kind = read.Number // so that reading it names the first cell that is not one
	}
	return arith.Input(b.Input(Input{Name: e.Name, Kind: kind, Lag: b.lag.Lag, By: b.lag.By})), nil
}

// operators gives the operation that each of a formula's operators stands for in arithmetic.
var operators = map[formula.Op]expr.Op{
	'+': expr.Add, '-': arith.Subtract, '*': expr.Multiply, '/': expr.Divide, '^': expr.Pow, formula.Negate: expr.Negate,
}

func (b *Binder) operator(e *formula.Expr) (*expr.Node, error) {
	op, arithmetic := operators[e.Op]
	if !arithmetic && !e.Op.IsCondition() && e.Op != formula.Modulo {
		return nil, b.Formula.Errorf(e, "%s is not arithmetic", e)
	}
	args, err := b.operands(e.Args...)
	if err != nil {
		return nil, err
	}
	switch e.Op {
	case '!':
		return arith.Not(args[0]), nil
	case '&':
		return arith.And(args[0], args[1]), nil
	case '|':
		return arith.Or(args[0], args[1]), nil
	case formula.Modulo:
		return arith.Modulo(args[0], args[1]), nil
	}
	return arith.Apply(op, args...), nil
}

// operands binds the arguments of one operation. Text among them is read as a value of the first that is not text.
func (b *Binder) operands(args ...*formula.Expr) ([]*expr.Node, error) {
	nodes := make([]*expr.Node, len(args))
	var beside Expression
	for k, arg := range args {
		if arg.Op == formula.Text {
			continue
		}
		x, err := b.bind(arg)
		if err != nil {
			return nil, err
		}
		nodes[k] = x.Node
		if beside.Node == nil || beside.Node.Op == expr.Constant {
			beside = x
			beside.Label = arg.Label()
		}
	}
	for k, arg := range args {
		if arg.Op != formula.Text {
			continue
		}
		value, err := b.Value(arg, beside)
		if err != nil {
			return nil, err
		}
		nodes[k] = expr.Of(value)
		_, b.dates[nodes[k]] = b.timeOf(beside.Node)
	}
	return nodes, nil
}

// StrayRange returns the error for a range such as 0..12, which only select expands.
func (b *Binder) StrayRange(e *formula.Expr) error {
	return b.Formula.Errorf(e, "a range is for select, which tries each value; give one number here")
}
