// Package descent minimises a penalised sum of squares. Its optimisers know an
// Objective and no model, and work in either precision.
package descent

import (
	"context"
	"math"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// Minimise moves w downhill. With a rate and epochs it follows the textbook.
// Otherwise it runs until it converges: a lone rate is only the first one
// tried, and lone epochs are a limit; SGD and Adam then expect the curvature of
// J/n to be near the identity. After an error, w means nothing.
func Minimise[T kernel.Float](ctx context.Context, objective *Objective[T], w []T, options Options) (Result, error) {
	r, err := newRun(objective, options)
	switch {
	case err != nil:
		return Result{}, err
	case options.Textbook():
		return r.follow(ctx, w, constant, EpochsDone)
	case options.Method == LBFGS:
		return r.converge(ctx, w, newLBFGS(objective).advance)
	}
	return r.converge(ctx, w, newAnchored(r, len(w)).advance)
}

// Anneal is the textbook run with a rate that climbs to options.Rate and then
// falls to 0. It suits objectives with many minima, where the noise of long
// early steps helps.
func Anneal[T kernel.Float](ctx context.Context, objective *Objective[T], w []T, options Options) (Result, error) {
	r, err := newRun(objective, options)
	if err != nil {
		return Result{}, err
	}
	if !options.Textbook() {
		return Result{}, Refuse("epochs", "annealing needs both a rate and epochs")
	}
	return r.follow(ctx, w, triangle, Annealed)
}

// run is what every optimiser shares.
type run[T kernel.Float] struct {
	*Objective[T]
	Options
	traced []float64
}

func newRun[T kernel.Float](objective *Objective[T], options Options) (*run[T], error) {
	switch err := options.Validate(); {
	case err != nil:
		return nil, err
	case objective.rows == 0:
		return nil, ErrNoRows
	case options.Method.NeedsRows() && objective.store == nil:
		return nil, ErrNeedsRows
	}
	return &run[T]{Objective: objective, Options: options}, nil
}

func (r *run[T]) trace(epoch int, sse float64, w []T) error {
	if r.Trace == nil {
		return nil
	}
	r.traced = batches.AppendAs(r.traced[:0], w)
	return r.Trace(epoch, sse, r.traced)
}

// advance fills next with a point lower than at, and reports whether it found one.
type advance[T kernel.Float] func(ctx context.Context, at, next *point[T]) (lower bool, err error)

const (
	defaultEpochLimit = 10_000
	// A run has stalled when patience epochs lower J by less than this share of it.
	stallShare = 1e-13
	patience   = 40
)

// converge advances until the gradient vanishes or J stops falling.
func (r *run[T]) converge(ctx context.Context, w []T, step advance[T]) (Result, error) {
	at, next := newPoint(w), newPoint(w)
	if err := r.evaluate(ctx, at); err != nil {
		return Result{}, err
	}
	if !finite(at.j) {
		return Result{}, ErrOverflow
	}
	limit := valueOr(r.Epochs, defaultEpochLimit)
	first := r.steepness(at)
	var done float64 // the progress so far
	var fall float64 // in J, since the last test for a stall
	for epoch := 0; ; epoch++ {
		if err := r.trace(epoch, at.sse, at.w); err != nil {
			return Result{}, err
		}
		var stop Stop
		switch steepness := r.steepness(at); {
		case steepness <= 1:
			stop = Flat
		case epoch > 0 && epoch%patience == 0 && fall <= stallShare*math.Abs(at.j):
			stop = Stalled
		case epoch == limit:
			stop = EpochLimit
		case r.Progress != nil:
			// Progress is by epochs, or by the digits of the gradient that have gone, whichever is further.
			byEpochs := float64(epoch) / float64(limit)
			byDigits := 1 - math.Log(steepness)/math.Log(first)
			done = max(done, byEpochs, byDigits)
			r.Progress(done, at.sse/float64(r.rows))
		}
		if stop != "" {
			copy(w, at.w)
			return Result{r.Method, stop, epoch}, nil
		}
		if epoch%patience == 0 {
			fall = 0
		}
		lower, err := step(ctx, at, next)
		if err != nil {
			return Result{}, err
		}
		if lower {
			fall -= r.moveBetween(at, next).change
			at, next = next, at
		}
	}
}
