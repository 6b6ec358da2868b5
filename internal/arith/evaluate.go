package arith

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"

	"github.com/regress/regress/export/expr"
)

// Scratch hands out columns, and reuses their memory after a Reset. The zero value is ready.
type Scratch struct {
	columns [][]float64
	used    int
}

// Reset takes back every column.
func (s *Scratch) Reset() { s.used = 0 }

// Column returns a column of so many rows, which holds any values.
func (s *Scratch) Column(rows int) []float64 {
	if s.used == len(s.columns) {
		s.columns = append(s.columns, nil)
	}
	column := slices.Grow(s.columns[s.used][:0], rows)[:rows]
	s.columns[s.used] = column
	s.used++
	return column
}

// Block is some rows to evaluate nodes on. NaN is a missing value, and makes missing whatever depends on it.
type Block struct {
	Rows   int
	Inputs [][]float64
	// Unfilled, if set, is the inputs before their missing values were filled.
	Unfilled [][]float64
	Scratch

	constants map[*expr.Node][]float64
}

// Evaluate returns a node's value on each row. The result is a column of the scratch, or one of the inputs, and must not be changed.
func (b *Block) Evaluate(n *expr.Node) []float64 {
	if n.Op == expr.Input {
		return b.Inputs[n.Index]
	}
	if n.Op == expr.Constant && b.Rows > 1 {
		return b.constant(n)
	}
	out := b.Column(b.Rows)
	used := b.used
	switch {
	case n.Op == expr.Constant:
		for r := range out {
			out[r] = n.Value
		}
	case n.Op == expr.Missing:
		b.markMissing(out, n.Index)
	case n.Op == expr.If:
		choose(out, b.Evaluate(n.Args[0]), b.Evaluate(n.Args[1]), b.Evaluate(n.Args[2]))
	case n.Op == expr.Equal && isConstant(n.Args[1], 0) && IsCondition(n.Args[0]):
		kernel.Centre(out, b.Evaluate(n.Args[0]), -1, -1) // 1 − x
	case n.Values != nil:
		search(out, n, b.Evaluate(n.Args[0]))
	case len(n.Args) == 1:
		applyUnary(out, n.Op, b.Evaluate(n.Args[0]))
	default:
		applyBinary(out, n.Op, b.Evaluate(n.Args[0]), b.Evaluate(n.Args[1]))
	}
	b.used = used // the arguments' columns are free again
	return out
}

// constant returns a column of one value, which it keeps for the next block.
func (b *Block) constant(n *expr.Node) []float64 {
	if b.constants == nil {
		b.constants = map[*expr.Node][]float64{}
	}
	if len(b.constants[n]) < b.Rows {
		b.constants[n] = slices.Repeat([]float64{n.Value}, b.Rows)
	}
	return b.constants[n][:b.Rows]
}

func (b *Block) markMissing(out []float64, input int) {
	x := b.Inputs[input]
	if b.Unfilled != nil {
		x = b.Unfilled[input]
	}
	for r := range out {
		out[r] = truth(math.IsNaN(x[r]))
	}
}

func choose(out, condition, yes, no []float64) {
	for r, holds := range condition[:len(out)] {
		switch {
		case math.IsNaN(holds):
			out[r] = holds
		case holds != 0:
			out[r] = yes[r]
		default:
			out[r] = no[r]
		}
	}
}

// search applies one of the operations that have a list of values.
func search(out []float64, n *expr.Node, x []float64) {
	for r, value := range x[:len(out)] {
		if math.IsNaN(value) {
			out[r] = value
			continue
		}
		if n.Op == expr.Lookup {
			out[r] = n.Values[int(value)]
			continue
		}
		below, found := slices.BinarySearch(n.Values, value)
		out[r] = truth(found)
		if n.Op == expr.Interval {
			out[r] += float64(below)
		}
	}
}

// applyUnary and applyBinary give the operators loops of their own, since a call for each row would cost more than they do.
func applyUnary(out []float64, op expr.Op, x []float64) {
	if op == expr.Negate {
		for r := range out {
			out[r] = -x[r]
		}
		return
	}
	unary := operations[op].unary
	for r := range out {
		out[r] = unary(x[r])
	}
}

func applyBinary(out []float64, op expr.Op, a, b []float64) {
	switch op {
	case expr.Add:
		kernel.Add(out, a[:len(out)], b)
	case Subtract:
		kernel.Subtract(out, a[:len(out)], b)
	case expr.Multiply:
		kernel.Multiply(out, a[:len(out)], b)
	case expr.Divide:
		kernel.Divide(out, a[:len(out)], b)
	case expr.Less:
		for r := range out {
			out[r] = less(a[r], b[r])
		}
	case expr.Equal:
		for r := range out {
			out[r] = equal(a[r], b[r])
		}
	case and:
		for r := range out {
			out[r] = both(a[r], b[r])
		}
	default:
		binary := operations[op].binary
		for r := range out {
			out[r] = binary(a[r], b[r])
		}
	}
}

// scalar returns a node of one input as a function. That needs no Scratch, so threads may share it.
func scalar(n *expr.Node) func(float64) float64 {
	switch n.Op {
	case expr.Input:
		return func(x float64) float64 { return x }
	case expr.Constant:
		return func(float64) float64 { return n.Value }
	}
	op := operations[n.Op]
	first := scalar(n.Args[0])
	if op.unary != nil {
		return func(x float64) float64 { return op.unary(first(x)) }
	}
	if n.Args[0].Op == expr.Input && n.Args[1].Op == expr.Constant { // the usual case, with two calls fewer
		binary, c := op.binary, n.Args[1].Value
		return func(x float64) float64 { return binary(x, c) }
	}
	second := scalar(n.Args[1])
	return func(x float64) float64 { return op.binary(first(x), second(x)) }
}
