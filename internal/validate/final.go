package validate

import (
	"context"
	"math"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
)

// Outcome is the pooled held-out errors of a model.
type Outcome struct {
	*loss.Errors
	// StdError is that of their RootMeanLoss, or 0 if it is not known.
	StdError float64
}

// Final does for a final fit whatever needs the folds. It gives the model its held-out
// residuals, if it needs any. It returns the cross-validated errors, or nil if none were asked for.
func (c Candidate) Final(ctx context.Context, result *fit.Result, m *model.Model) (*Outcome, error) {
	needsResiduals := c.Data.Needs.Folds != rows.NoFolds
	switch {
	case !c.Validate && !needsResiduals:
		return nil, nil
	case c.Folds == nil && c.Validate:
		return c.leaveOneOut(ctx, result.Solution)
	case c.Folds == nil: // the rows are gone, as in an update
		m.HeldOut = inference.NewHeldOut(nil)
		return nil, nil
	case !c.Validate: // only residuals are wanted, so no search need be repeated in each fold
		c.Estimator = result.SettledOr(c.Estimator)
	}
	trial, err := c.Try(ctx, c.Splits(math.MaxInt))
	if err != nil {
		return nil, err
	}
	if needsResiduals {
		if err := trial.HoldOut(result, m); err != nil {
			return nil, err
		}
	}
	if !c.Validate {
		return nil, nil
	}
	return trial.Outcome(ctx)
}

// HoldOut gives a final fit the residuals of the trial's models, on the rows of the sample that those did not see.
func (t *Trial) HoldOut(result *fit.Result, m *model.Model) error {
	held, err := scoreSample(t.Of(t.Splits, t.Models))
	if err != nil {
		return err
	}
	m.HeldOut, result.Unseen = inference.NewHeldOut(held.residuals), held.fitted
	return nil
}

// Outcome scores the trial. Where the sample is all the rows, it does so on those, which also gives the MAE.
func (t *Trial) Outcome(ctx context.Context) (_ *Outcome, err error) {
	if t.SampleIsAll() {
		_, err = scoreSample(t)
	} else {
		err = Score(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	return &Outcome{Errors: t.Pooled(), StdError: t.StdError()}, nil
}
