package choose

import (
	"context"
	"math"

	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/summary"
)

// learningCurve returns a candidate's errors when it is trained on shares of the folds.
//
// To be quick, it may use only some of the splits, a sample of the rows and a
// settled penalty. That gives the curve's shape. Its height is then set by the
// fit's own errors, so that it ends at the cross-validated one.
func (s Subject) learningCurve(ctx context.Context, trainError, cvError float64) ([]summary.LearningPoint, error) {
	if s.Folds == nil { // leverage gave only the one point
		return []summary.LearningPoint{{Rows: s.Tally.Rows - 1, TrainRMSE: trainError, CVRMSE: cvError}}, nil
	}
	expensive := s.Result.Flexible || s.Layout.Width() > rows.Narrow
	expensive = expensive || s.Data.Needs.Reweights == rows.ManyPasses && s.Tally.Rows > dataset.SmallTable
	settled := validate.Candidate{Estimator: s.Result.SettledOr(s.Estimator), Data: s.Data}
	curve, err := s.learningShape(ctx, settled, expensive)
	if err != nil || curve == nil {
		return nil, err
	}
	last := &curve[len(curve)-1]
	trainScale := 1.0
	heldScale := quotient(cvError, last.CVRMSE)
	if !s.ScoresAsFitted() && !s.SampleIsAll() {
		sampled, err := s.On(s.Model, nil).RoughError()
		if err != nil {
			return nil, err
		}
		trainScale = quotient(trainError, sampled)
	}
	for i := range curve {
		curve[i].TrainRMSE *= trainScale
		curve[i].CVRMSE *= heldScale
	}
	last.CVRMSE = cvError
	return curve, nil
}

// quotient is 1 where the errors are 0 or undefined.
func quotient(a, b float64) float64 {
	if q := a / b; q > 0 && !math.IsInf(q, 0) {
		return q
	}
	return 1
}

// learningShape makes fewer fits if each is expensive.
func (s Subject) learningShape(ctx context.Context, c validate.Candidate, expensive bool) (curve []summary.LearningPoint, err error) {
	const enoughHeldOut = 200
	splits := c.Splits(rows.DefaultFolds)
	shares := []float64{0.1, 0.2, 0.3, 0.5, 0.75, 1}
	if expensive {
		shares = []float64{0.25, 0.5, 1}
	}
	if n := len(splits); expensive && n > 2 { // in time, these two train on about the mean number of rows
		splits = []fold.Split{splits[n/4], splits[n-1-n/4]}
		if s.Result.Flexible && !c.Folds.Ordered && c.Rows(splits[0].Held) >= enoughHeldOut {
			splits = splits[:1]
		}
	}
	for _, share := range shares {
		reduced, meanRows := reduce(c.Data, splits, share)
		if meanRows == 0 || len(curve) > 0 && meanRows == curve[len(curve)-1].Rows {
			continue
		}
		trial, err := c.Try(ctx, reduced)
		if err != nil {
			return nil, err
		}
		point := summary.LearningPoint{Rows: meanRows}
		if point.TrainRMSE, err = trial.RoughTrainingError(); err != nil {
			return nil, err
		}
		if point.CVRMSE, err = trial.RoughError(); err != nil {
			return nil, err
		}
		curve = append(curve, point)
	}
	return curve, nil
}

// reduce returns the splits that keep some rows with only a share of their training folds, and how many on average.
func reduce(data *rows.Data, splits []fold.Split, share float64) (reduced []fold.Split, meanRows int64) {
	var total int64
	for _, split := range splits {
		split = split.Reduce(share)
		if count := data.Rows(split.Train); count > 0 {
			reduced = append(reduced, split)
			total += count
		}
	}
	return reduced, total / int64(max(len(reduced), 1))
}

// outlook reports whether more rows would lower the held-out error, and says what in the curve shows it.
func outlook(curve []summary.LearningPoint) (helps bool, text string) {
	full, half := curve[len(curve)-1], curve[0]
	for _, point := range curve {
		if 10*point.Rows <= 6*full.Rows {
			half = point
		}
	}
	gap := full.CVRMSE / full.TrainRMSE
	fall := half.CVRMSE / full.CVRMSE
	easing := half.TrainRMSE > 1.02*full.TrainRMSE // a fixed penalty shrinks less as the rows grow
	switch {
	case fall > 1.02 && gap > 1.03, fall > 1.05 && easing:
		return true, "More data would help: the held-out error is still falling."
	case gap > aboutEqual, gap > 1.03 && len(curve) == 1:
		return true, "More data should help: the held-out error is still above the training error."
	case fall > 1.02 || len(curve) == 1:
		return false, "More data would not help much: the held-out error has come down to the training error."
	case fall < 0.98:
		return false, "More data would not help much: the held-out error has stopped falling."
	}
	return false, "More data would not help much: the learning curve ends flat."
}
