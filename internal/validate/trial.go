// Package validate fits an estimator to some folds, and scores it on the others.
package validate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

// Candidate is an estimator, and the data that it is to fit.
type Candidate struct {
	fit.Estimator
	*rows.Data
}

// Trial is a candidate, fitted on the training folds of each of some splits.
type Trial struct {
	Candidate
	// Splits hold out folds that do not overlap.
	Splits []fold.Split
	Models []*model.Model
	// Errors holds each model's errors on its held-out folds, once they are scored.
	Errors []loss.Errors

	trainingRMSE []float64 // of each, on the fitted scale
}

// Try fits the candidate on each split.
func (c Candidate) Try(ctx context.Context, splits []fold.Split) (*Trial, error) {
	n := len(splits)
	t := &Trial{Candidate: c, Splits: splits, Models: make([]*model.Model, n), Errors: make([]loss.Errors, n)}
	t.trainingRMSE = make([]float64, n)
	return t, parallel.For(c.Threads, n, func(i int) error {
		data, err := c.dataFor(ctx, splits[i].Train)
		if err != nil {
			return err
		}
		result, err := c.Fit(ctx, data, fit.Job{Train: splits[i].Train})
		if err != nil {
			return err
		}
		t.Models[i] = &model.Model{Layout: data.Layout, Fitted: result.Fitted}
		t.trainingRMSE[i] = result.RMSE
		return nil
	})
}

// dataFor returns the rows as a fit to some folds sees them.
func (c Candidate) dataFor(ctx context.Context, train fold.Set) (*rows.Data, error) {
	if c.Refills() {
		return c.Refilled(ctx, train)
	}
	return c.Data, nil
}

// Of returns the trial of models that were fitted on some splits already.
func (c Candidate) Of(splits []fold.Split, models []*model.Model) *Trial {
	return &Trial{Candidate: c, Splits: splits, Models: models, Errors: make([]loss.Errors, len(splits))}
}

// Extend adds the splits of another trial of the same candidate.
func (t *Trial) Extend(other *Trial) {
	t.Splits = slices.Concat(t.Splits, other.Splits)
	t.Models = slices.Concat(t.Models, other.Models)
	t.Errors = slices.Concat(t.Errors, other.Errors)
	t.trainingRMSE = slices.Concat(t.trainingRMSE, other.trainingRMSE)
}

// On returns the trial of one model, to be scored on some folds; nil is all the rows.
func (c Candidate) On(m *model.Model, folds fold.Set) *Trial {
	return c.Of([]fold.Split{{Held: folds}}, []*model.Model{m})
}

// ScoresAsFitted reports whether the candidate's error is the RMSE of its fit: the loss is squared, and the response is as it was.
func (c Candidate) ScoresAsFitted() bool {
	return c.Loss() == nil && !c.Design.Response.Transformed() && c.Design.Response.Family == nil
}

// Pooled returns the errors on all the held-out rows.
func (t *Trial) Pooled() *loss.Errors {
	var all loss.Errors
	for _, errors := range t.Errors {
		all.Merge(errors)
	}
	return &all
}

// StdError returns the standard error of the pooled error's size, from the spread between the splits.
func (t *Trial) StdError() float64 { return t.StdErrorOf((*loss.Errors).RootMeanLoss) }

// StdErrorOf is StdError for the root of any mean, such as the RMSE.
func (t *Trial) StdErrorOf(size func(*loss.Errors) float64) float64 {
	all, n := t.Pooled(), float64(len(t.Errors))
	var variance float64 // of a split's mean loss, as a share of the pooled one
	for _, errors := range t.Errors {
		if errors.Rows > 0 && size(all) > 0 {
			ratio := size(errors.Among(all)) / size(all)
			variance += errors.Weight() / all.Weight() * (ratio*ratio - 1) * (ratio*ratio - 1)
		}
	}
	relative := math.Sqrt(variance / max(n-1, 1)) // the standard error of the mean loss, whose root is the size
	return size(all) * (math.Sqrt(1+relative) - 1)
}

// RoughError returns the size of the held-out error with no pass over the table: by the moments, or else on the sample.
func (t *Trial) RoughError() (_ float64, err error) {
	if t.byMoments() {
		t.scoreMoments()
	} else {
		_, err = scoreSample(t)
	}
	return t.Pooled().RootMeanLoss(), err
}

// RoughTrainingError is RoughError on the rows that each model was fitted to.
func (t *Trial) RoughTrainingError() (float64, error) {
	sizes := t.trainingRMSE
	if !t.ScoresAsFitted() {
		own := make([]*Trial, len(t.Splits))
		for i, split := range t.Splits {
			own[i] = t.On(t.Models[i], split.Train)
		}
		if _, err := scoreSample(own...); err != nil {
			return 0, err
		}
		sizes = nil
		for _, trial := range own {
			if errors := trial.Pooled(); errors.Rows > 0 {
				sizes = append(sizes, errors.RootMeanLoss())
			}
		}
	}
	return floats.Norm(sizes, 2) / math.Sqrt(float64(len(sizes))), nil
}
