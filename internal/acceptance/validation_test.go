package acceptance

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// refitted returns the pooled error of fitting each split from scratch.
// A split is told, for each row, whether to train on it and whether to hold it out.
func refitted(t *testing.T, spec regress.Spec, csv string, splits int, role func(split, row int) (train, held bool)) float64 {
	t.Helper()
	lines := strings.Split(csv, "\n")
	var squares, rows float64
	for split := range splits {
		train, held := lines[:1:1], lines[:1:1]
		for row, line := range lines[1:] {
			if isTrain, isHeld := role(split, row); isTrain {
				train = append(train, line)
			} else if isHeld {
				held = append(held, line)
			}
		}
		m := fitSpec(t, text(strings.Join(train, "\n")), spec)
		score := must(m.Score(t.Context(), text(strings.Join(held, "\n")), regress.ScoreOptions{}))(t)
		squares += score.RMSE * score.RMSE * float64(score.Rows)
		rows += float64(score.Rows)
	}
	return math.Sqrt(squares / rows)
}

func curved(n int) string {
	rng := rand.New(rand.NewPCG(8, 8))
	return csvOf("k,a,b,y", n, func(i int) []float64 {
		a := rng.NormFloat64()
		b := 100 + rng.ExpFloat64()
		return values(float64(i%4), a, b, 10+a*a+b/10+rng.NormFloat64())
	})
}

func TestFoldErrorsEqualRefitting(t *testing.T) {
	for _, spec := range []regress.Spec{
		{Formula: "y ~ poly(a, 3) + b"},
		{Formula: "log(y) ~ a * b"},
		{Formula: "y ~ poly(a, b, 2)", Ridge: regress.Lambda(3)},
		{Formula: "sqrt(y) ~ poly(a, 3) + b", Lasso: regress.Lambda(0.5)},
		{Formula: "y ~ a + b", Solver: regress.GD, Descent: regress.Descent{Rate: new(0.1), Epochs: new(20)}},
		{Formula: "y ~ a + b", Solver: regress.SGD, Descent: regress.Descent{Rate: new(0.01), Epochs: new(2), NoShuffle: true}},
	} {
		for _, n := range []int{23, 6000} { // the larger is more than the sample holds
			csv := curved(n)
			with := func(set func(*regress.Spec)) []float64 {
				validated := spec
				set(&validated)
				return values(fitSpec(t, text(csv), validated).Summary().CV.RMSE)
			}
			near(t, spec.Formula+" by column", 1e-9, with(func(s *regress.Spec) { s.FoldColumn = "k" }),
				refitted(t, spec, csv, 4, func(k, row int) (bool, bool) { return row%4 != k, true }))
			length := n / 3
			near(t, spec.Formula+" in time", 1e-9, with(func(s *regress.Spec) { s.TimeOrdered, s.Folds = true, 2 }),
				refitted(t, spec, csv, 2, func(k, row int) (bool, bool) { return row < n-(2-k)*length, row < n-(1-k)*length }))
			if n < 100 {
				want := refitted(t, spec, csv, n, func(k, row int) (bool, bool) { return row != k, true })
				near(t, spec.Formula+" leaving one out", 1e-9, with(func(s *regress.Spec) { s.Folds = regress.LeaveOneOut }), want)
				near(t, spec.Formula+" in as many folds as rows", 1e-9, with(func(s *regress.Spec) { s.Folds = n }), want)
			}
		}
	}
}

func TestNothingLeaks(t *testing.T) {
	ridge := regress.Spec{Ridge: regress.Lambda(1), Folds: regress.LeaveOneOut}
	scaled := fitSpec(t, text("x,y\n1,1\n2,2\n3,3\n40,4"), ridge).Summary().CV.RMSE
	near(t, "scaling", 1e-6, values(scaled*scaled), 176.5615)

	// Each fold's penalty is chosen on the other folds, just as a fit to those alone would choose it.
	csv := curved(40)
	spec := regress.Spec{Formula: "y ~ poly(a, b, 3)", Lasso: regress.Auto(), FoldColumn: "k"}
	near(t, "penalties", 1e-8, values(fitSpec(t, text(csv), spec).Summary().CV.RMSE),
		refitted(t, spec, csv, 4, func(k, row int) (bool, bool) { return row%4 != k, true }))

	days := func(day func(i int) int) float64 {
		rows := csvOf("t,y", 28, func(i int) []string {
			return []string{fmt.Sprintf("2024-02-%02d", 1+day(i)), fmt.Sprint(math.Exp(float64(day(i)) / 9))}
		})
		return fitSpec(t, text(rows), regress.Spec{TimeOrdered: true}).Summary().CV.RMSE
	}
	near(t, "the newest row first", 1e-12, values(days(func(i int) int { return 27 - i })), days(func(i int) int { return i }))
}

func TestAColumnThatIsConstantInOneFold(t *testing.T) {
	const csv = "x,z,y\n1,0,2\n2,0,4\n3,0,5\n4,0,4\n5,1,5"
	want := refitted(t, regress.Spec{}, csv, 5, func(k, row int) (bool, bool) { return row != k, true })
	for _, folds := range []int{regress.LeaveOneOut, 5} {
		near(t, "error", 1e-12, values(fitSpec(t, text(csv), regress.Spec{Folds: folds}).Summary().CV.RMSE), want)
	}
}

