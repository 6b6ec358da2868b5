package arith

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/num/kernel"
)

// Machine runs a tape, for one thread. A row's results depend on neither its position nor the processor.
type Machine struct {
	*Tape
	rows    int
	values  []float64   // by step, for the scalars
	columns [][]float64 // by step, for the others and for those that are broadcast
	memory  []float64
	spread  bool // the broadcast columns are up to date
	done    int  // how many of the varying steps are
	routine routine
}

// NewMachine returns one that has neither rows nor parameters yet.
func (t *Tape) NewMachine() *Machine {
	return &Machine{Tape: t, values: make([]float64, len(t.steps)), columns: make([][]float64, len(t.steps))}
}

// SetRows takes the inputs that follow the parameters, which must not change while they are in use.
func (m *Machine) SetRows(rows int, columns [][]float64) {
	moved := rows != m.rows
	if moved {
		m.allot(rows)
	}
	for _, position := range m.fixed {
		if s := &m.steps[position]; s.op == expr.Input {
			column := columns[int(s.value)-m.parameters][:rows]
			moved = moved || rows > 0 && &column[0] != &m.columns[position][0]
			m.columns[position] = column
		} else {
			m.run(m.columns[position], s)
		}
	}
	if moved {
		m.bind()
	}
	m.done, m.routine.failed = 0, false
}

// allot gives a column to each step that needs one, and computes the constants.
func (m *Machine) allot(rows int) {
	stride := kernel.RoundUp(rows, kernel.Lanes)
	if size := stride * (len(m.broadcast) + len(m.fixed) + len(m.varying)); size > len(m.memory) {
		m.memory = kernel.Aligned[float64](size)
	}
	for k, position := range slices.Concat(m.broadcast, m.fixed, m.varying) {
		m.columns[position] = m.memory[k*stride:][:rows]
	}
	for _, position := range m.scalars {
		if s := &m.steps[position]; !s.byParameters {
			m.values[position] = m.scalar(s, nil)
		}
	}
	for _, position := range m.broadcast {
		fill(m.columns[position], m.values[position])
	}
	m.rows = rows
}

// SetParameters takes their values. There must be rows already.
func (m *Machine) SetParameters(parameters []float64) {
	for _, position := range m.scalars {
		if s := &m.steps[position]; s.byParameters {
			m.values[position] = m.scalar(s, parameters)
		}
	}
	m.spread, m.done = false, 0
}

// Output returns one of the tape's nodes on each row. It is valid until the rows or the parameters are set, and must not be changed.
func (m *Machine) Output(k int) []float64 {
	if !m.spread && !m.tryRoutine() {
		for _, position := range m.broadcast {
			if m.steps[position].byParameters {
				fill(m.columns[position], m.values[position])
			}
		}
		m.spread = true
	}
	for ; m.done < m.needed[k]; m.done++ {
		position := m.varying[m.done]
		m.run(m.columns[position], &m.steps[position])
	}
	return m.columns[m.outputs[k]]
}

// Scalar returns one of the tape's nodes that depends on no column.
func (m *Machine) Scalar(k int) float64 { return m.values[m.outputs[k]] }

func fill(column []float64, value float64) {
	for r := range column {
		column[r] = value
	}
}

// scalar computes a step that depends on no column.
func (m *Machine) scalar(s *instruction, parameters []float64) float64 {
	first, second := s.args[0], s.args[1]
	var out [1]float64
	switch {
	case s.operation != nil && s.unary != nil:
		return s.unary(m.values[first])
	case s.operation != nil:
		return s.binary(m.values[first], m.values[second])
	case s.op == expr.Input:
		return parameters[s.value]
	case s.op == expr.Constant:
		return math.Float64frombits(s.value)
	case s.op == expr.If:
		choose(out[:], m.values[first:], m.values[second:], m.values[s.args[2]:])
	default:
		search(out[:], s.table, m.values[first:])
	}
	return out[0]
}

// run computes a step that depends on a column.
func (m *Machine) run(out []float64, s *instruction) {
	a, b := m.columns[s.args[0]], m.columns[s.args[1]]
	c := m.columns[s.args[2]]
	switch {
	case s.affine:
		m.runAffine(out, s)
	case s.op == strictProduct || s.op == chain:
		kernel.Multiply(out, a, b)
		if hasNaN(out) {
			for r := range out {
				out[r] = s.binary(a[r], b[r])
			}
		}
	case s.op == expr.Exp:
		kernel.ExpEach(out, a)
	case s.op == expr.Log:
		kernel.LogEach(out, a)
	case s.op == expr.Pow:
		raise(out, a, b, c)
	case s.op == expr.If:
		choose(out, a, b, c)
	case s.table != nil:
		search(out, s.table, a)
	case s.unary != nil:
		applyUnary(out, s.op, a)
	default:
		applyBinary(out, s.op, a, b)
	}
}

// runAffine computes x·scale − shift, which rounds just as the step's own operation does.
func (m *Machine) runAffine(out []float64, s *instruction) {
	column := s.args[0]
	scalar := s.args[1]
	sign := 1.0
	if !m.steps[column].byRows {
		column, scalar = scalar, column
		sign = -1
	}
	x, value := m.columns[column], m.values[scalar]
	switch s.op {
	case expr.Negate:
		kernel.Centre(out, x, -1, 0)
	case expr.Add:
		kernel.Centre(out, x, 1, -value)
	case Subtract:
		kernel.Centre(out, x, sign, sign*value)
	default:
		kernel.Centre(out, x, value, 0)
	}
}

// raise sets out to the powers of some bases, given their logarithms.
func raise(out, bases, exponents, logs []float64) {
	kernel.Multiply(out, logs, exponents)
	kernel.ExpEach(out, out)
	if kernel.Dot(logs, logs) <= math.MaxFloat64 { // they are all finite
		return
	}
	for r, log := range logs {
		if math.IsNaN(log) || math.IsInf(log, 0) {
			out[r] = math.Pow(bases[r], exponents[r])
		}
	}
}

// hasNaN asks a sum of squares, which is the quickest way.
func hasNaN(x []float64) bool { return math.IsNaN(kernel.Dot(x, x)) }
