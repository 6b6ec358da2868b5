package net

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/regress/regress/internal/batches"
	"github.com/regress/regress/internal/descent"
	"github.com/regress/regress/internal/kernel"
)

// recipe is what a search varies.
type recipe struct {
	shape
	ridge    float64
	warps    []Warp
	overLine bool // the net learns what a least-squares line leaves
}

// run is the training of one net.
type run struct {
	recipe
	descent.Options
	rows    *batches.Store[float32]
	init    []float64
	effort  float64 // in multiply-adds; it sets the epochs, unless they are given
	threads int
}

// fitted is one trained net, with its parameters flat.
type fitted struct {
	w      []float64
	line   line // that its output is added to
	result descent.Result
}

// rowCost is the work of taking one row forward and back, in multiply-adds.
func (s shape) rowCost() float64 { return 3*s.parameters() + 3000 }

func (r *run) start(seed uint64) []float64 {
	if w, err := descent.Start(r.init, int(r.parameters())); err == nil && len(r.init) > 0 {
		return w
	}
	return r.random(seed)
}

func objectiveOf[T kernel.Float](terms descent.Terms[T], r recipe, rows *batches.Store[T]) *descent.Objective[T] {
	var penalty descent.Penalty[T]
	if r.ridge > 0 {
		penalty.Diagonal = pack[T](r.shape, r.shape.ridge(r.ridge))
	}
	return descent.OverRows(terms, rows, penalty)
}

// secondOrder reports whether Levenberg–Marquardt is affordable.
func (s shape) secondOrder(rows int) bool { return s.small() && s.iterationCost(rows) <= 2e8 }

func (r *run) train(ctx context.Context) (fitted, error) {
	if r.overLine || r.warps != nil {
		return r.trainRecast(ctx)
	}
	return r.descend(ctx)
}

// descend trains on the rows as they are.
func (r *run) descend(ctx context.Context) (fitted, error) {
	n := r.rows.Rows()
	if r.Method == descent.LBFGS && r.secondOrder(n) {
		return r.trainFromSeveralStarts(ctx)
	}
	options, rows := r.Options, n
	affordable := int(r.effort / (r.rowCost() * float64(n)))
	annealed := r.Method.NeedsRows() && !r.Textbook()
	if annealed {
		const mostSteps = 24_000 // beyond which small tables gain little
		options.Batch = cmp.Or(r.Batch, min(max(n/128&^15, 32), 256))
		options.Rate = cmp.Or(r.Rate, new(r.peakRate()))
		options.Epochs = cmp.Or(r.Epochs, new(max(2, min(affordable, mostSteps*options.Batch/n, 2000))))
	}
	options.Epochs = cmp.Or(options.Epochs, new(min(max(affordable, 200), 10_000)))
	if r.Method.NeedsRows() {
		rows = cmp.Or(options.Batch, 32)
	}
	c := newCrew[float32](r.shape, min(r.threads, r.usefulThreads(min(rows, n))))
	defer c.close()
	objective, minimise := objectiveOf(c, r.recipe, r.rows), descent.Minimise[float32]
	if annealed {
		minimise = descent.Anneal[float32]
	}
	for retries := 0; ; retries++ {
		w := pack[float32](r.shape, r.start(r.Seed))
		result, err := minimise(ctx, objective, w, options)
		if _, diverged := errors.AsType[*descent.DivergedError](err); !diverged || r.Rate != nil || retries == 12 {
			return fitted{w: unpack(r.shape, w), result: result}, err
		}
		options.Rate = new(*options.Rate / 8)
	}
}

// peakRate is the highest rate of an annealed run. Wider layers need shorter steps.
func (r *run) peakRate() float64 {
	if r.Method == descent.SGD {
		return 0.1 * (1 - r.Momentum) / r.rows.MeanWeight()
	}
	return min(0.03, 0.1/math.Sqrt(float64(r.hidden[0])))
}
