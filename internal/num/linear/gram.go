package linear

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// MaxColumns is the most columns that are solved together, which takes memory
// as their square and time as their cube. The levels of the largest category
// are not counted, since they are solved one by one.
const MaxColumns = 5000

// block is the columns of a category with many levels. No row is in two of
// them, so their part of the Gram matrix is diagonal.
type block struct{ from, to int }

func blockOf(l *design.Layout) (largest block) {
	const many = 64
	for e, effect := range l.Effects {
		if b := (block{l.Starts[e], l.Starts[e+1]}); effect.Powers == nil && b.size() >= max(many, largest.size()+1) {
			largest = b
		}
	}
	return largest
}

func (b block) size() int      { return b.to - b.from }
func (b block) has(j int) bool { return b.from <= j && j < b.to }

// rank returns the position of a column among those outside the block, and column is its inverse.
func (b block) rank(j int) int {
	if j >= b.to {
		return j - b.size()
	}
	return j
}

func (b block) column(rank int) int {
	if rank >= b.from {
		return rank + b.size()
	}
	return rank
}

// Solvable reports whether a layout is within the limits of the exact solve: a
// block leaves room for fewer other columns, since each has a sum with each level.
func Solvable(l *design.Layout) bool {
	return DenseColumns(l)*l.Width() <= MaxColumns*MaxColumns
}

// DenseColumns returns the number of columns that are solved together.
func DenseColumns(l *design.Layout) int { return l.Width() - blockOf(l).size() }

// Gram is a symmetric matrix, of which a block's rows are kept only as their diagonal.
type Gram struct {
	block
	n    int
	rows dd.Matrix // those outside the block, and then the diagonal if there is a block
}

// NewGram returns n × n zeros, with no block.
func NewGram(n int) Gram { return newGram(n, block{}) }

func newGram(n int, b block) Gram { return Gram{b, n, dd.NewMatrix(b.rowsKept(n), n)} }

// rowsKept returns how many rows hold a matrix of n columns.
func (b block) rowsKept(n int) int { return n - b.size() + min(b.size(), 1) }

// Row returns a view of a row outside the block.
func (g *Gram) Row(i int) dd.Vector { return g.rows.Row(g.rank(i)) }

// index returns where an element is kept, or −1 if it is always 0.
func (g *Gram) index(i, j int) int {
	switch {
	case !g.has(i):
		return g.rank(i)*g.n + j
	case !g.has(j):
		return g.rank(j)*g.n + i
	case i == j:
		return (g.n-g.size())*g.n + j
	}
	return -1
}

func (g *Gram) at(i, j int) dd.Float {
	if k := g.index(i, j); k >= 0 {
		return g.rows.At(k)
	}
	return dd.Float{}
}

func (g *Gram) set(i, j int, x dd.Float) {
	if k := g.index(i, j); k >= 0 {
		g.rows.Set(k, x)
		g.rows.Set(g.index(j, i), x)
	}
}

// outside yields the columns that are not in the block.
func (g *Gram) outside(yield func(int) bool) {
	for rank := range g.n - g.size() {
		if !yield(g.column(rank)) {
			return
		}
	}
}

// addRow adds a multiple of any row to dst.
func (g *Gram) addRow(dst dd.Vector, i int, factor dd.Float) {
	if !g.has(i) {
		kernel.AddScaledDD(dst, g.Row(i), factor)
		return
	}
	for j := range g.outside {
		dst.Add(j, g.Row(j).At(i).Mul(factor))
	}
	// This comes last, since dst may be one of the rows that the loop reads column i from.
	dst.Add(i, g.at(i, i).Mul(factor))
}

// times returns the matrix times a vector, which may be short of zeros at its end.
func (g *Gram) times(x dd.Vector) dd.Vector {
	product := dd.NewVector(g.n)
	for i := range x.Len() {
		if x.Hi[i] != 0 {
			g.addRow(product, i, x.At(i))
		}
	}
	return product
}

// pick returns the matrix of some columns, among which a block is diagonal too.
func (g *Gram) pick(columns []int, b block) Gram {
	picked := newGram(len(columns), b)
	for i := range picked.outside {
		row := picked.Row(i)
		for j, column := range columns {
			row.Set(j, g.at(columns[i], column))
		}
	}
	for j := b.from; j < b.to; j++ {
		picked.set(j, j, g.at(columns[j], columns[j]))
	}
	return picked
}

func dot(x, y dd.Vector) (sum dd.Float) {
	for i := range min(x.Len(), y.Len()) {
		sum = sum.Add(x.At(i).Mul(y.At(i)))
	}
	return sum
}

// SolveSymmetric solves Ax = b for a positive definite matrix, of which it reads the
// lower triangle. It also returns the diagonal of the inverse.
func SolveSymmetric(a dd.Matrix, b []float64, threads int) (x dd.Vector, inverseDiagonal []float64) {
	n := len(b)
	gram, zeros := NewGram(n+1), make([]float64, n+1)
	for i := range n {
		for j := range i + 1 {
			gram.set(i, j, a.Row(i).At(j))
		}
		gram.set(i, n, dd.Of(b[i]))
	}
	e := eliminate(gram, zeros, zeros, math.MaxInt64, threads)
	return e.coefficients(), e.inverseDiagonal(nil)
}
