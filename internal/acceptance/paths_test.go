package acceptance

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// pathCase is what testdata/paths/make.R recorded of glmnet on one table.
type pathCase struct {
	familyCase
	Table        string
	NoScale      bool
	Lassos, Held []float64
	Traces       map[string][]float64
	Fixed        []struct {
		Ridge, Lasso float64
		Estimates    []float64
	}
}

// longOutcomes is long enough for the folds to step from the sums of the whole.
func longOutcomes() string {
	var csv strings.Builder
	csv.WriteString("a,b,c,year,y\n")
	for i := int64(1); i <= 12000; i++ {
		uniform := func(k int64) float64 { return float64((i*i*k+i*(k*k+7))%10007) / 10007 }
		a, b := uniform(131), uniform(257)
		y := 0
		if uniform(521) < 0.1+0.6*a+0.2*b {
			y = 1
		}
		fmt.Fprintf(&csv, "%v,%v,%v,%d,%d\n", a, b, uniform(389), i%5, y)
	}
	return csv.String()
}

func eachPathCase(t *testing.T, test func(*testing.T, pathCase, func() table.Source, regress.Spec)) {
	t.Helper()
	sources := map[string]func() table.Source{
		"families": func() table.Source { return familyRows },
		"wide":     func() table.Source { return table.File("testdata/paths/wide.csv") },
		"long":     func() table.Source { return text(longOutcomes()) },
	}
	for _, c := range readJSON[[]pathCase](t, "testdata/paths/expected.json") {
		spec := c.spec("")
		spec.NoScale, spec.Checks = c.NoScale, regress.NoChecks
		t.Run(strings.Join([]string{c.Formula, string(c.Link), c.Weights}, " "), func(t *testing.T) { test(t, c, sources[c.Table], spec) })
	}
}

// toDigits compares two lists, on the scale of the largest that is wanted.
func toDigits(t *testing.T, what string, digits float64, got, want []float64) {
	t.Helper()
	scale := max(slices.Max(want), -slices.Min(want))
	for k := range want {
		if !(math.Abs(got[k]-want[k]) <= scale*math.Pow(10, -digits)) {
			t.Errorf("%s: [%d] is %v, want %v", what, k, got[k], want[k])
			return
		}
	}
}

func TestPenalisedFamiliesAgreeWithGlmnet(t *testing.T) {
	eachPathCase(t, func(t *testing.T, c pathCase, source func() table.Source, spec regress.Spec) {
		for _, want := range c.Fixed {
			spec.Ridge, spec.Lasso = regress.Lambda(want.Ridge), regress.Lambda(want.Lasso)
			got := c.each(t, fitSpec(t, source(), spec), func(c summary.Coefficient) float64 { return c.Estimate })
			toDigits(t, fmt.Sprint("ridge ", want.Ridge, ", lasso ", want.Lasso), 6, got, want.Estimates)
		}
	})
}

func TestLassoPathsAgreeWithGlmnet(t *testing.T) {
	eachPathCase(t, func(t *testing.T, want pathCase, source func() table.Source, spec regress.Spec) {
		spec.Lasso, spec.FoldColumn = regress.Auto(), "year"
		spec.Formula = strings.TrimSuffix(spec.Formula, " - year")
		m := fitSpec(t, source(), spec)
		path := m.History().Path
		n := min(len(path.Values), len(want.Lassos))
		if n < 25 {
			t.Fatalf("the path has only %d steps", n)
		}
		near(t, "the penalties", 1e-6, path.Values[:n], want.Lassos[:n]...)
		near(t, "the held-out deviances", 1e-5, path.CVMeanDeviance[:n], want.Held[:n]...)
		var got, traces []float64
		for _, term := range path.Terms {
			if trace := want.Traces[term.Term]; trace != nil {
				got, traces = append(got, term.Standardised[:n]...), append(traces, trace[:n]...)
			}
		}
		toDigits(t, "the traces", 5, got, traces)
		near(t, "the choice", 0, values(m.Summary().Lasso), path.Values[slices.Index(path.CVMeanDeviance, slices.Min(path.CVMeanDeviance))])
	})
}

