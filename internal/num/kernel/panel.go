package kernel

import (
	"math/bits"
	"sync"
)

// PanelUnit is the number of columns that the tiles of every product kernel
// divide. A Panel's width is a multiple of it, so that no tile is partial.
const PanelUnit = 12

// Panel is a few hundred rows of a matrix, stored by columns.
type Panel struct {
	Data   []float64
	Stride int // the distance from one column to the next
}

// NewPanel returns a zeroed panel with room for the rows and columns.
func NewPanel(rows, columns int) Panel {
	// An odd number of cache lines keeps neighbouring columns in different cache sets.
	stride := RoundUp(rows, Lanes) | Lanes
	size := stride * RoundUp(columns, PanelUnit)
	if class := bits.Len(uint(size)); class < len(sparePanels) {
		if spare, ok := sparePanels[class].Get().(*Panel); ok && cap(spare.Data) >= size {
			clear(spare.Data[:size])
			return Panel{spare.Data[:size], stride}
		}
	}
	return Panel{Aligned[float64](size), stride}
}

// sparePanels holds released panels, by the logarithm of their size, up to a megabyte.
// In a small fit, fresh memory costs more than the arithmetic.
var sparePanels [18]sync.Pool

// Release lets NewPanel use the memory again. Nothing may still refer to it.
func (p *Panel) Release() {
	if class := bits.Len(uint(cap(p.Data))); p.Data != nil && class < len(sparePanels) {
		sparePanels[class].Put(new(*p))
	}
	*p = Panel{}
}

// Like returns a zeroed panel of the same shape.
func (p Panel) Like() Panel { return NewPanel(p.Stride, len(p.Data)/p.Stride) }

// Column returns the first rows of column j.
func (p Panel) Column(j, rows int) []float64 { return p.Data[j*p.Stride:][:rows] }

// From returns the panel that starts at column j.
func (p Panel) From(j int) Panel { return Panel{p.Data[j*p.Stride:], p.Stride} }

// Transpose sets dst[j][i] = rows[i][j]. If a row is not as long as dst, it
// returns the position of the first such and does nothing; otherwise −1.
func Transpose(dst, rows [][]float64) (ragged int) {
	for i, row := range rows {
		if len(row) != len(dst) {
			return i
		}
	}
	for _, column := range dst {
		_ = column[:len(rows)]
	}
	n := 0
	if len(dst) >= 4 {
		n = vectorised(len(rows))
	}
	if n > 0 {
		transposeSIMD(&dst[0], len(dst), &rows[0], n)
	}
	for j, column := range dst {
		column = column[n:len(rows)]
		for i, row := range rows[n:] {
			column[i] = row[j]
		}
	}
	return -1
}
