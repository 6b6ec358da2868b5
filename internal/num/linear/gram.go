package linear

import (
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Gram is a symmetric matrix, of which a block's rows are kept only within their cells.
type Gram struct {
	block
	n int
	// rows has those outside the block, and then one for each layer. That holds, at each of the
	// block's columns, its product with the layer's column in the same cell.
	rows dd.Matrix
}

// NewGram returns n × n zeros, with no block.
func NewGram(n int) Gram { return newGram(n, block{}) }

func newGram(n int, b block) Gram { return Gram{b, n, dd.NewMatrix(b.rowsKept(n), n)} }

// Row returns a view of a row outside the block.
func (g *Gram) Row(i int) dd.Vector { return g.rows.Row(g.position(i)) }

// index returns where an element is kept, or −1 if it is always 0.
func (g *Gram) index(i, j int) int {
	layer, cell := g.locate(i)
	if layer < 0 {
		return g.position(i)*g.n + j
	}
	switch _, other := g.locate(j); other {
	case -1:
		return g.position(j)*g.n + i
	case cell:
		return (g.n-g.size()+layer)*g.n + j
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
	for position := range g.n - g.size() {
		if !yield(g.column(position)) {
			return
		}
	}
}

// meeting yields the columns that may share a row with one of the block's: those outside, and then those of its cell.
func (g *Gram) meeting(i int) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for j := range g.outside {
			if !yield(j) {
				return
			}
		}
		g.cellOf(i)(yield)
	}
}

// addRow adds a multiple of any row to dst.
func (g *Gram) addRow(dst dd.Vector, i int, factor dd.Float) {
	if !g.has(i) {
		kernel.AddScaledDD(dst, g.Row(i), factor)
		return
	}
	for j := range g.meeting(i) {
		dst.Add(j, g.at(j, i).Mul(factor))
	}
}

// addToColumn rewrites the matrix as if a multiple of another column had been
// added to column j. If j is in the block, the other is in its cell.
func (g *Gram) addToColumn(j, other int, factor dd.Float) {
	if !g.has(j) {
		g.addRow(g.Row(j), other, factor)
		for i := range g.outside {
			row := g.Row(i)
			row.Add(j, row.At(other).Mul(factor))
		}
		return
	}
	square := g.at(j, j).Add(g.at(j, other).Mul(factor))
	for i := range g.meeting(j) {
		g.set(i, j, g.at(i, j).Add(g.at(i, other).Mul(factor)))
	}
	g.set(j, j, square.Add(g.at(j, other).Mul(factor)))
}

// times returns the matrix times a vector. A short vector is taken to end in zeros.
func (g *Gram) times(x dd.Vector) dd.Vector {
	product := dd.NewVector(g.n)
	for i := range x.Len() {
		if x.Hi[i] != 0 {
			g.addRow(product, i, x.At(i))
		}
	}
	return product
}

// halfProduct returns, in float64, a part of row j times x. Over all the rows, the parts take each pair of distinct columns once.
func (g *Gram) halfProduct(j int, x []float64) (sum float64) {
	if g.has(j) {
		for i := range g.cellOf(j) {
			if i < j {
				sum += g.at(i, j).Hi * x[i]
			}
		}
		return sum
	}
	row := g.Row(j).Hi
	sum = kernel.Dot(x[:j], row)
	for _, start := range g.starts {
		if start > j { // the block's columns have no rows of their own to count these products
			sum += kernel.Dot(x[start:start+g.cells], row[start:])
		}
	}
	return sum
}

// pick returns the matrix of some columns, among which the cells of b must be orthogonal.
func (g *Gram) pick(columns []int, b block) Gram {
	picked := newGram(len(columns), b)
	for i := range picked.outside {
		row := picked.Row(i)
		for j, column := range columns {
			row.Set(j, g.at(columns[i], column))
		}
	}
	for _, i := range b.inside {
		for j := range b.cellOf(i) {
			picked.set(i, j, g.at(columns[i], columns[j]))
		}
	}
	return picked
}

// withBlock returns a copy of the matrix that has another block.
func (g *Gram) withBlock(b block) Gram { return g.pick(firstColumns(g.n), b) }

// firstColumns returns 0, 1, …, n − 1.
func firstColumns(n int) []int {
	columns := make([]int, n)
	for j := range columns {
		columns[j] = j
	}
	return columns
}

// dot returns Σ x·y, over the length of the shorter.
func dot(x, y dd.Vector) (sum dd.Float) {
	for i := range min(x.Len(), y.Len()) {
		sum = sum.Add(x.At(i).Mul(y.At(i)))
	}
	return sum
}
