package acceptance

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

const questions = "testdata/questions/"

// figures is a row of one of R's tables. What is null stays nil.
type figures map[string]*float64

func (f figures) pick(keys ...string) (picked []float64) {
	for _, key := range keys {
		picked = append(picked, nan)
		if f[key] != nil {
			picked[len(picked)-1] = *f[key]
		}
	}
	return picked
}

// answers is what R says of one model.
type answers struct {
	Table, Formula, SE, Weights string

	Terms               []figures
	Hypotheses, Smaller map[string][]figures
	Effects             map[string]struct{ Means, Effects []figures }
}

// reloaded fits a formula, and returns the model as its file gives it.
func (a *answers) reloaded(t *testing.T, formula string) *regress.Model {
	t.Helper()
	spec := regress.Spec{Formula: strings.ReplaceAll(formula, "'", `"`), StdErrors: a.SE, Weights: a.Weights}
	return must(regress.Read(strings.NewReader(saved(t, fitSpec(t, table.File(questions+a.Table), spec)))))(t)
}

func TestAnswersAgreeWithCarAndMarginaleffects(t *testing.T) {
	for _, want := range readJSON[[]answers](t, questions+"answers.json") {
		t.Run(fmt.Sprint(want.Formula, " ", want.SE, " ", want.Weights), func(t *testing.T) {
			m := want.reloaded(t, want.Formula)
			sameTests(t, must(m.Test())(t), want.Terms)
			for hypothesis, row := range want.Hypotheses {
				sameTests(t, must(m.Test(hypothesis))(t), row)
			}
			for formula, row := range want.Smaller {
				sameTests(t, must(want.reloaded(t, formula).TestNested(m))(t), row)
			}
			for question, tables := range want.Effects {
				options := regress.EffectOptions{Of: strings.Fields(question)[0], Pairs: strings.HasSuffix(question, "pairs")}
				if strings.HasSuffix(question, "weighted") {
					options.Weights = "w"
				}
				rows := table.File(questions + want.Table)
				if want.Table == "levels.csv" {
					rows = rows.With(table.Options{Where: "few <= 3"})
				}
				sameEffects(t, must(m.AverageEffects(t.Context(), rows, options))(t), tables.Means, tables.Effects)
			}
		})
	}
}

func sameTests(t *testing.T, got summary.Tests, want []figures) {
	t.Helper()
	if len(got.Tests) != len(want) {
		t.Fatalf("want %d tests, and got\n%v", len(want), got)
	}
	for k, test := range got.Tests {
		name := got.Smaller + " " + test.Name
		near(t, name, 1e-9, values(test.Statistic, float64(test.DF), test.Estimate, test.StdError),
			want[k].pick("statistic", "df", "estimate", "std_error")...)
		near(t, name+", p", 1e-8, values(test.P), want[k].pick("p")...)
	}
}

func sameEffects(t *testing.T, got summary.Effects, means, effects []figures) {
	t.Helper()
	if len(got.Means) != len(means) || len(got.Effects) != len(effects) {
		t.Fatalf("want %d means and %d effects, and got\n%v", len(means), len(effects), got)
	}
	for k, mean := range got.Means {
		near(t, got.Of+" at "+mean.Level, 1e-8, values(mean.Estimate, mean.StdError, mean.Low, mean.High),
			means[k].pick("estimate", "std_error", "low", "high")...)
	}
	for k, e := range got.Effects {
		want := effects[k].pick("estimate", "std_error", "low", "high", "p")
		near(t, e.Name, 1e-8, values(e.Estimate, e.StdError, e.High-e.Low), want[0], want[1], want[3]-want[2])
		near(t, e.Name+", p", 1e-8*(1+math.Abs(e.T*e.T)), values(e.P), want[4])
	}
}
