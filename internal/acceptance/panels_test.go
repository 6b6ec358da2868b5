package acceptance

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func panelFile(name string) table.Source { return table.File("testdata/panels/" + name) }

func coefficient(t *testing.T, s summary.Fit, term string) summary.Coefficient {
	t.Helper()
	j := slices.IndexFunc(s.Coefficients, func(c summary.Coefficient) bool { return c.Term == term })
	if j < 0 {
		t.Fatalf("there is no %s in %v", term, s.Coefficients)
	}
	return s.Coefficients[j]
}

// peerCase is what testdata/panels/make.R recorded of one fit.
type peerCase struct {
	File, Formula, SE, Weights string
	Rows                       int64
	Coefficients               []summary.Coefficient
	FirstStageF                []float64 `json:"first_stage_f"`
	RSquared                   float64   `json:"r_squared"`
	AdjRSquared                float64   `json:"adj_r_squared"`
	WithinRSquared             *float64  `json:"within_r_squared"`
}

func TestPanelsAgreeWithFixestAndSandwich(t *testing.T) {
	for _, want := range readJSON[[]peerCase](t, "testdata/panels/expected.json") {
		t.Run(strings.Join([]string{want.File, want.Formula, want.SE, want.Weights}, " "), func(t *testing.T) {
			s := fitSpec(t, panelFile(want.File), regress.Spec{Formula: want.Formula, StdErrors: want.SE, Weights: want.Weights}).Summary()
			estimated := slices.DeleteFunc(slices.Clone(s.Coefficients), func(c summary.Coefficient) bool { return math.IsNaN(c.Estimate) })
			if s.Rows != want.Rows || len(estimated) != len(want.Coefficients) {
				t.Fatalf("got %d rows and %d coefficients, want %d and %d", s.Rows, len(estimated), want.Rows, len(want.Coefficients))
			}
			for _, c := range want.Coefficients {
				got := coefficient(t, s, c.Term)
				near(t, c.Term, 1e-9, values(got.Estimate), c.Estimate)
				near(t, "the error of "+c.Term, 1e-7, values(got.StdError), c.StdError)
				near(t, "the log of p", 1e-5, values(math.Log(max(got.P, 1e-100))), math.Log(max(c.P, 1e-100)))
			}
			var tests []float64
			for _, first := range s.FirstStages {
				tests = append(tests, first.F)
			}
			near(t, "the first stages' F", 1e-7, tests, want.FirstStageF...)
			if want.WithinRSquared != nil {
				near(t, "R²", 1e-9, values(s.RSquared, s.AdjRSquared, *s.WithinRSquared), want.RSquared, want.AdjRSquared, *want.WithinRSquared)
			}
		})
	}
}

func TestPanelSpotValues(t *testing.T) {
	spec := regress.Spec{Formula: "invest ~ value + capital | firm + year", StdErrors: "cluster:firm"}
	m := fitSpec(t, table.File(reference(t, "models/grunfeld.csv")), spec)
	near(t, "Grunfeld", 5e-8, append(m.Coefficients(), stdErrors(m)...), 0.11668113, 0.35143569, 0.011475478, 0.047883728)

	spec = regress.Spec{Formula: "log(qty) ~ day | log(price) ~ wave2 + wave3"}
	s := fitSpec(t, table.File(reference(t, "models/fulton.csv")), spec).Summary()
	price := coefficient(t, s, "log(price)")
	near(t, "Fulton", 5e-8, values(price.Estimate, price.StdError, s.FirstStages[0].F), -0.81581799, 0.32743714, 19.099814)
}

