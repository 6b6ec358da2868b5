package arith

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/num/kernel"
)

// routine is all the varying steps of a tape as one call of a kernel, for a few rows.
type routine struct {
	kernel.Routine
	memory []float64 // for the scalars that only the routine needs as columns
	failed bool      // on these rows, and so probably will again
}

var routineOps = map[expr.Op]kernel.Op{
	expr.Add: kernel.OpAdd, Subtract: kernel.OpSubtract, expr.Multiply: kernel.OpMultiply, expr.Divide: kernel.OpDivide,
	strictProduct: kernel.OpStrictMultiply, chain: kernel.OpCheckedMultiply, expr.Exp: kernel.OpExp, expr.Log: kernel.OpLog,
}

var minusOne = []float64{-1}

// bind writes the routine for the present columns. It leaves it empty if it cannot take them, or some step.
func (m *Machine) bind() {
	r := &m.routine
	r.Reset(m.rows)
	if !kernel.IsShort(m.rows) {
		return
	}
	if size := m.rows * (len(m.scalars) + len(m.varying)); size > len(r.memory) {
		r.memory = kernel.Aligned[float64](size)
	}
	spare := r.memory
	filled := func(value []float64) (column []float64) {
		column, spare = spare[:m.rows], spare[m.rows:]
		r.Append(kernel.Step{Op: kernel.OpFill, Dst: column, A: value})
		return column
	}
	columns := append(make([][]float64, 0, 64), m.columns...)
	for _, position := range m.broadcast {
		if m.steps[position].byParameters {
			r.Append(kernel.Step{Op: kernel.OpFill, Dst: columns[position], A: m.values[position:]})
		}
	}
	operand := func(position int) []float64 {
		if columns[position] == nil {
			columns[position] = filled(m.values[position:])
		}
		return columns[position]
	}
	for _, position := range m.varying {
		s, out := &m.steps[position], columns[position]
		op, known := routineOps[s.op]
		switch a := operand(s.args[0]); {
		case s.op == expr.Negate:
			r.Append(kernel.Step{Op: kernel.OpMultiply, Dst: out, A: a, B: filled(minusOne)})
		case s.op == expr.Pow:
			r.Append(kernel.Step{Op: kernel.OpCheckedMultiply, Dst: out, A: operand(s.args[2]), B: operand(s.args[1])})
			r.Append(kernel.Step{Op: kernel.OpExp, Dst: out, A: out, B: out})
		case !known:
			r.Reset(m.rows)
			return
		case s.unary != nil:
			r.Append(kernel.Step{Op: op, Dst: out, A: a, B: a})
		default:
			r.Append(kernel.Step{Op: op, Dst: out, A: a, B: operand(s.args[1])})
		}
	}
}

// tryRoutine computes all the varying steps, if the routine can.
func (m *Machine) tryRoutine() bool {
	m.routine.failed = m.routine.failed || !m.routine.Run()
	if !m.routine.failed {
		m.spread, m.done = true, len(m.varying)
	}
	return !m.routine.failed
}
