package model

import (
	"errors"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
)

// Quantile returns the one that the model predicts, or 0 if it predicts a mean. That of a fan is its central one.
func (m *Model) Quantile() float64 {
	if own, ok := m.Fitted.(fit.OfQuantile); ok {
		quantile, _ := own.Quantile()
		return quantile
	}
	return 0
}

// checkQuantileJob refuses what a model of one quantile or several cannot predict.
func (m *Model) checkQuantileJob(job Job) error {
	const alone = "is for one quantile, and this model has several; fit that one alone"
	switch {
	case job.Mean:
		return fit.Refuse("--mean", "is not known from a quantile; fit the model again without --quantile")
	case m.Fan() != nil && job.Residuals:
		return fit.Refuse("--residuals", alone)
	case m.Fan() != nil && job.Solve.For != "":
		return fit.Refuse("--solve-for", alone)
	}
	return nil
}

// checkQuantileInterval is CheckInterval for a model of one quantile or several.
func (m *Model) checkQuantileInterval(i Interval) error {
	switch {
	case i.NewRow:
		kind, mend := "prediction", "fit the two ends, as with --quantile 0.025,0.975, or use --interval confidence"
		if i.Even {
			kind = "classic"
		}
		if m.Fan() != nil {
			mend = "leave it out, and take the lowest quantile and the highest as the two ends"
		}
		return errors.New(kind + " needs the whole spread of the response, and this model has only quantiles of it; " + mend)
	case m.Fan() != nil:
		return errors.New("confidence is for one quantile, and this model has several; fit that one alone")
	case m.Parameters() == nil:
		return errors.New("confidence needs standard errors, and this fit has none; its warnings say why")
	}
	return nil
}

// tally counts the rows last evaluated against some predictions of a model's quantile, and against its constant.
func (e *Evaluator) tally(total *loss.Errors, of fit.OfQuantile, actual, predicted []float64) {
	l := e.Model.Layout
	quantile, constant := of.Quantile()
	e.scratch = resized(e.scratch, len(actual))
	copy(e.scratch, e.Offsets())
	for r, offset := range e.scratch {
		e.scratch[r] = l.Response.Restore(l.TargetFrame().Restore(constant) + offset)
	}
	total.Tally(quantile, actual, predicted, e.scratch, e.rows.Weights)
}
