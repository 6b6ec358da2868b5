package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// elimination is Gram–Schmidt on the moments, in double-double.
//
// It finds, for each column, the multiples of the earlier columns that leave
// the least of it when added to it, and the squared norm of what is left: its
// pivot. For the last column, the response, those are the negated coefficients
// and the SSE. A block's columns count as the earliest, since they are
// orthogonal already, and that saves time as the cube of their number.
type elimination struct {
	block
	// rows has one for each column outside the block, with the block's elements
	// moved to its front. It ends up with the multiples before its diagonal.
	rows  dd.Matrix
	norms []float64 // of the columns
	// inverses holds 1/pivot, or 0 for a column that depends on earlier ones.
	inverses dd.Vector
	found    int // the rank
}

// eliminate consumes a Gram matrix. A column is dependent if rounding alone,
// which may move each column by its floor, could account for what is left of
// it. The rank cannot pass most.
func eliminate(g Gram, norms, floors []float64, most int64, threads int) *elimination {
	e := &elimination{block: g.block, rows: g.rows, norms: norms, inverses: dd.NewVector(g.n)}
	keep := func(j int, pivot dd.Float, floor float64) {
		if pivot.Hi > floor*floor && int64(e.found) < most {
			if e.inverses.Set(j, dd.Of(1).Div(pivot)); j < g.n-1 {
				e.found++
			}
		}
	}
	for j := e.from; j < e.to; j++ {
		keep(j, g.at(j, j), floors[j])
	}
	count := g.n - e.size()
	e.applyBlock(count)
	floors = slices.Concat(floors[e.from:e.to], floors[:e.from], floors[e.to:])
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
			keep(e.column(j), e.pivot(e.column(j)), floor)
		}
	}
	return e
}

// applyBlock removes from each of the other columns its part along the block's.
func (e *elimination) applyBlock(count int) {
	size := e.size()
	if size == 0 {
		return
	}
	for j := range count {
		for _, part := range [][]float64{e.rows.Row(j).Hi, e.rows.Row(j).Lo} {
			before := slices.Clone(part[:e.from])
			copy(part[copy(part, part[e.from:e.to]):], before)
		}
	}
	cross := dd.NewVector(count)
	for k := range size {
		for j := range count {
			cross.Set(j, e.rows.At(j*e.rows.Columns+k))
		}
		inverse := e.inverses.At(e.from + k).Neg()
		for j, hi := range cross.Hi {
			row, factor := j*e.rows.Columns, dd.Float{Hi: hi, Lo: cross.Lo[j]}.Mul(inverse)
			if e.rows.Hi[row+k], e.rows.Lo[row+k] = factor.Hi, factor.Lo; factor.Hi != 0 {
				from := max(count-kernel.RoundUp(count-j, kernel.Lanes), 0) // whole vectors; nothing reads what lies before j
				kernel.AddScaledDD(e.rows.Slice(row+size+from, row+size+count), cross.Slice(from, count), factor)
			}
		}
	}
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

// apply removes from row j's column its part along what is left of row k's.
func (e *elimination) apply(k, j int) {
	done, row, n := e.rows.Row(k), e.rows.Row(j), e.rows.Columns
	inverse := e.inverses.At(e.column(k))
	k, j = e.size()+k, e.size()+j
	factor := done.At(j).Mul(inverse).Neg()
	if row.Set(k, factor); factor.Hi != 0 {
		kernel.AddScaledDD(row, done.Slice(0, k), factor)
		kernel.AddScaledDD(row.Slice(j, n), done.Slice(j, n), factor)
	}
}

// pivot returns that of a column outside the block.
func (e *elimination) pivot(j int) dd.Float { return e.rows.Row(e.rank(j)).At(e.size() + e.rank(j)) }

func (e *elimination) kept(j int) bool { return e.inverses.Hi[j] != 0 }

// combination returns the multiples of a column outside the block, and its own
// 1, in the order of the columns. It uses the start of dst, or allocates if that is empty.
func (e *elimination) combination(dst dd.Vector, j int) dd.Vector {
	n := max(j+1, e.to)
	if dst.Len() == 0 {
		dst = dd.NewVector(n)
	}
	dst, row, size := dst.Slice(0, n), e.rows.Row(e.rank(j)), e.size()
	for _, part := range [][2][]float64{{dst.Hi, row.Hi}, {dst.Lo, row.Lo}} {
		earlier := part[1][size : size+e.rank(j)]
		clear(part[0][copy(part[0][:e.from], earlier):e.from])
		copy(part[0][e.from:e.to], part[1])
		copy(part[0][e.to:], earlier[min(e.from, len(earlier)):])
	}
	dst.Set(j, dd.Of(1))
	return dst
}

// combinations yields those of the kept columns outside the block, but not the
// response's. Each is valid until the next. A column in the block is its own combination.
func (e *elimination) combinations(yield func(j int, c dd.Vector) bool) {
	scratch := dd.NewVector(e.rows.Columns)
	for rank := range e.rows.Columns - e.size() - 1 {
		if j := e.column(rank); e.kept(j) && !yield(j, e.combination(scratch, j)) {
			return
		}
	}
}

// coefficients returns those of the response on the columns.
func (e *elimination) coefficients() dd.Vector {
	p := e.rows.Columns - 1
	c := dd.NewVector(p)
	kernel.AddScaledDD(c, e.combination(dd.Vector{}, p).Slice(0, p), dd.Of(-1))
	return c
}

// inverseDiagonal returns the diagonal of the inverse of the Gram matrix, Σ
// combination²/pivot, after a change of basis that leaves the block alone.
func (e *elimination) inverseDiagonal(change func(dd.Vector)) []float64 {
	diagonal := make([]float64, e.rows.Columns-1)
	copy(diagonal[e.from:e.to], e.inverses.Hi[e.from:])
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