// scatteredPanel has workers, firms and years at random, with an effect for each, and so many rows.
func scatteredPanel(rows, workers, firms int) string {
	rng := rand.New(rand.NewPCG(uint64(rows), 1))
	return csvOf("worker,firm,year,x,z,w,y", rows, func(int) []float64 {
		worker, firm := float64(rng.IntN(workers)), float64(rng.IntN(firms))
		year := float64(2000 + rng.IntN(6))
		z := rng.NormFloat64()
		x := 1000 + z + math.Sin(worker) + rng.NormFloat64()
		return values(worker, firm, year, x, z, rng.ExpFloat64(), 2*x+math.Cos(worker)+math.Sin(firm)+year/9+rng.NormFloat64())
	})
}

func TestAbsorbedEffectsAreTheDummyFit(t *testing.T) {
	csv := scatteredPanel(1500, 90, 12)
	for _, c := range [][2]string{
		{"y ~ x + z | worker", "y ~ C(worker) + x + z"},
		{"log(y) ~ poly(x, 3) | worker + firm + year", "log(y) ~ C(worker) + C(firm) + C(year) + poly(x, 3)"},
		{"y ~ x + offset(z) | worker + firm:year", "y ~ C(worker) + C(100 * firm + year) + x + offset(z)"},
		{"y ~ z * C(firm) | worker + firm", "y ~ C(worker) + z * C(firm)"},
		{"y ~ 1 | worker + firm", "y ~ C(worker) + C(firm)"},
	} {
		for _, spec := range []regress.Spec{{}, {Weights: "w", StdErrors: "hc1"}, {StdErrors: "cluster:worker"}} {
			spec.Formula = c[0]
			absorbed := fitSpec(t, text(csv), spec)
			spec.Formula = c[1]
			dummies := fitSpec(t, text(csv), spec)
			got, want := absorbed.Summary(), dummies.Summary()
			for _, own := range got.Coefficients {
				other := coefficient(t, want, own.Term)
				if !math.IsNaN(own.Estimate) {
					near(t, c[0]+": "+own.Term, 1e-9, values(own.Estimate, own.StdError), other.Estimate, other.StdError)
				}
			}
			near(t, c[0], 1e-11, values(got.SSE, got.RSquared, got.AdjRSquared, got.ResidualSD, got.AIC, float64(got.Rank)),
				want.SSE, want.RSquared, want.AdjRSquared, want.ResidualSD, want.AIC, float64(want.Rank))
			near(t, c[0]+": predictions", 1e-11, predict(t, absorbed, csv), predict(t, dummies, csv)...)
		}
	}
}

func TestHeldOutErrorsAndIntervalsOfAbsorbedEffects(t *testing.T) {
	csv := scatteredPanel(2000, 30, 12)
	absorbed := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x | worker + firm", Folds: 4, Test: text(csv)})
	dummies := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x + C(worker) + C(firm)", Folds: 4, Test: text(csv)})
	got, want := absorbed.Summary(), dummies.Summary()
	near(t, "the errors", 1e-10, values(got.CV.RMSE, got.Test.RMSE), want.CV.RMSE, want.Test.RMSE)

	widths := func(m *regress.Model) []float64 {
		p := must(m.Predict(t.Context(), text(csv), regress.PredictOptions{Interval: regress.PredictionInterval}))(t)
		return floats.SubTo(p.High, p.High, p.Low)
	}
	near(t, "the intervals", 0.005, widths(absorbed), widths(dummies)...)
	_, err := absorbed.Predict(t.Context(), text(csv), regress.PredictOptions{Interval: regress.ConfidenceInterval})
	fails(t, err, "absorbed effects have none")
}

func TestListedEffectsAndCoefficientsGiveThePredictions(t *testing.T) {
	// The effects absorb the firm's own column, of which the centred product holds a share.
	m := fitSpec(t, panelFile("firms.csv"), regress.Spec{Formula: "y ~ v * size | firm + state:year", Weights: "w"})
	effects := map[string]float64{}
	for _, level := range must(m.AbsorbedEffects())(t).Levels {
		effects[level.Effect+" "+level.Level] = level.Estimate
	}
	b := m.Coefficients()
	want := 52*b[0] + 52*2.5766*b[2] + effects["firm f08"] + effects["state:year 9:2009"]
	near(t, "the prediction", 1e-10, predict(t, m, "v,size,firm,state,year\n52,2.5766,f08,9,2009"), want)
	_, err := fit(t, "y ~ x", "x,y\n1,2\n2,3\n4,4").AbsorbedEffects()
	fails(t, err, "no absorbed effects")
}

