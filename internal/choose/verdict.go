package choose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/train"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

const (
	// muchWorse is the ratio of two RMSEs that counts against a model, and aboutEqual one that is not worth a word.
	muchWorse, aboutEqual = 1.5, 1.15
	// chance is the p-value under which a finding is not put down to chance.
	chance = 0.001
)

// Evidence is what a verdict rests on, beside the summary of the fit. Its errors are in the response's own units.
type Evidence struct {
	CV         summary.Score
	CVStdError float64
	// Learning ends with the model on all that a split trains on.
	Learning []summary.LearningPoint
	// Selected is true if the model won a comparison, Earned if it beat a simpler
	// one there, and Climbing if it was the most flexible, and clearly the best.
	Selected, Earned, Climbing bool

	trainRMSE  float64 // of the fit to all the rows
	responseSD float64
	shuffled   bool // the folds are, and do not differ by design, in time or by a column
	dated      bool // a predictor is a date
	frugal     bool // the model has too few parameters to learn noise
}

// Gather returns the evidence on a candidate's fit to all the rows, but for what only its caller knows.
func Gather(ctx context.Context, e *train.Experiment, c *train.Candidate, fit *train.Fit, cv *train.Validation) (Evidence, error) {
	evidence := Evidence{
		CV: cv.Score, CVStdError: cv.StdError, trainRMSE: fit.RMSE, responseSD: fit.ResponseSD,
		shuffled: !e.InTime && e.Column == "", frugal: 50*fit.Parameters < float64(e.Tally.Rows),
	}
	evidence.dated = slices.ContainsFunc(c.Design.PredictorInputs(), func(in design.Input) bool { return in.Kind == table.Time })
	if c.Design.Response.Transformed() {
		own := c.OnItsOwnRows(fit)
		if err := e.Judge(ctx, own); err != nil {
			return evidence, err
		}
		errors := own.Pooled()
		evidence.trainRMSE, evidence.responseSD = errors.RMSE(), meanRMSE(errors.Score())
	}
	var err error
	evidence.Learning, err = learningCurve(ctx, e, c, fit, evidence.trainRMSE, cv.RMSE)
	return evidence, err
}

// Verdict weighs the evidence. Its figures are those of the summary that it goes with.
func (e Evidence) Verdict(fit *summary.Fit) *summary.Verdict {
	if len(e.Learning) == 0 {
		return nil
	}
	v := &summary.Verdict{Learning: e.Learning, LearningOf: fit.Quantity, CVStdError: e.CVStdError}
	r := e.weigh(fit)
	v.Kind, v.Text = r.kind, headline(r.kind)+r.reason
	if fit.Checks.BlamesRows() {
		v.Text += " Check the rows in the warnings first, since these figures may rest on them."
	}
	if !r.final {
		helps, prospect := outlook(e.Learning)
		v.MoreDataHelps = helps
		v.Text += " " + prospect
	}
	return v
}

func headline(kind string) string {
	if kind == summary.NothingFound {
		return "Verdict: nothing was found. "
	}
	return "Verdict: " + kind + ". "
}

// ruling is a kind of verdict and its reason. It is final if the learning curve has nothing to add.
type ruling struct {
	kind, reason string
	final        bool
}

// weigh returns the first ruling that applies.
func (e Evidence) weigh(fit *summary.Fit) ruling {
	if e.CV.RSquared > 1-1e-12 {
		return ruling{summary.Sound, "It predicts held-out rows exactly.", true}
	}
	return cmp.Or(e.weighGap(fit), e.weighDoubts(fit), e.approve(fit))
}

// ratio is that of the held-out error to the training error.
func (e Evidence) ratio() float64 { return e.CV.RMSE / e.trainRMSE }

// useful reports whether the model clearly predicts better than the mean.
func (e Evidence) useful() bool { return e.CV.RMSE+e.CVStdError < meanRMSE(e.CV) }

// weighGap finds why the held-out error is far above the training error, if it is.
func (e Evidence) weighGap(fit *summary.Fit) ruling {
	wide := e.ratio() > muchWorse
	lean := 8*fit.Parameters <= float64(fit.Rows) // noise alone would then raise the held-out error by under 15%
	foldsRMSE := e.Learning[len(e.Learning)-1].TrainRMSE
	gap := e.contrast(fit) + distrust + " "
	switch {
	case wide && !e.shuffled && e.CV.RMSE > 2*e.responseSD: // drift alone would not take it so far past the mean
		return ruling{summary.OverFitted, "It swings wide in other periods or groups: its " + gap + e.restraint(fit), true}
	case wide && fit.Checks.Concerned(summary.Curvature) && (lean || !e.shuffled):
		reason := "Its residuals still follow a curve, and its " + gap + "A model with that shape should do better."
		return ruling{summary.UnderFitted, reason, true}
	case !e.shuffled && e.frugal && e.CV.RMSE > muchWorse*foldsRMSE:
		reason := fmt.Sprintf("Fitted to some periods or groups, its RMSE%s is %s on those and %s on others%s "+
			"It has too few parameters to have learned noise: something that it lacks changes between them, and more rows alone would not help.",
			units(fit), words.Number(foldsRMSE, 3), words.Number(e.CV.RMSE, 3), distrust)
		return ruling{summary.UnderFitted, reason, true}
	case wide && lean && fit.Checks.BlamesRows():
		return ruling{summary.Unproven, "It has few terms for its rows, yet its " + e.contrast(fit) + ".", true}
	case wide && (!e.Selected || e.useful() && !e.Earned):
		return ruling{summary.OverFitted, "It has learned some of the noise: its " + gap + e.restraint(fit), false}
	}
	return ruling{}
}

