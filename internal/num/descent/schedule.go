package descent

import (
	"context"
	"math"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// schedule gives the share of the full rate to use when a fraction of the run is done.
type schedule func(done float64) float64

func constant(float64) float64 { return 1 }

// triangle climbs to the full rate over the first tenth of the run, and then falls to 0.
func triangle(done float64) float64 {
	const peak = 0.1
	return min(done/peak, (1-done)/(1-peak))
}

// scheduled is a run whose every step is fixed in advance.
type scheduled[T kernel.Float] struct {
	*run[T]
	w, gradient []T
	stepper     *stepper[T]
	shape       schedule

	batch       int // the rows of the step in hand
	epoch       int
	epochSSE    float64
	reference   float64 // the mean squared error of the start or of predicting 0, whichever is worse
	lowestJ     float64 // before any full step
	seen, toSee float64 // rows
	unreported  int     // rows seen since the last report of progress,
	recentSSE   float64 // and their error
}

// follow runs the given epochs at the rates of a schedule.
func (r *run[T]) follow(ctx context.Context, w []T, shape schedule, stop Stop) (Result, error) {
	s := &scheduled[T]{
		run:      r,
		w:        w,
		gradient: kernel.Apart[T](len(w)),
		stepper:  newStepper[T](&r.Options, len(w)),
		shape:    shape,
		toSee:    float64(r.rows) * float64(*r.Epochs),
		lowestJ:  math.Inf(1),
	}
	start, err := s.probe(ctx)
	if err != nil {
		return Result{}, err
	}
	if !finite(start) {
		return Result{}, ErrOverflow
	}
	s.reference = max(start, r.baseline)
	s.epochSSE = start * float64(r.rows)
	pass, err := s.choosePass(ctx)
	if err != nil {
		return Result{}, err
	}
	for {
		if err := s.traceEpoch(ctx); err != nil {
			return Result{}, err
		}
		if s.epoch == *r.Epochs {
			break
		}
		s.epoch++
		if err := pass(); err != nil {
			return Result{}, err
		}
	}
	return Result{r.Method, stop, s.epoch}, s.checkEnd(ctx)
}

func (s *scheduled[T]) objectiveAt(sse float64) float64 { return (sse + s.penalty.quadratic(s.w)) / 2 }

func (s *scheduled[T]) traceEpoch(ctx context.Context) error {
	if s.Trace == nil {
		return nil
	}
	sse := s.epochSSE
	s.epochSSE = 0
	if !s.RoughTrace {
		var err error
		if sse, err = s.total(ctx, nil, s.w); err != nil {
			return err
		}
	}
	return s.trace(s.epoch, sse, s.w)
}

// choosePass returns the function that runs one epoch.
func (s *scheduled[T]) choosePass(ctx context.Context) (func() error, error) {
	if s.Method == GD {
		return func() error { return s.fullPass(ctx) }, nil
	}
	b := s.newBatcher(s.BatchSize())
	rowByRow := s.Method == SGD && b.size == 1 && s.Momentum == 0 && s.penalty.none()
	if fused, ok := s.terms.(RowStepper[T]); ok && rowByRow {
		return func() error {
			return b.reader.Epoch(ctx, b.shuffle, blockRows, func(rows batches.Block[T]) error {
				sse := fused.StepRows(s.w, rows, s.rate(rows.Len()))
				return s.watch(sse, rows.Len())
			})
		}, nil
	}
	if holder, ok := s.terms.(Holder[T]); ok && b.size == s.rows && s.rows <= blockRows {
		rows, err := s.store.All(ctx)
		if err != nil {
			return nil, err
		}
		sum := holder.Hold(rows)
		return func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return s.fullStep(sum(s.gradient, s.w))
		}, nil
	}
	visit := s.visitor()
	return func() error { return b.epoch(ctx, visit) }, nil
}

// visitor returns what to do with each piece of a batch.
func (s *scheduled[T]) visitor() func(piece batches.Block[T], add bool, complete int) error {
	sharer, _ := s.terms.(Sharer[T])
	move := s.move
	return func(piece batches.Block[T], add bool, complete int) error {
		if complete == 0 {
			return s.watch(s.terms.Sum(s.gradient, s.w, piece, add), piece.Len())
		}
		s.begin(complete, piece.Len())
		if sharer != nil {
			return s.watch(sharer.SumAndStep(s.gradient, s.w, piece, add, move), piece.Len())
		}
		sse := s.terms.Sum(s.gradient, s.w, piece, add)
		s.move(0, len(s.w))
		return s.watch(sse, piece.Len())
	}
}

func (s *scheduled[T]) fullPass(ctx context.Context) error {
	sse, err := s.total(ctx, s.gradient, s.w)
	if err != nil {
		return err
	}
	s.lowestJ = min(s.lowestJ, s.objectiveAt(sse))
	return s.fullStep(sse)
}

// fullStep follows the gradient on all the rows, whose error is sse.
func (s *scheduled[T]) fullStep(sse float64) error {
	s.begin(s.rows, s.rows)
	s.move(0, len(s.w))
	return s.watch(sse, s.rows)
}

// rate returns the rate midway through the next count rows.
func (s *scheduled[T]) rate(count int) float64 {
	return *s.Rate * s.shape((s.seen+float64(count)/2)/s.toSee)
}

// begin starts a step along the gradient of J/n, as a batch of count rows
// estimates it, of which some are still unseen.
func (s *scheduled[T]) begin(count, unseen int) {
	s.batch = count
	s.stepper.begin(1/float64(count), s.rate(unseen))
}

// move takes that step on a range of the parameters.
func (s *scheduled[T]) move(from, to int) {
	if !s.penalty.none() {
		s.penalty.addDiagonal(s.gradient, s.w, float64(s.batch)/float64(s.rows), from, to)
	}
	s.stepper.move(s.w, s.gradient, from, to)
}

// watch takes note of the error on count more rows.
func (s *scheduled[T]) watch(sse float64, count int) error {
	// Adam's steps are bounded, so it can come back from any finite loss. One
	// wild row is no sign of divergence either, hence the allowance for a block.
	limit := blowUp * s.reference * float64(max(count, min(s.rows, blockRows)))
	if !finite(sse) || (!s.stepper.adam && sse > limit) {
		return s.diverged()
	}
	s.seen += float64(count)
	s.epochSSE += sse
	if s.Progress == nil {
		return nil
	}
	s.recentSSE += sse
	s.unreported += count
	if s.unreported >= min(s.rows, 16*blockRows) {
		s.Progress(s.seen/s.toSee, s.recentSSE/float64(s.unreported))
		s.unreported, s.recentSSE = 0, 0
	}
	return nil
}
