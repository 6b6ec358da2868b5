package design

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

// Condition is true of some rows, as they were read.
type Condition struct {
	// Inputs are the columns that it reads.
	Inputs []Input

	node      *expr.Node
	positions []int // of the Inputs, as the node numbers them
	width     int   // of that numbering
	vacancy   bool  // a row that fails it has no events, and no exposure or trials
}

// newCondition returns the condition that a node of some inputs is.
func newCondition(n *expr.Node, inputs []Input) *Condition {
	c := &Condition{node: n, positions: arith.Inputs(n), width: len(inputs)}
	for _, i := range c.positions {
		c.Inputs = append(c.Inputs, inputs[i])
	}
	return c
}

// NewCondition binds a condition that a user wrote.
func NewCondition(f *formula.Formula, known bind.Table) (*Condition, error) {
	binder := bind.New(f, known)
	x, err := binder.Bind(f.Right)
	if err != nil {
		return nil, err
	}
	if !x.IsColumn() && !arith.IsCondition(x.Node) && x.Node.Op != expr.If {
		return nil, f.Errorf(f.Right, "%s is not true or false; compare it, as in x > 0", x.Label)
	}
	return newCondition(x.Node, binder.Inputs), nil
}

// tester evaluates a condition, for one thread.
type tester struct {
	*Condition
	columns   []int // of the inputs, in a block
	comparers []*comparer
	block     arith.Block
}

// newTester takes the position in a block of each of the condition's inputs.
func newTester(c *Condition, columns []int, foldCase bool) *tester {
	t := &tester{Condition: c, columns: columns, block: arith.Block{Inputs: make([][]float64, c.width)}}
	t.comparers = make([]*comparer, len(c.Inputs))
	for k, in := range c.Inputs {
		if !in.Kind.Numeric() {
			t.comparers[k] = newComparer(in, foldCase)
		}
	}
	return t
}

// test returns the condition on each row of a block: 1, 0, or NaN where a missing value leaves it open.
func (t *tester) test(b *read.Block) []float64 {
	t.block.Reset()
	t.block.Rows = b.Rows
	for k, i := range t.positions {
		column := &b.Columns[t.columns[k]]
		t.block.Inputs[i] = column.Numbers
		if t.comparers[k] != nil {
			t.block.Inputs[i] = t.comparers[k].numbers(t.block.Column(b.Rows), column.Cells)
		}
	}
	return t.block.Evaluate(t.node)
}
