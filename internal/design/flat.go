package design

import (
	"github.com/regress/regress/internal/num/kernel"
)

// Flat returns a layout of as many columns, each with an effect of its own and no category.
//
// It describes rows that were changed in a way that fills every column, as taking out a firm's mean
// does. Their panel has the constant, the other columns, and then the response. It encodes nothing.
func (l *Layout) Flat() *Layout {
	d := &Design{
		Intercept: l.Intercept, WeightExponent: l.WeightExponent, Arguments: []Argument{*l.Target()},
		Effects: make([]Effect, l.Width()), Groups: []Group{{}}, Response: Response{Family: l.Response.Family},
	}
	flat := &Layout{Design: d, Starts: []int{0}}
	for e := range d.Effects {
		d.Groups[0].Effects = append(d.Groups[0].Effects, e)
		flat.Starts = append(flat.Starts, e+1)
	}
	d.placeEffects()
	return flat
}

// NewRows returns room for a block of a flat layout's rows, in double-double with low parts of 0.
func (l *Layout) NewRows(rows int) *Rows {
	panel := kernel.NewPanel(rows, l.Groups[0].Width+kernel.TileWidth-1)
	return &Rows{Hi: panel, Lo: panel.Like()}
}

// FlatColumn returns a column of a flat layout's rows. The one after the last is the response.
func (l *Layout) FlatColumn(rows *Rows, column int) []float64 {
	return rows.Hi.Column(l.Effects[0].Column+column, rows.N)
}

// Resize sets the number of a flat layout's rows, fills in their constant, and clears their padding.
func (l *Layout) Resize(rows *Rows, n int) {
	rows.N = n
	copy(rows.Hi.Column(0, n), ones)
	for j := range l.Groups[0].Width {
		clear(rows.Hi.Column(j, kernel.RoundUp(n, kernel.Lanes))[n:])
	}
}
