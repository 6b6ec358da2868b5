package acceptance

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func fitCells(t *testing.T, formula string) *regress.Model {
	t.Helper()
	return fitSpec(t, table.File(questions+"cells.csv"), regress.Spec{Formula: formula})
}

// awkward has names and levels that look like arithmetic.
func awkward(t *testing.T) *regress.Model {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	levels := []string{"!", `"New York, NY"`, "a - b = c", "a-b=c", "]+[", "서울"}
	csv := csvOf("a,b,a-b,my x,2020,city,y", 90, func(i int) []any {
		return []any{rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64(), levels[i%6], rng.Float64()}
	})
	return fit(t, "y ~ a * b + I(a^2) + `a-b` + log(`my x`) + `2020` + I(b > 0.4) + city + I(2 * a)", csv)
}

func TestEveryPrintedNameIsAHypothesis(t *testing.T) {
	m := awkward(t)
	for _, c := range m.Summary().Coefficients {
		if math.IsNaN(c.Estimate) {
			continue
		}
		spellings := []string{"`" + c.Term + "`", " `" + c.Term + "`==0 ", c.Term, c.Term + " = 0", "0 = -" + c.Term, "(" + c.Term + ")"}
		if c.Term == "2020" { // which is a number, without its backticks
			spellings = spellings[:2]
		}
		for _, test := range must(m.Test(spellings...))(t).Tests {
			near(t, test.Name, 1e-11, values(test.Estimate, test.StdError, test.Statistic, test.P), c.Estimate, c.StdError, c.T*c.T, c.P)
		}
	}
}

func TestHypothesesAreArithmetic(t *testing.T) {
	m := awkward(t)
	of := func(term string) float64 { return coefficient(t, m.Summary(), term).Estimate }
	a, b := of("a"), of("b")
	for hypothesis, want := range map[string]float64{
		"a - b": a - b, "`a`-`b`": a - b, "a-b": of("a-b"), "2 a + b*3 = 1e-1": 2*a + 3*b - 0.1, "(a + b) / 2 = -a:b": (a+b)/2 + of("a:b"),
		"I(b>0.4) = a ^ 2": of("I(b > 0.4)") - of("a^2"), "city[a - b = c]=city[a-b=c]": of("city[a - b = c]") - of("city[a-b=c]"),
	} {
		near(t, hypothesis, 1e-12, values(must(m.Test(hypothesis))(t).Tests[0].Estimate), want)
	}
	joint := must(m.Test("a = 0, b = 0", "a = b = 0", "a + b, a - b", "0.1 * a + 0.2 * b, 0.3 * a + 0.6 * b, b, b = b"))(t)
	for _, test := range joint.Tests {
		near(t, test.Name, 1e-12, values(test.Statistic, float64(test.DF), test.Estimate), joint.Tests[0].Statistic, 2, nan)
	}
	mentions(t, strings.Join(joint.Warnings, "\n"), "2 equations that the others imply")
}

func TestFaultyHypothesesGetOneLine(t *testing.T) {
	m := awkward(t)
	for hypothesis, want := range map[string]string{
		"city[서을] = 0": `did you mean "city[서울]"`, "a^3": `no coefficient "a^3"`, "I(2 * a) = 1": "left out", "city[!] = a": "baseline",
		"city": "whole term", "a = 1, 2 * a = 3": "no coefficients can satisfy", "a = a": "whatever", "a * b": "not linear",
		"a / 0": "divides by 0", "a = ": "missing", "": "missing", "a > 0": "out of place", "(a": "has no )", "1e999 * a": "too large",
		strings.Repeat("(", 5000): "deeply", "1 / a": "not linear",
	} {
		_, err := m.Test(hypothesis)
		fails(t, err, want)
		if _, ok := errors.AsType[*regress.HypothesisError](err); !ok {
			t.Errorf("%q gives a %T", hypothesis, err)
		}
	}
}