// weighDoubts finds any other reason not to call the model sound.
func (e Evidence) weighDoubts(fit *summary.Fit) ruling {
	const curve = "Its residuals still follow a curve, so a model with that shape should do better."
	curved := fit.Checks.Concerned(summary.Curvature)
	hopeful := e.shuffled && fit.Checks.NeighboursAlike()
	switch {
	case curved && hopeful:
		return ruling{summary.UnderFitted, curve + " " + onlyForGaps, true}
	case curved:
		return ruling{summary.UnderFitted, curve, false}
	case !e.useful() && e.CV.RSquared > 0.2:
		return ruling{summary.Unproven, e.explains() + ", but the folds differ so much that this may be chance.", false}
	case !e.useful() && fit.FP < chance:
		return ruling{summary.Unproven, "It fits its own rows beyond chance, but its error" + units(fit) +
			" on held-out rows is not clearly below that of their mean.", true}
	case !e.useful():
		return ruling{summary.NothingFound, "On held-out rows, the predictors do no better than the mean, beyond chance. " +
			"More rows could reveal only a weak effect; look for other predictors.", true}
	case hopeful:
		return ruling{summary.Unproven, onlyForGaps + " For a forecast or a new group, judge it with --time-ordered or --fold-column.", true}
	case e.Climbing:
		return ruling{summary.UnderFitted, "The most flexible candidate is clearly the best, so one more flexible still may do better.", false}
	case e.ratio() > 2*muchWorse && e.CV.RSquared < 0.9:
		return ruling{summary.Unproven, "No simpler candidate does as well, yet its " + e.contrast(fit) + distrust, false}
	}
	return ruling{}
}

func (e Evidence) approve(fit *summary.Fit) ruling {
	reason := e.explains()
	switch {
	case e.ratio() > muchWorse:
		reason += ", and no simpler candidate does as well. Its " + e.contrast(fit) + distrust
	case e.ratio() > aboutEqual:
		reason += ". Its " + e.contrast(fit) + "."
	default:
		reason += ", and does about as well on them as on its own."
	}
	if e.shuffled && e.dated {
		reason += " That holds between its first date and its last; judge a forecast with --time-ordered."
	}
	return ruling{kind: summary.Sound, reason: reason}
}

func (e Evidence) explains() string {
	return "It explains " + percent(e.CV.RSquared) + " of the variance of held-out rows"
}

func (e Evidence) contrast(fit *summary.Fit) string {
	return "error" + units(fit) + " on held-out rows is " + times(e.ratio()) + " that on its own rows"
}

// units names the quantity that errors are in, if the summary's own RMSE is on another scale.
func units(fit *summary.Fit) string {
	if fit.Quantity == "" {
		return ""
	}
	return " in " + fit.Quantity
}

const distrust = ", so trust only the held-out figure."

const onlyForGaps = "Each held-out row has neighbours like it among the training rows, so the held-out error holds only for filling gaps."

// restraint is the advice for an over-fitted model.
func (e Evidence) restraint(fit *summary.Fit) string {
	switch {
	case fit.Checks.WantsTerms():
		return "Yet its residuals show a pattern, so it needs other terms in place of some that it has."
	case e.Selected:
		return "Try a simpler candidate."
	case fit.Net != nil:
		return "A smaller net or a larger --ridge may do better."
	case fit.Chosen != nil:
		return "Fewer terms may do better."
	case fit.Ridge > 0 || fit.Lasso > 0:
		return "Fewer terms or a larger penalty may do better."
	}
	return "Fewer terms or a penalty may do better."
}

// meanRMSE returns the error of predicting the mean of the scored rows.
func meanRMSE(score summary.Score) float64 { return score.RMSE / math.Sqrt(1-score.RSquared) }

// percent rounds down, so that only a perfect fit has 100%.
func percent(share float64) string { return words.Number(math.Floor(1e4*share)/100, 4) + "%" }

func times(ratio float64) string {
	if ratio > 1000 {
		return "far above"
	}
	return words.Number(ratio, 2) + " times"
}

// Earned reports whether the best candidate beat a simpler one.
func Earned(table []summary.Candidate, best int) bool {
	return slices.ContainsFunc(table, func(c summary.Candidate) bool { return c.Parameters < table[best].Parameters })
}

// Climbing reports whether the best candidate is the most flexible of several, and nothing simpler comes near it.
func Climbing(table []summary.Candidate, best int) bool {
	for i, c := range table {
		if i != best && (c.Parameters >= table[best].Parameters || c.CVRMSE < 1.05*table[best].CVRMSE) {
			return false
		}
	}
	return len(table) > 3 && table[best].Simplest
}
