package acceptance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// smoothAnswers is what testdata/smooths/answers.R wrote.
type smoothAnswers struct {
	Mixed []struct {
		Formula, Weights               string
		Estimates, Errors, SDs, Fitted []float64
		DF, Denominators               []float64
	}
	Recoveries []struct {
		Term, Truth string
		SD, Error   float64
	}
	Counts struct{ Slope, Error, Deviance float64 }
}

func smoothRows() table.Source { return table.File("testdata/smooths/rows.csv") }

func quickFit(t *testing.T, source table.Source, formula string) *regress.Model {
	t.Helper()
	return fitSpec(t, source, regress.Spec{Formula: formula, Checks: regress.NoChecks})
}

func fittedOn(t *testing.T, m *regress.Model, source table.Source) []float64 {
	t.Helper()
	return must(m.Predict(t.Context(), source, regress.PredictOptions{}))(t).Values
}

func TestRandomInterceptsAgreeWithLme4(t *testing.T) {
	for _, want := range readJSON[smoothAnswers](t, "testdata/smooths/answers.json").Mixed {
		m := fitSpec(t, smoothRows(), regress.Spec{Formula: want.Formula, Weights: want.Weights})
		s := m.Summary()
		sds, estimates := values(s.ResidualSD), values()
		for _, smooth := range s.Smooths {
			sds = append(sds, smooth.SD)
		}
		for _, c := range s.Coefficients {
			estimates = append(estimates, c.Estimate)
		}
		slices.Sort(sds)
		near(t, want.Formula+": the SDs", 1e-5, sds, want.SDs...)
		near(t, want.Formula+": the estimates", 1e-5, estimates, want.Estimates...)
		near(t, want.Formula+": their errors", 1e-5, stdErrors(m), want.Errors...)
		near(t, want.Formula+": the fitted values", 1e-5, fittedOn(t, m, smoothRows())[:5], want.Fitted...)
		// A test goes by the covariance that is derived from the file.
		test := must(reloaded(t, m).Test("x = 0"))(t).Tests[0]
		near(t, want.Formula+": the error of x", 1e-5, values(test.StdError), want.Errors[slices.Index(terms(m), "x")])
	}
}

func TestRandomInterceptsHaveTheDegreesOfFreedomOfLmerTest(t *testing.T) {
	for _, want := range readJSON[smoothAnswers](t, "testdata/smooths/answers.json").Mixed {
		m := fitSpec(t, smoothRows(), regress.Spec{Formula: want.Formula, Weights: want.Weights})
		for j, c := range m.Summary().Coefficients {
			reach := distuv.StudentsT{Sigma: want.Errors[j], Nu: want.DF[j]}.Quantile(0.975)
			near(t, want.Formula+": "+c.Term, 1e-4, values(c.DF, c.High-c.Estimate), want.DF[j], reach)
		}
		// lmerTest makes a term's coefficients uncorrelated in another way.
		tests := must(reloaded(t, m).Test())(t).Tests
		for k, denominator := range want.Denominators {
			near(t, want.Formula+": the F of "+tests[k].Name, 1e-3, values(tests[k].ResidualDF), denominator)
		}
	}
}

// In a balanced split plot, a treatment of whole plots is tested exactly by the analysis of their means.
func TestATreatmentOfWholeLevelsIsTestedAsOnTheirMeans(t *testing.T) {
	const plots, rows = 9, 8
	rng := rand.New(rand.NewPCG(3, 3))
	own, means := make([]float64, plots), make([]float64, plots)
	for k := range own {
		own[k] = 2 * rng.NormFloat64()
	}
	split := csvOf("plot,feed,side,y", plots*rows, func(i int) []any {
		plot := i / rows
		y := own[plot] + float64(plot%3+i%2) + rng.NormFloat64()
		means[plot] += y / rows
		return []any{plot, fmt.Sprint("f", plot%3), fmt.Sprint("s", i%2), y}
	})
	whole := csvOf("feed,y", plots, func(plot int) []any { return []any{fmt.Sprint("f", plot%3), means[plot]} })
	mixed, plain := quickFit(t, text(split), "y ~ feed * side + (1 | plot)"), quickFit(t, text(whole), "y ~ feed")

	tests := must(mixed.Test())(t).Tests
	near(t, "the p of feed", 1e-5, values(tests[0].P), must(plain.Test())(t).Tests[0].P)
	near(t, "the denominators", 1e-5, values(tests[0].ResidualDF, tests[1].ResidualDF), plots-3, plots*rows-plots-3)

	options := regress.EffectOptions{Of: "feed"}
	got := must(mixed.AverageEffects(t.Context(), text(split), options))(t).Effects[0]
	want := must(plain.AverageEffects(t.Context(), text(whole), options))(t).Effects[0]
	near(t, "a difference", 1e-5, values(got.Low, got.High, got.P), want.Low, want.High, want.P)

	copies := csvOf("plot,feed,y", plots*rows, func(i int) []any { return []any{i / rows, fmt.Sprint("f", i/rows%3), means[i/rows]} })
	noiseless := quickFit(t, text(copies), "y ~ feed + (1 | plot)").Summary().Coefficients[1]
	near(t, "with no noise within a plot", 1e-4, values(noiseless.DF, noiseless.P), plots-3, plain.Summary().Coefficients[1].P)
}

