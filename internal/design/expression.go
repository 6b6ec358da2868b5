package design

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Expression is arithmetic on a design's inputs, and its name in reports.
type Expression struct {
	Node  *expr.Node
	Label string
}

// IsColumn reports whether the expression is an input as it stands.
func (x Expression) IsColumn() bool { return x.Node.Op == expr.Input }

// Input returns the position among the design's inputs of an expression that IsColumn.
func (x Expression) Input() int { return x.Node.Index }

// IsCall reports whether the outermost operation is a function, as in log(x + 1).
func (x Expression) IsCall() bool { return arith.IsFunction(string(x.Node.Op)) }

// Uses returns the inputs that the expression reads, each once.
func (x Expression) Uses() []int { return arith.Inputs(x.Node) }

// Pi is the name of the one constant. A column of that name comes first.
const Pi = "pi"

// termFunctions make whole terms, and cannot be part of arithmetic.
var termFunctions = []string{"poly", "C", "factor"}

// Reserved reports whether a name is that of a function other than a basis.
func Reserved(name string) bool {
	return name == "I" || arith.IsFunction(name) || slices.Contains(termFunctions, name)
}

// operators gives the operation that each of a formula's operators stands for in arithmetic.
var operators = map[formula.Op]expr.Op{
	'+': expr.Add, '-': arith.Subtract, '*': expr.Multiply, '/': expr.Divide, '^': expr.Pow, formula.Negate: expr.Negate,
}

// maxOperations keeps a long chain such as a + a + … from growing too deep a tree.
const maxOperations = 1000

// expression checks that a node is arithmetic on number columns, and binds it to the inputs.
func (b *builder) expression(e *formula.Expr) (Expression, error) {
	operations := 0
	for range e.Nodes() {
		operations++
		if operations > maxOperations {
			return Expression{}, b.formula.Errorf(e, "the expression has more than the limit of %d parts", maxOperations)
		}
	}
	node, err := b.bind(e)
	if err != nil {
		return Expression{}, err
	}
	if node.Op == expr.Constant {
		return Expression{}, b.formula.Errorf(e, "%s uses no column", e)
	}
	return Expression{node, e.Label()}, nil
}

// bind turns syntax into arithmetic. Any part that uses no column becomes a constant.
func (b *builder) bind(e *formula.Expr) (*expr.Node, error) {
	switch e.Op {
	case formula.Name:
		return b.bindName(e)
	case formula.Number:
		return expr.Of(e.Value), nil
	case formula.Range:
		return nil, b.strayRange(e)
	case formula.Call:
		if err := b.checkCall(e); err != nil {
			return nil, err
		}
		if e.Name == "I" {
			return b.bind(e.Args[0])
		}
		return b.bindOperation(expr.Op(e.Name), e.Args)
	}
	op, isOperator := operators[e.Op]
	if !isOperator {
		return nil, b.formula.Errorf(e, "%s is not arithmetic", e)
	}
	return b.bindOperation(op, e.Args)
}

func (b *builder) bindName(e *formula.Expr) (*expr.Node, error) {
	kind, known := b.kinds[e.Name]
	switch {
	case !known && e.Name == Pi:
		return expr.Of(math.Pi), nil
	case !known:
		return nil, b.formula.Errorf(e, "there is no column %s", read.Quote(e.Name))
	case !kind.Numeric():
		kind = table.Number // so that reading it names the first cell that is not one
	}
	return arith.Input(b.input(Input{e.Name, kind})), nil
}

func (b *builder) bindOperation(op expr.Op, args []*formula.Expr) (*expr.Node, error) {
	bound := make([]*expr.Node, len(args))
	for k, arg := range args {
		node, err := b.bind(arg)
		if err != nil {
			return nil, err
		}
		bound[k] = node
	}
	return arith.Apply(op, bound...), nil
}

func (b *builder) checkCall(e *formula.Expr) error {
	known := arith.IsFunction(e.Name)
	switch {
	case slices.Contains(termFunctions, e.Name) || basis.Find(e.Name) != nil:
		return b.formula.Errorf(e, "%s() makes a whole term, and cannot stand here", e.Name)
	case !known && (e.Name == "ns" || e.Name == "bs"): // R's names
		return b.formula.Errorf(e, "there is no function %s; write spline", read.Quote(e.Name))
	case !known && e.Name != "I":
		names := slices.Concat(termFunctions, basis.Names(), arith.Functions())
		return b.formula.Errorf(e, "there is no function %s; %s (put backticks around a name with brackets)",
			read.Quote(e.Name), read.Suggest(e.Name, names, "functions"))
	case len(e.Args) != 1:
		return b.formula.Errorf(e.Args[1], "%s() takes one argument", e.Name)
	}
	return nil
}

func (b *builder) strayRange(e *formula.Expr) error {
	return b.formula.Errorf(e, "a range is for select, which tries each value; give one number here")
}
