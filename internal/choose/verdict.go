package choose

import (
	"cmp"
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/summary"
)

const (
	// muchWorse is the ratio of two RMSEs that counts against a model, and aboutEqual one that is not worth a word.
	muchWorse, aboutEqual = 1.5, 1.15
	// chance is the p-value under which a finding is not put down to chance.
	chance = 0.001
)

// Verdict weighs the evidence. Its figures are those of the summary that it goes with.
func (e Evidence) Verdict(s *summary.Fit) *summary.Verdict {
	if len(e.Learning) == 0 {
		return nil
	}
	v := &summary.Verdict{Learning: e.Learning, LearningOf: s.Quantity, CVStdError: e.cvStdError}
	if e.deviance {
		v.LearningOf = "root mean deviance"
	}
	if e.pinball {
		v.LearningOf = summary.PinballLoss
	}
	r := e.weigh(s)
	v.Kind = r.kind
	v.Text = headline(r.kind) + r.reason
	if s.Checks.BlamesRows() {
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
func (e Evidence) weigh(s *summary.Fit) ruling {
	if e.explained > 1-1e-12 && s.Family != nil && s.Family.Separation != nil {
		return ruling{summary.Unproven, "Its terms separate the rows, so it has no finite estimates to judge; add --ridge auto.", true}
	}
	if e.explained > 1-1e-12 && e.robust {
		return ruling{summary.Sound, "It predicts most held-out rows exactly.", true}
	}
	if e.explained > 1-1e-12 {
		return ruling{summary.Sound, "It predicts held-out rows exactly.", true}
	}
	if e.forecasts {
		return e.weighForecast(s)
	}
	return cmp.Or(e.weighGap(s), e.weighOtherFaults(s), e.approve(s))
}

// ratio is that of the held-out error to the training error.
func (e Evidence) ratio() float64 { return e.cvError / e.trainError }

// useful reports whether the model clearly predicts better than the mean.
func (e Evidence) useful() bool { return e.cvError+e.cvStdError < e.errorOfConstant() }

// weighGap finds why the held-out error is far above the training error, if it is.
func (e Evidence) weighGap(s *summary.Fit) ruling {
	wide := e.ratio() > muchWorse
	fewTerms := 8*s.Parameters <= float64(s.Rows) // noise alone would then raise the held-out error by under 15%
	foldsError := e.Learning[len(e.Learning)-1].TrainRMSE
	gap := e.contrast(s) + trustHeldOut + " "
	switch {
	case wide && !e.shuffled && e.cvError > 2*e.meanError: // drift alone would not take it so far past the mean
		return ruling{summary.OverFitted, "It swings wide in other periods or groups: its " + gap + e.advice(s), true}
	case wide && s.Checks.Concerned(summary.Curvature) && (fewTerms || !e.shuffled):
		reason := "Its residuals still follow a curve, and its " + gap + "A model with that shape should do better."
		return ruling{summary.UnderFitted, reason, true}
	case !e.shuffled && e.parsimonious && e.cvError > muchWorse*foldsError:
		reason := fmt.Sprintf("Fitted to some periods or groups, its %s%s is %s on those and %s on others%s "+
			"It has too few parameters to have learned noise: something that it lacks changes between them, and more rows alone would not help.",
			e.errorName(), units(s), words.Number(foldsError, 3), words.Number(e.cvError, 3), trustHeldOut)
		return ruling{summary.UnderFitted, reason, true}
	case wide && fewTerms && s.Checks.BlamesRows():
		return ruling{summary.Unproven, "It has few terms for its rows, yet its " + e.contrast(s) + ".", true}
	case wide && (!e.Selected || e.useful() && !e.Earned):
		return ruling{summary.OverFitted, "It has learned some of the noise: its " + gap + e.advice(s), false}
	}
	return ruling{}
}

// weighOtherFaults finds any other reason not to call the model sound.
func (e Evidence) weighOtherFaults(s *summary.Fit) ruling {
	const curve = "Its residuals still follow a curve, so a model with that shape should do better."
	curved := s.Checks.Concerned(summary.Curvature)
	optimistic := e.shuffled && s.Checks.NeighboursAlike()
	switch {
	case curved && optimistic:
		return ruling{summary.UnderFitted, curve + " " + onlyForGaps, true}
	case curved:
		return ruling{summary.UnderFitted, curve, false}
	case !e.useful() && e.explained > 0.2:
		return ruling{summary.Unproven, e.explains() + ", but the folds differ so much that this may be chance.", false}
	case !e.useful() && s.FP < chance:
		return ruling{summary.Unproven, "It fits its own rows beyond chance, but its error" + units(s) +
			" on held-out rows is not clearly below that of " + e.constant("their") + ".", true}
	case !e.useful():
		return ruling{summary.NothingFound, "On held-out rows, the predictors do no better than " + e.constant("the") + ", beyond chance. " +
			"More rows could reveal only a weak effect; look for other predictors.", true}
	case optimistic:
		const advice = " For a forecast or a new group, judge it with --time-ordered or --fold-column."
		return ruling{summary.Unproven, onlyForGaps + advice, true}
	case e.Climbing:
		return ruling{summary.UnderFitted, "The most flexible candidate is clearly the best, so one more flexible still may do better.", false}
	case e.ratio() > 2*muchWorse && e.explained < 0.9:
		return ruling{summary.Unproven, "No simpler candidate does as well, yet its " + e.contrast(s) + trustHeldOut, false}
	}
	return ruling{}
}

func (e Evidence) approve(s *summary.Fit) ruling {
	reason := e.explains()
	switch {
	case e.ratio() > muchWorse:
		reason += ", and no simpler candidate does as well. Its " + e.contrast(s) + trustHeldOut
	case e.ratio() > aboutEqual:
		reason += ". Its " + e.contrast(s) + "."
	default:
		reason += ", and does about as well on them as on its own."
	}
	if e.shuffled && e.dated {
		reason += " That holds between its first date and its last; judge a forecast with --time-ordered."
	}
	return ruling{kind: summary.Sound, reason: reason}
}

func (e Evidence) explains() string {
	if e.pinball {
		return cmp.Or(e.subject, "It") + " removes " + percent(e.explained) + " of a constant's pinball loss on held-out rows"
	}
	text := cmp.Or(e.subject, "It") + " explains " + percent(e.explained) + " of the " + variation(e.deviance) + " of held-out rows"
	if e.robust {
		text += ", with the outliers capped"
	}
	return text
}

func variation(byDeviance bool) string {
	if byDeviance {
		return "deviance"
	}
	return "variance"
}

// errorName is what to call the size of an error.
func (e Evidence) errorName() string {
	if e.deviance || e.robust {
		return "error"
	}
	return "RMSE"
}

func (e Evidence) contrast(s *summary.Fit) string {
	return "error" + units(s) + " on held-out rows is " + times(e.ratio()) + " that on its own rows"
}

// units names the quantity that errors are in, if the summary's own RMSE is on another scale.
func units(s *summary.Fit) string {
	if s.Quantity == "" {
		return ""
	}
	return " in " + s.Quantity
}

const trustHeldOut = ", so trust only the held-out figure."

const onlyForGaps = "Each held-out row has neighbours like it among the training rows, so the held-out error holds only for filling gaps."

// advice is that for an over-fitted model.
func (e Evidence) advice(s *summary.Fit) string {
	switch {
	case s.Checks.WantsTerms():
		return "Yet its residuals show a pattern, so it needs other terms in place of some that it has."
	case e.Selected:
		return "Try a simpler candidate."
	}
	return cmp.Or(e.restraint, "Fewer terms may do better.")
}

// errorOfMean returns the size of the error of predicting the mean, given a model's and the share that it explains.
func errorOfMean(size, explained float64) float64 { return size / math.Sqrt(1-explained) }

// percent rounds down, so that only a perfect fit has 100%.
func percent(share float64) string { return words.Number(math.Floor(1e4*share)/100, 4) + "%" }

func times(ratio float64) string {
	if ratio > 1000 {
		return "far above"
	}
	return words.Number(ratio, 2) + " times"
}
