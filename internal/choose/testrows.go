package choose

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// testResult is a fit's error on test rows, beside what was expected of it.
type testResult struct {
	summary.Score
	// ratio is the test RMSE over the expected one.
	ratio float64
	// worse says that the ratio is large, beyond chance. The others compare the model with the test rows' own mean.
	worse, losesToMean, beatsMean bool
}

// byLoss returns a score with its loss in place of the squared error: the root of any mean deviance, and the share of it explained.
func byLoss(s *summary.Score) summary.Score {
	if s.Robust != nil {
		return summary.Score{Rows: s.Rows, RMSE: s.Robust.RMSE, RSquared: s.Robust.RSquared}
	}
	if s.Deviance == nil {
		return *s
	}
	return summary.Score{Rows: s.Rows, RMSE: math.Sqrt(s.Deviance.Mean), RSquared: s.Deviance.Explained}
}

// figures describes a test, and whatever in it falls short of the folds.
func (x testResult) figures(cv *summary.Score) string {
	name := "RMSE"
	size, ratio := x.RMSE, x.ratio
	share, of := "its R² is", ""
	if cv.Robust != nil {
		name, share = "robust RMSE", "its robust R² is"
	}
	if cv.Deviance != nil {
		name = "mean deviance"
		size, ratio = size*size, ratio*ratio
		share, of = "it explains a share of", " of their deviance"
	}
	text := fmt.Sprintf("On the %s, its %s is %s", words.Count(x.Rows, "test row"), name, words.Number(size, 4))
	if x.ratio > aboutEqual {
		text += ", " + times(ratio) + " the cross-validated one"
	}
	if x.RSquared < byLoss(cv).RSquared-0.1 {
		text += ", and " + share + " " + words.Number(x.RSquared, 4) + of
	}
	return text
}

func compareWithTest(s *summary.Fit) testResult {
	expected, rows := expectedRMSE(s)
	x := testResult{Score: byLoss(s.Test)}
	x.ratio = x.RMSE / expected
	if s.Quantity == "" && s.Family == nil && x.RMSE <= 1e-9*s.ResponseSD || x.RSquared > 1-1e-12 { // both errors are rounding
		x.ratio = 1
	}
	expectedR2 := s.AdjRSquared
	if s.CV != nil {
		expectedR2 = byLoss(s.CV).RSquared
	}
	tested := float64(x.Rows)
	perRow := dfPerRow(s.Verdict, expected, rows)
	large := x.ratio > muchWorse || x.ratio > aboutEqual && x.RSquared < expectedR2/2
	x.worse = large && linear.FTail(min(x.ratio*x.ratio, 1e100), perRow*tested, max(perRow*rows, 1)) < chance
	others := tested - 1 // the degrees of freedom of the test rows' variance
	if others >= 2 {
		unexplained := (1 - x.RSquared) * others / tested
		stdError := 2 * math.Sqrt(expectedR2/tested) // a bound on that of R²
		belowMean := unexplained > 1 && linear.FTail(unexplained, others/2, others/2) < chance
		x.losesToMean = belowMean || x.RSquared < 0 && expectedR2 > 4*stdError
		x.beatsMean = x.RSquared > 0.2 && linear.FTail(1/unexplained, others, others) < 10*chance
	}
	return x
}

// dfPerRow returns the degrees of freedom that a row adds to a mean square. That
// is 1 for normal errors, and less under heavy tails, as the spread between the folds shows.
func dfPerRow(v *summary.Verdict, rmse, rows float64) float64 {
	const least, most = 0.15, 0.5
	if v == nil || v.CVStdError == 0 {
		return most
	}
	relative := v.CVStdError / rmse
	return min(max(1/(2*relative*relative*rows), least), most)
}

