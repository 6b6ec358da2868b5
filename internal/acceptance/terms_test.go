package acceptance

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

const termsTable = "testdata/terms/terms.csv"

// termCase is one of R's fits; see testdata/terms/terms.R.
type termCase struct {
	Formula, Where    string
	Missing           regress.Missing
	Rows              int64
	Estimates, Errors []float64
	Fitted            []float64
	RSquared          float64 `json:"r_squared"`
}

func (c termCase) source() table.Source {
	return table.File(termsTable).With(table.Options{Where: c.Where})
}

func (c termCase) spec() regress.Spec { return regress.Spec{Formula: c.Formula, Missing: c.Missing} }

func eachTermCase(t *testing.T, test func(t *testing.T, c termCase, m *regress.Model)) {
	for _, c := range readJSON[[]termCase](t, "testdata/terms/terms.json") {
		t.Run(c.Formula+" "+c.Where, func(t *testing.T) { test(t, c, fitSpec(t, c.source(), c.spec())) })
	}
}

func TestTermsAndConditionsAgreeWithR(t *testing.T) {
	eachTermCase(t, func(t *testing.T, c termCase, m *regress.Model) {
		s := m.Summary()
		if s.Rows != c.Rows || s.Rows+s.RowsDropped+s.RowsExcluded != 160 {
			t.Errorf("fitted %d rows, dropped %d and excluded %d; want %d of 160", s.Rows, s.RowsDropped, s.RowsExcluded, c.Rows)
		}
		near(t, "estimates", 1e-10, m.Coefficients(), c.Estimates...)
		near(t, "errors", 1e-10, stdErrors(m), c.Errors...)
		near(t, "R²", 1e-10, values(s.RSquared), c.RSquared)

		loaded := must(regress.Read(strings.NewReader(saved(t, m))))(t)
		predicted := must(loaded.Predict(t.Context(), c.source(), regress.PredictOptions{Residuals: true}))(t)
		var fitted []float64
		for r, value := range predicted.Values {
			if !math.IsNaN(predicted.Residuals[r]) {
				fitted = append(fitted, value)
			}
		}
		if int64(len(fitted)) != c.Rows || int64(len(predicted.Values)) != 160-s.RowsExcluded {
			t.Fatalf("%d of %d rows have a residual, want %d", len(fitted), len(predicted.Values), c.Rows)
		}
		near(t, "fitted values", 1e-10, fitted[:len(c.Fitted)], c.Fitted...)
		score := must(loaded.Score(t.Context(), c.source(), regress.ScoreOptions{}))(t)
		near(t, "the score on the training rows", 1e-10, values(score.RMSE), s.RMSE)
	})
}

func TestNewTermsPredictOneRowAsTheyDoATable(t *testing.T) {
	records := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(termsTable))(t)))).ReadAll())(t)
	eachTermCase(t, func(t *testing.T, c termCase, m *regress.Model) {
		if strings.Contains(c.Formula, "lag(") { // a row gives those by their own names
			return
		}
		want := must(m.Predict(t.Context(), table.File(termsTable), regress.PredictOptions{}))(t).Values
		predictor := must(m.Predictor())(t)
		for r, record := range records[1:] {
			numbers, levels := rowOf(m.Inputs(), records[0], record)
			near(t, fmt.Sprint("row ", r), 1e-12, values(must(predictor.Predict(numbers, levels...))(t)), want[r])
		}
	})
}

// rowOf returns the cells of a record as a Predictor takes them.
func rowOf(inputs []regress.Input, names, record []string) (numbers []float64, levels []string) {
	for _, in := range inputs {
		cell := record[slices.Index(names, in.Name)]
		switch when, err := time.Parse("2006-01-02 15:04", cell); {
		case in.Levels != nil:
			levels = append(levels, cell)
		case err == nil:
			numbers = append(numbers, table.Days(when))
		case cell == "":
			numbers = append(numbers, math.NaN())
		default:
			number, _ := strconv.ParseFloat(cell, 64)
			numbers = append(numbers, number)
		}
	}
	return numbers, levels
}

func TestNewTermsWorkInUpdatesAndPieces(t *testing.T) {
	lines := strings.SplitAfter(string(must(os.ReadFile(termsTable))(t)), "\n")
	head, tail := strings.Join(lines[:101], ""), lines[0]+strings.Join(lines[101:], "")
	eachTermCase(t, func(t *testing.T, c termCase, whole *regress.Model) {
		plan, planErr := regress.NewPlan(t.Context(), c.source(), c.spec())
		first := fitSpec(t, text(head).With(table.Options{Where: c.Where}), c.spec())
		updated, updateErr := first.Update(t.Context(), text(tail), regress.UpdateOptions{})
		if strings.Contains(c.Formula+c.Where, "lag(") {
			fails(t, planErr, "lag(", "earlier rows")
			fails(t, updateErr, "lag(", "earlier rows")
			return
		}
		var shards []*regress.Shard
		for _, piece := range []string{head, tail} {
			shards = append(shards, must(must(plan, planErr)(t).Shard(t.Context(), text(piece), regress.ShardOptions{}))(t))
		}
		merged := must(must(plan.Merge(shards...))(t).Solve(t.Context(), 0))(t)
		near(t, "merged", 1e-10, merged.Coefficients(), c.Estimates...)
		if got, want := merged.Summary().RowNotes(), whole.Summary().RowNotes(); !slices.Equal(got, want) {
			t.Errorf("the merged model says %q, want %q", got, want)
		}
		if got, want := must(updated, updateErr)(t).Summary().RowsExcluded, whole.Summary().RowsExcluded; got != want {
			t.Errorf("the update excludes %d rows, want %d", got, want)
		}
		learns := slices.ContainsFunc([]string{"scale(", "spline(", "cut(x, 3)"}, func(f string) bool { return strings.Contains(c.Formula, f) })
		if !learns && c.Missing == "" { // else it keeps what the first rows taught it
			near(t, "updated", 1e-10, updated.Coefficients(), c.Estimates...)
		}
	})
}

