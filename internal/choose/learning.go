package choose

import (
	"context"
	"math"

	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/train"
	"github.com/regress/regress/summary"
)

// learningCurve returns a candidate's errors when it is trained on shares of the folds.
//
// To be quick, it may use only some of the splits, a sample of the rows and a
// settled penalty. That gives the curve's shape. Its height is then set by the
// fit's own errors, so that it ends at the cross-validated one.
func learningCurve(
	ctx context.Context, e *train.Experiment, c *train.Candidate, fit *train.Fit, trainRMSE, cvRMSE float64,
) ([]summary.LearningPoint, error) {
	if e.Folds == nil { // leverage gave only the one point
		return []summary.LearningPoint{{Rows: e.Tally.Rows - 1, TrainRMSE: trainRMSE, CVRMSE: cvRMSE}}, nil
	}
	curve, err := learningShape(ctx, e, c.Settled(fit))
	if err != nil || curve == nil {
		return nil, err
	}
	last := &curve[len(curve)-1]
	trainScale, heldScale := 1.0, quotient(cvRMSE, last.CVRMSE)
	if c.Design.Response.Transformed() && !e.Sample.Complete() {
		sampled, err := e.RoughError(c.OnItsOwnRows(fit))
		if err != nil {
			return nil, err
		}
		trainScale = quotient(trainRMSE, sampled)
	}
	for i := range curve {
		curve[i].TrainRMSE *= trainScale
		curve[i].CVRMSE *= heldScale
	}
	last.CVRMSE = cvRMSE
	return curve, nil
}

// quotient is 1 where the errors are 0 or undefined.
func quotient(a, b float64) float64 {
	if q := a / b; q > 0 && !math.IsInf(q, 0) {
		return q
	}
	return 1
}

func learningShape(ctx context.Context, e *train.Experiment, c *train.Candidate) (curve []summary.LearningPoint, err error) {
	splits, shares := e.Splits(c, train.DefaultFolds), []float64{0.1, 0.2, 0.3, 0.5, 0.75, 1}
	if c.Expensive() {
		shares = []float64{0.25, 0.5, 1}
	}
	if n := len(splits); c.Expensive() && n > 2 { // in time, these two train on about the mean number of rows
		splits = []fold.Split{splits[n/4], splits[n-1-n/4]}
	}
	for _, share := range shares {
		var reduced []fold.Split
		var rows int64
		for _, split := range splits {
			if split = split.Reduce(share); c.Rows(split.Train) > 0 {
				reduced, rows = append(reduced, split), rows+c.Rows(split.Train)
			}
		}
		if rows /= int64(max(len(reduced), 1)); rows == 0 || len(curve) > 0 && rows == curve[len(curve)-1].Rows {
			continue
		}
		trial, err := e.Try(ctx, c, reduced)
		if err != nil {
			return nil, err
		}
		point := summary.LearningPoint{Rows: rows}
		if point.TrainRMSE, err = e.RoughTrainingError(trial); err != nil {
			return nil, err
		}
		if point.CVRMSE, err = e.RoughError(trial); err != nil {
			return nil, err
		}
		curve = append(curve, point)
	}
	return curve, nil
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
	easing := half.TrainRMSE > 1.02*full.TrainRMSE // a fixed penalty holds more rows back less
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
