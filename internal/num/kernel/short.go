package kernel

import (
	"math"
	"unsafe"
)

// A short column costs more to hand to a kernel than to compute, so these kernels each do the work of many.
// Their twins are the loops over the other kernels, which their callers need for longer columns anyway.

// shortRows is the longest that is short.
const shortRows = 64

// IsShort reports whether columns of so many rows suit a [Routine], and [Reflect].
func IsShort(rows int) bool {
	return active != plainGo && rows > 0 && rows <= shortRows && rows%Lanes == 0
}

// Op is what a [Step] sets its Dst to.
type Op int

// The operations. They give the same bits as [Multiply], [ExpEach] and their kin.
const (
	OpMultiply       Op = iota
	OpStrictMultiply    // A·B, but 0 if either is
	OpFill              // A[0]
	OpAdd
	OpSubtract
	OpDivide
	OpCheckedMultiply // A·B, which fails if that is NaN
	OpExp
	OpLog // which fails unless A is 0, infinity, or positive and normal
)

// Step is an operation on whole columns. One that takes only A has it for B too.
type Step struct {
	Op        Op
	Dst, A, B []float64
}

// Routine is some steps on short columns. The zero value has none.
type Routine struct {
	steps []Step
	rows  int
}

// Reset takes out the steps, and sets the length of the columns.
func (r *Routine) Reset(rows int) { r.steps, r.rows = r.steps[:0], rows }

// Append adds a step, which keeps referring to its columns.
func (r *Routine) Append(s Step) {
	_, _ = s.Dst[r.rows-1], s.A[0]
	if s.Op != OpFill {
		_, _ = s.A[r.rows-1], s.B[r.rows-1]
	}
	r.steps = append(r.steps, s)
}

// Run takes the steps, and reports whether none failed. It fails too if there are none, or the columns are not short.
func (r *Routine) Run() bool {
	if len(r.steps) == 0 || !IsShort(r.rows) {
		return false
	}
	return !math.IsNaN(routineSIMD((*int)(unsafe.Pointer(&r.steps[0].Op)), len(r.steps), r.rows))
}

// Reflect takes some short columns, times their weights, into the triangle of a QR factorisation, which is stored by columns.
// The work has room for them all.
func Reflect(triangle []float64, columns [][]float64, weights, work []float64) {
	size, n := len(columns), len(weights)
	if !IsShort(n) {
		panic("kernel: the columns are not short")
	}
	_, _ = triangle[size*size-1], work[size*n-1]
	for _, column := range columns {
		_ = column[n-1]
	}
	reflectSIMD(&triangle[0], size, &columns[0], &weights[0], &work[0], n)
}
