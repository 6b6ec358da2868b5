package train

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// leaveOneOut returns the leave-one-out errors of least squares, in one pass:
// without its row, a fit would miss by residual/(1 − leverage). Only a row that
// alone determines a coefficient, and so has a leverage of 1, needs a refit.
func (e *Experiment) leaveOneOut(ctx context.Context, c *Candidate, fit *Fit) (total model.Errors, err error) {
	if e.Tally.Rows < 2 {
		return total, e.Fault("cross-validation needs at least 2 usable rows, but there is 1")
	}
	l, newResiduals := c.Layout, fit.Solution.Residuals()
	var lone []int64
	_, err = e.Run(ctx, dataset.Pass{Rules: e.Rules.Knowing(c.Layout)}, func(*design.Filter) dataset.Worker {
		encoder, residuals := l.NewEncoder(e.Rules.Inputs, design.FittingExtended), newResiduals()
		var own model.Errors
		var ownLone []int64
		var actual, predicted, weights []float64
		return dataset.Worker{
			Take: func(v *design.Values) error {
				rows, err := encoder.Encode(v)
				if err != nil {
					return err
				}
				quantity, err := encoder.Quantity(v)
				if err != nil {
					return err
				}
				actual, predicted, weights = actual[:0], predicted[:0], weights[:0]
				response, framed := encoder.Target(), residuals.Of(rows)
				for r, free := range residuals.Free(rows) {
					if free == 0 {
						ownLone = append(ownLone, v.Index(r))
						continue
					}
					miss := framed[r] / l.TargetFrame().Scale() / free
					actual, weights = append(actual, quantity[r]), append(weights, v.Weight(r))
					predicted = append(predicted, l.Response.Restore(response[r]-miss))
				}
				own.Add(actual, predicted, weights)
				return nil
			},
			Commit: func() error {
				total.Merge(own)
				own, lone, ownLone = model.Errors{}, append(lone, ownLone...), nil
				return nil
			},
		}
	})
	if err != nil || lone == nil {
		return total, err
	}
	rest, err := e.refitWithout(ctx, c, lone)
	total.Merge(rest)
	return total, err
}

// refitWithout returns the errors of some rows, each under a fit to all the others.
func (e *Experiment) refitWithout(ctx context.Context, c *Candidate, rows []int64) (model.Errors, error) {
	singly, again := *e, &Candidate{Design: c.Design.Clone()}
	singly.Folds = fold.Singly(rows)
	if err := singly.Prepare(ctx, []*Candidate{again}); err != nil {
		return model.Errors{}, err
	}
	trial, err := singly.Try(ctx, again, singly.Folds.Splits(nil, singly.Folds.K)[:len(rows)])
	if err == nil {
		_, err = singly.Validate(ctx, trial)
	}
	return trial.Pooled(), err
}
