package acceptance

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func effectsOf(t *testing.T, m *regress.Model, csv, column string, at ...string) summary.Effects {
	t.Helper()
	return must(m.AverageEffects(t.Context(), text(csv), regress.EffectOptions{Of: column, At: at}))(t)
}

// meanWith returns the mean prediction once each cell of a column has been changed, unless it is empty.
func meanWith(t *testing.T, m *regress.Model, csv, column string, change func(cell string) string) float64 {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(csv), "\n")
	j := slices.Index(strings.Split(lines[0], ","), column)
	for i, line := range lines[1:] {
		if cells := strings.Split(line, ","); cells[j] != "" {
			cells[j] = change(cells[j])
			lines[i+1] = strings.Join(cells, ",")
		}
	}
	return stat.Mean(slices.DeleteFunc(predict(t, m, strings.Join(lines, "\n")), math.IsNaN), nil)
}

// checkMeans compares the mean at each level with that of the predictions, and the differences with the means.
func checkMeans(t *testing.T, m *regress.Model, csv string, effects summary.Effects, tolerance float64) {
	t.Helper()
	for k, mean := range effects.Means {
		want := meanWith(t, m, csv, effects.Of, func(string) string { return mean.Level })
		near(t, effects.Of+" at "+mean.Level, tolerance, values(mean.Estimate), want)
		if k > 0 {
			near(t, effects.Effects[k-1].Name, 1e-12, values(effects.Means[0].Estimate+effects.Effects[k-1].Estimate), mean.Estimate)
		}
	}
}

// differenced returns the mean slope, by differences of the fourth order.
func differenced(t *testing.T, m *regress.Model, csv, column string, step float64) float64 {
	t.Helper()
	at := func(steps float64) float64 {
		return meanWith(t, m, csv, column, func(cell string) string { return fmt.Sprint(must(strconv.ParseFloat(cell, 64))(t) + steps*step) })
	}
	return (8*(at(1)-at(-1)) - (at(2) - at(-2))) / (12 * step)
}

func TestEveryKindHasEffects(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, tolerance float64) {
		csv := strings.NewReplacer("early", "h0", ",,", ",1,").Replace(mixed(300, 12))
		m := fitSpec(t, text(csv), spec)
		for _, in := range m.Inputs() {
			effects, err := m.AverageEffects(t.Context(), text(csv), regress.EffectOptions{Of: in.Name})
			if err != nil && spec.Trend != "" {
				fails(t, err, "a forecast has seasons and steps")
				continue
			}
			if err != nil {
				fails(t, err, "are absorbed")
				continue
			}
			if in.Levels != nil {
				checkMeans(t, m, csv, effects, 100*tolerance)
			} else if !strings.Contains(spec.Formula, "hinges("+in.Name) { // differences would round the bend at the least value
				near(t, in.Name, 1e5*tolerance, values(effects.Effects[0].Estimate), differenced(t, m, csv, in.Name, math.Cbrt(tolerance)*3))
			}
			_, err = m.Test()
			if e := effects.Effects[0]; err != nil && !math.IsNaN(e.StdError) || err == nil && !(e.StdError > 0) && effects.Warnings == nil {
				t.Errorf("the test's error is %v, and that of %s is %v", err, e.Name, e.StdError)
			}
		}
	})
}

func TestEveryKindIsTestedOrSaysWhyNot(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, _ float64) {
		m := fitSpec(t, text(mixed(300, 13)), spec)
		m = must(regress.Read(strings.NewReader(saved(t, m))))(t)
		tests, err := m.Test()
		if hasErrors := slices.ContainsFunc(stdErrors(m), func(x float64) bool { return x > 0 }); !hasErrors {
			if !errors.Is(err, regress.ErrNoCovariance) {
				t.Errorf("got %v", err)
			}
			return
		}
		mentions(t, must(tests, err)(t).String(), "A small p")
		for _, c := range m.Summary().Coefficients {
			if c.Bound != "" {
				_, err := m.Test(c.Term)
				fails(t, err, "bound")
			} else if !math.IsNaN(c.Estimate) {
				test := must(m.Test(c.Term))(t).Tests[0]
				near(t, c.Term, 1e-8, values(test.Estimate, test.StdError, test.P), c.Estimate, c.StdError, c.P)
			}
		}
	})
}

func TestEffectsHaveTheSameBitsOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	csv := strings.ReplaceAll(mixed(5000, 6), "\n", ","+strings.Repeat("_", 600)+"\n") + ",_" // several pieces
	m := fit(t, "log(y) ~ spline(b, 3) * g + h", csv)
	for _, of := range []string{"b", "g", "h"} {
		ask := func(threads int) string {
			return string(must(must(m.AverageEffects(t.Context(), text(csv), regress.EffectOptions{Of: of, Threads: threads}))(t).MarshalJSON())(t))
		}
		if ask(1) != ask(7) {
			t.Errorf("7 threads differ from 1 for %s", of)
		}
	}
}

// With y = b·f(x) + c, the mean slope is b times the mean of f′, and its error is b's times that.
func TestSlopesAreExactToTheEdgeOfADomain(t *testing.T) {
	for term, derivative := range map[string]func(x float64) float64{
		"log(x)":            func(x float64) float64 { return 1 / x },
		"sqrt(x)":           func(x float64) float64 { return 0.5 / math.Sqrt(x) },
		"log(1.000001 - x)": func(x float64) float64 { return -1 / (1.000001 - x) },
		"I((1 - x)^1.5)":    func(x float64) float64 { return -1.5 * math.Sqrt(1-x) },
	} {
		var mean float64
		csv := csvOf("x,y", 50, func(i int) []float64 {
			x := math.Pow(0.5, float64(i))
			mean += derivative(x) / 50
			return values(x, math.Sin(float64(i)))
		})
		m := fit(t, "y ~ "+term, csv)
		c, slope := m.Summary().Coefficients[1], effectsOf(t, m, csv, "x").Effects[0]
		near(t, term, 1e-12, values(slope.Estimate, slope.StdError, slope.P), c.Estimate*mean, c.StdError*math.Abs(mean), c.P)
	}
	_, err := fit(t, "y ~ sqrt(x - 1)", base).AverageEffects(t.Context(), text(base), regress.EffectOptions{Of: "x"})
	fails(t, err, "line 2", "no finite slope")
}

func TestSlopesPassThroughEveryResponseAndTerm(t *testing.T) {
	csv := mixed(200, 14)
	for _, formula := range []string{
		"1/y ~ w + offset(w^2 / 100)", "log10(y + 1) ~ rbf(w, 3):b", "y^3 ~ sigmoid(log(w), 3)",
		"I(y / 7) ~ fourier(w, 2, period=3) + scale(w):g", "y ~ ifelse(b > 0, w^2, exp(w)) + pmax(w, b) + I(a / w)",
	} {
		m := fit(t, formula, csv)
		near(t, formula, 1e-8, values(effectsOf(t, m, csv, "w").Effects[0].Estimate), differenced(t, m, csv, "w", 1e-4))
	}
}

// A second use of the category, which changes no prediction, makes every level be predicted in turn.
func TestOneLevelGivesWhatPredictingEachDoes(t *testing.T) {
	csv := strings.Replace(mixed(300, 15), "early", "h0", 1)
	for _, formula := range []string{
		"y ~ h * g * b", "I(3 - y) ~ 0 + g + a:g", "log(y + 1) ~ g + a", "log2(y) ~ 0 + g", "log(60 - y) ~ h + g",
	} {
		spec := regress.Spec{Formula: formula, StdErrors: "hc3"}
		m := fitSpec(t, text(csv), spec)
		quick := effectsOf(t, m, csv, "g")
		checkMeans(t, m, csv, quick, 1e-13)
		spec.Formula += ` + offset(0 * (g == "g1"))`
		plain := effectsOf(t, fitSpec(t, text(csv), spec), csv, "g")
		for k, e := range quick.Effects {
			near(t, formula, 1e-10, values(e.Estimate, e.StdError, quick.Means[k].StdError),
				plain.Effects[k].Estimate, plain.Effects[k].StdError, plain.Means[k].StdError)
		}
	}
}

