package train

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// Trial is a candidate, fitted on the training folds of each of some splits.
type Trial struct {
	*Candidate
	// Splits hold out folds that do not overlap.
	Splits []fold.Split
	Models []*model.Model
	// Training holds each fit's RMSE on its own rows, on the fitted scale.
	Training []float64
	// Errors holds each model's errors on its held-out folds, once they are judged.
	Errors []model.Errors
}

// Try fits a candidate on each split.
func (e *Experiment) Try(ctx context.Context, c *Candidate, splits []fold.Split) (*Trial, error) {
	n := len(splits)
	t := &Trial{c, splits, make([]*model.Model, n), make([]float64, n), make([]model.Errors, n)}
	return t, parallel.For(e.Threads, n, func(i int) error {
		fit, err := e.Fit(ctx, c, splits[i].Train)
		if err == nil {
			t.Models[i], t.Training[i] = fit.Model, fit.RMSE
		}
		return err
	})
}

// OnItsOwnRows returns the trial of a fit to all the rows, to be judged on those.
func (c *Candidate) OnItsOwnRows(fit *Fit) *Trial {
	return &Trial{c, []fold.Split{{}}, []*model.Model{fit.Model}, []float64{fit.RMSE}, make([]model.Errors, 1)}
}

// Pooled returns the errors on all the held-out rows.
func (t *Trial) Pooled() (all model.Errors) {
	for _, errors := range t.Errors {
		all.Merge(errors)
	}
	return all
}

// StdError returns the standard error of the pooled RMSE, from the spread between the splits.
func (t *Trial) StdError() float64 {
	all, n := t.Pooled(), float64(len(t.Errors))
	var variance float64 // of a split's mean squared error, as a share of the pooled one
	for _, errors := range t.Errors {
		if ratio := errors.RMSE() / all.RMSE(); errors.Rows > 0 && all.RMSE() > 0 {
			variance += errors.Weight() / all.Weight() * (ratio*ratio - 1) * (ratio*ratio - 1)
		}
	}
	return all.RMSE() * (math.Sqrt(1+math.Sqrt(variance/max(n-1, 1))) - 1)
}

// Judge sets the errors of trials. A linear model's are a quadratic form in the
// held-out moments; the trials that need the rows share one pass.
func (e *Experiment) Judge(ctx context.Context, trials ...*Trial) error {
	var byRows []*Trial
	for _, t := range trials {
		if t.Design.Response.Transformed() || !t.byMoments() {
			byRows = append(byRows, t)
			clear(t.Errors)
			continue
		}
		e.judgeMoments(t)
	}
	if byRows == nil {
		return nil
	}
	if e.Sample.Complete() || e.rowless {
		_, err := e.judgeSample(byRows...)
		return err
	}
	_, err := e.Run(ctx, dataset.Pass{Rules: e.knowing(byRows)}, func(*design.Filter) dataset.Worker {
		j := e.newJudge(byRows)
		return dataset.Worker{Take: j.take, Commit: j.commit}
	})
	return err
}

func (c *Candidate) byMoments() bool { return c.sums != nil && !c.IsNet }

// judgeMoments sets a trial's errors on the fitted scale.
func (e *Experiment) judgeMoments(t *Trial) {
	_ = parallel.For(e.Threads, len(t.Splits), func(i int) error {
		t.Errors[i] = model.ErrorsOn(t.sums.System(t.Splits[i].Held), t.Models[i].Stable)
		return nil
	})
}

// RoughError returns a trial's held-out RMSE with no pass over the table: by the moments, or else on the sample.
func (e *Experiment) RoughError(t *Trial) (_ float64, err error) {
	if t.byMoments() && !t.Design.Response.Transformed() {
		e.judgeMoments(t)
	} else {
		_, err = e.judgeSample(t)
	}
	errors := t.Pooled()
	return errors.RMSE(), err
}

// RoughTrainingError is RoughError on the rows that each model was fitted to.
func (e *Experiment) RoughTrainingError(t *Trial) (float64, error) {
	rmse := t.Training
	if t.Design.Response.Transformed() { // those are on the fitted scale
		own := make([]*Trial, len(t.Splits))
		for i, split := range t.Splits {
			own[i] = &Trial{t.Candidate, []fold.Split{{Held: split.Train}}, t.Models[i : i+1], nil, make([]model.Errors, 1)}
		}
		if _, err := e.judgeSample(own...); err != nil {
			return 0, err
		}
		rmse = nil
		for _, trial := range own {
			if errors := trial.Pooled(); errors.Rows > 0 {
				rmse = append(rmse, errors.RMSE())
			}
		}
	}
	return floats.Norm(rmse, 2) / math.Sqrt(float64(len(rmse))), nil
}

// judgeSample sets the errors of trials on the sample. For one trial, it returns the residuals.
func (e *Experiment) judgeSample(trials ...*Trial) (residuals []float64, err error) {
	for _, t := range trials {
		clear(t.Errors)
	}
	j := e.newJudge(trials)
	j.keeping = len(trials) == 1
	for v := range e.Sample.Blocks(e.knowing(trials)) {
		if err := j.take(v); err != nil {
			return nil, err
		}
	}
	return j.residuals, j.commit()
}

func (e *Experiment) knowing(trials []*Trial) design.Rules {
	layouts := make([]*design.Layout, len(trials))
	for i, t := range trials {
		layouts[i] = t.Layout
	}
	return e.Rules.Knowing(layouts...)
}
