package arith

import (
	"slices"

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

// Evaluate returns a node's value on a block of rows. The result is a column of the scratch, or one of the inputs.
func Evaluate(n *expr.Node, inputs [][]float64, rows int, scratch *Scratch) []float64 {
	if n.Op == expr.Input {
		return inputs[n.Index]
	}
	out := scratch.Column(rows)
	used := scratch.used
	switch len(n.Args) {
	case 0:
		for r := range out {
			out[r] = n.Value
		}
	case 1:
		applyUnary(out, n.Op, Evaluate(n.Args[0], inputs, rows, scratch))
	default:
		left := Evaluate(n.Args[0], inputs, rows, scratch)
		right := Evaluate(n.Args[1], inputs, rows, scratch)
		applyBinary(out, n.Op, left, right)
	}
	scratch.used = used // the arguments' columns are free again
	return out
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
		for r := range out {
			out[r] = a[r] + b[r]
		}
	case Subtract:
		for r := range out {
			out[r] = a[r] - b[r]
		}
	case expr.Multiply:
		for r := range out {
			out[r] = a[r] * b[r]
		}
	case expr.Divide:
		for r := range out {
			out[r] = a[r] / b[r]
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
