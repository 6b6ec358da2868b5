package validate

import (
	"context"
	"errors"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// leaveOneOut returns the leave-one-out errors of least squares, in one pass:
// without its row, a fit would miss by residual/(1 − leverage). Only a row that
// alone determines a coefficient, and so has a leverage of 1, needs a refit.
func (c Candidate) leaveOneOut(ctx context.Context, solution *linear.Solution) (*Outcome, error) {
	if solution == nil {
		return nil, errors.New("leave-one-out by leverage needs an exact least-squares solution, and this fit has none; use --cv 10")
	}
	if c.Tally.Rows < 2 {
		return nil, c.Fault("cross-validation needs at least 2 usable rows, but there is 1")
	}
	var total deletions
	newResiduals := solution.Residuals()
	err := c.EachBlock(ctx, rows.Pass{}, design.FittingExtended, func() rows.BlockWorker {
		own := &deleter{Candidate: c, residuals: newResiduals()}
		return rows.BlockWorker{Take: own.take, Commit: func() error {
			total.errors.Merge(own.errors)
			total.lone = append(total.lone, own.lone...)
			own.deletions = deletions{}
			return nil
		}}
	})
	if err == nil && total.lone != nil {
		err = c.refitWithout(ctx, total.lone, &total.errors)
	}
	return &Outcome{Errors: &total.errors}, err
}

// deletions is the errors of some rows, each under a fit to the others, and the positions of those whose leverage is 1.
type deletions struct {
	errors loss.Errors
	lone   []int64
}

// deleter is one thread of leaveOneOut.
type deleter struct {
	Candidate
	deletions
	residuals                  *linear.Residuals
	actual, predicted, weights []float64
}

func (d *deleter) take(b rows.Block) error {
	quantity, err := b.Encoder.Quantity(b.Values)
	if err != nil {
		return err
	}
	d.actual, d.predicted = d.actual[:0], d.predicted[:0]
	d.weights = d.weights[:0]
	response := b.Encoder.Target()
	framed := d.residuals.Of(b.Rows)
	for r, free := range d.residuals.OneMinusLeverage(b.Rows) { // 1 − leverage
		if free == 0 {
			d.lone = append(d.lone, b.Values.Index(r))
			continue
		}
		miss := framed[r] / d.Layout.TargetFrame().Scale() / free
		d.actual = append(d.actual, quantity[r])
		d.predicted = append(d.predicted, d.Layout.Response.Restore(response[r]-miss))
		d.weights = append(d.weights, b.Values.Weight(r))
	}
	d.errors.Add(d.Loss(), d.actual, d.predicted, d.weights)
	return nil
}

// refitWithout adds to a total the errors of the rows at some positions, each under a fit to all the others.
func (c Candidate) refitWithout(ctx context.Context, positions []int64, total *loss.Errors) (err error) {
	if c.Data, err = c.Singly(ctx, positions); err != nil {
		return err
	}
	splits := c.Folds.Splits(nil, c.Folds.K)
	trial, err := c.Try(ctx, splits[:len(positions)]) // the last fold is all the other rows
	if err != nil {
		return err
	}
	outcome, err := trial.Outcome(ctx)
	if err != nil {
		return err
	}
	total.Merge(*outcome.Errors)
	return nil
}