func selectOf(t *testing.T, source table.Source, spec regress.Spec, candidates regress.Candidates) (*regress.Model, summary.Selection) {
	t.Helper()
	m, selection, err := regress.Select(t.Context(), source, spec, candidates)
	if err != nil {
		t.Fatal(err)
	}
	return m, selection
}

func TestLessonDegree(t *testing.T) {
	spec := regress.Spec{Formula: "y ~ poly(x, 0..8)", Test: table.File(reference(t, "lesson/dose_test.csv"))}
	m, s := selectOf(t, table.File(reference(t, "lesson/dose_train.csv")), spec, regress.Candidates{})
	if len(s.Candidates) != 9 || !s.Candidates[6].Best || m.Summary().Formula != "y ~ poly(x, 6)" || !s.Best.Verdict.MoreDataHelps {
		t.Errorf("got %v", s)
	}
	near(t, "errors", 1e-9, values(s.Candidates[6].CVRMSE, s.Best.CV.RMSE, s.Candidates[6].TestRMSE), 0.0968870446, 0.0968870446, 0.4405903085)
}

func TestCandidatesEqualTheirOwnFits(t *testing.T) {
	csv := curved(300)
	candidates := regress.Candidates{
		Formulas: []string{"y ~ poly(a, 1..3) + b", "log(y) ~ spline(a, 3) + C(k)"},
		Ridges:   []regress.Penalty{regress.Lambda(0), regress.Lambda(5)},
	}
	_, s := selectOf(t, pipe(csv), regress.Spec{Seed: 3, Test: pipe(csv)}, candidates)
	if len(s.Candidates) != 8 || s.Candidates[3].Name != "y ~ poly(a, 2) + b, ridge 5" {
		t.Fatalf("got %v", s)
	}
	for _, c := range s.Candidates {
		alone := regress.Spec{Formula: c.Formula, Ridge: regress.Lambda(c.Ridge), Folds: 10, Seed: 3, Test: text(csv)}
		own := fitSpec(t, text(csv), alone).Summary()
		near(t, c.Name, 1e-10, values(c.TrainRMSE, c.CVRMSE, c.TestRMSE), own.Test.RMSE, own.CV.RMSE, own.Test.RMSE)
	}
}

func TestNoiseIsNothing(t *testing.T) {
	const tables = 20
	found := 0
	for seed := range tables {
		rng := rand.New(rand.NewPCG(uint64(seed), 9))
		csv := csvOf("a,b,y", 40+seed, func(int) []float64 { return values(rng.NormFloat64(), rng.Float64(), rng.NormFloat64()) })
		_, s := selectOf(t, text(csv), regress.Spec{}, regress.Candidates{})
		if !s.Candidates[0].Simplest || s.Best.Verdict.Kind != summary.NothingFound {
			found++
		}
	}
	if found > 2 {
		t.Errorf("something was found in %d of %d tables of noise", found, tables)
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		formula, kind string
		rows          int
		moreData      bool
	}{
		{"y ~ a + b", summary.UnderFitted, 2000, false},
		{"y ~ poly(a, 2) + b", summary.Sound, 2000, false},
		{"y ~ poly(a, b, 4)", summary.OverFitted, 25, true},
	} {
		v := fitSpec(t, text(curved(c.rows)), regress.Spec{Formula: c.formula, Folds: 10}).Summary().Verdict
		if v.Kind != c.kind || v.MoreDataHelps != c.moreData {
			t.Errorf("%s: %s", c.formula, v.Text)
		}
	}
}

func TestLadderOnRealTables(t *testing.T) {
	// The bars are the noise that published fits leave: smoothing splines, a trend with seasons, and log price on log carat.
	for _, c := range []struct {
		file, formula string
		bar           float64
	}{{"mcycle.csv", "", 24}, {"co2_weekly.csv", "", 0.6}, {"diamonds.csv", "price ~ .", 830}} {
		if testing.Short() && c.file == "diamonds.csv" {
			continue
		}
		spec := regress.Spec{Formula: c.formula, Folds: 10} // shuffled, even for a date
		_, s := selectOf(t, table.File(reference(t, "real/"+c.file)), spec, regress.Candidates{Readable: true})
		if !(s.Best.CV.RMSE < c.bar) {
			t.Errorf("%s: %s has a held-out RMSE of %v", c.file, s.Best.Formula, s.Best.CV.RMSE)
		}
	}
}

