package regress

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// This file refuses a call before any data is read. Which options of an
// estimator go together is for the registry of kinds to say.

// check finds what is wrong with a spec.
func (s *Spec) check() error {
	options := s.options()
	_, refusal := kinds.All.New(options)
	return cmp.Or(
		s.checkFormula(), s.checkCurve(), s.checkValues(), checkLevel(options.Level), checkThreads(s.Threads),
		s.checkFill(), s.checkFolds(), s.checkBy(), refusal,
	)
}

func (s *Spec) checkFormula() error {
	if s.Formula == "" {
		return nil
	}
	f, err := formula.Parse(s.Formula)
	if err != nil {
		return err
	}
	return cmp.Or(bind.CheckCalls(f), bind.CheckCurve(f, s.parameterNames()))
}

func (s *Spec) checkValues() error {
	const notWeight = "must be auto, or a finite number that is not negative, but is %v"
	isWeight := func(p Penalty) bool { return p.weight.Value >= 0 && p.weight.Value <= math.MaxFloat64 }
	switch {
	case s.Checks != CheapChecks && s.Checks != AllChecks && s.Checks != NoChecks:
		return fit.Refuse("--checks", "must be all or none, but is %q", s.Checks)
	case s.Missing != "" && s.Missing != DropMissing && s.Missing != FillMissing:
		return fit.Refuse("--missing", "must be drop or fill, but is %q", s.Missing)
	case s.Loss != "" && s.Loss != SquaredLoss && s.Loss != Huber && s.Loss != MM:
		return fit.Refuse(fit.Loss, "must be squared, huber or mm, but is %q", s.Loss)
	case !isWeight(s.Ridge):
		return fit.Refuse(fit.Ridge, notWeight, s.Ridge.weight.Value)
	case !isWeight(s.Lasso):
		return fit.Refuse(fit.Lasso, notWeight, s.Lasso.weight.Value)
	case len(s.Quantiles) > 1 && slices.Contains(s.By, summary.QuantileColumn):
		return fit.Refuse("--by", "names a column called quantile, which is the name that several quantiles go by; rename the column")
	case s.Descent.Memory < 0:
		return fit.Refuse("--memory", "must be more than 0")
	}
	return s.checkSigma()
}

func (s *Spec) checkSigma() error {
	switch {
	case s.Sigma == "":
	case s.Weights != "":
		return fit.Refuse(fit.Sigma, "contradicts --weights, since it weighs each row by 1/σ²; give one of them")
	case s.options().Family != "":
		return fit.Refuse(fit.Sigma, "contradicts --family, whose spread follows from its mean; give one of them")
	case s.options().StdErrors != "":
		return fit.Refuse(fit.Sigma, "contradicts --se, which takes the errors from the residuals; give one of them")
	case s.options().Loss != "":
		return fit.Refuse(fit.Sigma, "fixes the scale, which --loss %s estimates; give --weights a column of 1/σ² instead", s.Loss)
	}
	return nil
}

func (s *Spec) checkFill() error {
	switch {
	case s.Missing != FillMissing:
	case s.options().Curve:
		return fit.Refuse("--missing", "fill needs a column for the gaps, which a curve has no place for; leave it out")
	case s.options().Instruments:
		return fit.Refuse("--missing", "fill does not go with instruments, which a filled value would make invalid; leave it out")
	}
	return nil
}

// idle returns a warning for each part of the spec that does no harm, but has nothing to act on.
func (s *Spec) idle() []string {
	options := s.options()
	warnings := options.Idle()
	if s.SkipUnseen && s.Test.IsZero() {
		warnings = append(warnings, "--unseen changes nothing: it is for the rows of --test, and predict has its own")
	}
	return warnings
}

func (s *Spec) checkFolds() error {
	switch {
	case s.Folds < LeaveOneOut || s.Folds == 1 || s.Folds > rows.MaxFolds:
		return fit.Refuse("--cv", "must be loo, or from 2 to %d folds, but is %d", rows.MaxFolds, s.Folds)
	case s.Folds != 0 && s.FoldColumn != "":
		return fit.Refuse("--cv", "contradicts --fold-column, which makes its own folds; give one of them")
	case s.Folds == LeaveOneOut && s.TimeOrdered:
		return fit.Refuse("--cv", "loo contradicts --time-ordered; give a number of folds")
	}
	return nil
}

// notInPieces says why a fit in pieces refuses an option, where the reason is not that it needs a second pass.
var notInPieces = map[fit.Option]string{
	fit.Hidden: "makes a net, and nets train on one machine; use fit",
	fit.Solver: "must be exact for a fit in pieces",
}

// checkForPieces refuses whatever needs the rows themselves, given the needs of the spec's estimator.
func (s *Spec) checkForPieces(needs rows.Needs) error {
	const again = "needs a second pass over the rows, which a fit in pieces never has"
	switch {
	case s.options().Absorbed || s.options().Instruments:
		return fit.Refuse(fit.Absorbed, "or an instrument %s; use fit, or write a few effects as C(g)", again)
	case s.options().Curve:
		return fit.Refuse(fit.Curve, "%s; use fit", again)
	case !needs.Merges():
		flag, _, _ := strings.Cut(needs.Because, " ")
		option := fit.Option(flag)
		return fit.Refuse(option, "%s", cmp.Or(notInPieces[option], again+"; use fit"))
	case s.Checks == AllChecks:
		return fit.Refuse("--checks", "all %s; use fit", again)
	case s.Folds == LeaveOneOut:
		return fit.Refuse("--cv", "loo %s; give a number of folds", again)
	case s.TimeOrdered && s.FoldColumn == "":
		return fit.Refuse("--time-ordered", "needs the order of all the rows, which a fit in pieces never has; "+
			"add --fold-column with a column of periods")
	case !s.Test.IsZero():
		return fit.Refuse("--test", "is not part of a plan; score the merged model")
	}
	return nil
}

func checkLevel(level float64) error {
	if level > 0 && level < 1 {
		return nil
	}
	return fit.Refuse("--level", "must lie between 0 and 1, as in 0.95, but is %v", level)
}

// checkLevelOfNothing refuses a level other than the default, where no interval will have it.
func checkLevelOfNothing(level float64, advice string) error {
	if cmp.Or(level, defaultLevel) == defaultLevel {
		return nil
	}
	return fit.Refuse("--level", "is the coverage of an interval, and %s", advice)
}

func checkThreads(threads int) error {
	if threads >= 0 {
		return nil
	}
	return fit.Refuse("--threads", "must be 1 or more, or 0 for every processor, but is %d", threads)
}
