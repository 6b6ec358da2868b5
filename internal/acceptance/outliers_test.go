package acceptance

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

const contaminated = "testdata/outliers/rows.csv"

var robustLosses = []regress.Loss{regress.Huber, regress.MM}

func estimatesOf(m *regress.Model) (estimates []float64) {
	for _, c := range m.Summary().Coefficients {
		estimates = append(estimates, c.Estimate)
	}
	return estimates
}

func lostRows(m *regress.Model) (rows []int64) {
	for _, row := range m.Summary().Robust.Outliers.Rows {
		rows = append(rows, row.Row)
	}
	return rows
}

func TestRobustFitsAgreeWithR(t *testing.T) {
	type answer struct {
		File, Formula, Weights, SE string
		Loss                       regress.Loss
		Ridge, Scale               float64
		RSquared                   float64 `json:"r_squared"`
		Estimates, Errors          []float64
		Lost                       []int64
	}
	for _, want := range readJSON[[]answer](t, "testdata/outliers/expected.json") {
		t.Run(fmt.Sprint(want.Loss, " ", want.File, " ", want.Formula, want.SE), func(t *testing.T) {
			path := contaminated
			if want.File != "rows.csv" {
				path = reference(t, want.File)
			}
			spec := regress.Spec{Formula: want.Formula, Weights: want.Weights, Loss: want.Loss, StdErrors: want.SE}
			spec.Ridge = regress.Lambda(want.Ridge)
			m := fitSpec(t, table.File(path), spec)
			got := m.Summary().Robust
			near(t, "the estimates", 1e-7, estimatesOf(m), want.Estimates...)
			near(t, "the scale", 1e-7, values(got.Scale), want.Scale)
			if want.Ridge == 0 {
				near(t, "the errors", 1e-6, stdErrors(m), want.Errors...)
			}
			if want.RSquared != 0 {
				near(t, "the robust R²", 1e-7, values(got.RSquared), want.RSquared)
			}
			if !slices.Equal(lostRows(m), want.Lost) || got.Outliers.Count != int64(len(want.Lost)) {
				t.Errorf("the rows %v lost their weight, want %v", lostRows(m), want.Lost)
			}
		})
	}
}

// slipped is y = 2 + 3x, with some noise, but for slips in its 5th, 6th, 7th and 20th rows.
func slipped(rows int, noise float64) string {
	random := rand.New(rand.NewPCG(1, 2))
	return csvOf("x,y", rows, func(i int) []float64 {
		x := float64(i%40) / 10
		y := 2 + 3*x + noise*(2*random.Float64()-1)
		if i >= 4 && i <= 6 || i == 19 {
			y += 50
		}
		return values(x, y)
	})
}