func TestSingletonsGoUntilNoneIsLeft(t *testing.T) {
	// Only the last row is alone at first. Each that goes leaves the one before it alone.
	const csv = "a,b,x,y\np,r,1,2\np,s,2,5\nq,r,4,3\nq,s,3,7\np,r,5,9\nq,s,0,1\nq,t,2,2\nu,t,7,1\nu,v,3,8\nw,v,1,4\n"
	m := fit(t, "y ~ x | a + b", csv)
	s := m.Summary()
	if s.Rows != 6 || s.Absorbed.Singletons != 4 || s.Absorbed.Effects[0].Levels != 2 {
		t.Errorf("%d rows, and %+v", s.Rows, s.Absorbed)
	}
	mentions(t, m.String(), "Singletons: left out 4 rows", "a (2 levels) and b (2 levels)", "Within R²")
	near(t, "the singletons' own predictions", 1e-10, predict(t, m, csv)[6:], 2, 1, 8, 4)
	_, err := regress.Fit(t.Context(), text(csv), regress.Spec{Formula: "y ~ x | a:b:x"})
	fails(t, err, "every row is a singleton")
}

func TestOnlyWhatTheEffectsAbsorbIsLeftOut(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	csv := csvOf("id,year,age,fixed,faint,tiny,x,shifted,y", 900, func(int) []float64 {
		id, year := float64(rng.IntN(80)), float64(rng.IntN(9))
		faint, tiny := rng.NormFloat64(), rng.NormFloat64()
		x := rng.NormFloat64()
		return values(id, year, year+0.37*id, 1e6*math.Sin(id), 1e8*math.Cos(id)+faint, 1e-12*tiny, x, x+math.Sin(year), 3*faint+2*tiny+x)
	})
	m := fit(t, "y ~ age + fixed + faint + tiny + x + shifted | id + year", csv)
	near(t, "the coefficients", 1e-7, m.Coefficients(), nan, nan, 3, 2e12, 1, nan)
	warns(t, m, "left out age: the effects of id and year absorb it", "left out fixed", "left out shifted: beside the effects", "depends on x")
}

func TestRowsThatTheEffectsDoNotDetermine(t *testing.T) {
	m := fitSpec(t, panelFile("movers.csv"), regress.Spec{Formula: "y ~ x | worker + firm + region:year"})
	mentions(t, m.String(), "worker and firm fall into 23 sets")
	predictor := must(m.Predictor("x", "worker", "firm", "region", "year"))(t)
	const header = "x,worker,firm,region,year,y\n0,60,14,0,6,1\n"
	for row, want := range map[string]string{
		"0,60,101,0,6,1": `no training rows connect worker "60" with firm "101"`,
		"0,999,14,0,6,1": `never seen the level "999"`,
	} {
		_, err := m.Predict(t.Context(), text(header+row), regress.PredictOptions{})
		fails(t, err, "line 3", want, "SkipUnseen")
		_, err = m.Score(t.Context(), text(header+row), regress.ScoreOptions{})
		fails(t, err, "line 3", want)
		if _, err = predictor.Predict(values(0), strings.Split(row, ",")[1:5]...); !errors.Is(err, table.ErrNewLevel) {
			t.Errorf("the predictor gives %v", err)
		}
		p := must(m.Predict(t.Context(), text(header+row), regress.PredictOptions{SkipUnseen: true}))(t)
		score := must(m.Score(t.Context(), text(header+row), regress.ScoreOptions{SkipUnseen: true}))(t)
		near(t, "what is skipped", 1e-12, values(p.Values[1], score.RMSE, float64(len(p.Warnings)), float64(len(score.Warnings))),
			nan, math.Abs(p.Values[0]-1), 1, 1)
	}
	crossed := fit(t, "y ~ 1 | a:b", "a,b,y\np,r,1\np,r,2\nq,s,3\nq,s,5")
	_, err := crossed.Predict(t.Context(), text("a,b\np,s"), regress.PredictOptions{})
	fails(t, err, `never seen a:b "p:s"`)
}

