package acceptance

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

var familyRows = table.File("testdata/families/rows.csv")

// familyCase is what testdata/families/make.R recorded of one fit.
type familyCase struct {
	Formula, Weights, Trials string
	Family                   regress.Family
	Link                     regress.Link

	Terms                                      []string
	Estimates, Classic, P, HC1, HC3, Clustered []float64
	Statistics, Likelihood, Theta              []float64
	Means, Confidence, Prediction, Wald, Slope []float64
}

func (c familyCase) spec(se string) regress.Spec {
	return regress.Spec{Formula: c.Formula, Family: c.Family, Link: c.Link, Weights: c.Weights, Trials: c.Trials, StdErrors: se}
}

// each returns a figure of each of the case's terms.
func (c familyCase) each(t *testing.T, m *regress.Model, figure func(summary.Coefficient) float64) (figures []float64) {
	t.Helper()
	for _, term := range c.Terms {
		figures = append(figures, figure(coefficient(t, m.Summary(), term)))
	}
	return figures
}

func eachFamilyCase(t *testing.T, test func(*testing.T, familyCase)) {
	t.Helper()
	for _, c := range readJSON[[]familyCase](t, "testdata/families/expected.json") {
		t.Run(strings.Join([]string{c.Formula, string(c.Family), string(c.Link), c.Weights}, " "), func(t *testing.T) { test(t, c) })
	}
}

func TestFamiliesAgreeWithR(t *testing.T) {
	eachFamilyCase(t, func(t *testing.T, want familyCase) {
		m := fitSpec(t, familyRows, want.spec(""))
		s := m.Summary()
		f := s.Family
		near(t, "estimates", 1e-8, want.each(t, m, func(c summary.Coefficient) float64 { return c.Estimate }), want.Estimates...)
		near(t, "p", 1e-5, want.each(t, m, func(c summary.Coefficient) float64 { return c.P }), want.P...)
		near(t, "the deviances and the dispersion", 1e-8, values(f.Deviance, f.NullDeviance, f.Dispersion), want.Statistics...)
		if len(want.Likelihood) == 0 {
			want.Likelihood = values(nan, nan, nan)
		}
		near(t, "the likelihood", 1e-10, values(f.LogLikelihood, s.AIC, s.BIC), want.Likelihood...)
		if len(want.Theta) > 0 {
			near(t, "theta", 1e-9, values(f.Theta), want.Theta[0])
			near(t, "its error", 1e-3, values(f.ThetaStdError), want.Theta[1]) // R's is from a step before the last
		}
	})
}

func TestFamilyErrorsAgreeWithSandwich(t *testing.T) {
	eachFamilyCase(t, func(t *testing.T, want familyCase) {
		for se, errors := range map[string][]float64{
			"": want.Classic, "hc1": want.HC1, "hc3": want.HC3, "cluster:firm": want.Clustered,
		} {
			m := fitSpec(t, familyRows, want.spec(se))
			near(t, "the errors "+se, 1e-8, want.each(t, m, func(c summary.Coefficient) float64 { return c.StdError }), errors...)
		}
	})
}

func TestFamilyPredictionsAgreeWithR(t *testing.T) {
	eachFamilyCase(t, func(t *testing.T, want familyCase) {
		m := must(regress.Read(strings.NewReader(saved(t, fitSpec(t, familyRows, want.spec(""))))))(t)
		p := must(m.Predict(t.Context(), familyRows, regress.PredictOptions{Interval: regress.ConfidenceInterval}))(t)
		near(t, "means", 1e-9, p.Values[:3], want.Means...)
		near(t, "confidence", 1e-8, slices.Concat(p.Low[:3], p.High[:3]), want.Confidence...)
		if len(want.Prediction) > 0 {
			p = must(m.Predict(t.Context(), familyRows, regress.PredictOptions{Interval: regress.ClassicInterval}))(t)
			near(t, "prediction", 1e-8, slices.Concat(p.Low[:3], p.High[:3]), want.Prediction...)
		}
		score := must(m.Score(t.Context(), familyRows, regress.ScoreOptions{}))(t)
		near(t, "the mean deviance", 1e-10, values(score.Deviance.Mean), m.Summary().Family.MeanDeviance)
	})
}

