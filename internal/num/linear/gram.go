package linear

import (
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Gram is a symmetric matrix, of which a block's rows are kept only as their diagonal.
type Gram struct {
	block
	n    int
	rows dd.Matrix // those outside the block, and then the diagonal if there is a block
}

// NewGram returns n × n zeros, with no block.
func NewGram(n int) Gram { return newGram(n, block{}) }

func newGram(n int, b block) Gram { return Gram{b, n, dd.NewMatrix(b.rowsKept(n), n)} }

// Row returns a view of a row outside the block.
func (g *Gram) Row(i int) dd.Vector { return g.rows.Row(g.position(i)) }

// index returns where an element is kept, or −1 if it is always 0.
func (g *Gram) index(i, j int) int {
	switch {
	case !g.has(i):
		return g.position(i)*g.n + j
	case !g.has(j):
		return g.position(j)*g.n + i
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
	for position := range g.n - g.size() {
		if !yield(g.column(position)) {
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

// pick returns the matrix of some columns, among which those of b must be orthogonal.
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

// dot returns Σ x·y, over the length of the shorter.
func dot(x, y dd.Vector) (sum dd.Float) {
	for i := range min(x.Len(), y.Len()) {
		sum = sum.Add(x.At(i).Mul(y.At(i)))
	}
	return sum
}
