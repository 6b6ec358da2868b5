package choose

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// toPinball squares the sizes, which are roots of mean losses. A pinball loss is in the response's own units as it is.
func (e *Evidence) toPinball() {
	e.pinball = true
	e.cvStdError *= 2*e.cvError + e.cvStdError
	sizes := []*float64{&e.cvError, &e.trainError, &e.meanError}
	for i := range e.Learning {
		sizes = append(sizes, &e.Learning[i].TrainRMSE, &e.Learning[i].CVRMSE)
	}
	for _, size := range sizes {
		*size *= *size
	}
}

// errorOfConstant returns the held-out error of a model with no terms.
func (e Evidence) errorOfConstant() float64 {
	if e.pinball {
		return e.cvError / (1 - e.explained)
	}
	return errorOfMean(e.cvError, e.explained)
}

// constant names that model. A mean takes the given article.
func (e Evidence) constant(article string) string {
	if e.pinball {
		return "a constant"
	}
	return article + " mean"
}

// quantileTest is how the fit of a quantile fared on test rows.
type quantileTest struct {
	*summary.Score
	// ratio is the test's loss over the expected one, or NaN if none is known.
	ratio float64
	// worse says that it is large, and misplaced that the share of the rows below the fit is far from the quantile, both beyond chance.
	worse, misplaced bool
}

func (x quantileTest) failed() bool { return x.worse || x.misplaced }

func compareQuantile(s *summary.Fit) quantileTest {
	x, test := quantileTest{Score: s.Test, ratio: math.NaN()}, s.Test.Pinball
	n, tested := float64(s.Rows), float64(s.Test.Rows)
	expected := s.Quantile.Below + s.Quantile.On // which ties may put well above the quantile
	switch {
	case s.CV != nil:
		x.ratio, expected = test.Mean/s.CV.Pinball.Mean, s.CV.Pinball.Below
	case s.Quantity == "":
		x.ratio = test.Mean / s.Quantile.Pinball
	}
	if test.PseudoRSquared > 1-1e-12 { // both losses are rounding
		x.ratio = 1
		return x
	}
	// Much of the loss comes from the few rows beyond the quantile, so they count as its degrees of freedom.
	rarer := min(test.Quantile, 1-test.Quantile)
	x.worse = x.ratio > muchWorse && linear.FTail(min(x.ratio, 1e100), max(rarer*tested, 1), max(rarer*(n-s.Parameters), 1)) < chance

	// The share is uncertain in the test rows, and in those that placed the fit. Its arcsine has the same variance anywhere.
	nearest := min(max(test.Below, min(expected, test.Quantile)), max(expected, test.Quantile))
	angle := func(share float64) float64 { return 2 * math.Asin(math.Sqrt(min(share, 1))) }
	z := math.Abs(angle(test.Below)-angle(nearest)) / math.Sqrt(1/tested+1/n)
	x.misplaced = s.Weights == "" && math.Abs(test.Below-nearest) > rarer/2 && 2*distuv.UnitNormal.Survival(z) < chance/10
	return x
}

// heed adds the test to a verdict.
func (x quantileTest) heed(v *summary.Verdict) *summary.Verdict {
	figures := fmt.Sprintf("On the %s, its pinball loss is %s", words.Count(x.Rows, "test row"), words.Number(x.Pinball.Mean, 4))
	if x.ratio > aboutEqual {
		figures += ", " + times(x.ratio) + " the cross-validated one"
	}
	figures += fmt.Sprintf(", and %s lie at or below their predictions", percent(x.Pinball.Below))
	if x.misplaced {
		figures += ", where " + percent(x.Pinball.Quantile) + " should"
	}
	if x.failed() {
		return overrule(v, summary.FailedTest, figures+". They differ from the training rows in a way that it does not follow. "+
			"For rows like them, trust only the test figures.")
	}
	v.Text += " " + figures + "."
	return v
}