func TestNewTermsWorkInFoldsAndInSelect(t *testing.T) {
	slow(t)
	eachTermCase(t, func(t *testing.T, c termCase, _ *regress.Model) {
		spec := c.spec()
		spec.Folds, spec.Missing = 5, cmp.Or(c.Missing, regress.DropMissing)
		alone := fitSpec(t, c.source(), spec).Summary().CV.RMSE
		_, selection, err := regress.Select(t.Context(), c.source(), spec, regress.Candidates{Readable: true})
		if err != nil {
			t.Fatal(err)
		}
		near(t, "the formula as given, among the candidates", 1e-8, values(selection.Candidates[1].CVRMSE), alone)
	})
}

func TestModelsWithDifferentBaselinesShareTheirRows(t *testing.T) {
	formulas := []string{`log(y) ~ C(firm, ref="C") * age`, `log(y) ~ firm * age`, `log(y) ~ C(firm, ref="B") * age`}
	_, selection, err := regress.Select(t.Context(), table.File(termsTable), regress.Spec{}, regress.Candidates{Formulas: formulas})
	if err != nil {
		t.Fatal(err)
	}
	want := fitSpec(t, table.File(termsTable), regress.Spec{Formula: formulas[1], Folds: 10}).Summary().CV.RMSE
	for _, c := range selection.Candidates {
		near(t, c.Name, 1e-10, values(c.CVRMSE), want)
	}
}

func TestLevelsOfExpressionsHaveNamesAndAnOrder(t *testing.T) {
	for formula, want := range map[string]string{
		`y ~ weekday(d)`:                         "weekday(d)[Tue]",
		`y ~ C(month(d), ref="June")`:            "month(d)[Jan]",
		`y ~ C(month(d), ref=1)`:                 "month(d)[Feb]",
		`y ~ C(arm, ref="Control")`:              "arm[Active]",
		`y ~ C(age > 40)`:                        "(age > 40)[1]",
		`y ~ cut(age, c(0, 9, 18, Inf))`:         "cut(age, c(0, 9, 18, Inf))[(9,18]]",
		`y ~ cut(age, 2, labels=c("old", "er"))`: `cut(age, 2, labels=c("old", "er"))[er]`,
		`y ~ I(month(d))`:                        "I(month(d))",
	} {
		if got := terms(fitSpec(t, table.File(termsTable), regress.Spec{Formula: formula}))[1]; got != want {
			t.Errorf("%s: the first term is %s, want %s", formula, got, want)
		}
	}
}

func TestANewLevelOfAnExpressionIsUnseen(t *testing.T) {
	m := fit(t, `y ~ month(d) + I(g == "a")`, "d,g,y\n2020-01-05,a,1\n2020-01-09,b,2\n2020-02-05,a,4\n2020-02-06,b,5\n")
	fresh := "d,g\n2021-02-01,never seen\n2021-03-01,a\n"
	_, err := m.Predict(t.Context(), text(fresh), regress.PredictOptions{})
	fails(t, err, "line 3", "month(d)", `never seen the level "Mar"`)
	skipped := must(m.Predict(t.Context(), text(fresh), regress.PredictOptions{SkipUnseen: true}))(t)
	near(t, "predictions", 1e-12, skipped.Values, 5, math.NaN())
}

func TestFormulaErrorsGiveTheEquivalent(t *testing.T) {
	for formula, want := range map[string]string{
		`y ~ I(x - mean(x))`:               "write center(x)",
		`y ~ age > 40`:                     "inside I()",
		`y ~ np.log(x)`:                    "write log()",
		`y ~ np.where(x > 0, x, 0)`:        "write ifelse(",
		`y ~ as.factor(rel)`:               "write C(x)",
		`y ~ C(arm, Treatment("Active"))`:  `ref="Control"`,
		`y ~ C(arm, Sum)`:                  "measured from a baseline",
		`y ~ C(arm, ref=Control)`:          `in quotes, as in "Control"`,
		`y ~ C(arm, ref="Contorl")`:        `did you mean "Control"?`,
		`y ~ I(arm == "Contorl")`:          `did you mean "Control"?`,
		`y ~ I(arm == Control)`:            `put it in quotes`,
		`y ~ Q("a b")`:                     "backticks",
		`cbind(y, x - y) ~ arm`:            "out of some trials",
		`Surv(y, x) ~ arm`:                 "censored times",
		`y ~ bs(x, df=5)`:                  "write spline(",
		`y ~ log(x, 2)`:                    "log2(x)",
		`y ~ lgo(x)`:                       `did you mean "log"?`,
		`y ~ d$x`:                          "df$x",
		`y ~ x %in% firm`:                  "firm:x",
		`y ~ I(1 < x < 3)`:                 "1 < x & x < 9",
		`y ~ I(x > 1 and z > 1)`:           "a & b",
		`y ~ I(d > 1970-01-01)`:            "put a date in quotes",
		`y ~ month(age)`:                   "not a column of dates",
		`y ~ lag(x, -1)`:                   "whole number from 0",
		`y ~ x:offset(z)`:                  "a whole term",
		`y ~ spline(age, knots=c(20, 99))`: "inside the range",
	} {
		t.Run(formula, func(t *testing.T) {
			_, err := regress.Fit(t.Context(), table.File(termsTable), regress.Spec{Formula: formula})
			fails(t, err, want)
		})
	}
}