func TestPanelsDependOnNeitherMemoryNorThreadsNorSource(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	csv, path := scatteredPanel(70_000, 20_000, 300), t.TempDir()+"/t.csv"
	if err := os.WriteFile(path, []byte(csv), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, spec := range []regress.Spec{
		{Formula: "y ~ 1 | worker + firm + year | x ~ z", Weights: "w", StdErrors: "cluster:firm,year"},
		{Formula: "y ~ x", StdErrors: "hac:time=z"},
	} {
		spec.Checks, spec.Threads = regress.NoChecks, 1
		want := fitSpec(t, table.File(path), spec)
		spec.Descent.Memory, spec.Threads = 1<<20, 5
		if saved(t, fitSpec(t, table.File(path), spec)) != saved(t, want) {
			t.Errorf("%s changes on more threads, with its rows in temporary files", spec.Formula)
		}
		near(t, "from a pipe", 1e-10, stdErrors(fitSpec(t, text(csv), spec)), stdErrors(want)...)
	}
}

func TestWeakInstrumentsAreJudgedByTheFitsOwnErrors(t *testing.T) {
	// The instrument and the price share only their clusters, which makes a classic F large by chance.
	rng := rand.New(rand.NewPCG(1, 5))
	var z, price float64
	csv := csvOf("g,z,price,y", 4000, func(i int) []float64 {
		if i%100 == 0 {
			z, price = rng.NormFloat64(), rng.NormFloat64()
		}
		return values(float64(i/100), z, price+0.35*z+rng.NormFloat64(), rng.NormFloat64())
	})
	classic := fit(t, "y ~ 1 | price ~ z", csv)
	clustered := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ 1 | price ~ z", StdErrors: "cluster:g"})
	first := fitSpec(t, text(csv), regress.Spec{Formula: "price ~ z", StdErrors: "cluster:g"}).Summary()
	stage := clustered.Summary().FirstStages[0]
	near(t, "the first stage", 1e-10, values(stage.F, stage.P, stage.Instruments[0].Estimate),
		first.F, first.FP, first.Coefficients[1].Estimate)
	warns(t, clustered, "the instruments of price are weak")
	if strings.Contains(classic.String(), "weak") {
		t.Errorf("the classic F is not large:\n%v", classic)
	}
	mentions(t, clustered.String(), "Two-stage least squares", "First stage of price", "on 1 and 39 degrees")
}

func TestNeweyWestKeepsToTimeAndUnits(t *testing.T) {
	errorsOf := func(source table.Source, formula, se string) *regress.Model {
		return fitSpec(t, source, regress.Spec{Formula: formula, StdErrors: se})
	}
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/panels/series.csv"))(t))), "\n")
	slices.Sort(lines[1:])
	sorted := strings.Join(lines, "\n")
	want := errorsOf(panelFile("series.csv"), "y ~ x + price", "hac")
	near(t, "in the order of the rows", 1e-12, stdErrors(errorsOf(text(sorted), "y ~ x + price", "hac:time=rows")), stdErrors(want)...)
	mentions(t, want.String(), "Newey–West, 9 lags along date")

	classic := fit(t, "y ~ x + price", sorted)
	for j, c := range classic.Summary().Coefficients {
		near(t, "beside the classic error", 1e-12, values(c.Robust.StdError), stdErrors(want)[j])
	}
	mentions(t, classic.String(), "those of --se hac:9", "use --se hac")

	const byYear = "year,x,y\n1,1,2\n1,2,1\n2,3,5\n2,4,3\n3,5,4\n3,7,9\n"
	warns(t, errorsOf(text(byYear), "y ~ x", "hac:1"), `several rows share a value of "year"`)
	undated := csvOf("firm,step,x,y", 120, func(i int) []int { return []int{1 + i/10, i % 10, i * i % 17, i * i % 23} })
	warns(t, errorsOf(text(undated), "y ~ x", "hac:1"), `across the groups of "firm"`)
	for _, c := range [][4]string{
		{"firms.csv", "y ~ x", "hac", "must not run across its units"},
		{"firms.csv", "y ~ x | state", "hac", "one row for each unit and time"},
		{"firms.csv", "y ~ x", "hac:time=firm", "is text"},
	} {
		_, err := regress.Fit(t.Context(), panelFile(c[0]), regress.Spec{Formula: c[1], StdErrors: c[2]})
		fails(t, err, c[3])
	}
	_, err := regress.Fit(t.Context(), text(strings.Replace(byYear, "year", "g", 1)), regress.Spec{Formula: "y ~ x | g", StdErrors: "hac"})
	fails(t, err, "finds no column of dates or periods")
}

func TestClusteredErrorsAreShownBesideThoseOfAPanelInOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	var x, noise float64
	csv := csvOf("id,year,x,y", 1200, func(i int) []float64 {
		x, noise = 0.8*x+rng.NormFloat64(), 0.8*noise+rng.NormFloat64()
		return values(float64(1+i/30), float64(1990+i%30), x, x+noise)
	})
	s := fit(t, "y ~ x | id", csv).Summary()
	want := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x | id", StdErrors: "cluster:id"})
	if s.RobustErrors != "cluster:id" {
		t.Fatal(s)
	}
	near(t, "the error", 1e-12, values(s.Coefficients[0].Robust.StdError), stdErrors(want)...)
}

