package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
)

// bandAdder sums the first group of rows that have Bands. A pair of splines then costs 16 products a row, however many columns they have.
type bandAdder struct {
	parts []bandPart
	// others lists the columns that are in no band. They are copied side by side, and summed as dense rows are.
	others []int
	copied design.Rows
	dense  Adder
	sums   dd.Matrix

	line     dd.Vector // the sums of one of those with a part
	apart    apartSums
	weighted dd.Vector // a part's values, times the weights
}

// bandPart is a band's windows, or its spill, and the rows that have any.
type bandPart struct {
	column int
	kernel.Windows
	rows []int32
}

// atStart is the Starts of windows that never move.
var atStart = make([]int32, read.BlockRows)

func (a *bandAdder) add(m *Moments, rows *design.Rows) {
	a.arrange(m.Design, rows)
	left := a.addOthers(m, rows)
	extended, stride := rows.Lo.Data != nil, m.dense.Columns
	for k, part := range a.parts {
		a.apart.reset(part, extended)
		for i, column := range a.others {
			hi, lo := kernel.Windows{Values: left.Hi.Column(i, rows.N), Width: 1}, []float64(nil)
			if extended && !isZero(left.Lo.Column(i, rows.N)) {
				lo = left.Lo.Column(i, rows.N)
			}
			line := a.line.Slice(0, part.Last+kernel.WindowWidth)
			line.Clear()
			a.apart.add(line, 0, hi, lo)
			for j := range line.Len() {
				m.dense.Add(max(column, part.column+j)*stride+min(column, part.column+j), line.At(j))
			}
		}
		hi, lo := a.weigh(part.Windows, rows)
		a.apart.add(m.dense.Slice(part.column*stride+part.column, m.dense.Len()), stride, hi, lo)
		for _, earlier := range a.parts[:k] {
			both := part.rows
			if len(earlier.rows) < len(both) {
				both = earlier.rows
			}
			addWindows(m.dense.Slice(part.column*stride+earlier.column, m.dense.Len()), stride, hi, lo, earlier.Windows, both, extended)
		}
	}
}

// addWindows adds the products of two windows. The first may have low parts.
func addWindows(sums dd.Vector, stride int, left kernel.Windows, lo []float64, right kernel.Windows, rows []int32, extended bool) {
	if !extended {
		kernel.AddWindowProducts(sums.Hi, stride, left, right, rows)
		return
	}
	kernel.AddWindowProductsDD(sums, stride, left, right, rows)
	if lo != nil {
		left.Values = lo
		kernel.AddWindowProducts(sums.Lo, stride, left, right, rows)
	}
}

// arrange sets the parts and the other columns.
func (a *bandAdder) arrange(d *design.Design, rows *design.Rows) {
	a.parts, a.others = a.parts[:0], a.others[:0]
	next := 0
	takeUpTo := func(column int) {
		for ; next < column; next++ {
			a.others = append(a.others, next)
		}
	}
	for _, b := range rows.Bands {
		takeUpTo(b.Column)
		next += b.Width
		a.parts = append(a.parts, bandPart{b.Column, b.Windows.Windows, design.FirstRows(rows.N)})
		if len(b.Spilled) > 0 {
			spill := kernel.Windows{Starts: atStart, Values: b.Spill, Width: kernel.WindowWidth}
			a.parts = append(a.parts, bandPart{b.Column + b.Last, spill, b.Spilled})
		}
	}
	takeUpTo(d.Groups[0].Width)
	if a.line.Len() < next {
		a.line = dd.NewVector(next)
	}
}

// addOthers adds the products of the other columns with each other. It returns them, times the weights.
func (a *bandAdder) addOthers(m *Moments, rows *design.Rows) *design.Rows {
	n, count := kernel.RoundUp(rows.N, kernel.Lanes), len(a.others)
	own, extended := &a.copied, rows.Lo.Data != nil
	if width := kernel.RoundUp(count, kernel.PanelUnit); own.Hi.Stride < n || a.sums.Columns != width || extended != (own.Lo.Data != nil) {
		*own = design.Rows{Hi: kernel.NewPanel(n, count)}
		if extended {
			own.Lo = own.Hi.Like()
		}
		a.sums = dd.NewMatrix(width, width)
	}
	own.N, own.Weights = rows.N, rows.Weights
	for i, column := range a.others {
		copy(own.Hi.Column(i, n), rows.Hi.Column(column, n))
		if extended {
			copy(own.Lo.Column(i, n), rows.Lo.Column(column, n))
		}
	}
	a.sums.Clear()
	left, corrections := a.dense.factorsOf(m.Design, own, count)
	a.dense.addDense(a.sums, count, left, own, corrections)
	for i, column := range a.others {
		for j, other := range a.others[:i+1] {
			m.dense.Add(column*m.dense.Columns+other, a.sums.Row(i).At(j))
		}
	}
	return left
}

// weigh returns some windows times their rows' framed weights, and what rounding took from those of extended rows.
// They are valid until the next call.
func (a *bandAdder) weigh(w kernel.Windows, rows *design.Rows) (_ kernel.Windows, lo []float64) {
	if rows.Weights == nil {
		return w, nil
	}
	n := rows.N * kernel.WindowWidth
	hi, weights := slices.Grow(a.weighted.Hi[:0], n)[:n], a.dense.weights.Hi
	for i, value := range w.Values[:n] {
		hi[i] = weights[uint(i)/kernel.WindowWidth] * value
	}
	if rows.Lo.Data != nil {
		lo = slices.Grow(a.weighted.Lo[:0], n)[:n]
		for i, value := range w.Values[:n] {
			lo[i] = math.FMA(weights[uint(i)/kernel.WindowWidth], value, -hi[i])
		}
	}
	a.weighted, w.Values = dd.Vector{Hi: hi, Lo: lo}, hi
	return w, lo
}