// The plain coefficients of these powers cancel to thirty digits and more. Moving and scaling x must change no answer.
func TestAnswersKeepTheirDigitsFarFromZero(t *testing.T) {
	answer := func(se string, origin, unit float64) []float64 {
		rng := rand.New(rand.NewPCG(3, 4))
		csv := csvOf("x,g,y", 200, func(i int) []any {
			x := float64(rng.IntN(64))
			return []any{(origin + x) * unit, "abc"[i%3 : i%3+1], math.Sin(x/9) + float64(i%3)*x/50 + rng.NormFloat64()}
		})
		m := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ poly(x, 5) * g", StdErrors: se})
		tests := slices.Concat(must(m.Test())(t).Tests, must(m.Test("x, x^2, x^3, x^4, x^5"))(t).Tests,
			must(fit(t, "y ~ poly(x, 2) + g", csv).TestNested(m))(t).Tests)
		slope := must(m.AverageEffects(t.Context(), text(csv), regress.EffectOptions{Of: "x"}))(t).Effects[0]
		gap := must(m.AverageEffects(t.Context(), text(csv), regress.EffectOptions{Of: "g"}))(t).Effects[1]
		all := values(slope.Estimate*unit, slope.StdError*unit, gap.Estimate, gap.StdError)
		for _, test := range tests {
			all = append(all, test.Statistic)
		}
		return all
	}
	for _, se := range []string{"", "hc3"} {
		want := answer(se, -32, 1)
		for _, place := range [][2]float64{{1990, 1}, {1.7e9, 1}, {5, 0x1p-150}, {1e4, 0x1p150}} {
			near(t, fmt.Sprint(se, place), 1e-10, answer(se, place[0], place[1]), want...)
		}
	}
}

func TestModelsThatAreNotNestedAreRefused(t *testing.T) {
	source := func(where string) table.Source {
		return table.File(questions + "cells.csv").With(table.Options{Where: where})
	}
	large := fitSpec(t, source(""), regress.Spec{Formula: "y ~ spline(x, 4) + z + g"})
	for want, spec := range map[string]regress.Spec{
		"lacks h[q]": {Formula: "y ~ h"}, "lacks log(x)": {Formula: "y ~ log(x)"}, "lacks spline(x, 3)": {Formula: "y ~ spline(x, 3)"},
		"responses differ": {Formula: "log(y) ~ z"}, "weights differ": {Formula: "y ~ z", Weights: "w"},
		"offsets differ": {Formula: "y ~ z + offset(x)"}, "one model": {Formula: `y ~ C(g, ref="c") + z + spline(x, 4)`},
	} {
		_, err := fitSpec(t, source(""), spec).TestNested(large)
		fails(t, err, want)
		if !errors.Is(err, regress.ErrNotNested) {
			t.Errorf("%v is no ErrNotNested", err)
		}
	}
	_, err := fitSpec(t, source("age > 20"), regress.Spec{Formula: "y ~ z"}).TestNested(large)
	fails(t, err, "different rows", "300")

	// Two rows swap their x, or their weights, which leaves every column its range and its mean.
	rows := "x,z,w,y\n1,3,1,2\n2,1,1,4\n3,4,2,5\n4,1,3,4\n5,9,1,5\n6,2,1,9\n"
	for _, swapped := range []string{"2,3,1,2\n1,1,1,4\n3,4,2,5\n4,1,3,4", "1,3,1,2\n2,1,3,4\n3,4,2,5\n4,1,1,4"} {
		other := strings.Replace(rows, "1,3,1,2\n2,1,1,4\n3,4,2,5\n4,1,3,4", swapped, 1)
		small := fitSpec(t, text(other), regress.Spec{Formula: "y ~ x", Weights: "w"})
		_, err = small.TestNested(fitSpec(t, text(rows), regress.Spec{Formula: "y ~ x + z", Weights: "w", StdErrors: "hc3"}))
		fails(t, err, "not the same ones")
	}
}

