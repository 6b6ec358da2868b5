// Package choose finds the model that generalises: it proposes candidates,
// ranks them by cross-validation, and says in plain words how the best fares.
package choose

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/summary"
)

// Entry is a candidate in a comparison.
type Entry struct {
	Name    string
	Design  *design.Design
	Options fit.Options
	// Invented is true if the user did not write its formula.
	Invented bool

	// These are set by a Contest.
	Fit   *fit.Result // to all the rows
	Model *model.Model
	Trial *validate.Trial

	description string      // what its Name would be if its formula were long
	own         loss.Errors // on the rows that it was fitted to
	members     []member    // if it is an average
	// dropped is 0 unless it left the contest early. It is then the factor that puts its errors on the scale of the others'.
	dropped float64
}

// Estimator returns the entry's, for a comparison: that needs no standard errors.
func (e *Entry) Estimator(registry fit.Registry) (fit.Estimator, rows.Demand, error) {
	options := e.Options
	options.StdErrors = ""
	options.Smooths = e.Design.Smooths != nil
	estimator, err := registry.New(options)
	if err != nil {
		return nil, rows.Demand{}, err
	}
	demand := rows.Demand{Design: e.Design, Needs: estimator.Needs()}
	demand.Leverage = false // all candidates are scored on the same folds
	return estimator, demand, nil
}

// Readable reports whether the model can be read from its coefficients and curves. A net cannot, nor an average.
func (e *Entry) Readable() bool { return e.Fit.Summary.Net == nil && e.members == nil }

// size returns that of its held-out error, or NaN if it was dropped or is undefined on some row.
func (e *Entry) size() float64 {
	if e.dropped != 0 {
		return math.NaN()
	}
	return e.Trial.Pooled().RootMeanLoss()
}

// row returns the entry's in the table.
func (e *Entry) row() summary.Candidate {
	scale := 1.0
	if e.dropped != 0 {
		scale = e.dropped
	}
	s, held := &e.Fit.Summary, e.Trial.Pooled().Scaled(scale)
	c := summary.Candidate{
		Name: e.Name, TrainRMSE: e.own.RMSE(), CVRMSE: held.RMSE(), TestRMSE: math.NaN(),
		CVStdError: scale * e.Trial.StdErrorOf((*loss.Errors).RMSE), Dropped: e.dropped != 0,
		Parameters: s.Parameters, Formula: e.Design.Formula, Family: e.Design.Family, Ridge: s.Ridge, Lasso: s.Lasso, Hidden: s.Hidden(),
	}
	upper := held.RootMeanLoss() + scale*e.Trial.StdError()
	if e.dropped != 0 && len(e.Trial.Splits) < 2 { // one split shows no spread
		c.CVStdError = math.NaN()
	}
	if cv := held.Score().Pinball; cv != nil {
		c.Pinballs = &summary.Pinballs{CV: cv.Mean, StdError: max(upper*upper-cv.Mean, 0), Train: e.own.Score().Pinball.Mean, Test: math.NaN()}
	}
	if cv := held.Score().Robust; cv != nil {
		c.Robust = &summary.RobustErrors{CV: cv.RMSE, StdError: scale * e.Trial.StdError(), Train: e.own.RootMeanLoss(), Test: math.NaN()}
	}
	if cv := held.Score().Deviance; cv != nil {
		c.Deviances = &summary.Deviances{
			CV: cv.Mean, StdError: max(upper*upper-cv.Mean, 0), AUC: cv.AUC, Train: e.own.Score().Deviance.Mean, Test: math.NaN(),
		}
	}
	return c
}

// pooled returns the errors of some splits together.
func pooled(splits []loss.Errors) *loss.Errors { return (&validate.Trial{Errors: splits}).Pooled() }
