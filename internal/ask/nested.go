package ask

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// ErrNotNested is found in the error about two models that no test can compare.
var ErrNotNested = errors.New("the models are not nested")

var errOtherRows = fmt.Errorf("%w: they have as many rows, but not the same ones; fit both to one table", ErrNotNested)

// Nested tests whether the larger of two models does better, by the hypothesis that makes it the smaller.
// Under the classic covariance, that is the F of their sums of squares.
func Nested(small, large Subject) (summary.Tests, error) {
	if small.Layout.Smooths != nil || large.Layout.Smooths != nil {
		return summary.Tests{}, fmt.Errorf("%w: a model with smooths or random intercepts chooses its own penalties; "+
			"test the larger alone, which tests each term, or compare their held-out errors with select", ErrNotNested)
	}
	if small.Fit.Rank > large.Fit.Rank {
		small, large = large, small
	}
	t, err := large.newTester(summary.AboutModels)
	if err == nil && small.Parameters() == nil {
		_, err = small.newTester(summary.AboutModels)
	}
	if err = cmp.Or(err, checkAlike(small, large)); err != nil {
		return summary.Tests{}, err
	}
	if small.Layout.Curve != nil || large.Layout.Curve != nil {
		return t.compareSquares(small, large)
	}
	directions, err := within(small, large)
	if err != nil {
		return summary.Tests{}, err
	}
	every := make([]int, len(t.Coefficients))
	for j := range every {
		every[j] = j
	}
	equations := linear.Estimable(every, slices.Concat(t.Aliases, directions))
	if !accountsForErrors(small, large, equations) {
		return summary.Tests{}, errOtherRows
	}
	if equations == nil {
		return summary.Tests{}, fmt.Errorf("%w: they are one model, since neither adds anything to the other", ErrNotNested)
	}
	if small.Fit.StdErrors != "" && small.Fit.StdErrors != large.Fit.StdErrors {
		t.Warnings = append(t.Warnings, "the test uses the errors of the larger model, which was not fitted with --se "+small.Fit.StdErrors)
	}
	t.Smaller = small.Fit.Formula
	test := t.add(large.Fit.Formula, equations, nil)
	if large.Fit.Family != nil && large.Fit.StdErrors == "" {
		t.compareLikelihoods(test, small.Fit.Family, large.Fit.Family)
	}
	return t.Tests, nil
}

// checkAlike checks all that the summaries tell of two models' rows.
func checkAlike(small, large Subject) error {
	a, b := small.Fit, large.Fit
	var kinds [2]string
	if method(a) != method(b) {
		kinds = [2]string{a.Title, b.Title}
	}
	for _, part := range [][3]string{
		{"kinds", kinds[0], kinds[1]}, {"responses", a.Response, b.Response}, {"weights", a.Weights, b.Weights},
		{"quantiles", quantileOf(small), quantileOf(large)},
		{"known errors", a.Sigma, b.Sigma}, {"offsets", small.Layout.OffsetLabel(), large.Layout.OffsetLabel()},
		{"absorbed effects", absorbedNames(small.Layout), absorbedNames(large.Layout)},
	} {
		if part[1] != part[2] {
			return fmt.Errorf("%w: their %s differ, %s and %s; compare them by their held-out errors, with select",
				ErrNotNested, part[0], cmp.Or(part[1], "none"), cmp.Or(part[2], "none"))
		}
	}
	// Curves are compared by their sums of squares, which allows for a parameter that was fixed beforehand.
	stopped := func(c summary.Coefficient) bool {
		return c.Bound != "" && (c.Bound != "fixed" || small.Layout.Curve == nil)
	}
	if slices.ContainsFunc(slices.Concat(a.Coefficients, b.Coefficients), stopped) {
		return fmt.Errorf("%w: a coefficient lies on a bound, where the test does not hold; "+
			"test a hypothesis in a fit without the bound, or compare them by their held-out errors, with select", ErrNotNested)
	}
	if a.Rows != b.Rows {
		return fmt.Errorf("%w: they were fitted to different rows, %s and %s; fit both to the same ones, "+
			"as with --where '!is.na(x)' where only one has an x with gaps", ErrNotNested, words.Whole(a.Rows), words.Whole(b.Rows))
	}
	if a.Intercept == b.Intercept && math.Abs(a.ResponseSD-b.ResponseSD) > 1e-10*a.ResponseSD {
		return errOtherRows
	}
	for i, at := range design.Positions(small.Layout.PredictorInputs(), large.Layout.PredictorInputs()) {
		if at >= 0 && small.Layout.Inputs[i].Kind.Numeric() && small.Extents[i] != large.Extents[at] {
			return errOtherRows
		}
	}
	return nil
}

func quantileOf(s Subject) string {
	if s.Quantile() == 0 {
		return ""
	}
	return summary.QuantileLevel(s.Quantile())
}

func absorbedNames(l *design.Layout) string {
	var names []string
	for _, effect := range l.Absorbed {
		names = append(names, effect.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " + ")
}

// accountsForErrors reports whether the large model, held to some equations, has the small one's sum of squared errors.
// It has on the same rows, and on others only by a fluke. Only least squares can tell.
func accountsForErrors(small, large Subject, equations []linear.Combination) bool {
	l := large.Layout
	theory, moments := large.Theory(), large.Moments()
	if theory == nil || theory.Solution == nil || moments == nil {
		return true
	}
	classic := *large.Parameters()
	classic.Covariance = theory.Solution.Covariance(1, theory.ResidualDF)
	classic.Covariance.Couple(moments, l)
	framed, err := classic.Wald(equations)
	rise := math.Ldexp(framed.Hi, -2*l.TargetFrame().Exponent-l.WeightExponent)
	total := large.Fit.SSE / (large.Fit.RMSE * large.Fit.RMSE) * large.Fit.ResponseSD * large.Fit.ResponseSD
	return err != nil || !(math.Abs(small.Fit.SSE-large.Fit.SSE-rise) > 1e-9*small.Fit.SSE+1e-13*total)
}

// within returns each of the small model's columns as a combination of the large one's.
func within(small, large Subject) (directions []linear.Combination, err error) {
	own, positions := small.Parameters().Coefficients, positionsOf(large.Parameters().Coefficients)
	var unmatched []int
	for j, c := range own {
		if at, found := positions[c.Name]; found {
			directions = append(directions, linear.Only(at))
		} else if c.Combination != nil {
			unmatched = append(unmatched, j)
		}
	}
	var found []linear.Combination
	if unmatched != nil {
		found = expressCoefficients(small, large, unmatched)
	}
	if len(found) < len(unmatched) {
		return nil, fmt.Errorf("%w: %s lacks %s; add that term to it, or compare them by their held-out errors, with select",
			ErrNotNested, large.Fit.Formula, own[unmatched[len(found)]].Name)
	}
	return append(directions, found...), nil
}

// compareLikelihoods makes a test that of the likelihood ratio, as R's anova does for two fits of a family.
func (t *tester) compareLikelihoods(test *summary.Test, small, large *summary.Family) {
	t.Method = summary.LikelihoodRatio
	chiSquared := (small.Deviance - large.Deviance) / large.Dispersion
	if large.Name == family.NegBin { // each has its own θ, so their deviances do not compare
		chiSquared = 2 * (large.LogLikelihood - small.LogLikelihood)
	}
	t.conclude(test, max(chiSquared, 0))
}
