package regress

import (
	"cmp"
	"math"
	"strings"

	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/train"
	"github.com/regress/regress/table"
)

// Spec says what to fit. The zero value fits the last column on the others, by exact least squares.
//
// Every solver minimises one objective, in which the intercept is never penalised:
//
//	½ Σ weight·(y − ŷ)² + ½ ridge·‖w‖² + lasso·‖w‖₁
type Spec struct {
	// Formula is in R's notation, such as "price ~ poly(area, 2) + city".
	Formula string
	// Weights names a column of weights, as in R's lm. Rows of weight 0 do not count.
	Weights string
	// FoldCase joins levels that differ only in case.
	FoldCase bool

	// Ridge and Lasso together are the elastic net.
	Ridge, Lasso Penalty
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

	// StdErrors is "classic" (the default), "hc3", or "cluster:" and the name of a column.
	StdErrors string
	// Level is the coverage of the coefficients' intervals; 0 means 0.95.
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
type Penalty struct {
	value       float64
	given, auto bool
}

// Auto returns the penalty that cross-validation chooses.
func Auto() Penalty { return Penalty{given: true, auto: true} }

// Lambda returns a given penalty. As a ridge it equals scikit-learn's alpha; as
// a lasso it is the number of rows times scikit-learn's alpha or glmnet's lambda.
func Lambda(value float64) Penalty { return Penalty{value: value, given: true} }

func (p Penalty) check(option string) error {
	if p.value >= 0 && p.value <= math.MaxFloat64 {
		return nil
	}
	return badOption(option, "must be auto, or a finite number that is not negative, but is %v", p.value)
}

// Checks is a choice of diagnostics.
type Checks string

// The choices.
const (
	CheapChecks Checks = ""     // those that need another pass are made only on a small table
	AllChecks   Checks = "all"  // even if they need another pass
	NoChecks    Checks = "none" // nor a net's held-out error, nor the loss by epoch: for the least time
)

const defaultLevel = 0.95

// check finds what is wrong with a spec before any data is read, and fills in the defaults.
func (s *Spec) check() (err error) {
	if s.Formula != "" {
		_, err = formula.Parse(s.Formula)
	}
	if s.Level = cmp.Or(s.Level, defaultLevel); s.StdErrors == "classic" {
		s.StdErrors = ""
	}
	if s.Checks != CheapChecks && s.Checks != AllChecks && s.Checks != NoChecks {
		return badOption("--checks", "must be all or none, but is %q", s.Checks)
	}
	return cmp.Or(err, checkLevel(s.Level), checkThreads(s.Threads), s.Ridge.check("--ridge"), s.Lasso.check("--lasso"), s.checkFolds(), s.checkDescent(), s.checkStdErrors())
}

func (s *Spec) checkFolds() error {
	switch {
	case s.Folds < LeaveOneOut || s.Folds == 1 || s.Folds > train.MaxFolds:
		return badOption("--cv", "must be loo, or from 2 to %d folds, but is %d", train.MaxFolds, s.Folds)
	case s.Folds != 0 && s.FoldColumn != "":
		return badOption("--cv", "contradicts --fold-column, which makes its own folds; give one of them")
	case s.Folds == LeaveOneOut && s.TimeOrdered:
		return badOption("--cv", "loo contradicts --time-ordered; give a number of folds")
	}
	return nil
}

func (s *Spec) checkStdErrors() error {
	switch method := s.method(); {
	case s.StdErrors == "":
	case s.StdErrors != "hc3" && s.cluster() == "":
		return badOption("--se", "must be classic, hc3 or cluster:COLUMN, but is %q", s.StdErrors)
	case !method.Exact():
		return badOption("--se", "needs exact least squares, since no other fit has standard errors; leave out the penalty, the solver or --se")
	}
	return nil
}

func (s *Spec) cluster() string {
	if column, found := strings.CutPrefix(s.StdErrors, "cluster:"); found {
		return column
	}
	return ""
}

func (s *Spec) request() dataset.Request {
	return dataset.Request{Formula: s.Formula, Weights: s.Weights, FoldCase: s.FoldCase, Reserved: []string{s.FoldColumn, s.cluster()}}
}

func (s *Spec) method() train.Method {
	search := penalty.Search{Penalty: penalty.Penalty{Ridge: s.Ridge.value, Lasso: s.Lasso.value}, AutoRidge: s.Ridge.auto, AutoLasso: s.Lasso.auto}
	return train.Method{Search: search, NoScale: s.NoScale, Steps: s.steps(), IsNet: len(s.Hidden) > 0, Watch: s.watch()}
}

func (s *Spec) options() train.Options {
	folding := train.Folding{K: max(s.Folds, 0), LeaveOneOut: s.Folds == LeaveOneOut, Column: s.FoldColumn, InTime: s.TimeOrdered, Seed: s.Seed}
	return train.Options{
		Folding: folding, Validating: folding != train.Folding{Seed: s.Seed}, Cluster: s.cluster(), Sampling: s.Checks != NoChecks || s.Sampling.Receive != nil, Memory: s.Descent.Memory,
		Again: s.Checks == AllChecks || s.StdErrors != "" || folding.LeaveOneOut || s.Sampling.Thorough,
	}
}

func checkLevel(level float64) error {
	if level > 0 && level < 1 {
		return nil
	}
	return badOption("--level", "must lie between 0 and 1, as in 0.95, but is %v", level)
}

func checkThreads(threads int) error {
	if threads >= 0 {
		return nil
	}
	return badOption("--threads", "must be 1 or more, or 0 for every processor, but is %d", threads)
}
