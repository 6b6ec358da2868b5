package table

import (
	"reflect"
	"slices"
	"strconv"
)

// matrix is number columns that are stored by rows.
type matrix struct {
	names  []string
	length int
	// rows returns some rows. Unless it has them at hand, it overwrites the last that it returned.
	rows func(last [][]float64, from, count int) [][]float64
}

// Rows returns a table of rows of numbers, and of any further columns beside
// them. With no names, the rows' columns are x1, x2, and so on.
func Rows(rows [][]float64, names []string, beside ...Series) Source {
	if names == nil && len(rows) > 0 {
		names = Numbered("x", len(rows[0]))
	}
	return inMemory(matrix{names, len(rows), func(_ [][]float64, from, count int) [][]float64 {
		return rows[from:][:count]
	}}, beside)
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
		names = Numbered("x", width)
	}
	dense, isDense := m.(interface{ RawRowView(i int) []float64 })
	return inMemory(matrix{names, length, func(last [][]float64, from, count int) [][]float64 {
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
	}}, beside)
}

// Numbered returns names for columns that have none: the prefix, then 1, 2, and so on.
func Numbered(prefix string, n int) []string {
	names := make([]string, n)
	for j := range names {
		names[j] = prefix + strconv.Itoa(j+1)
	}
	return names
}
