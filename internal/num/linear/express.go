package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
)

// Express writes further columns as combinations of a layout's plain ones. Each row holds the values of some
// of its stable columns, and then of the further ones. The result is short of the first that is no such combination.
func Express(l *design.Layout, columns []int, further int, rows []Combination) (combinations []Combination) {
	const rounding = 1e-11
	known := len(columns)
	gram := NewGram(known + further + 1) // the last column is for a response
	for _, row := range rows {
		for _, e := range row {
			row.addTo(gram.Row(e.Index), e.Weight)
		}
	}
	norms, floors := make([]float64, gram.n), make([]float64, gram.n)
	for j := range norms {
		norms[j] = math.Sqrt(gram.at(j, j).Hi)
		floors[j] = rounding / 100 * norms[j]
	}
	e, basis := eliminate(gram, norms, floors, math.MaxInt64, 0), NewBasis(l)
	for j := known; j < known+further && !e.kept(j); j++ {
		stable := slices.DeleteFunc(Sparse(e.combination(dd.Vector{}, j).Slice(0, known)), func(entry Entry) bool {
			return math.Abs(entry.Weight.Hi)*norms[entry.Index] <= rounding*norms[j]
		})
		for k, entry := range stable {
			stable[k].Index = columns[entry.Index]
		}
		combinations = append(combinations, basis.alias(stable))
	}
	return combinations
}