func TestLevelsOfALargeCategoryKeepTheirCovariances(t *testing.T) {
	csv := scatteredPanel(3000, 70, 40)
	for _, se := range []string{"hc1", "hac:3,time=z"} {
		m := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x + C(worker)", StdErrors: se})
		moved := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x + C(worker, ref=5)", StdErrors: se})
		tests := must(m.Test("worker[9] = worker[5]"))(t)
		near(t, se, 1e-9, values(tests.Tests[0].StdError), coefficient(t, moved.Summary(), "worker[9]").StdError)
	}
}

func TestQuestionsToAPanel(t *testing.T) {
	panel := func(formula string) *regress.Model {
		return fitSpec(t, panelFile("firms.csv"), regress.Spec{Formula: formula, StdErrors: "cluster:firm"})
	}
	for _, formula := range []string{"y ~ x + size + v | firm + year", "y ~ x | firm | v ~ z1 + z2", "y ~ x | v ~ z1 + z2"} {
		m := panel(formula)
		v := coefficient(t, m.Summary(), "v")
		terms := must(m.Test())(t).Tests
		hypothesis := must(m.Test("v = 0"))(t).Tests[0]
		slope := must(m.AverageEffects(t.Context(), panelFile("firms.csv"), regress.EffectOptions{Of: "v"}))(t).Effects[0]
		near(t, formula, 1e-9, values(terms[len(terms)-1].P, hypothesis.P, slope.Estimate, slope.StdError), v.P, v.P, v.Estimate, v.StdError)
	}
	large := panel("y ~ x + v | firm + year")
	nested := must(panel("y ~ x | year + firm").TestNested(large))(t)
	near(t, "the nested test", 1e-9, values(nested.Tests[0].P), coefficient(t, large.Summary(), "v").P)
	_, err := panel("y ~ x | year").TestNested(large)
	fails(t, err, "absorbed effects differ")
	_, err = large.AverageEffects(t.Context(), panelFile("firms.csv"), regress.EffectOptions{Of: "year"})
	fails(t, err, "absorbed and have no standard errors")

	paper := summary.Comparison{large.Named("a"), panel("y ~ x | firm | price ~ z1").Named("b")}.String()
	mentions(t, strings.Join(strings.Fields(paper), " "), "firm effects yes yes", "year effects yes no",
		"Within R² 0.5", "First-stage F, price")
}

