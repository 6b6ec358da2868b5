package choose

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/train"
	"github.com/regress/regress/internal/words"
	"github.com/regress/regress/summary"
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
	frugal     bool // the model has too few parameters to learn noise
}

// Gather returns the evidence on a candidate's fit to all the rows, but for what only its caller knows.
func Gather(ctx context.Context, e *train.Experiment, c *train.Candidate, fit *train.Fit, cv *train.Validation) (Evidence, error) {
	evidence := Evidence{
		CV: cv.Score, CVStdError: cv.StdError, trainRMSE: fit.RMSE, responseSD: fit.ResponseSD,
		shuffled: !e.InTime && e.Column == "", frugal: 50*fit.Parameters < float64(e.Tally.Rows),
	}
	if c.Design.Response.Steps != nil {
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
	kind, reason, final := e.weigh(fit)
	v.Kind, v.Text = kind, headline(kind)+reason
	if fit.Checks.BlamesRows() {
		v.Text += " Check the rows in the warnings first, since these figures may rest on them."
	}
	if !final {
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

// weigh returns a kind of verdict and its reason. It is final if the learning curve has nothing to add.
func (e Evidence) weigh(fit *summary.Fit) (kind, reason string, final bool) {
	full := e.Learning[len(e.Learning)-1]
	ratio := e.CV.RMSE / e.trainRMSE
	useful := e.CV.RMSE+e.CVStdError < meanRMSE(e.CV)
	curved := fit.Checks.Concerned(summary.Curvature)
	lean := 8*fit.Parameters <= float64(fit.Rows) // noise alone would then raise the held-out error by under 15%
	hopeful := e.shuffled && fit.Checks.NeighboursAlike()

	units := ""
	if fit.Quantity != "" {
		units = " in " + fit.Quantity
	}
	explains := "It explains " + percent(e.CV.RSquared) + " of the variance of held-out rows"
	contrast := "error" + units + " on held-out rows is " + times(ratio) + " that on its own rows"
	distrust := contrast + ", so trust only the held-out figure. "

	switch {
	case e.CV.RSquared > 1-1e-12:
		return summary.Sound, "It predicts held-out rows exactly.", true
	case !e.shuffled && ratio > muchWorse && e.CV.RMSE > 2*e.responseSD: // drift alone would not take it so far past the mean
		return summary.OverFitted, "It swings wide in other periods or groups: its " + distrust + e.restraint(fit), true
	case ratio > muchWorse && curved && (lean || !e.shuffled):
		return summary.UnderFitted, "Its residuals still follow a curve, and its " + distrust + "A model with that shape should do better.", true
	case !e.shuffled && e.frugal && e.CV.RMSE > muchWorse*full.TrainRMSE:
		reason = fmt.Sprintf("Fitted to some periods or groups, its RMSE%s is %s on those and %s on others, so trust only the held-out figure. ",
			units, words.Number(full.TrainRMSE, 3), words.Number(e.CV.RMSE, 3))
		return summary.UnderFitted, reason + "It has too few parameters to have learned noise: " +
			"something that it lacks changes between them, and more rows alone would not help.", true
	case ratio > muchWorse && fit.Checks.BlamesRows() && lean:
		return summary.Unproven, "It has few terms for its rows, yet its " + contrast + ".", true
	case ratio > muchWorse && (!e.Selected || useful && !e.Earned):
		return summary.OverFitted, "It has learned some of the noise: its " + distrust + e.restraint(fit), false
	case curved && hopeful:
		return summary.UnderFitted, "Its residuals still follow a curve, so a model with that shape should do better. " + onlyForGaps, true
	case curved:
		return summary.UnderFitted, "Its residuals still follow a curve, so a model with that shape should do better.", false
	case !useful && e.CV.RSquared > 0.2:
		return summary.Unproven, explains + ", but the folds differ so much that this may be chance.", false
	case !useful && fit.FP < chance:
		return summary.Unproven, "It fits its own rows beyond chance, but it does not clearly predict held-out rows" + units +
			" better than their mean does.", true
	case !useful:
		return summary.NothingFound, "On held-out rows, the predictors do no better than the mean, beyond chance. " +
			"More rows could reveal only a weak effect; look for other predictors.", true
	case hopeful:
		return summary.Unproven, onlyForGaps + " For a forecast or a new group, judge it with --time-ordered or --fold-column.", true
	case e.Climbing:
		return summary.UnderFitted, "The most flexible candidate is clearly the best, so one more flexible still may do better.", false
	case ratio > muchWorse:
		return summary.Sound, explains + ", and no simpler candidate does as well. Its " + contrast + ", so trust only the held-out figure.", false
	case ratio > aboutEqual:
		return summary.Sound, explains + ". Its " + contrast + ".", false
	}
	return summary.Sound, explains + ", and does about as well on them as on its own.", false
}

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