func TestSplinesOfASkewedColumnNest(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	csv := csvOf("x,y", 3000, func(int) []float64 { return values(math.Exp(4*rng.NormFloat64()), rng.NormFloat64()) })
	for _, terms := range [][2]string{{"x", "spline(x, 12)"}, {"spline(x, 3)", "spline(x, 6)"}, {"log10(x)", "spline(log(x), 8)"}} {
		small, large := fit(t, "y ~ "+terms[0], csv), fit(t, "y ~ "+terms[1], csv)
		a, b := small.Summary(), large.Summary()
		want := (a.SSE - b.SSE) / float64(b.Rank-a.Rank) / (b.ResidualSD * b.ResidualSD)
		near(t, terms[1], 1e-8, values(must(small.TestNested(large))(t).Tests[0].Statistic), want)
	}
}

func TestNestedModelsMayComeInEitherOrder(t *testing.T) {
	small, large := fitCells(t, "y ~ x"), fitCells(t, "y ~ x + g")
	near(t, "F", 0, values(must(large.TestNested(small))(t).Tests[0].Statistic), must(small.TestNested(large))(t).Tests[0].Statistic)
}

func TestTooFewClustersLeaveATermUntested(t *testing.T) {
	for _, formula := range []string{"y ~ x + s", "y ~ x + m"} { // directly, and by iteration
		tests := must(fitSpec(t, table.File(questions+"levels.csv"), regress.Spec{Formula: formula, StdErrors: "cluster:h"}).Test())(t)
		if math.IsNaN(tests.Tests[0].P) || !math.IsNaN(tests.Tests[1].Statistic) {
			t.Errorf("got\n%v", tests)
		}
		mentions(t, strings.Join(tests.Warnings, "\n"), "there is no test of")
	}
}

func TestOldFilesThatLackTheirCovarianceAreRefused(t *testing.T) {
	robust := must(regress.Load("testdata/format1/plain.json"))(t)
	_, err := robust.Test()
	fails(t, err, "robust covariance", "fit it again")
	_, err = robust.AverageEffects(t.Context(), table.File("testdata/format1/rows.csv"), regress.EffectOptions{Of: "x"})
	fails(t, err, "robust covariance")
	for _, path := range []string{"testdata/format1/bases.json", "testdata/format2/least-squares.json"} {
		m := must(regress.Load(path))(t)
		c := m.Summary().Coefficients[1]
		near(t, path, 1e-10, values(must(m.Test(c.Term))(t).Tests[0].StdError), c.StdError)
	}
}

func TestEachGroupAnswersAsItsRowsAloneDo(t *testing.T) {
	source := table.File(questions + "cells.csv")
	byG := func(formula string) *regress.Model {
		return fitSpec(t, source, regress.Spec{Formula: formula, By: []string{"g"}, StdErrors: "hc3"})
	}
	m, options := byG("log(y) ~ x * e"), regress.EffectOptions{Of: "e", Pairs: true}
	tests, nested := must(m.TestGroups())(t), must(byG("log(y) ~ x").TestNestedGroups(m))(t)
	effects := must(m.AverageEffectsGroups(t.Context(), source, options))(t)
	for k, level := range []string{"a", "b", "c", "d"} {
		own := source.With(table.Options{Where: fmt.Sprintf("g == %q", level)})
		alone := fitSpec(t, own, regress.Spec{Formula: "log(y) ~ x * e", StdErrors: "hc3"})
		got, want := effects.Groups[k].Answer.Effects[0], must(alone.AverageEffects(t.Context(), own, options))(t).Effects[0]
		near(t, level, 1e-10, values(got.Estimate, got.P, tests.Groups[k].Answer.Tests[2].P, nested.Groups[k].Answer.Tests[0].P),
			want.Estimate, want.P, must(alone.Test())(t).Tests[2].P,
			must(fitSpec(t, own, regress.Spec{Formula: "log(y) ~ x"}).TestNested(alone))(t).Tests[0].P)
	}
	some := must(m.TestGroups("e[r]"))(t) // which no row of the group c has
	if some.Groups[2].Error == "" || some.Groups[0].Error != "" {
		t.Errorf("got %+v", some)
	}
	_, err := m.TestGroups("nothing")
	fails(t, err, "no coefficient")
}
