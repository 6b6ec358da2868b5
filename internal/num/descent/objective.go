package descent

import (
	"context"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// Terms is a sum of squared errors, one for each row, or of deviances in their place.
type Terms[T kernel.Float] interface {
	// Sum returns Σ weight·(y − ŷ)² over the rows. Unless gradient is nil, it
	// stores there the gradient of half that sum, or adds it if add is set.
	Sum(gradient, w []T, rows batches.Block[T], add bool) (sse float64)
}

// RowStepper is Terms with a fast path for plain SGD, one row a step.
type RowStepper[T kernel.Float] interface {
	// StepRows returns the sum of the squared errors that preceded the steps.
	StepRows(w []T, rows batches.Block[T], rate float64) (sse float64)
}

// Holder is Terms with a fast path for summing the same few rows again and again.
type Holder[T kernel.Float] interface {
	// Hold returns Sum over the rows.
	Hold(rows batches.Block[T]) func(gradient, w []T) (sse float64)
}

// Sharer is Terms with threads, each of which can take a step on the part of
// the gradient that it has just summed.
type Sharer[T kernel.Float] interface {
	// SumAndStep is Sum, and then step on ranges of whole vectors that make up w.
	// From one such call straight to the next, nothing else may change w.
	SumAndStep(gradient, w []T, rows batches.Block[T], add bool, step func(from, to int)) (sse float64)
}

// Total is Terms.Sum over all the rows at once.
type Total[T kernel.Float] func(ctx context.Context, gradient, w []T) (sse float64, err error)

// Objective is J(w) = ½ sse + the penalty. It serves one run at a time.
type Objective[T kernel.Float] struct {
	rows     int
	baseline float64 // the mean squared error of predicting 0
	penalty  Penalty[T]
	total    Total[T]

	terms Terms[T] // nil, with store, if only the total is known
	store *batches.Store[T]
}

// blockRows is how many rows are read between looks at the context and the loss.
const blockRows = 1024

// OverRows returns the objective that sums terms over a store.
func OverRows[T kernel.Float](terms Terms[T], store *batches.Store[T], penalty Penalty[T]) *Objective[T] {
	reader := store.NewReader(0)
	total := func(ctx context.Context, gradient, w []T) (sse float64, err error) {
		add := false
		err = reader.Epoch(ctx, false, blockRows, func(rows batches.Block[T]) error {
			sse += terms.Sum(gradient, w, rows, add)
			add = true
			return nil
		})
		return sse, err
	}
	return &Objective[T]{rows: store.Rows(), baseline: store.MeanSquare(), penalty: penalty, total: total, terms: terms, store: store}
}

// SetBaseline gives the mean loss of predicting 0, for terms that are not squared errors.
func (o *Objective[T]) SetBaseline(mean float64) { o.baseline = mean }

// FromTotal returns an objective for the methods that need no rows. yy is
// Σ weight·y².
func FromTotal[T kernel.Float](total Total[T], rows int, yy float64, penalty Penalty[T]) *Objective[T] {
	return &Objective[T]{rows: rows, baseline: yy / float64(rows), penalty: penalty, total: total}
}

// Evaluate returns the sse and J at w, and stores the gradient of J unless
// gradient is nil.
func (o *Objective[T]) Evaluate(ctx context.Context, gradient, w []T) (sse, j float64, err error) {
	if sse, err = o.total(ctx, gradient, w); err != nil {
		return 0, 0, err
	}
	if gradient != nil {
		o.penalty.addGradient(gradient, w, 1)
	}
	return sse, (sse + o.penalty.quadratic(w)) / 2, nil
}
