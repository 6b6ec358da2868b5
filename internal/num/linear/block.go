package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
)

// MaxColumns is the most columns that are solved together, which takes memory
// as their square and time as their cube. The levels of the largest category
// are not counted, since they are solved one by one.
const MaxColumns = 5000

// block is the columns of a category with many levels. No row is in two of
// them, so their part of the Gram matrix is diagonal.
type block struct{ from, to int }

// blockOf returns the columns of the largest category, or no block if none has many levels.
func blockOf(l *design.Layout) (largest block) {
	const many = 64
	for e, effect := range l.Effects {
		b := block{l.Starts[e], l.Starts[e+1]}
		if effect.Powers == nil && b.size() >= many && b.size() > largest.size() {
			largest = b
		}
	}
	return largest
}

func (b block) size() int { return b.to - b.from }

func (b block) has(j int) bool { return b.from <= j && j < b.to }

// position returns the place of a column among those outside the block.
func (b block) position(j int) int {
	if j >= b.to {
		return j - b.size()
	}
	return j
}

// column is the inverse of position.
func (b block) column(position int) int {
	if position >= b.from {
		return position + b.size()
	}
	return position
}

// rowsKept returns how many rows a Gram of n columns stores: one for each column outside the block, and one for its diagonal.
func (b block) rowsKept(n int) int { return n - b.size() + min(b.size(), 1) }

// Solvable reports whether a layout is within the limits of the exact solve: a
// block leaves room for fewer other columns, since each has a sum with each level.
func Solvable(l *design.Layout) bool {
	return DenseColumns(l)*l.Width() <= MaxColumns*MaxColumns
}

// DenseColumns returns the number of columns that are solved together.
func DenseColumns(l *design.Layout) int { return l.Width() - blockOf(l).size() }

// moveToFront moves the block's elements to the start of a row, and keeps the order of the rest.
func (b block) moveToFront(row []float64) {
	before := slices.Clone(row[:b.from])
	copy(row, row[b.from:b.to])
	copy(row[b.size():], before)
}

// restoreOrder copies the start of a row to dst, undoing moveToFront. Columns before the block that it does not reach get 0.
func (b block) restoreOrder(dst, row []float64) {
	others := row[b.size():]
	before := copy(dst[:b.from], others)
	clear(dst[before:b.from])
	copy(dst[b.from:b.to], row)
	copy(dst[b.to:], others[before:])
}