func TestBadValidation(t *testing.T) {
	for _, c := range []struct {
		spec regress.Spec
		want []string
	}{
		{regress.Spec{Folds: 6}, []string{"Spec.Folds 6", "5 usable rows"}},
		{regress.Spec{Ridge: regress.Lambda(-1)}, []string{"Spec.Ridge", "negative"}},
		{regress.Spec{Lasso: regress.Lambda(nan)}, []string{"Spec.Lasso"}},
		{regress.Spec{Formula: "y ~ spline(x, 5)"}, []string{"spline(x, 5)", "distinct", "at most 4"}},
		{regress.Spec{Formula: "y ~ rbf(x, 3, width=-1)"}, []string{"width", "positive"}},
		{regress.Spec{Formula: "y ~ fourier(x, 2)"}, []string{"period="}},
		{regress.Spec{FoldColumn: "z"}, []string{`"z"`}},
		{regress.Spec{StdErrors: "hc3", Ridge: regress.Auto()}, []string{"Spec.StdErrors"}},
	} {
		_, err := regress.Fit(t.Context(), text(base), c.spec)
		fails(t, err, c.want...)
	}
	_, _, err := regress.Select(t.Context(), text(base), regress.Spec{Formula: "y ~ poly(x, 3..1)"}, regress.Candidates{})
	fails(t, err, "empty")
	if !errors.As(err, new(*regress.FormulaError)) {
		t.Errorf("got a %T", err)
	}
	_, _, err = regress.Select(t.Context(), text(base), regress.Spec{}, regress.Candidates{Formulas: []string{"y ~ x", "x ~ y"}})
	fails(t, err, "one response")
}

func TestDriftIsNotOverFitting(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 13))
	csv := csvOf("x,y", 3000, func(i int) []float64 {
		x := rng.NormFloat64()
		return values(x, 10*x+float64(i)/100+rng.NormFloat64()/10)
	})
	if v := fitSpec(t, text(csv), regress.Spec{TimeOrdered: true}).Summary().Verdict; v.Kind != summary.UnderFitted || v.MoreDataHelps {
		t.Error(v.Text)
	}
}

func TestAProposalThatTheTestCannotBear(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	csv := csvOf("x,y", 100, func(int) []float64 {
		z := rng.NormFloat64()
		return values(math.Exp(z), z+rng.NormFloat64()/100)
	})
	const test = "x,y\n0,1\n2,1"
	m, s := selectOf(t, text(csv), regress.Spec{Test: text(test)}, regress.Candidates{})
	for _, c := range s.Candidates {
		if logged := c.Formula == "y ~ log(x)"; logged != math.IsNaN(c.TestRMSE) || logged != c.Best {
			t.Errorf("got %+v", c)
		}
	}
	warns(t, m, "no test error", "log(x)")
	_, _, err := regress.Select(t.Context(), text(csv), regress.Spec{Formula: "y ~ log(x)", Test: text(test)}, regress.Candidates{})
	fails(t, err, "log(x)")
}

func TestVerdictsAgreeWithTheirFigures(t *testing.T) {
	s := fitSpec(t, text(base), regress.Spec{Folds: 3}).Summary()
	mentions(t, s.Verdict.Text, fmt.Sprintf("%.1f times", s.CV.RMSE/s.RMSE))

	rng := rand.New(rand.NewPCG(6, 6))
	level := 0.0
	series := csvOf("x,y", 1200, func(i int) []float64 {
		level = 0.7*level + rng.NormFloat64()
		return values(float64(i), float64(i)/100+level)
	})
	for kind, inTime := range map[string]bool{summary.Unproven: false, summary.OverFitted: true} {
		v := fitSpec(t, text(series), regress.Spec{Formula: "y ~ spline(x, 20)", Folds: 10, TimeOrdered: inTime}).Summary().Verdict
		if v.Kind != kind {
			t.Errorf("want %s, got %s", kind, v.Text)
		}
	}
	for formula, kind := range map[string]string{"y ~ poly(a, 0..2)": summary.Sound, "y ~ poly(a, 2..3)": summary.OverFitted} {
		const parabola = "a,y\n-2,4.1\n-1,0.8\n0,0.1\n1,1.1\n2,3.8\n3,9.1"
		if _, s := selectOf(t, text(parabola), regress.Spec{Formula: formula}, regress.Candidates{}); s.Best.Verdict.Kind != kind {
			t.Errorf("want %s, got %s", kind, s)
		}
	}
	_, selection := selectOf(t, text(curved(500)), regress.Spec{}, regress.Candidates{Formulas: []string{"y ~ a", "y ~ a + b"}})
	if strings.Contains(fmt.Sprint(selection.Best.Warnings), "try select") {
		t.Errorf("select recommends itself: %v", selection.Best.Warnings)
	}
}

func TestAnUnsortedDateIsNamedWhenFoldsFollowIt(t *testing.T) {
	for step, warned := range map[int]bool{1: false, 11: true} {
		m := fitSpec(t, text(csvOf("born,x,y", 28, func(i int) []string {
			return []string{fmt.Sprintf("1980-01-%02d", 1+i*step%28), fmt.Sprint(i % 5), fmt.Sprint(i * i % 7)}
		})), regress.Spec{Formula: "y ~ x", TimeOrdered: true})
		if got := strings.Join(m.Summary().Warnings, "\n"); strings.Contains(got, `not in order of "born"`) != warned {
			t.Errorf("dates %d days apart: warnings %q", step, got)
		}
	}
}
