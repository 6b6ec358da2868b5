package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
)

// MaxColumns is the most columns that are solved together, which takes memory
// as their square and time as their cube. Those of the largest category
// are not counted, since they are solved level by level.
const MaxColumns = 5000

// block is the columns of a category with many levels. It has a layer for each of the category's
// effects, such as g and x:g, and each layer has a column for each cell, which is a level.
// No row is in two cells, so only the columns of one cell meet in the Gram matrix.
type block struct {
	starts []int // the first column of each layer, ascending
	cells  int
}

// oneLayer returns the block of a range of columns that share no row.
func oneLayer(from, to int) block {
	if from == to {
		return block{}
	}
	return block{[]int{from}, to - from}
}

// blockOf returns the columns of the largest category, or no block if none has many levels.
func blockOf(l *design.Layout) (largest block) {
	const many = 64
	for _, group := range l.Groups[1:] {
		if b := groupBlock(l, group); b.cells >= many && b.size() > largest.size() {
			largest = b
		}
	}
	return largest
}

// groupBlock returns the effects of a group that number their cells alike. One category's always do, from
// the end: an effect with no baseline only has one more column at its start, which stays outside.
func groupBlock(l *design.Layout, group design.Group) block {
	count, _ := slices.BinarySearch(group.Effects, len(l.Effects)) // a parametric layout lacks the later ones
	if count == 0 {
		return block{}
	}
	first := group.Effects[0]
	b := block{cells: l.EffectWidth(first)}
	for _, e := range group.Effects[:count] {
		if len(group.Categories) == 1 || slices.Equal(l.Effects[e].Contrast, l.Effects[first].Contrast) {
			b.starts = append(b.starts, l.Starts[e+1])
			b.cells = min(b.cells, l.EffectWidth(e))
		}
	}
	for layer := range b.starts {
		b.starts[layer] -= b.cells
	}
	return b
}

// Solvable reports whether a layout is within the limits of the exact solve: a
// block leaves room for fewer other columns, since each has a sum with each level.
func Solvable(l *design.Layout) bool {
	return max(DenseColumns(l), blockOf(l).depth())*l.Width() <= MaxColumns*MaxColumns
}

// DenseColumns returns the number of columns that are solved together.
func DenseColumns(l *design.Layout) int { return l.Width() - blockOf(l).size() }

// levels returns the layer that holds the levels themselves, if there is one.
func (b block) levels(l *design.Layout) block {
	if b.depth() == 0 || l.Effects[l.EffectOf(b.starts[0])].Powers != nil {
		return block{}
	}
	return block{b.starts[:1], b.cells}
}

func (b block) depth() int { return len(b.starts) }

func (b block) size() int { return b.depth() * b.cells }

// first and end bound the block's columns, and any that lie between its layers.
func (b block) first() int {
	if b.depth() == 0 {
		return 0
	}
	return b.starts[0]
}

func (b block) end() int {
	if b.depth() == 0 {
		return 0
	}
	return b.starts[b.depth()-1] + b.cells
}

// locate returns the layer and the cell of a column, or −1 for both if it is outside.
func (b block) locate(j int) (layer, cell int) {
	for layer, start := range b.starts {
		if start <= j && j < start+b.cells {
			return layer, j - start
		}
	}
	return -1, -1
}

func (b block) has(j int) bool {
	layer, _ := b.locate(j)
	return layer >= 0
}

// inside yields the block's columns in order, each after its place among them.
func (b block) inside(yield func(place, j int) bool) {
	for layer, start := range b.starts {
		for cell := range b.cells {
			if !yield(layer*b.cells+cell, start+cell) {
				return
			}
		}
	}
}

// cellOf yields the columns that share a cell with one of the block's, and that column too.
func (b block) cellOf(j int) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		_, cell := b.locate(j)
		for _, start := range b.starts {
			if !yield(start + cell) {
				return
			}
		}
	}
}

// position returns the place of a column among those outside the block.
func (b block) position(j int) int {
	position := j
	for _, start := range b.starts {
		if start < j {
			position -= b.cells
		}
	}
	return position
}

// column is the inverse of position.
func (b block) column(position int) int {
	j := position
	for _, start := range b.starts {
		if start <= j {
			j += b.cells
		}
	}
	return j
}

// place returns where any column lies in a row that has the block's elements at its front.
func (b block) place(j int) int {
	if layer, cell := b.locate(j); layer >= 0 {
		return layer*b.cells + cell
	}
	return b.size() + b.position(j)
}

// columnAt is the inverse of place, for a column of the block.
func (b block) columnAt(place int) int { return b.starts[place/b.cells] + place%b.cells }

// rowsKept returns how many rows a Gram of n columns stores: one for each column outside the block, and one for each layer.
func (b block) rowsKept(n int) int { return n - b.size() + b.depth() }

// gather copies the block's elements of a row to the start of dst, and as many of the others as fit after them.
func (b block) gather(dst, row []float64) {
	others, from := dst[b.size():], 0
	for layer, start := range b.starts {
		copy(dst[layer*b.cells:], row[start:start+b.cells])
		others = others[copy(others, row[from:start]):]
		from = start + b.cells
	}
	copy(others, row[from:])
}

// gathered returns a copy of a row, with the block's elements at its front.
func (b block) gathered(row []float64) []float64 {
	dst := make([]float64, len(row))
	b.gather(dst, row)
	return dst
}

// scatter is the inverse of gather. Columns before the block's end that the row does not reach get 0.
func (b block) scatter(dst, row []float64) {
	others, from := row[b.size():], 0
	for layer, start := range b.starts {
		copy(dst[start:start+b.cells], row[layer*b.cells:])
		copied := copy(dst[from:start], others)
		clear(dst[from+copied : start])
		others = others[copied:]
		from = start + b.cells
	}
	copy(dst[from:], others)
}
