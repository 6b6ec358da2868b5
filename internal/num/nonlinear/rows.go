package nonlinear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/num/kernel"
)

// Rows are those that a curve is fitted to.
type Rows interface {
	// Linearise sets dst to their triangle at some parameters.
	Linearise(dst *Triangle, at []float64)
}

// Block is some rows, by column.
type Block struct {
	Columns  [][]float64
	Response []float64
	// Roots holds the square root of each row's weight.
	Roots []float64
}

// Append adds some rows of another block.
func (b *Block) Append(from Block, rows []int32) {
	pick := func(dst, column []float64) []float64 {
		dst = slices.Grow(dst, len(rows))
		for _, row := range rows {
			dst = append(dst, column[row])
		}
		return dst
	}
	if b.Columns == nil {
		b.Columns = make([][]float64, len(from.Columns))
	}
	for k, column := range from.Columns {
		b.Columns[k] = pick(b.Columns[k], column)
	}
	b.Response, b.Roots = pick(b.Response, from.Response), pick(b.Roots, from.Roots)
}

func (b *Block) truncate(rows int) {
	for k := range b.Columns {
		b.Columns[k] = b.Columns[k][:rows]
	}
	b.Response, b.Roots = b.Response[:rows], b.Roots[:rows]
}

// Lineariser adds blocks to a triangle, for one thread.
type Lineariser struct {
	machine *arith.Machine
	block   Block
	memory  []float64
	work    [][]float64 // the columns of [J r], in that memory
	// unweighted holds those of a short block.
	unweighted [][]float64
	residuals  []float64
}

// NewLineariser returns one for all of a curve's parameters.
func (c *Curve) NewLineariser() *Lineariser { return newLineariser(c.full, c.parameters) }

func newLineariser(tape *arith.Tape, derivatives int) *Lineariser {
	size := derivatives + 1
	return &Lineariser{machine: tape.NewMachine(), work: make([][]float64, size), unweighted: make([][]float64, size)}
}

// SetBlock takes the rows to add, which must not change while they are in use.
func (l *Lineariser) SetBlock(b Block) {
	n := len(b.Response)
	l.block = b
	l.machine.SetRows(n, b.Columns)
	size, stride := len(l.work), kernel.RoundUp(n, kernel.Lanes)
	if len(l.memory) < (size+1)*stride {
		l.memory = kernel.Aligned[float64]((size + 1) * stride)
	}
	for j := range l.work {
		l.work[j] = l.memory[j*stride:][:n]
	}
	l.residuals = l.memory[size*stride:][:n]
}

// Add adds the block's rows, at some parameters.
func (l *Lineariser) Add(dst *Triangle, at []float64) {
	if kernel.IsShort(len(l.residuals)) {
		l.addShort(dst, at)
		return
	}
	l.Residuals(at)
	for j := range len(l.work) - 1 {
		kernel.Multiply(l.work[j], l.machine.Output(j+1), l.block.Roots)
	}
	dst.add(l.work)
}

func (l *Lineariser) addShort(dst *Triangle, at []float64) {
	l.machine.SetParameters(at)
	kernel.Subtract(l.residuals, l.block.Response, l.machine.Output(0))
	last := len(l.unweighted) - 1
	for j := range last {
		l.unweighted[j] = l.machine.Output(j + 1)
	}
	l.unweighted[last] = l.residuals
	kernel.Reflect(dst.data, l.unweighted, l.block.Roots[:len(l.residuals)], l.memory)
}

// Residuals returns the block's weighted residuals at some parameters. They are valid until the next call.
func (l *Lineariser) Residuals(at []float64) []float64 {
	residuals := l.work[len(l.work)-1]
	l.machine.SetParameters(at)
	kernel.Subtract(residuals, l.block.Response, l.machine.Output(0))
	kernel.Multiply(residuals, residuals, l.block.Roots)
	return residuals
}

// Undefined returns the block's rows on which the curve, or a derivative, is not finite at some parameters.
func (l *Lineariser) Undefined(at []float64) (rows []int32) {
	l.machine.SetParameters(at)
	for r := range l.block.Response {
		for k := range l.work {
			if !isFinite(l.machine.Output(k)[r]) {
				rows = append(rows, int32(r))
				break
			}
		}
	}
	return rows
}

// Sample is rows in memory, for one thread. It can give the best linear parameters for any values of the others.
type Sample struct {
	*Curve
	// N counts the rows. The block has a few more, of no weight, which fill its last vector.
	N int
	Block

	full, projected *Lineariser
	triangle        *Triangle // for the linear parameters
	stepper         *stepper
}

// NewSample returns one of no rows, with so many columns.
func (c *Curve) NewSample(columns int) *Sample {
	linear := len(c.linear)
	return &Sample{
		Curve: c, Block: Block{Columns: make([][]float64, columns)},
		full: c.NewLineariser(), projected: newLineariser(c.projected, linear), triangle: NewTriangle(linear), stepper: newStepper(linear),
	}
}

// Clear takes out all the rows.
func (s *Sample) Clear() {
	s.N = 0
	s.truncate(0)
}

// Take moves in the rows of a block. The sample cannot be used again until it is sealed.
func (s *Sample) Take(b *Block) {
	s.truncate(s.N)
	for k, column := range b.Columns {
		s.Columns[k] = append(s.Columns[k], column...)
	}
	s.Response, s.Roots = append(s.Response, b.Response...), append(s.Roots, b.Roots...)
	s.N = len(s.Response)
	b.truncate(0)
}

// Seal makes the sample ready for use. It must have a row.
func (s *Sample) Seal() {
	s.truncate(s.N)
	for len(s.Response)%kernel.Lanes != 0 {
		s.Append(s.Block, []int32{int32(s.N - 1)})
	}
	clear(s.Roots[s.N:])
	s.full.SetBlock(s.Block)
	s.projected.SetBlock(s.Block)
}

// Linearise sets dst to the sample's triangle at some parameters.
func (s *Sample) Linearise(dst *Triangle, at []float64) {
	dst.Clear()
	s.full.Add(dst, at)
}

// Undefined returns the rows on which the curve, or a derivative, is not finite at some parameters.
func (s *Sample) Undefined(at []float64) []int32 {
	return slices.DeleteFunc(s.full.Undefined(at), func(row int32) bool { return int(row) >= s.N })
}

// project sets the linear parameters to their best values within some bounds, and returns the SSE there, or NaN.
func (s *Sample) project(at []float64, box bounds.Box) float64 {
	for k, j := range s.linear {
		at[j] = box.Clamp(j, 0) // a large value would round the response away
		s.stepper.low[k], s.stepper.high[k] = box.Low[j]-at[j], box.High[j]-at[j]
	}
	s.triangle.Clear()
	s.projected.Add(s.triangle, at)
	if math.IsNaN(s.triangle.SSE()) {
		return math.NaN()
	}
	_, left := s.stepper.solve(s.triangle, nil)
	for k, j := range s.linear {
		at[j] = moved(box, j, at[j], s.stepper.step[k])
	}
	return left
}
