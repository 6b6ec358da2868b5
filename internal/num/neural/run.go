package neural

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
)

// recipe is what a search varies.
type recipe struct {
	shape
	ridge    float64
	warps    []Warp
	overLine bool // the net learns what a least-squares line leaves
	adaptive bool // the ridge of an input follows its relevance
}

// run is the training of one net.
type run struct {
	recipe
	descent.Options
	rows    *batches.Store[float32]
	init    []float64
	effort  float64 // in multiply-adds; it sets the epochs, unless they are given
	threads int
	scouted bool // it is to start from the best of several nets on a sample
}

// fitted is one trained net, with its parameters flat.
type fitted struct {
	w      []float64
	line   line // that its output is added to
	result descent.Result
}

// rowCost is the work of taking one row forward and back, in multiply-adds.
func (s shape) rowCost() float64 { return 3*s.layerSize() + float64(s.tableSize())/2 + 3000 }

func (r *run) start(seed uint64) []float64 {
	if w, err := descent.Start(r.init, int(r.parameters())); err == nil && len(r.init) > 0 {
		return w
	}
	return r.random(seed)
}

// penalty returns the diagonal of a ridge, or nil if that is 0.
func (p packing[T]) penalty(ridge float64) []T {
	if ridge == 0 {
		return nil
	}
	return p.pack(p.ridge(ridge))
}

func objectiveOf[T kernel.Float](terms descent.Terms[T], p packing[T], diagonal []T, rows *batches.Store[T]) *descent.Objective[T] {
	objective := descent.OverRows(terms, rows, descent.Penalty[T]{Diagonal: diagonal})
	if p.deviance != nil {
		objective.SetBaseline(p.deviance.Null * rows.MeanWeight())
	}
	return objective
}

// exactObjective is in float64, on a copy of the rows.
func (r recipe) exactObjective(rows batches.Block[float32]) *descent.Objective[float64] {
	terms := newCrew[float64](r.shape, 1)
	p := inVectors[float64](r.shape)
	return objectiveOf(terms, p, p.penalty(r.ridge), batches.Copy[float64](rows))
}

// terms returns the quickest way to sum batches of the given size, and a function that releases it.
func (r *run) terms(batch int) (descent.Terms[float32], packing[float32], func()) {
	if s := newShallow(r.shape, batch); s != nil && r.Method.NeedsRows() {
		return s, packing[float32]{r.shape, 1}, func() {}
	}
	c := newCrew[float32](r.shape, min(r.threads, r.usefulThreads(batch)))
	return c, inVectors[float32](r.shape), c.close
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
	if r.Method == descent.Marquardt || r.Method == descent.LBFGS && r.secondOrder(n) {
		return r.trainFromSeveralStarts(ctx)
	}
	start := r.start(r.Seed)
	if r.scouted {
		var err error
		if start, err = r.scout(ctx); err != nil {
			return fitted{}, err
		}
	}
	options := r.Options
	affordable := int(r.effort / (r.rowCost() * float64(n)))
	annealed := r.Method.NeedsRows() && !r.Textbook()
	if annealed {
		const mostSteps = 24_000              // beyond which small tables gain little
		batch := min(max(n/128&^15, 32), 256) // a multiple of 16
		options.Batch = cmp.Or(r.Batch, batch)
		options.Rate = cmp.Or(r.Rate, new(r.peakRate()))
		epochs := max(2, min(affordable, mostSteps*options.Batch/n, 2000))
		options.Epochs = cmp.Or(r.Epochs, &epochs)
	}
	options.Epochs = cmp.Or(options.Epochs, new(min(max(affordable, 200), 10_000)))
	batch := min(cmp.Or(options.BatchSize(), n), n)
	terms, packing, release := r.terms(batch)
	defer release()
	diagonal := packing.penalty(r.ridge)
	if c, ok := terms.(*crew[float32]); ok && r.adaptive && annealed && diagonal != nil {
		terms = newRelevance(c, r.recipe, diagonal, *options.Epochs*n/batch)
	}
	objective := objectiveOf(terms, packing, diagonal, r.rows)
	minimise := descent.Minimise[float32]
	if annealed {
		minimise = descent.Anneal[float32]
	}
	// If a rate that was not given diverges, start again with a lower one.
	const mostRetries = 12
	for retries := 0; ; retries++ {
		w := packing.pack(start)
		result, err := minimise(ctx, objective, w, options)
		if !diverged(err) || r.Rate != nil || retries == mostRetries {
			return fitted{w: packing.unpack(w), result: result}, err
		}
		options.Rate = new(*options.Rate / 8)
	}
}

func diverged(err error) bool {
	_, is := errors.AsType[*descent.DivergedError](err)
	return is
}

// peakRate is the highest rate of an annealed run. Wider layers need shorter steps.
func (r *run) peakRate() float64 {
	if r.Method == descent.SGD {
		return 0.1 * (1 - r.Momentum) / r.rows.MeanWeight()
	}
	return min(0.03, 0.1/math.Sqrt(float64(r.hidden[0])))
}
