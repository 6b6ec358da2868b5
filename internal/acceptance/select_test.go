package acceptance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// pairRows returns rows of two normal predictors, a and b, and a response.
func pairRows(seed uint64, rows int, response func(rng *rand.Rand, a, b float64) float64) string {
	rng := rand.New(rand.NewPCG(seed, 31))
	return csvOf("a,b,y", rows, func(int) []any {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		return []any{a, b, response(rng, a, b)}
	})
}

func candidate(t *testing.T, s summary.Selection, is func(summary.Candidate) bool) summary.Candidate {
	t.Helper()
	i := slices.IndexFunc(s.Candidates, is)
	if i < 0 {
		t.Fatalf("no candidate is as it should be:\n%v", s)
	}
	return s.Candidates[i]
}

func coverageOf(t *testing.T, m *regress.Model, rows table.Source) float64 {
	t.Helper()
	return *must(m.Score(t.Context(), rows, regress.ScoreOptions{}))(t).Coverage
}

func isBest(c summary.Candidate) bool     { return c.Best }
func isReadable(c summary.Candidate) bool { return c.Readable }

func TestSelectTunesNoNetWhereAFormulaServes(t *testing.T) {
	slow(t)
	csv := pairRows(1, 400, func(rng *rand.Rand, a, b float64) float64 { return math.Sin(3*a) + b + rng.NormFloat64()/4 })
	_, s := selectOf(t, text(csv), regress.Spec{}, regress.Candidates{})
	tuned := func(c summary.Candidate) bool { return c.Hidden != nil && !c.Dropped }
	if slices.ContainsFunc(s.Candidates, tuned) || s.Best.Smooths == nil || s.Best.CV.RMSE > 0.3 {
		t.Errorf("the effects are smooth and add up, and the noise is 0.25:\n%v", s)
	}
}

func TestSelectTunesNetsAndNamesAReadableModel(t *testing.T) {
	slow(t)
	response := func(rng *rand.Rand, a, b float64) float64 {
		return 2*math.Sin(2*a)*math.Tanh(2*b) + math.Copysign(0.5, a-0.3) + rng.NormFloat64()/4
	}
	csv, test := pairRows(2, 120, response), pairRows(3, 2000, response)
	spec := regress.Spec{Folds: 3, Test: text(test)}
	m, s := selectOf(t, text(csv), spec, regress.Candidates{})
	readable := candidate(t, s, isReadable)
	if s.Best.Test.RMSE > 0.7*readable.TestRMSE || coverageOf(t, m, text(test)) < 0.92 {
		t.Errorf("got\n%v", s)
	}
	mentions(t, s.String(), "--readable")
	again := must(regress.Read(strings.NewReader(saved(t, m))))(t)
	near(t, "after saving", 0, predict(t, again, csv), predict(t, m, csv)...)

	spec.Test = table.Source{}
	_, s = selectOf(t, text(csv), spec, regress.Candidates{Readable: true})
	if s.Best.Formula != readable.Formula || candidate(t, s, isBest).Name != readable.Name {
		t.Errorf("%s was named, and then the choice is\n%v", readable.Name, s)
	}
}

func TestReadableNeedsACandidateThatIsNoNet(t *testing.T) {
	_, _, err := regress.Select(t.Context(), text(base), regress.Spec{Hidden: []int{4}}, regress.Candidates{Readable: true})
	fails(t, err, "Candidates.Readable", "Spec.Hidden")
}

func TestSelectProposesTheFamilyThatSuits(t *testing.T) {
	poisson := func(rng *rand.Rand, mean float64) (count float64) {
		for wait := rng.ExpFloat64(); wait < mean; wait += rng.ExpFloat64() {
			count++
		}
		return count
	}
	for family, draw := range map[string]func(rng *rand.Rand, mean float64) float64{
		"poisson":     poisson,
		"negbin":      func(rng *rand.Rand, mean float64) float64 { return poisson(rng, 3*mean*rng.ExpFloat64()) },
		"gamma":       func(rng *rand.Rand, mean float64) float64 { return mean * (0.5 + rng.Float64()) },
		"tweedie:1.5": func(rng *rand.Rand, mean float64) float64 { return poisson(rng, mean) * (1 + rng.Float64()) },
		"":            func(rng *rand.Rand, mean float64) float64 { return mean + rng.NormFloat64() },
	} {
		csv := pairRows(4, 300, func(rng *rand.Rand, a, b float64) float64 { return draw(rng, math.Exp(1+0.7*a-0.4*b)) })
		_, s := selectOf(t, text(csv), regress.Spec{Folds: 4, Test: text(csv)}, regress.Candidates{Readable: true})
		last := s.Candidates[len(s.Candidates)-1]
		if last.Family != family {
			t.Errorf("want %q in\n%v", family, s)
		}
		if family == "" {
			continue
		}
		own := candidate(t, s, func(c summary.Candidate) bool { return c.Family == family })
		alone := fitSpec(t, text(csv), regress.Spec{Formula: own.Formula, Family: regress.Family(family), Folds: 4}).Summary()
		near(t, "the held-out RMSE under "+family, 1e-3, values(own.CVRMSE), alone.CV.RMSE)
	}
}