func TestEffectsVaryTheColumnWhereverItIsUsed(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	csv := csvOf("k,x,share,city,day,y", 200, func(i int) []any {
		day := table.FormatDays(float64(19000 + 3*i))
		return []any{i % 4, rng.Float64(), float64(i%5) / 4, []string{"Seoul", "Busan", "Daegu"}[i%3], day, rng.Float64()}
	})
	for _, c := range []struct {
		formula, of, levels string
		at                  []string
	}{
		{"y ~ k + C(k)", "k", "0 1 2 3", nil},
		{"y ~ k:x + C(k)", "k", "3 1", []string{"3", "1"}},
		{`y ~ x * I(city == "Seoul")`, "city", "(other) Seoul", nil},
		{`y ~ C(city, ref="Seoul") + x:C(city == "Busan")`, "city", "Seoul Busan Daegu", nil},
		{"y ~ x + cut(x, c(0, 0.5, 1))", "x", "0.2 0.7", []string{"0.2", "0.7"}},
		{"y ~ day + month(day)", "day", "2022-03-01 2023-06-30", []string{"2022-03-01", "2023-06-30"}},
	} {
		m := fit(t, c.formula, csv)
		effects := effectsOf(t, m, csv, c.of, c.at...)
		checkMeans(t, m, csv, effects, 1e-12)
		var levels []string
		for _, mean := range effects.Means {
			levels = append(levels, mean.Level)
		}
		if got := strings.Join(levels, " "); got != c.levels {
			t.Errorf("%s: the levels are %s", c.formula, got)
		}
	}
	// In these, the first effect is a coefficient.
	for _, c := range [][3]string{
		{"y ~ x + lag(x, 1)", "x", "x"}, {"y ~ x + lag(x, 1)", "lag(x, 1)", "lag(x, 1)"}, {"y ~ share", "share", "share"},
		{"y ~ day + month(day)", "day", "day"}, {"y ~ day + month(day)", "month(day)", "month(day)[Feb]"},
		{"y ~ k + cut(x, c(0, 0.5, 1))", "x", "cut(x, c(0, 0.5, 1))[(0.5,1]]"},
	} {
		m := fit(t, c[0], csv)
		got, want := effectsOf(t, m, csv, c[1]).Effects[0], coefficient(t, m.Summary(), c[2])
		near(t, fmt.Sprint(c), 1e-11, values(got.Estimate, got.StdError, got.P, got.Low), want.Estimate, want.StdError, want.P, want.Low)
	}
}

func TestAbsorbedEffectsAnswerAsTheirColumnsDo(t *testing.T) {
	csv := string(must(os.ReadFile(questions + "levels.csv"))(t))
	answer := func(effects string) (all []float64) {
		m := fit(t, "y ~ poly(x, 2) * h + s"+effects, csv)
		tests := slices.Concat(must(m.Test("s[s02] = s[s03]"))(t).Tests, must(fit(t, "y ~ I(2 * x)"+effects, csv).TestNested(m))(t).Tests)
		for _, test := range append(tests, must(m.Test())(t).Tests[:3]...) {
			all = append(all, test.Statistic, test.P)
		}
		for _, of := range []string{"x", "h", "s"} {
			e := effectsOf(t, m, csv, of).Effects[0]
			all = append(all, e.Estimate, e.StdError)
		}
		return all
	}
	near(t, "the answers", 1e-9, answer(" | few"), answer(" + C(few)")...)

	m := fit(t, "y ~ x + h | few", csv)
	if mean := effectsOf(t, m, csv, "h").Means[0]; !math.IsNaN(mean.StdError) {
		t.Errorf("a mean has an error, though the effects have none: %+v", mean)
	}
	_, err := fit(t, "y ~ x", csv).TestNested(m)
	fails(t, err, "absorbed effects differ")
}

func TestAMeanThatNeedsAnEmptyCellIsUndefined(t *testing.T) {
	effects := must(fitCells(t, "y ~ g * e").AverageEffects(t.Context(), table.File(questions+"cells.csv"), regress.EffectOptions{Of: "g"}))(t)
	for _, mean := range effects.Means {
		if math.IsNaN(mean.Estimate) != (mean.Level == "c") {
			t.Errorf("got %+v", mean)
		}
	}
	mentions(t, strings.Join(effects.Warnings, "\n"), "do not determine", "c and c - a")
}

func TestQuestionsThatDoNotSuitAreRefusedUnread(t *testing.T) {
	m := fitCells(t, "y ~ x + g + I(age > 40)")
	for want, options := range map[string]regress.EffectOptions{
		"must name": {}, `did you mean "age"`: {Of: "Age"}, "no slope": {Of: "age"}, "is a number": {Of: "x", Pairs: true},
		"never seen": {Of: "g", At: []string{"e"}}, "no number": {Of: "x", At: []string{"1", "two"}}, "Level": {Of: "x", Level: 2},
	} {
		_, err := m.AverageEffects(t.Context(), table.File("absent.csv"), options)
		fails(t, err, want)
	}
}
