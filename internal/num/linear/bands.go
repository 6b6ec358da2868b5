package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
)

// bandAdder sums the first group of rows that have Bands. A pair of splines then costs 16 products a row, however many columns they have.
//
// Each such sum gets only the few rows that fall in both its windows, so it is kept in float64 until the moments are merged.
type bandAdder struct {
	parts []bandPart
	// others lists the columns that are in no band. They are copied side by side, plain and weighted, for the dense kernel.
	others      []int
	left, right kernel.Panel
	sums        dd.Matrix
	weights     []float64
	weighted    [][4]float64
	line        []float64
}

// bandPart is a band's windows, or its spill.
type bandPart struct {
	column, width int
	kernel.Windows
}

// atStart is the Starts of a spill.
var atStart = make([]int32, read.BlockRows)

func (a *bandAdder) add(m *Moments, rows *design.Rows) {
	a.arrange(m.Design, rows)
	a.addOthers(m, rows)
	stride := m.dense.Columns
	for k, part := range a.parts {
		for i, column := range a.others {
			a.line = append(a.line[:0], make([]float64, part.width)...)
			kernel.AddWindows(a.line, a.left.Column(i, rows.N), part.Windows)
			for j, sum := range a.line {
				m.dense.Hi[max(column, part.column+j)*stride+min(column, part.column+j)] += sum
			}
		}
		left := a.weigh(part.Windows)
		for _, earlier := range a.parts[:k+1] {
			both := part.Rows
			if len(earlier.Rows) < len(both) {
				both = earlier.Rows
			}
			kernel.AddWindowProducts(m.dense.Hi[part.column*stride+earlier.column:], stride, left, earlier.Windows, both)
		}
	}
}

// arrange sets the parts, the other columns and the framed weights.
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
		a.parts = append(a.parts, bandPart{b.Column, b.Width, kernel.Windows{Rows: design.FirstRows(rows.N), Starts: b.Starts, Values: b.Values}})
		if len(b.Spilled) > 0 {
			a.parts = append(a.parts, bandPart{next - 4, 4, kernel.Windows{Rows: b.Spilled, Starts: atStart, Values: b.Spill}})
		}
	}
	takeUpTo(d.Groups[0].Width)
	a.weights = append(a.weights[:0], rows.Weights...)
	kernel.Centre(a.weights, a.weights, design.Frame{Exponent: d.WeightExponent}.Scale(), 0)
}

// addOthers adds the products of the other columns with each other.
func (a *bandAdder) addOthers(m *Moments, rows *design.Rows) {
	n, count := kernel.RoundUp(rows.N, kernel.Lanes), len(a.others)
	if width := kernel.RoundUp(count, kernel.PanelUnit); a.left.Stride < n || a.sums.Columns != width {
		a.left, a.right = kernel.NewPanel(read.BlockRows, count), kernel.NewPanel(read.BlockRows, count)
		a.sums = dd.NewMatrix(width, width)
	}
	for i, column := range a.others {
		copy(a.right.Column(i, n), rows.Hi.Column(column, n))
		copy(a.left.Column(i, n), rows.Hi.Column(column, n))
		kernel.Multiply(a.left.Column(i, n), a.weights, a.left.Column(i, n))
	}
	a.sums.Clear()
	kernel.AddProducts(a.sums, a.left, a.right, n, count)
	for i, column := range a.others {
		for j, other := range a.others[:i+1] {
			m.dense.Add(column*m.dense.Columns+other, a.sums.Row(i).At(j))
		}
	}
}

// weigh returns some windows times their rows' weights. They are valid until the next call.
func (a *bandAdder) weigh(w kernel.Windows) kernel.Windows {
	if len(a.weights) == 0 {
		return w
	}
	a.weighted = slices.Grow(a.weighted[:0], len(a.weights))[:len(a.weights)]
	for r, weight := range a.weights {
		v := &w.Values[r]
		a.weighted[r] = [4]float64{weight * v[0], weight * v[1], weight * v[2], weight * v[3]}
	}
	w.Values = a.weighted
	return w
}
