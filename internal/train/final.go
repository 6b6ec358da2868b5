package train

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/summary"
)

// Validation is the pooled held-out errors of a model, and the standard error of their RMSE.
type Validation struct {
	summary.Score
	StdError float64
}

// Final fits a prepared candidate to all the rows, with all that a user's
// model needs, and cross-validates it if that was asked.
func (e *Experiment) Final(ctx context.Context, c *Candidate) (fit *Fit, cv *Validation, err error) {
	if fit, err = e.Fit(ctx, c, nil); err != nil {
		return nil, nil, err
	}
	if err := fit.checkRange(); err != nil {
		return nil, nil, e.Fault("%v", err)
	}
	if c.byMoments() && (c.Iterative() || fit.Penalty != penalty.Penalty{}) { // only least squares is refined
		if err := checkDigits(c.System().ErrorBound(fit.Model.Stable)); err != nil {
			return nil, nil, e.Fault("%v", err)
		}
	}
	if fit.Model.Extents = e.Tally.ExtentsOf(c.Layout.PredictorInputs()); c.byMoments() {
		fit.Model.Moments, fit.Model.NoScale = c.sums.Total, c.NoScale
	}
	if e.Rules.Weighted() && fit.Model.Moments == nil {
		fit.Model.Weight = stat.GeometricMean(e.Survey.Sample.Weights(), nil)
		if c.sums != nil {
			fit.Model.Weight = c.sums.Total.TypicalWeight()
		}
	}
	if e.Folds == nil && e.Validating {
		errors, err := e.leaveOneOut(ctx, c, fit)
		return fit, &Validation{Score: errors.Score()}, err
	}
	if e.Folds == nil {
		return fit, nil, nil
	}
	conformal := c.Penalised()
	if !e.Validating {
		c = c.Settled(fit) // only residuals are wanted, so the search need not be repeated in each fold
	}
	trial, err := e.Try(ctx, c, e.Splits(c, math.MaxInt))
	if err == nil && conformal {
		var residuals []float64
		residuals, err = e.judgeSample(trial)
		fit.Model.HeldOut = model.NewHeldOut(residuals)
	}
	if err == nil && e.Validating {
		cv, err = e.Validate(ctx, trial)
	}
	return fit, cv, err
}

func (f *Fit) checkRange() error {
	if j := slices.IndexFunc(f.Estimates, func(x float64) bool { return math.IsInf(x, 0) }); j >= 0 {
		return fmt.Errorf("the coefficient of %s is beyond the range of a float64; rescale that column or the response", f.Model.Layout.Names()[j])
	}
	return nil
}

// Validate judges a trial. Where the sample is all the rows, it does so on those, which also gives the MAE.
func (e *Experiment) Validate(ctx context.Context, t *Trial) (_ *Validation, err error) {
	if e.Sample.Complete() {
		_, err = e.judgeSample(t)
	} else {
		err = e.Judge(ctx, t)
	}
	errors := t.Pooled()
	return &Validation{errors.Score(), t.StdError()}, err
}

// Path describes how a fit's penalty was chosen, or is nil if it was given.
func (c *Candidate) Path(ctx context.Context, fit *Fit) *summary.Path {
	if fit.Path == nil {
		return nil
	}
	path := &summary.Path{Penalty: "ridge"}
	for _, step := range fit.Path {
		value := step.Ridge
		if c.AutoLasso {
			path.Penalty, value = "lasso", step.Lasso
		}
		path.Values, path.CVRMSE = append(path.Values, value), append(path.CVRMSE, step.RMSE)
	}
	const shown = 12
	columns, traces := penalty.Trace(ctx, c.data, fit.Path, shown)
	names := c.Layout.Names()
	for i, column := range columns {
		path.Terms = append(path.Terms, summary.PathTerm{Term: names[column], Standardised: traces[i]})
	}
	return path
}
