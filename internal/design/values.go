package design

import (
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Values is the usable rows of a block, by input.
type Values struct {
	N       int
	Numbers [][]float64 // nil for a category
	Levels  [][]int32   // nil for a number
	// Dictionaries name the levels.
	Dictionaries []*Dictionary
	Extents      Extents
	Weights      []float64 // nil if the rows have none

	// Block is where the rows came from, if anywhere, and Kept is which of its rows they are.
	Block *read.Block
	Kept  []int32
	// Chosen is the rows of the block that meet the table's condition, usable or not.
	Chosen []int32
	First  int64 // the number of rows before the block, kept or not
}

// NewValues returns room for the rows of so many inputs.
func NewValues(inputs int) Values {
	return Values{
		Numbers:      make([][]float64, inputs),
		Levels:       make([][]int32, inputs),
		Dictionaries: make([]*Dictionary, inputs),
		Extents:      NoExtents(inputs),
	}
}

// Place returns where a row came from.
func (v *Values) Place(row int) table.Place {
	if v.Block == nil {
		return table.Place{Source: "the row"}
	}
	return v.Block.Place(int(v.Kept[row]))
}

// Index returns a row's position among all the rows of its table.
func (v *Values) Index(row int) int64 { return v.First + int64(v.Kept[row]) }

// Weight returns a row's weight.
func (v *Values) Weight(row int) float64 {
	if v.Weights == nil {
		return 1
	}
	return v.Weights[row]
}

// Pick sets v to some rows of other Values. It keeps their extents, which still cover it.
func (v *Values) Pick(from *Values, rows []int32) {
	if v.Numbers == nil {
		*v = NewValues(len(from.Numbers))
	}
	v.N = len(rows)
	v.Dictionaries, v.Extents = from.Dictionaries, from.Extents
	v.Block, v.First = from.Block, from.First
	v.Kept = Gather(v.Kept, from.Kept, rows)
	for i, dictionary := range from.Dictionaries {
		if dictionary == nil {
			v.Numbers[i] = Gather(v.Numbers[i], from.Numbers[i], rows)
		} else {
			v.Levels[i] = Gather(v.Levels[i], from.Levels[i], rows)
		}
	}
	if from.Weights != nil {
		v.Weights = Gather(v.Weights, from.Weights, rows)
	}
}

// Gather returns some rows of a column, in the memory of reuse if they fit.
func Gather[T any](reuse, from []T, rows []int32) []T {
	picked := slices.Grow(reuse[:0], len(rows))[:len(rows)]
	for r, row := range rows {
		picked[r] = from[row]
	}
	return picked
}
