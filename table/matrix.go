package table

import (
	"reflect"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

// Rows returns a table of rows of numbers, and of any further columns beside
// them. With no names, the rows' columns are x1, x2, and so on.
func Rows(rows [][]float64, names []string, beside ...Series) Source {
	if names == nil && len(rows) > 0 {
		names = read.Numbered("x", len(rows[0]))
	}
	some := func(_ [][]float64, from, count int) [][]float64 { return rows[from:][:count] }
	return inMemory(input.Matrix{Names: names, Length: len(rows), Rows: some}, beside)
}

// Grid is the part of gonum's mat.Matrix that [Matrix] needs.
type Grid interface {
	Dims() (rows, columns int)
	At(i, j int) float64
}

// Matrix is [Rows] for a gonum matrix.
func Matrix(m Grid, names []string, beside ...Series) Source {
	if isNil(reflect.ValueOf(m)) {
		return refused("table.Matrix needs a matrix, not nil")
	}
	length, width := m.Dims()
	if names == nil {
		names = read.Numbered("x", width)
	}
	dense, isDense := m.(interface{ RawRowView(i int) []float64 })
	some := func(last [][]float64, from, count int) [][]float64 {
		scratch := slices.Grow(last[:0], count)[:count]
		for r := range scratch {
			if isDense {
				scratch[r] = dense.RawRowView(from + r)
				continue
			}
			scratch[r] = scratch[r][:0]
			for j := range width {
				scratch[r] = append(scratch[r], m.At(from+r, j))
			}
		}
		return scratch
	}
	return inMemory(input.Matrix{Names: names, Length: length, Rows: some}, beside)
}