// The optimum has a score of ridge·w for each standardised column, and of 0 for the intercept.
func TestARidgeHoldsSeparatedRows(t *testing.T) {
	x, y := values(-3, -2, -1, 1, 2, 3), values(0, 0, 0, 1, 1, 1)
	source := table.Columns(table.Numbers("x", x), table.Numbers("y", y))
	for _, ridge := range values(1, 1e-8) {
		m := fitSpec(t, source, regress.Spec{Formula: "y ~ x", Family: regress.Binomial, Ridge: regress.Lambda(ridge), NoScale: true})
		slope := coefficient(t, m.Summary(), "x").Estimate
		var score float64
		for _, x := range x[3:] {
			score += 2 * x / (1 + math.Exp(slope*x))
		}
		near(t, "the score", 1e-8, values(score), ridge*slope)
	}
}

func TestAVanishingPenaltyGivesTheFamilysOwnFit(t *testing.T) {
	eachFamilyCase(t, func(t *testing.T, want familyCase) {
		if strings.Contains(want.Formula, "|") {
			return
		}
		spec := want.spec("")
		spec.Ridge = regress.Lambda(1e-11)
		m := fitSpec(t, familyRows, spec)
		f := m.Summary().Family
		near(t, "estimates", 1e-6, want.each(t, m, func(c summary.Coefficient) float64 { return c.Estimate }), want.Estimates...)
		near(t, "the deviances and the dispersion", 1e-7, values(f.Deviance, f.NullDeviance, f.Dispersion), want.Statistics...)
		if len(want.Likelihood) > 0 {
			near(t, "the likelihood", 1e-8, values(f.LogLikelihood), want.Likelihood[0])
		}
		if len(want.Prediction) > 0 {
			m = must(regress.Read(strings.NewReader(saved(t, m))))(t)
			p := must(m.Predict(t.Context(), familyRows, regress.PredictOptions{Interval: regress.PredictionInterval}))(t)
			near(t, "prediction", 1e-6, slices.Concat(p.Low[:3], p.High[:3]), want.Prediction...)
		}
	})
}

func TestAChosenPenaltyGivesTheFitOfThatPenalty(t *testing.T) {
	eachFamilyCase(t, func(t *testing.T, c familyCase) {
		if strings.Contains(c.Formula, "|") {
			return
		}
		spec := c.spec("")
		spec.Ridge, spec.Checks = regress.Auto(), regress.NoChecks
		chosen := fitSpec(t, familyRows, spec)
		spec.Ridge = regress.Lambda(chosen.Summary().Ridge)
		estimate := func(c summary.Coefficient) float64 { return c.Estimate }
		toDigits(t, "estimates", 7, c.each(t, chosen, estimate), c.each(t, fitSpec(t, familyRows, spec), estimate))
	})
}

func TestPathsOfAwkwardModelsEnd(t *testing.T) {
	for _, spec := range []regress.Spec{
		{Formula: "amount ~ 0 + z + g", Family: regress.Gamma, Link: regress.Inverse, Ridge: regress.Auto()},
		{Formula: "rare ~ x + z", Family: regress.Binomial, Link: regress.Log, Lasso: regress.Auto(), Folds: 2},
		{Formula: "count ~ x + I(2 * x) + firm", Family: regress.Poisson, Ridge: regress.Auto(), Lasso: regress.Auto()},
		{Formula: "yes ~ x", Family: regress.Binomial, Lasso: regress.Lambda(1e308)},
	} {
		s := fitSpec(t, familyRows, spec).Summary()
		if !s.Solver.Converged || s.Family.Deviance > s.Family.NullDeviance*(1+1e-12) {
			t.Errorf("%s: %+v has a deviance of %v, from %v", spec.Formula, s.Solver, s.Family.Deviance, s.Family.NullDeviance)
		}
	}
}
