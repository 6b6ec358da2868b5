package penalty

import (
	"errors"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// A ridge on a wide table is solved in its dual, which is only as large as the rows: w = Xᵀ(XXᵀ + λI)⁻¹y.

// outer returns the lower triangle of XXᵀ.
func (f *rows) outer(extended bool) dd.Matrix {
	const batch = 512
	n := len(f.residuals)
	width := kernel.RoundUp(n, kernel.PanelUnit)
	sums := dd.NewMatrix(width, width)
	transposed := kernel.NewPanel(batch, n)
	byRow := make([][]float64, n)
	norms := make([]float64, 2*width)
	for from := 0; from < f.width; from += batch {
		var columns [][]float64
		for j := from; j < min(from+batch, f.width); j++ {
			columns = append(columns, f.column(j))
		}
		for r := range byRow {
			byRow[r] = transposed.Column(r, batch)
			clear(byRow[r][len(columns):])
		}
		kernel.Transpose(byRow, columns)
		if extended {
			kernel.AddProductsDD(sums, transposed, transposed, batch, n, norms, norms[width:])
		} else {
			kernel.AddProducts(sums, transposed, transposed, batch, n)
		}
	}
	return sums
}

// ridge solves in float64, which serves the penalties of a path.
func (f *rows) ridge() ridgeSolver {
	n := len(f.residuals)
	sums := f.outer(false)
	a, dual := make([]float64, n*n), make([]float64, n)
	for i := range n {
		for j, sum := range sums.Row(i).Hi[:i+1] {
			a[i*n+j], a[j*n+i] = sum, sum
		}
	}
	t := newTridiagonal(a, f.residuals)
	return func(w []float64, penalty float64) float64 {
		trace := t.solve(dual, penalty)
		for j := range w {
			w[j] = kernel.Dot(f.column(j), dual)
		}
		return trace
	}
}

var errTinyRidge = errors.New("the ridge is too small beside the largest columns to be told from rounding; " +
	"raise --ridge, or leave out --no-scale")

// exactRidge solves for one penalty in double-double, which keeps what small columns add beside large ones.
func (f *rows) exactRidge(penalty float64) (w []float64, trace float64, err error) {
	n := len(f.residuals)
	sums := f.outer(true)
	var largest float64
	for i := range n {
		largest = max(largest, sums.Row(i).Hi[i])
		sums.Row(i).Add(i, dd.Of(penalty))
	}
	if penalty < 0x1p-84*largest {
		return nil, 0, errTinyRidge
	}
	dual, inverses := linear.SolveSymmetric(sums, f.residuals, 1)
	w = make([]float64, f.width)
	for j := range w {
		var sum dd.Float
		for r, x := range f.column(j) {
			sum = sum.Add(dual.At(r).Mul(dd.Of(x)))
		}
		w[j] = sum.Hi
	}
	for _, inverse := range inverses {
		trace += 1 - penalty*inverse
	}
	return w, trace, nil
}