func TestSmoothsRecoverKnownFunctionsAsMgcvDoes(t *testing.T) {
	const noises = 8
	recoveries := readJSON[smoothAnswers](t, "testdata/smooths/answers.json").Recoveries
	if testing.Short() {
		recoveries = recoveries[:6] // the curves
	}
	var predictors []table.Series
	for _, name := range []string{"x", "z", "skew"} {
		predictors = append(predictors, table.Numbers(name, valuesOf(t, name)))
	}
	for _, want := range recoveries {
		truth := valuesOf(t, want.Truth)
		var squares float64
		for e := 1; e <= noises; e++ {
			y := valuesOf(t, fmt.Sprintf("%s + %v * e%d", want.Truth, want.SD, e))
			rows := table.Columns(append(slices.Clip(predictors), table.Numbers("y", y))...)
			for r, fitted := range fittedOn(t, quickFit(t, rows, "y ~ "+want.Term), rows) {
				squares += (fitted - truth[r]) * (fitted - truth[r])
			}
		}
		if own := math.Sqrt(squares / float64(noises*len(truth))); own > 1.05*want.Error {
			t.Errorf("%s misses %s by %.4f, and mgcv by %.4f", want.Term, want.Truth, own, want.Error)
		}
	}
}

// valuesOf evaluates an expression on the rows, as the offset of a model that has nothing else.
func valuesOf(t *testing.T, expression string) []float64 {
	t.Helper()
	spec := regress.Spec{Formula: "y ~ offset(" + expression + ")", Bounds: "(Intercept) = 0", Checks: regress.NoChecks}
	return fittedOn(t, fitSpec(t, smoothRows(), spec), smoothRows())
}

func TestSmoothCountsAgreeWithMgcv(t *testing.T) {
	want := readJSON[smoothAnswers](t, "testdata/smooths/answers.json").Counts
	s := fitSpec(t, smoothRows(), regress.Spec{Formula: "count ~ z + s(x)", Family: regress.Poisson}).Summary()
	slope := s.Coefficients[1]
	near(t, "the slope, its error and the deviance", 0.015, values(slope.Estimate/want.Slope, slope.StdError/want.Error,
		s.Family.Deviance/want.Deviance), 1, 1, 1)
}

// simulated returns rows of a uniform x, a group of fifteen, and a response.
func simulated(rng *rand.Rand, n int, mean func(x float64) float64) table.Source {
	var x, g, y []float64
	for range n {
		at := rng.Float64()
		x, g = append(x, at), append(g, float64(rng.IntN(15)))
		y = append(y, mean(at)+rng.NormFloat64())
	}
	return table.Columns(table.Numbers("x", x), table.Numbers("g", g), table.Numbers("y", y))
}

func TestTestsOfSmoothsHoldTheirLevel(t *testing.T) {
	if testing.Short() {
		t.Skip("a simulation")
	}
	const fits = 400
	rng := rand.New(rand.NewPCG(7, 7))
	rejected := make([]float64, 2)
	for range fits {
		m := quickFit(t, simulated(rng, 150, func(float64) float64 { return 0 }), "y ~ s(x, k=12) + (1 | g)")
		for k, smooth := range m.Summary().Smooths {
			if smooth.P < 0.05 {
				rejected[k] += 1.0 / fits
			}
		}
	}
	if slices.Min(rejected) < 0.02 || slices.Max(rejected) > 0.085 { // three standard errors
		t.Errorf("tests at 5%% rejected %.3f of the true hypotheses", rejected)
	}
}

func TestBandsOfSmoothsCoverTheTruthAcrossTheCurve(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	truth := func(x float64) float64 { return 2 * math.Sin(7*x) * x }
	var grid []float64
	for i := range 20 {
		grid = append(grid, 0.025+0.05*float64(i))
	}
	const fits = 60
	var covered float64
	for range fits {
		m := quickFit(t, simulated(rng, 200, truth), "y ~ s(x)")
		options := regress.PredictOptions{Interval: regress.ConfidenceInterval}
		p := must(m.Predict(t.Context(), table.Columns(table.Numbers("x", grid)), options))(t)
		for i, x := range grid {
			if p.Low[i] <= truth(x) && truth(x) <= p.High[i] {
				covered += 1 / float64(fits*len(grid))
			}
		}
	}
	if covered < 0.92 || covered > 0.99 {
		t.Errorf("95%% bands covered %.3f", covered)
	}
}
