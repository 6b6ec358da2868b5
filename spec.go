package regress

import (
	"cmp"
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/shapes"
	"github.com/regress/regress/table"
)

// Spec says what to fit. The zero value fits the last column on the others, by exact least squares.
//
// Every solver minimises one objective, in which the intercept is never penalised:
//
//	½ Σ weight·(y − ŷ)² + ½ ridge·‖w‖² + lasso·‖w‖₁
type Spec struct {
	// Formula is in R's notation, such as "price ~ poly(area, 2) + city". Absorbed effects
	// and instruments follow a bar, as in "y ~ x | firm + year" and "y ~ x | firm | price ~ z".
	Formula string
	// Params, if set, makes the formula's right side a curve: any arithmetic on columns and on these parameters,
	// as in "y ~ A*exp(-k*t) + c". A named curve, such as "y ~ logistic4(x)", has its own, and needs this only for starts.
	Params []Param
	// Derive asks for figures that follow from a curve's parameters, with their errors, as in "half_life = log(2)/k".
	Derive []string
	// Weights names a column of weights, as in R's lm. Rows of weight 0 do not count.
	Weights string
	// Sigma, in place of Weights, names a column of the responses' known standard deviations.
	// The standard errors then follow from those, and not from the residuals, which χ² judges instead.
	Sigma string
	// Missing says what becomes of a row that lacks a predictor.
	Missing Missing
	// FoldCase joins levels that differ only in case.
	FoldCase bool
	// By names columns whose levels divide the rows into groups, each of which gets its own model; see [Model.Groups].
	By []string

	// Family, if set, makes the model a generalised linear one, and ½ deviance the first term of the objective.
	// A response of two texts is [Binomial] without it.
	Family Family
	// Link is [Logit] for a binomial response, and otherwise [Log], unless it is set.
	Link Link
	// Trials names the column that a binomial response is a count out of.
	Trials string

	// Loss, if set, takes the place of the squared error, so that outliers lose their weight.
	Loss Loss
	// Quantiles, if set, fits these quantiles of the response in place of its mean. Several give a group each; see [Model.Quantiles].
	Quantiles []float64

	// Trend, if set, makes the model a forecast along the formula's date, in which the latest rows count most.
	Trend Trend
	// Seasons are the cycles of a forecast. If there are none, it takes those that the dates allow; see [NoSeasons].
	Seasons []Season

	// Ridge and Lasso together are the elastic net.
	Ridge, Lasso Penalty
	// Bounds limits coefficients or parameters, by their names in the summary, as in "k >= 0, 0 <= c <= 1, n = 2".
	Bounds string
	// Nonnegative keeps them all at 0 or more, but for the intercept.
	Nonnegative bool
	// Solver and Descent say how the objective is minimised.
	Solver  Solver
	Descent Descent
	// Hidden, unless empty, makes the model a neural net on the formula's columns,
	// with hidden layers of these sizes; see [AutoHidden].
	Hidden []int
	// Activation is "sigmoid", "tanh", "relu", "silu" or "none"; "" has it chosen.
	Activation string
	// NoScale has penalties and gradient steps act on the columns as they are, and not standardised.
	NoScale bool

	// Folds, unless 0, adds a cross-validated error: on so many shuffled folds, or [LeaveOneOut].
	Folds int
	// FoldColumn does so with one fold for each value of a column.
	FoldColumn string
	// TimeOrdered does so by training on earlier rows only.
	TimeOrdered bool
	// Test, if set, is scored by the fitted model. It has no part in the fit.
	Test table.Source
	// SkipUnseen leaves test rows with an unknown level unscored, where they would be an error.
	SkipUnseen bool

	// StdErrors is "classic" (the default), "hc1", "hc3", "cluster:firm", "cluster:firm,year",
	// or Newey and West's "hac", which may name its lags and columns, as in "hac:4,time=year,unit=firm".
	StdErrors string
	// Level is the coverage of the coefficients' intervals, and of those in the test and in pictures; 0 means 0.95.
	Level float64
	// Checks says which diagnostics to make.
	Checks Checks
	// Sampling asks for some of the training rows, for pictures.
	Sampling Sampling

	// Seed decides whatever is random. Each seed, 0 among them, always gives the same model.
	Seed uint64
	// Threads limits the threads; 0 uses every processor. It never changes a result.
	Threads int
}

// LeaveOneOut is the value of [Spec.Folds] that makes each row a fold.
const LeaveOneOut = -1

// Penalty is the weight of a ridge or a lasso: [Auto], or a [Lambda]. The zero value is not given.
type Penalty struct{ weight fit.Penalty }

// Auto returns the penalty that cross-validation chooses.
func Auto() Penalty { return Penalty{fit.Auto} }

// Lambda returns a given penalty. As a ridge it equals scikit-learn's alpha; as
// a lasso it is the number of rows times scikit-learn's alpha or glmnet's lambda.
func Lambda(value float64) Penalty { return Penalty{fit.Fixed(value)} }

// Missing is a way to treat missing predictors.
type Missing string

