// Package fit is the contract that every kind of model meets.
//
// A [Kind] makes an [Estimator] from [Options]. The estimator declares what it
// needs of the rows, and fits them. The [Fitted] that it returns predicts,
// describes, lowers and saves itself. Each kind is a package beneath this one,
// and a line in package kinds. Nothing else asks which kind it has.
package fit

import (
	"context"
	"encoding/json"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/within"
	"github.com/regress/regress/summary"
)

// Estimator is a kind of model, with its options settled. It is safe for concurrent use.
type Estimator interface {
	// Needs says what it will ask of the rows.
	Needs() rows.Needs
	// Loss is what its folds, its rank among candidates and its verdict go by.
	Loss() loss.Loss
	// Fit fits some folds of the data. Whatever it learns, it learns from those alone.
	Fit(ctx context.Context, data *rows.Data, job Job) (*Result, error)
}

// Terse is an Estimator that, if its needs merge, can summarise most of many groups from their float64 moments alone.
type Terse interface {
	// Summariser returns one thread's way to a group's final result, which is nil if the group needs a fit of its own.
	// The result is valid until the next call, but for its coefficients. Its Fitted can only Describe.
	Summariser(l *design.Layout, moments *linear.Many) func(group int32) *Result
}

// Job is one fit of an estimator.
type Job struct {
	// Train is the folds to fit; nil is all of them.
	Train fold.Set
	// Final marks the fit that the user gets. The others need only predict.
	Final bool
	// Share, unless 0, is the fit's weight in an average. A fit whose work has no natural end does that share of it.
	Share float64
	// Rough asks for no more than a comparison in words needs: a long table's estimates to a tenth of their errors.
	Rough bool
}

// Fitted is a model's own part: from a layout's columns to the fitted value.
// It never changes, holds no rows, and is safe for concurrent use.
type Fitted interface {
	// Predict sets dst to each row's fitted value, framed: (ŷ − Centre)·Scale of the layout's TargetFrame.
	// Under a family, that is the linear predictor. The model adds any offsets, and undoes the link.
	Predict(dst []float64, block *design.Rows)
	// Describe adds to a summary what follows from the parameters, such as the title and the equation.
	Describe(*summary.Fit)
	// Lower returns the fitted value as an expression, for the exports.
	Lower(*lower.Columns) (*expr.Node, error)
	// Save returns what its kind's Load takes.
	Save() (kind string, parameters json.RawMessage, err error)
}

// Inferential is a Fitted that has a covariance. That gives it tests, effects with errors, and confidence intervals and bands.
type Inferential interface {
	// Parameters returns the estimates and their covariance, or nil if this fit has none. It is called often, so it keeps them.
	Parameters() *linear.Parameters
	// Gradient sets dst to the derivatives of what Predict gives, with respect to those parameters.
	Gradient(dst *linear.Gradient, block *design.Rows)
	// Theory gives the leverages and prediction intervals of least squares. It is nil where
	// that does not apply, and prediction intervals then come from held-out residuals.
	Theory() *inference.Theory
}

// Sloped is a Fitted that is no sum of columns, and yet knows its exact slopes. Any other is differenced.
type Sloped interface {
	// Slopes sets dst to the rate of change of what Predict gives, as the columns change at the rates in tangent.
	// The gradient is that of those slopes, with respect to the parameters.
	Slopes(dst []float64, gradient *linear.Gradient, block, tangent *design.Rows)
}

// Expansion is a Fitted that may be a weighted sum of basis functions.
type Expansion interface {
	// Functions names them. It returns nil if this fit is no such sum.
	Functions() (names []string, learned bool)
	// Expand sets a column of values to each function, and the same column of parts to its share of what Predict gives.
	// The first function is the constant, if there is one.
	Expand(values, parts kernel.Panel, block *design.Rows)
}

// Absorbing is a Fitted that may have absorbed effects.
type Absorbing interface {
	// Absorbed returns nil if it has none.
	Absorbed() *within.Effects
}

// Dispersed is a Fitted that has learned how its family spreads.
type Dispersed interface {
	// Family returns the layout's, with θ and the dispersion set.
	Family() *family.Family
}

// Undetermined is a Fitted with no Theory, whose training rows may leave some predictions open.
type Undetermined interface {
	// NullVector is as in a Theory.
	NullVector() []float64
}

// Judged returns an estimator that fits as another does, and goes by a given loss.
func Judged(e Estimator, by loss.Loss) Estimator { return judged{e, by} }

type judged struct {
	Estimator
	by loss.Loss
}

func (j judged) Loss() loss.Loss { return j.by }

// Updater is a Fitted that can take more rows without its old ones.
type Updater interface {
	// Resume returns the moments of the old rows, and the options that fit them with the new.
	Resume() (*linear.Moments, Options, error)
}

// Result is a Fitted, and what is known only at the time of its fit.
type Result struct {
	Fitted
	// Statistics are of the training rows. [Measure] gives those of any Fitted.
	linear.Statistics
	// Summary holds the kind's own part: the solver, the effective number of parameters
	// and any penalty and, for a final fit, the coefficients and warnings.
	Summary summary.Fit
	History summary.History
	// Settled repeats the fit quickly, with what it chose fixed. It is nil if the estimator chooses nothing.
	Settled Estimator
	// Nearby, if set, fits most of the same rows quickly, to the few digits that rank candidates.
	Nearby Estimator
	// HeldOut is set if the estimator held rows out itself.
	HeldOut *inference.HeldOut
	// Unseen, if set, holds for each row of the data's sample the fitted value of a model that was not trained on it, or NaN.
	Unseen []float64
	// Solution is set if the coefficients solve a least-squares problem exactly. It gives each row's leverage.
	Solution *linear.Solution
	// Regression is set if the fit can be given other standard errors, for as long as its data is open.
	Regression *inference.Regression
	Traits
}

// SettledOr returns the Settled estimator or, if there is none, the one that made the result.
func (r *Result) SettledOr(own Estimator) Estimator {
	if r.Settled == nil {
		return own
	}
	return r.Settled
}

// Traits tell the checks and the verdict what to expect of a fit.
type Traits struct {
	// Shrunk says that a penalty leaves a straight trend in the residuals on purpose.
	Shrunk bool
	// Endogenous says that the residuals may follow some terms, and so the fitted values, in any way.
	Endogenous bool
	// Pooled says that its standard errors assume one variance for all rows, though it has no Regression to give others.
	Pooled bool
	// Flexible says that it finds curves by itself, and takes long to fit.
	Flexible bool
	// StatedNoise says that prediction intervals must stay as the kind gives them, as for known error bars.
	// Those of any other kind follow the spread and the skew of its residuals.
	StatedNoise bool
	// Restraint is the advice, as a sentence, for when it is over-fitted. It may be empty.
	Restraint string
}