func TestPanelsByGroupAndByCondition(t *testing.T) {
	for _, se := range []string{"cluster:firm", "hac"} {
		spec := regress.Spec{Formula: "y ~ x | firm + year | price ~ z1", StdErrors: se}
		alone := fitSpec(t, panelFile("firms.csv").With(table.Options{Where: "state == 3"}), spec)
		spec.By = []string{"state"}
		group := must(fitSpec(t, panelFile("firms.csv"), spec).Group("3"))(t)
		near(t, se, 1e-10, append(group.Coefficients(), stdErrors(group)...), append(alone.Coefficients(), stdErrors(alone)...)...)
	}
}

func TestANamedBaselineHoldsBesideAbsorbedEffects(t *testing.T) {
	m := fitSpec(t, panelFile("firms.csv"), regress.Spec{Formula: "y ~ C(year, ref=2005):size | firm + year", Weights: "w"})
	if names := terms(m); len(names) != 12 || slices.Contains(names, "year[2005]:size") {
		t.Errorf("the terms are %v", names)
	}
}

func TestPanelsThatAreRefused(t *testing.T) {
	for want, spec := range map[string]regress.Spec{
		"does not go with absorbed effects": {Formula: "y ~ x | firm", Ridge: regress.Lambda(1)},
		"does not go with instruments":      {Formula: "y ~ x | price ~ z1", Hidden: []int{3}},
		"use hc1":                           {Formula: "y ~ x | firm", StdErrors: "hc3"},
		"one column or by two":              {Formula: "y ~ x", StdErrors: "cluster:firm,year,state"},
		"a number of lags":                  {Formula: "y ~ x", StdErrors: "hac:-1"},
		"firm:year":                         {Formula: "y ~ x | firm^year"},
		"only before the first |":           {Formula: "y ~ x | ."},
		"must not be before the | as well":  {Formula: "y ~ price | price ~ z1"},
		"does not have already":             {Formula: "y ~ x | price ~ x"},
		"do not determine price and ads":    {Formula: "y ~ x | price + ads ~ z1"},
		"do not determine price;":           {Formula: "y ~ x | firm | price ~ size"},
		"a filled value":                    {Formula: "y ~ x | price ~ z1", Missing: regress.FillMissing},
	} {
		_, err := regress.Fit(t.Context(), panelFile("firms.csv"), spec)
		fails(t, err, want)
	}
	dummies := regress.Spec{Formula: "y ~ x + C(worker)", StdErrors: "cluster:firm"}
	_, err := regress.Fit(t.Context(), text(scatteredPanel(12_000, 9000, 5)), dummies)
	fails(t, err, "absorb it, as in 'y ~ x | worker'")
}

func TestAFitThatCannotAbsorbIsNotToldTo(t *testing.T) {
	rows := scatteredPanel(12_000, 9000, 5)
	for want, spec := range map[string]regress.Spec{
		"5,000 for Spec.Lasso; group its levels":    {Lasso: regress.Lambda(1)},
		"5,000 for Spec.Hidden; group its levels":   {Hidden: []int{2}},
		"2,500 for Spec.Quantiles; use fewer terms": {Quantiles: []float64{0.5}},
	} {
		spec.Formula = "y ~ x + C(worker)"
		_, err := regress.Fit(t.Context(), text(rows), spec)
		fails(t, err, want)
	}
}
