package linear

import (
	"math"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// elimination is Gram–Schmidt on the moments, in double-double.
//
// It regresses each column on the earlier ones. The negated coefficients are the
// column's multiples; with its own 1 they are its combination, which gives its
// remainder, the residual; and the squared norm of the remainder is its pivot. For
// the last column, the response, those are the fit and its SSE. In matrix terms, the
// combinations are the rows of L⁻¹ and the pivots are D, where the Gram matrix is LDLᵀ.
//
// A block's columns count as the earliest. Its cells are orthogonal already, so each is
// eliminated alone, where all of them together would take the cube of their number.
type elimination struct {
	block
	// rows has one for each column outside the block, with the block's elements
	// moved to its front. It ends up with the multiples before its diagonal.
	rows dd.Matrix
	// within holds the combinations of the block's columns, by their places. Each keeps to its cell.
	within []Combination
	// responses holds the products of their remainders with the response.
	responses []float64
	norms     []float64 // of the columns
	// inverses holds 1/pivot, or 0 for a column that depends on earlier ones.
	inverses dd.Vector
	rank     int
	maxRank  int64
}

// eliminate consumes a Gram matrix. A column is dependent if rounding alone,
// which may move each column by its floor, could account for its remainder.
// The rank cannot pass maxRank.
func eliminate(g Gram, norms, floors []float64, maxRank int64, threads int) *elimination {
	e := eliminateCells(g, floors, maxRank)
	e.norms = norms
	count := g.n - e.size()
	e.applyBlock(count)
	if e.size() > 0 {
		floors = e.gathered(floors)
	}
	// The earlier rows are applied to a whole batch at once, on threads.
	const batch = 64
	for from := 0; from < count; from += batch {
		to := min(from+batch, count)
		e.applyEarlier(from, to, threads)
		for j := from; j < to; j++ {
			for k := from; k < j; k++ {
				e.apply(k, j)
			}
			floor := floors[e.size()+j]
			for i, multiple := range e.rows.Row(j).Hi[:e.size()+j] {
				floor += math.Abs(multiple) * floors[i]
			}
			e.keep(e.column(j), e.pivot(e.column(j)), floor)
		}
	}
	return e
}

// keep counts a column in, if its remainder is above its floor.
func (e *elimination) keep(j int, pivot dd.Float, floor float64) {
	if pivot.Hi > floor*floor && int64(e.rank) < e.maxRank {
		e.inverses.Set(j, dd.Of(1).Div(pivot))
		if j < e.rows.Columns-1 {
			e.rank++
		}
	}
}

// eliminateAll is eliminate with no allowance for rounding: it keeps every column whose pivot is positive.
func eliminateAll(g Gram, threads int) *elimination {
	zeros := make([]float64, g.n)
	return eliminate(g, zeros, zeros, math.MaxInt64, threads)
}

// applyEarlier applies every row before from to the rows from to to−1. A few
// rows at a time stay in the cache while the others pass by.
func (e *elimination) applyEarlier(from, to, threads int) {
	const few = 8
	if from == 0 {
		return
	}
	if from*e.rows.Columns < 1<<15 {
		threads = 1
	}
	_ = parallel.For(threads, (to-from+few-1)/few, func(group int) error {
		first := from + group*few
		for k := range from {
			for j := first; j < min(first+few, to); j++ {
				e.apply(k, j)
			}
		}
		return nil
	})
}

// apply removes from row j's column its part along the remainder of row k's.
func (e *elimination) apply(k, j int) {
	done := e.rows.Row(k)
	row := e.rows.Row(j)
	n := e.rows.Columns
	inverse := e.inverses.At(e.column(k))
	k, j = e.size()+k, e.size()+j
	factor := done.At(j).Mul(inverse).Neg()
	row.Set(k, factor)
	if factor.Hi != 0 {
		kernel.AddScaledDD(row, done.Slice(0, k), factor)
		kernel.AddScaledDD(row.Slice(j, n), done.Slice(j, n), factor)
	}
}

// pivot returns the pivot of a column outside the block.
func (e *elimination) pivot(j int) dd.Float {
	k := e.position(j)
	return e.rows.Row(k).At(e.size() + k)
}

// kept reports whether column j is independent of the earlier ones.
func (e *elimination) kept(j int) bool { return e.inverses.Hi[j] != 0 }

// combination returns the multiples of a column outside the block, and its own
// 1, in the order of the columns. It uses the start of dst, or allocates if that is empty.
func (e *elimination) combination(dst dd.Vector, j int) dd.Vector {
	n := max(j+1, e.end())
	if dst.Len() == 0 {
		dst = dd.NewVector(n)
	}
	dst = dst.Slice(0, n)
	row := e.rows.Row(e.position(j))
	multiples := row.Slice(0, e.size()+e.position(j))
	e.scatter(dst.Hi, multiples.Hi)
	e.scatter(dst.Lo, multiples.Lo)
	dst.Set(j, dd.Of(1))
	return dst
}

// combinations yields the combination of each kept column outside the block, but not
// the response's. Each is valid until the next.
func (e *elimination) combinations(yield func(j int, c dd.Vector) bool) {
	scratch := dd.NewVector(e.rows.Columns)
	for position := range e.rows.Columns - e.size() - 1 {
		if j := e.column(position); e.kept(j) && !yield(j, e.combination(scratch, j)) {
			return
		}
	}
}

// coefficients returns the least-squares coefficients of the response on the columns.
func (e *elimination) coefficients() dd.Vector {
	p := e.rows.Columns - 1
	c := dd.NewVector(p)
	kernel.AddScaledDD(c, e.combination(dd.Vector{}, p).Slice(0, p), dd.Of(-1))
	return c
}

// inverseDiagonal returns the diagonal of the inverse of the Gram matrix, Σ
// combination²/pivot, after a change of basis that keeps to the block's cells.
func (e *elimination) inverseDiagonal(change func(dd.Vector)) []float64 {
	diagonal := e.cellDiagonal(change)
	var whole dd.Vector
	if change != nil {
		whole = dd.NewVector(len(diagonal))
	}
	for k, combination := range e.combinations {
		if change != nil {
			whole.Clear()
			kernel.AddScaledDD(whole, combination, dd.Of(1))
			change(whole)
			combination = whole
		}
		for j, c := range combination.Hi {
			diagonal[j] += c * c * e.inverses.Hi[k]
		}
	}
	return diagonal
}

// SolveSymmetric solves Ax = b for a positive definite matrix, of which it reads the
// lower triangle. It also returns the diagonal of the inverse.
func SolveSymmetric(a dd.Matrix, b []float64, threads int) (x dd.Vector, inverseDiagonal []float64) {
	n := len(b)
	gram := NewGram(n + 1)
	for i := range n {
		for j := range i + 1 {
			gram.set(i, j, a.Row(i).At(j))
		}
		gram.set(i, n, dd.Of(b[i]))
	}
	e := eliminateAll(gram, threads)
	return e.coefficients(), e.inverseDiagonal(nil)
}