// The ways. With neither named, [AutoHidden] and a [Select] that proposes its own candidates fill, and other fits drop.
const (
	DropMissing Missing = "drop"
	// FillMissing puts the median in place of a missing number, and adds a 0/1 column for it. A missing category is a level.
	FillMissing Missing = "fill"
)

// fills reports whether missing predictors are filled.
func (s *Spec) fills() bool {
	return s.Missing == FillMissing || s.Missing == "" && slices.Equal(s.Hidden, AutoHidden())
}

// Checks is a choice of diagnostics.
type Checks string

// The choices.
const (
	CheapChecks Checks = ""     // those that need another pass are made only on a small table
	AllChecks   Checks = "all"  // even if they need another pass
	NoChecks    Checks = "none" // for the least time; it also leaves out a net's held-out error and the loss by epoch
)

const defaultLevel = 0.95

// options returns what the spec says of the estimator.
func (s *Spec) options() fit.Options {
	d := &s.Descent
	o := fit.Options{
		Ridge: s.Ridge.weight, Lasso: s.Lasso.weight, NoScale: s.NoScale,
		Solver: string(s.Solver), Init: d.Init, Trace: d.Trace, CheckGradient: d.CheckGradient,
		Steps: descent.Options{
			Rate: d.Rate, Epochs: d.Epochs, Batch: d.Batch, Momentum: d.Momentum, Betas: d.Betas,
			NoShuffle: d.NoShuffle, Seed: s.Seed, Progress: d.Progress,
		},
		Hidden: s.Hidden, Activation: s.Activation, FamilyRecipe: s.family(),
		Bounds: s.Bounds, Nonnegative: s.Nonnegative, Sigma: s.Sigma != "",
		StdErrors: s.StdErrors, Level: cmp.Or(s.Level, defaultLevel),
		Bare: s.Checks == NoChecks, Thorough: s.Checks == AllChecks,
	}
	if slices.Equal(s.Hidden, AutoHidden()) {
		o.Hidden, o.AutoHidden = nil, true
	}
	if f, err := formula.Parse(s.Formula); err == nil {
		o.Absorbed, o.Instruments = f.Absorbed != nil, f.Instruments != nil
		o.Smooths = design.HasSmooths(f)
		o.Shape = shapes.Of(f.Right)
	}
	if len(s.Quantiles) > 0 {
		o.Quantiles = slices.Sorted(slices.Values(s.Quantiles))
	}
	if s.Loss != SquaredLoss {
		o.Loss = string(s.Loss)
	}
	o.Trend = string(s.Trend)
	for _, season := range s.Seasons {
		o.Seasons = append(o.Seasons, string(season))
	}
	o.Params, o.Derive = s.params(), s.Derive
	o.Curve = o.Shape != nil || len(o.Params) > 0
	if s.StdErrors == "classic" && o.Quantiles == nil { // a quantile has none, and says so
		o.StdErrors = ""
	}
	return o
}

// request returns what the spec says of the rows. It has no orders yet.
func (s *Spec) request() rows.Request {
	options := s.options()
	folding := rows.Folding{K: max(s.Folds, 0), LeaveOneOut: s.Folds == LeaveOneOut, Column: s.FoldColumn, InTime: s.TimeOrdered, Seed: s.Seed}
	folding.Validate = s.Folds != 0 || s.FoldColumn != "" || s.TimeOrdered
	return rows.Request{
		Folding: folding, Related: options.Related(), Memory: s.Descent.Memory,
		KeepSample: true, // for the checks, pictures and prediction intervals
		Again:      s.Checks == AllChecks || folding.LeaveOneOut || s.Sampling.Thorough,
	}
}

// design matches the spec's formula with a table's columns, and returns any warnings about either.
func (s *Spec) design(ctx context.Context, data *dataset.Dataset) (*design.Design, []string, error) {
	reserved := slices.Concat([]string{s.FoldColumn}, s.request().Columns(), s.By)
	request := dataset.Request{Formula: s.Formula, Weights: s.Weights, FoldCase: s.FoldCase, Fill: s.fills(), Reserved: reserved}
	request.FamilyRecipe, request.Parameters = s.family(), s.parameterNames()
	if s.Sigma != "" {
		request.Weights, request.Sigma = s.Sigma, true
	}
	recipe, warnings, err := data.Describe(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	if len(s.Quantiles) > 0 && recipe.Outcomes != nil {
		return nil, nil, fit.Refuse(fit.Quantile, "needs a response of numbers, but this one is text; leave it out")
	}
	if s.Family == Gaussian && recipe.Outcomes != nil {
		return nil, nil, fit.Refuse(fit.Family, "gaussian needs a response of numbers, but this one is text; leave it out")
	}
	d, err := data.Design(ctx, recipe)
	if err == nil && d.Sigma && d.Response.Transformed() {
		return nil, nil, fit.Refuse(fit.Sigma, "is in the units of %[1]s, but the fit is of %[2]s; fit %[1]s itself, as by a curve, "+
			"or add columns of %[2]s and of its own standard deviation, which is σ/y for log(y)", d.Response.Quantity.Label, d.Target().Label)
	}
	return d, append(s.idle(), warnings...), err
}