func TestFamilyTestsAndEffectsAgreeWithCarAndMarginaleffects(t *testing.T) {
	eachFamilyCase(t, func(t *testing.T, want familyCase) {
		m := fitSpec(t, familyRows, want.spec(""))
		tests := must(m.Test())(t)
		var chiSquared []float64
		for _, test := range tests.Tests {
			if !math.IsInf(tests.ResidualDF, 1) {
				test.Statistic *= float64(test.DF)
			}
			chiSquared = append(chiSquared, test.Statistic)
		}
		slices.Sort(chiSquared)
		slices.Sort(want.Wald)
		near(t, "Wald's χ²", 1e-7, chiSquared, want.Wald...)
		of := want.Terms[slices.IndexFunc(want.Terms, func(term string) bool { return term == "x" || term == "z" })]
		slope := must(m.AverageEffects(t.Context(), familyRows, regress.EffectOptions{Of: of}))(t).Effects[0]
		near(t, "the mean slope", 1e-4, values(slope.Estimate, slope.StdError), want.Slope...) // R differences numerically
	})
}

func TestAbsorbedFamiliesAgreeWithFixest(t *testing.T) {
	type peer struct {
		familyCase
		SE             string
		Rows           int64
		Errors         []float64
		Deviance, Mean float64
		First          int
	}
	for _, want := range readJSON[[]peer](t, "testdata/families/absorbed.json") {
		t.Run(want.Formula+" "+want.SE, func(t *testing.T) {
			m := must(regress.Read(strings.NewReader(saved(t, fitSpec(t, familyRows, want.spec(want.SE))))))(t)
			s := m.Summary()
			near(t, "estimates", 1e-9, want.each(t, m, func(c summary.Coefficient) float64 { return c.Estimate }), want.Estimates...)
			near(t, "errors", 1e-8, want.each(t, m, func(c summary.Coefficient) float64 { return c.StdError }), want.Errors...)
			near(t, "the rows and the deviance", 1e-10, values(float64(s.Rows), s.Family.Deviance), float64(want.Rows), want.Deviance)
			if len(want.Likelihood) > 0 {
				near(t, "the likelihood", 1e-10, values(s.Family.LogLikelihood), want.Likelihood...)
			}
			p := must(m.Predict(t.Context(), familyRows, regress.PredictOptions{}))(t)
			near(t, "a mean", 1e-8, p.Values[want.First:][:1], want.Mean)
			score := must(m.Score(t.Context(), familyRows, regress.ScoreOptions{}))(t)
			if want.Weights == "" { // the rows that were left out are predicted perfectly
				near(t, "the deviance of all the rows", 1e-8, values(400*score.Deviance.Mean), want.Deviance)
			}
		})
	}
}

func TestGaussianKeepsASelectToLeastSquares(t *testing.T) {
	rows := csvOf("x,y", 40, func(i int) []int { return []int{i, (i*i + i/9) % 2} })
	for family, binomial := range map[regress.Family]bool{"": true, regress.Gaussian: false} {
		m, _, err := regress.Select(t.Context(), text(rows), regress.Spec{Formula: "y ~ x", Family: family}, regress.Candidates{})
		if got := must(m, err)(t).Summary().Family != nil; got != binomial {
			t.Errorf("under the family %q, the best model is binomial: %v", family, got)
		}
	}
}

func TestGaussianTakesItsOwnLinkAndNoTexts(t *testing.T) {
	plain := fitSpec(t, familyRows, regress.Spec{Formula: "amount ~ x"})
	named := fitSpec(t, familyRows, regress.Spec{Formula: "amount ~ x", Family: regress.Gaussian, Link: regress.Identity})
	near(t, "the SSE", 0, values(named.Summary().SSE), plain.Summary().SSE)
	_, err := regress.Fit(t.Context(), familyRows, regress.Spec{Formula: "answer ~ x", Family: regress.Gaussian})
	fails(t, err, "gaussian", "is text")
}

func TestAVerdictGivesTheTermsNoCreditForAnOffset(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	rows := csvOf("y,noise,exposure", 600, func(int) []int {
		exposure := 1 + rng.IntN(40)
		count := 0
		for range 10 * exposure {
			if rng.IntN(10) == 0 {
				count++
			}
		}
		return []int{count, rng.IntN(100), exposure}
	})
	for _, spec := range []regress.Spec{
		{Formula: "y ~ noise + offset(exposure)", Folds: 5},
		{Formula: "y ~ noise + offset(log(exposure))", Folds: 5, Family: regress.Poisson},
	} {
		s := must(regress.Fit(t.Context(), text(rows), spec))(t).Summary()
		if s.Verdict.Kind != summary.NothingFound {
			t.Errorf("%s: %s", spec.Formula, s.Verdict.Text)
		}
		if !strings.Contains(s.Equation(), " + offset(") {
			t.Errorf("%s: the equation %s lacks its offset", spec.Formula, s.Equation())
		}
	}
	logged := fitSpec(t, text(rows), regress.Spec{Formula: "log(y + 1) ~ noise + offset(log(exposure + 1))", Folds: 5})
	mentions(t, logged.Summary().Verdict.Text, "With its offset, it explains")
}
