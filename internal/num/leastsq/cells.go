package leastsq

import (
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
)

// OverCells is OverRows for rows that each lie in one of many cells, and are 0 in the columns of the others.
// A stored row has its shared columns, then those of its cell, and last the cell's number.
// The weights of the shared columns come first in w, and then each cell's in turn.
func OverCells(store *batches.Store[float64], shared int, penalty descent.Penalty[float64]) *descent.Objective[float64] {
	return descent.OverRows(cellTerms{shared: shared, own: store.Columns() - shared - 1}, store, penalty)
}

type cellTerms struct{ shared, own int }

// Sum implements descent.Terms.
func (t cellTerms) Sum(gradient, w []float64, rows batches.Block[float64], add bool) (sse float64) {
	if !add {
		clear(gradient)
	}
	rows.Prefetch()
	for i := range rows.Len() {
		x, y, weight := rows.Row(i)
		shared, own := x[:t.shared], x[t.shared:][:t.own]
		first := t.shared + int(x[t.shared+t.own])*t.own // of the cell's weights
		residual := kernel.Dot(shared, w) + kernel.Dot(own, w[first:]) - y
		weighted := weight * residual
		sse += weighted * residual
		if gradient != nil {
			kernel.AddScaled(gradient, shared, weighted)
			kernel.AddScaled(gradient[first:], own, weighted)
		}
	}
	return sse
}