func TestOutliersAreListedByTheirLines(t *testing.T) {
	csv := "A title\n\n" + strings.Replace(slipped(40, 1), "\n", "\n1,\n", 1)
	later := filepath.Join(t.TempDir(), "later.csv")
	if err := os.WriteFile(later, []byte(slipped(6, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	first := filepath.Join(t.TempDir(), "first.csv")
	if err := os.WriteFile(first, []byte(slipped(40, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, loss := range robustLosses {
		spec := regress.Spec{Formula: "y ~ x", Loss: loss}
		mentions(t, fitSpec(t, text(csv), spec).String(), "Outliers: 4 rows lost their weight, lines 9–11 and 24\n")
		mentions(t, fitSpec(t, text(csv).With(table.Options{Where: "x > 0.45"}), spec).String(), "lines 10–11 and 24\n")
		mentions(t, fitSpec(t, table.File(first, later), spec).String(), "lines 6–8, 21 and 6–7 of later.csv\n")
	}
}

func TestALongStreamListsItsOutliersByRow(t *testing.T) {
	if testing.Short() {
		t.Skip("the table is long")
	}
	pipe := struct{ io.Reader }{strings.NewReader(slipped(140_000, 1))}
	m := fitSpec(t, table.Reader("pipe", pipe), regress.Spec{Formula: "y ~ x", Loss: regress.MM})
	mentions(t, m.String(), "Outliers: 4 rows lost their weight, rows 5–7 and 20\n")
}

func TestAZeroScaleGivesTheExactFit(t *testing.T) {
	for _, spec := range []regress.Spec{
		{Formula: "y ~ x", Loss: regress.Huber}, {Formula: "y ~ x", Loss: regress.MM, StdErrors: "hc1"},
		{Formula: "y ~ a + b*x", Params: regress.Params("a", "b"), Loss: regress.Huber},
	} {
		m := fitSpec(t, text(slipped(40, 0)), spec)
		near(t, "the estimates", 1e-14, estimatesOf(m), 2, 3)
		if got := m.Summary().Robust; got.Scale != 0 || !slices.Equal(lostRows(m), []int64{5, 6, 7, 20}) {
			t.Errorf("%+v: got %+v", spec, got)
		}
		warns(t, m, "passes exactly through 36 of the 40 rows")
		near(t, "the reloaded model", 1e-14, predict(t, must(regress.Read(strings.NewReader(saved(t, m))))(t), "x\n10\n"), 32)
	}
}

func TestRobustFitsOfTiedResponses(t *testing.T) {
	ratings := func(counts ...int) table.Source {
		csv := "y\n"
		for rating, count := range counts {
			csv += strings.Repeat(fmt.Sprintln(rating), count)
		}
		return text(csv)
	}
	for _, loss := range robustLosses {
		spec := regress.Spec{Formula: "y ~ 1", Loss: loss}
		for _, c := range []struct {
			counts     []int
			want, lost float64
		}{{[]int{10, 20, 10, 0}, 1, -1}, {[]int{20, 30, 20}, 1, 0}, {[]int{0, 0, 9}, 2, 0}, {[]int{90, 6, 4}, 0, 10}, {[]int{1}, 0, 0}} {
			m := fitSpec(t, ratings(c.counts...), spec)
			near(t, fmt.Sprint(loss, c.counts), 1e-9, estimatesOf(m), c.want)
			if got := m.Summary().Robust.Outliers.Count; c.lost >= 0 && float64(got) != c.lost {
				t.Errorf("%s of %v: %d rows lost their weight, want %v", loss, c.counts, got, c.lost)
			}
		}
	}
}

func TestTheSizeOfAnOutlierDoesNotMatter(t *testing.T) {
	with := func(slip string) table.Source { return text(slipped(200, 1) + "\n1," + slip + "\n2," + slip) }
	for _, loss := range robustLosses {
		spec := regress.Spec{Formula: "y ~ x", Loss: loss}
		mild, wild := fitSpec(t, with("100"), spec), fitSpec(t, with("9.97e36"), spec)
		near(t, "the estimates", 1e-8, estimatesOf(wild), estimatesOf(mild)...)
		near(t, "the errors", 1e-6, stdErrors(wild), stdErrors(mild)...)
	}
}

func TestHuberSaysWhenItFollowsLeverage(t *testing.T) {
	spec := regress.Spec{Formula: "y ~ x", Loss: regress.Huber}
	if m := fitSpec(t, text(slipped(40, 1)), spec); len(m.Summary().Warnings) > 0 {
		t.Errorf("outlying responses alone get the warnings %q", m.Summary().Warnings)
	}
	warns(t, fitSpec(t, text(slipped(40, 1)+"\n60,3"), spec), "follows 1 row of high leverage", "--loss mm")
	warns(t, fitSpec(t, text(slipped(20_000, 1)+"\n1e6,3"), spec), "follows some rows of high leverage")
	spec.Formula = "log_light ~ log_Te"
	warns(t, fitSpec(t, table.File(reference(t, "models/stars_cyg.csv")), spec), "follows 4 rows of high leverage", "--loss mm")
}

func TestTheChecksSayHowMuchARobustFitDiffers(t *testing.T) {
	for _, rows := range []int{40, 20_000} {
		csv := slipped(rows, 1) + "\n1000,3"
		m, robust := fit(t, "y ~ x", csv), fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x", Loss: regress.MM})
		near(t, "the robust estimates", 1e-3, m.Summary().Checks.Robust, estimatesOf(robust)...)
		warns(t, m, "influential", "a robust fit (--loss mm) differs most in x: ")
		if got := robust.Summary(); len(got.Warnings) > 0 || got.Checks.Concerned(summary.Outlier) {
			t.Errorf("the robust fit has the warnings %q", got.Warnings)
		}
	}
}

func TestARobustFitNamesALevelThatLostMostOfItsRows(t *testing.T) {
	csv := strings.ReplaceAll(slipped(40, 1)+"\n", "\n", ",a\n") + "1,5,b\n1,5.1,b\n1,40,b\n1,-40,b\n1,90,b\n"
	warns(t, fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x + a", Loss: regress.MM}), "lost their weight in a[b] (3 of 5)")
}

func TestRobustModelsAnswerQuestions(t *testing.T) {
	source := table.File(contaminated)
	for _, loss := range robustLosses {
		small := fitSpec(t, source, regress.Spec{Formula: "y ~ x + g", Loss: loss})
		large := fitSpec(t, source, regress.Spec{Formula: "y ~ x + z + g", Loss: loss})
		z := large.Summary().Coefficients[2]
		large = must(regress.Read(strings.NewReader(saved(t, large))))(t)
		near(t, "the test of z", 1e-9, values(must(large.Test("z = 0"))(t).Tests[0].Statistic), z.T*z.T)
		near(t, "the nested test", 1e-9, values(must(small.TestNested(large))(t).Tests[0].Statistic), z.T*z.T)
		effect := must(large.AverageEffects(t.Context(), source, regress.EffectOptions{Of: "z"}))(t).Effects[0]
		near(t, "the effect of z", 1e-9, values(effect.Estimate, effect.StdError), z.Estimate, z.StdError)
	}
}

func TestASpikeDoesNotCaptureAPeakUnderHubersLoss(t *testing.T) {
	csv := csvOf("x,y", 81, func(i int) []float64 {
		x := float64(i) / 4
		if i == 9 {
			return values(x, 40)
		}
		return values(x, 5*math.Exp(-(x-12)*(x-12)/4.5)+0.05*math.Sin(float64(i*i)))
	})
	m := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ gaussian_peak(x)", Loss: regress.Huber})
	near(t, "the height, the centre and the width", 0.02, estimatesOf(m)[:3], 5, 12, 1.5)
	mentions(t, m.String(), "1 row lost its weight, line 11")
}

func TestANetUnderHubersLossIgnoresWildRows(t *testing.T) {
	csv := csvOf("x,y", 300, func(i int) []float64 {
		x := float64(i)/75 - 2
		if i%10 == 3 {
			return values(x, 1e6)
		}
		return values(x, math.Sin(2*x)+0.1*math.Sin(float64(i*i)))
	})
	spec := regress.Spec{Formula: "y ~ x", Hidden: []int{6}, Loss: regress.Huber, Solver: regress.LBFGS, Ridge: regress.Lambda(0.01)}
	spec.Checks = regress.NoChecks
	m := fitSpec(t, text(csv), spec)
	near(t, "the predictions", 0.1, predict(t, m, "x\n-1\n0.6\n"), math.Sin(-2), math.Sin(1.2))
	if got := m.Summary().Robust.Outliers.Count; got != 30 {
		t.Errorf("%d rows lost their weight, want 30", got)
	}
}

func TestARobustLossRefusesWhatItDoesNotServe(t *testing.T) {
	for want, spec := range map[string]regress.Spec{
		"must be squared, huber or mm":      {Loss: "bisquare"},
		"does not go with a ridge":          {Loss: regress.MM, Ridge: regress.Auto()},
		"does not go with a net":            {Loss: regress.MM, Hidden: []int{4}},
		"does not go with a curve":          {Loss: regress.MM, Formula: "y ~ exp_decay(x)"},
		"Spec.Lasso does not go with a rob": {Loss: regress.Huber, Lasso: regress.Auto()},
		"Spec.Family does not go with a ro": {Loss: regress.Huber, Family: regress.Poisson},
		"does not go with a family":         {Loss: regress.Huber, Family: regress.Poisson, Hidden: []int{4}},
		"write them as C(g)":                {Loss: regress.Huber, Formula: "y ~ x | g"},
	} {
		_, err := regress.Fit(t.Context(), table.File("no such file"), spec)
		fails(t, err, want)
	}
}

func TestSelectUnderARobustLossSeesPastTheOutliers(t *testing.T) {
	slow(t)
	random := rand.New(rand.NewPCG(5, 6))
	csv := csvOf("x,y", 150, func(i int) []float64 {
		x := float64(i)/50 - 1.5
		if i%8 == 1 {
			return values(x, 1000*random.NormFloat64())
		}
		return values(x, 1+x-2*x*x+0.2*random.NormFloat64())
	})
	for loss, formula := range map[regress.Loss]string{regress.MM: "y ~ poly(x, 0..3)", regress.Huber: "y ~ x"} {
		spec := regress.Spec{Formula: formula, Loss: loss, Folds: 5, Test: text(csv)}
		m, selection, err := regress.Select(t.Context(), text(csv), spec, regress.Candidates{})
		if err != nil {
			t.Fatal(err)
		}
		simplest := selection.Candidates[slices.IndexFunc(selection.Candidates, func(c summary.Candidate) bool { return c.Simplest })]
		if s := m.Summary(); simplest.Parameters != 3 || s.Verdict.Kind != summary.Sound || simplest.Robust.CV > 0.5 || s.CV.RMSE < 100 {
			t.Errorf("%s:\n%s", loss, selection)
		}
		score := must(must(regress.Read(strings.NewReader(saved(t, m))))(t).Score(t.Context(), text(csv), regress.ScoreOptions{}))(t)
		near(t, "the robust RMSE", 1e-12, values(score.Robust.RMSE), m.Summary().Test.Robust.RMSE)
	}
}

func TestMMRefusesTooManyColumns(t *testing.T) {
	csv := csvOf("g,y", 1200, func(i int) []int { return []int{i % 501, i} })
	_, err := regress.Fit(t.Context(), text(csv), regress.Spec{Formula: "y ~ C(g)", Loss: regress.MM})
	fails(t, err, "501 columns, past the limit of 500", "Spec.Loss = Huber")
}
