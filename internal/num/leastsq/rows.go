// Package leastsq states linear least squares as an objective for the
// optimisers: over stored rows, or as a quadratic form in their moments.
package leastsq

import (
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
)

// OverRows returns the objective of ŷ = w·x on the stored rows. With
// addIntercept, w has one more element, its first, for a column of ones that
// is not stored.
func OverRows(store *batches.Store[float64], addIntercept bool, penalty descent.Penalty[float64]) *descent.Objective[float64] {
	t := &terms{slopes: kernel.Aligned[float64](store.Columns() + kernel.Lanes)[:store.Columns()]}
	if addIntercept {
		t.first = 1
	}
	return descent.OverRows(t, store, penalty)
}

type terms struct {
	first  int       // the index in w of the first stored column
	slopes []float64 // an aligned copy of that part of w
}

func (t *terms) intercept(w []float64) float64 {
	if t.first == 0 {
		return 0
	}
	return w[0]
}

// Sum implements descent.Terms.
func (t *terms) Sum(gradient, w []float64, rows batches.Block[float64], add bool) (sse float64) {
	if !add {
		clear(gradient)
	}
	intercept := t.intercept(w)
	slopes := w[t.first:]
	rows.Prefetch()
	for i := range rows.Len() {
		x, y, weight := rows.Row(i)
		residual := intercept + kernel.Dot(x, slopes) - y
		weighted := weight * residual
		sse += weighted * residual
		if gradient == nil {
			continue
		}
		kernel.AddScaled(gradient[t.first:], x, weighted)
		if t.first > 0 {
			gradient[0] += weighted
		}
	}
	return sse
}

// StepRows implements descent.RowStepper.
func (t *terms) StepRows(w []float64, rows batches.Block[float64], rate float64) (sse float64) {
	intercept := t.intercept(w)
	copy(t.slopes, w[t.first:])
	sse = kernel.RowSteps(t.slopes, &intercept, rows, rate, rate*float64(t.first))
	copy(w[t.first:], t.slopes)
	if t.first > 0 {
		w[0] = intercept
	}
	return sse
}