// expectedRMSE returns the error to expect of new rows, in the response's own units or else NaN, and the rows that it rests on.
func expectedRMSE(s *summary.Fit) (rmse, rows float64) {
	n := float64(s.Rows)
	switch {
	case s.CV != nil:
		return byLoss(s.CV).RMSE, float64(s.CV.Rows)
	case s.Family != nil && s.Net != nil:
		return math.Sqrt(s.HeldOutDeviance()), n
	case s.Family != nil:
		return math.Sqrt(s.Family.MeanDeviance * (n + s.Parameters) / (n - s.Parameters)), n - s.Parameters
	case s.Quantity != "":
		return math.NaN(), n
	case s.Robust != nil: // outliers raise a capped error by as much as this
		return muchWorse * s.Robust.Scale, n - s.Parameters
	case math.IsNaN(s.ResidualSD): // it has no degrees of freedom to correct its own error by
		return s.HeldOutRMSE(), n
	}
	return s.RMSE * math.Sqrt((n+s.Parameters)/(n-s.Parameters)), n - s.Parameters // Akaike's final prediction error
}

// FailsTest reports whether a fit does far worse on its test rows than it should, or worse than their mean.
func FailsTest(s *summary.Fit) bool {
	if s.Test == nil {
		return false
	}
	if s.Test.Pinball != nil {
		return compareQuantile(s).failed()
	}
	x := compareWithTest(s)
	return x.worse || x.losesToMean
}

// WithTest returns a fit's summary with the score of some test rows, if there are any, and the verdict that follows.
func WithTest(s summary.Fit, test *summary.Sample) summary.Fit {
	if test != nil && test.Score != nil {
		s.Test = test.Score
		s.Verdict = HeedTest(&s)
	}
	return s
}

// HeedTest returns a fit's verdict in the light of its test, in place of any earlier test.
func HeedTest(s *summary.Fit) *summary.Verdict {
	if s.Verdict == nil || s.CV == nil {
		return s.Verdict
	}
	v := untested(s.Verdict)
	if s.Test.Pinball != nil {
		return compareQuantile(s).heed(v)
	}
	x := compareWithTest(s)
	figures := x.figures(s.CV)
	switch {
	case x.worse:
		reason := figures + ". Unless they hold a slip, they differ from the training rows in a way that it does not follow. " +
			"For rows like them, trust only the test figure."
		if v.Kind == summary.OverFitted {
			reason = figures + ", so trust only the test figure. The folds, too, found it over-fitted."
		}
		return overrule(v, summary.FailedTest, reason)
	case x.losesToMean && v.Kind == summary.Sound:
		return overrule(v, summary.Unproven, figures+". The folds found it sound, but there it does worse than the test rows' own mean.")
	case x.beatsMean && v.Kind == summary.NothingFound:
		return overrule(v, summary.Unproven, "On the folds it does no better than the mean, beyond chance, yet it explains "+
			percent(x.RSquared)+" of the "+variation(s.Family != nil)+" of the test rows. More rows would settle it.")
	case v.Kind == summary.Sound && (x.ratio > muchWorse || x.RSquared < 0):
		v.Text += " " + figures + ", which on so few rows may be chance."
	default:
		v.Text += " " + figures + "."
	}
	return v
}

// Untestable returns the verdict on a model that has no value on some test rows.
func Untestable(v *summary.Verdict) *summary.Verdict {
	if v == nil {
		return nil
	}
	const reason = "It has no prediction for some of the test rows. Choose a candidate that has a test error."
	return overrule(untested(v), summary.FailedTest, reason)
}

// untested returns a copy of a verdict as the folds alone gave it, which it also keeps.
func untested(v *summary.Verdict) *summary.Verdict {
	copied := *v
	if v.Untested == nil {
		copied.Untested = &summary.Judgement{Kind: v.Kind, MoreDataHelps: v.MoreDataHelps, Text: v.Text}
	}
	copied.Kind = copied.Untested.Kind
	copied.MoreDataHelps = copied.Untested.MoreDataHelps
	copied.Text = copied.Untested.Text
	return &copied
}

func overrule(v *summary.Verdict, kind, reason string) *summary.Verdict {
	v.Kind = kind
	v.MoreDataHelps = false
	v.Text = headline(kind) + reason
	return v
}