func TestTheWinnersErrorAllowsForItsLuck(t *testing.T) {
	slow(t)
	const seeds = 100
	response := func(rng *rand.Rand, a, _ float64) float64 { return a + rng.NormFloat64() }
	formulas := []string{
		"y ~ 1", "y ~ a", "y ~ b", "y ~ a + b", "y ~ a * b",
		"y ~ a + abs(b)", "y ~ a + abs(a)", "y ~ tanh(a)", "y ~ a + sin(3*b)",
	}
	test := pairRows(0, 1000, response)
	var raw, reported, covered float64 // the first two as the mean logarithm of their ratio to the truth
	for seed := range uint64(seeds) {
		spec := regress.Spec{Test: text(test), Checks: regress.NoChecks}
		m, s := selectOf(t, text(pairRows(1+seed, 20, response)), spec, regress.Candidates{Formulas: formulas})
		raw += math.Log(candidate(t, s, isBest).CVRMSE/s.Best.Test.RMSE) / seeds
		reported += math.Log(s.Best.CV.RMSE/s.Best.Test.RMSE) / seeds
		covered += coverageOf(t, m, text(test)) / seeds
	}
	if raw > -0.07 || math.Abs(reported) > 0.05 || math.Abs(covered-0.95) > 0.015 {
		t.Errorf("the least error is off by %.3f, the reported one by %.3f, and the intervals cover %.3f", raw, reported, covered)
	}
}

func TestALongTableIsJudgedOnASampleFirst(t *testing.T) {
	slow(t)
	for _, n := range []int{100_000, 100_001} {
		rng := rand.New(rand.NewPCG(5, 5))
		csv := csvOf("x,g,y", n, func(i int) []any {
			x, g := rng.IntN(100), fmt.Sprint("g", i%2)
			if i > n-6 { // levels that a sample may lack
				g = fmt.Sprint("rare", n-i)
			}
			return []any{x, g, (x-50)*(x-50)*(1+i%2)/100 + rng.IntN(9)}
		})
		spec := regress.Spec{Test: text("x,g,y\n" + strings.Join(strings.Fields(csv)[n-20:], "\n")), Checks: regress.NoChecks}
		_, s := selectOf(t, text(csv), spec, regress.Candidates{Readable: true})
		for _, c := range s.Candidates {
			if c.Ridge > 0 || c.Lasso > 0 || c.Family != "" || !c.Best && c.Parameters > 10 {
				continue
			}
			tolerance := 1e-6
			if c.Dropped {
				tolerance = 0.02
			}
			alone := fitSpec(t, text(csv), regress.Spec{Formula: c.Formula, Folds: 10, Checks: regress.NoChecks}).Summary()
			near(t, c.Name, tolerance, values(c.CVRMSE), alone.CV.RMSE)
		}
		if s.Candidates[0].Dropped != (n > 100_000) || s.Best.CV.Rows != int64(n) || math.IsNaN(s.Candidates[1].TestRMSE) {
			t.Errorf("on %d rows:\n%v", n, s)
		}
	}
}

func TestSelectShrinksALargeCategoryOrGivesItSlopes(t *testing.T) {
	slow(t)
	for _, c := range []struct {
		levels, each int
		slopes       float64
		want         string
	}{{400, 4, 0, "(1 | g)"}, {900, 4, 0, "(1 | g)"}, {400, 20, 3, "* g"}} {
		rng := rand.New(rand.NewPCG(3, 3))
		csv := csvOf("x,g,y", c.levels*c.each, func(i int) []string {
			x, g := rng.NormFloat64(), float64(i%c.levels)
			return []string{fmt.Sprint(x), fmt.Sprint("g", g), fmt.Sprint(x + math.Sin(g) + c.slopes*math.Cos(g)*x + rng.NormFloat64())}
		})
		m, s := selectOf(t, text(csv), regress.Spec{Formula: "y ~ x + g"}, regress.Candidates{Readable: true})
		ridge := slices.ContainsFunc(s.Candidates, func(c summary.Candidate) bool { return strings.Contains(c.Name, "ridge") })
		if !strings.Contains(m.Summary().Formula, c.want) || ridge != (c.levels < 640) {
			t.Errorf("%+v:\n%v", c, s)
		}
	}
}

func TestSelectTakesNoStepInNoiseForACurve(t *testing.T) {
	slow(t)
	rng := rand.New(rand.NewPCG(4, 9)) // its noise looks like a step
	csv := csvOf("x,y", 400, func(int) []float64 { return []float64{rng.Float64(), 5 + 4*rng.NormFloat64()} })
	_, s := selectOf(t, text(csv), regress.Spec{Formula: "y ~ x", Loss: regress.Huber}, regress.Candidates{})
	if slices.ContainsFunc(s.Candidates, func(c summary.Candidate) bool { return strings.Contains(c.Name, "logistic") }) {
		t.Errorf("the response is only noise:\n%v", s)
	}
}
