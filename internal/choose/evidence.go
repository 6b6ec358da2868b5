package choose

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Subject is a candidate's fit to all the rows, and how it fared on the folds.
type Subject struct {
	validate.Candidate
	Result *fit.Result
	Model  *model.Model
	CV     *validate.Outcome
}

// Evidence is what a verdict rests on, beside the summary of the fit. Its errors
// are sizes under the estimator's loss, and in the response's own units.
type Evidence struct {
	// Learning ends with the model on all that a split trains on.
	Learning []summary.LearningPoint
	// Selected is true if the model won a comparison, Earned if it beat a simpler
	// one there, and Climbing if it was the most flexible, and clearly the best.
	Selected, Earned, Climbing bool

	cvError, cvStdError float64
	explained           float64 // on held-out rows
	trainError          float64 // of the fit to all the rows
	meanError           float64 // of their mean, with any offsets
	shuffled            bool    // the folds are shuffled, and not periods or groups
	dated               bool    // a predictor is a date
	forecasts           bool    // the model is made for later dates, and judged on them
	parsimonious        bool    // the model has too few parameters to learn noise
	robust              bool    // the loss caps the outliers
	deviance            bool    // the loss is some other than the squared error
	pinball             bool    // it is that of a quantile, and the sizes are its mean
	subject             string  // what explains, if it is not simply the model
	restraint           string  // the kind's advice against over-fitting
}

// Gather returns the evidence, but for what only a comparison knows.
func (s Subject) Gather(ctx context.Context) (e Evidence, err error) {
	e = Evidence{
		cvError: s.CV.RootMeanLoss(), cvStdError: s.CV.StdError, explained: s.CV.Explained(),
		trainError: s.Result.RMSE, meanError: s.Result.ResponseSD, restraint: s.Result.Restraint,
		shuffled: s.Shuffles(), parsimonious: 50*s.Result.Summary.Parameters < float64(s.Tally.Rows),
	}
	e.robust = s.Loss().IsRobust()
	e.deviance = s.Loss() != nil && !e.robust
	e.forecasts = s.Model.Forecasts() && s.InTime
	e.dated = slices.ContainsFunc(s.Design.PredictorInputs(), func(in design.Input) bool { return in.Kind == table.Time })
	if !s.ScoresAsFitted() {
		own := s.On(s.Model, nil)
		if err := validate.Score(ctx, own); err != nil {
			return e, err
		}
		errors := own.Pooled()
		e.trainError = errors.RootMeanLoss()
		e.meanError = errorOfMean(errors.RootMeanLoss(), errors.Explained())
	}
	if s.Design.Offset >= 0 {
		e.discountOffsets(s)
	}
	e.Learning, err = s.learningCurve(ctx, e.trainError, e.cvError)
	if s.CV.OfQuantile() {
		e.toPinball()
	}
	return e, err
}

// discountOffsets measures the model against its intercept and offsets, so that its terms get no credit for an exposure.
// Their error is not known in the units of a transformed response, so the verdict then says that it counts them.
func (e *Evidence) discountOffsets(s Subject) {
	if s.CV.OfQuantile() { // whose constant has the offsets already
		e.subject = "Beyond its offset, it"
		return
	}
	e.subject = "With its offset, it"
	if s.Design.Response.Transformed() || e.robust {
		return
	}
	if f := s.Result.Summary.Family; f != nil {
		e.meanError = math.Sqrt(f.MeanDeviance * f.NullDeviance / f.Deviance)
	}
	if ratio := e.cvError / e.meanError; ratio < math.Inf(1) {
		e.explained = 1 - ratio*ratio
		e.subject = "Beyond its offset, it"
	}
}

// Judge returns the winner's held-out errors, with the allowance for its having been chosen, and the evidence for its verdict.
func (c *Contest) Judge(ctx context.Context) (*validate.Outcome, Evidence, error) {
	winner := c.Winner()
	retuned, err := c.retune(ctx, winner.Trial)
	if err != nil {
		return nil, Evidence{}, err
	}
	trial := *retuned
	if c.loss == nil { // it may have a family that the others lack, and is then described by its deviance
		trial.Errors = slices.Clone(trial.Errors)
		trial.Estimator = fit.Judged(trial.Estimator, winner.Model.Loss())
	}
	cv, err := trial.Outcome(ctx)
	if err != nil {
		return nil, Evidence{}, err
	}
	cv.Errors, cv.StdError = cv.Scaled(c.Optimism), cv.StdError*c.Optimism
	e, err := Subject{Candidate: trial.Candidate, Result: winner.Fit, Model: winner.Model, CV: cv}.Gather(ctx)
	e.Selected, e.Earned = true, c.earned()
	e.Climbing = c.Base == nil && c.climbing()
	return cv, e, err
}

// earned reports whether the best candidate beat a simpler one.
func (c *Contest) earned() bool {
	return slices.ContainsFunc(c.Table, func(row summary.Candidate) bool { return row.Parameters < c.Table[c.Best].Parameters })
}

// climbing reports whether the best candidate is the most flexible of several, and nothing simpler comes near it.
func (c *Contest) climbing() bool {
	near := 1.05 * c.Winner().size()
	for i, row := range c.Table {
		if i != c.Best && (row.Parameters >= c.Table[c.Best].Parameters || c.Entries[i].size() < near) {
			return false
		}
	}
	return len(c.Table) > 3 && c.Table[c.Best].Simplest
}
