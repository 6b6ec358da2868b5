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

// quantileTable makes the tables of testdata/quantiles/answers.R.
func quantileTable(n int) string {
	seed := int64(7)
	return csvOf("x,g,h,rare,firm,w,t,step,far,y,count,zeros,wild,sorted", n, func(i int) []string {
		var u [7]float64
		for k := 1; k <= 6; k++ {
			seed = seed * 16807 % 2147483647
			u[k] = float64(seed) / 2147483647
		}
		x, level := 1+4*u[1], math.Floor(4*u[2])
		t := float64(i + 1)
		return strings.Fields(fmt.Sprintf("%v g%v h%v r%v"+strings.Repeat(" %v", 10),
			x, level, math.Floor(3*u[3]), min(math.Floor(1/u[3]), 25), math.Floor(40*u[6]), 1/(0.05+u[5]), t, math.Floor(x), (u[5]-0.5)/u[6],
			2+x+level+x*u[4], level+math.Floor(5*u[4]*u[5]), max(0, x*u[4]-2), x+(u[4]-0.5)/(u[6]*u[6]), t*t*(1+u[4]/100)))
	})
}

func atQuantiles(formula string, quantiles ...float64) regress.Spec {
	return regress.Spec{Formula: formula, Quantiles: quantiles}
}

func TestQuantilesAgreeWithQuantreg(t *testing.T) {
	type answer struct {
		Rows                        int
		Formula, SE                 string
		Quantile, Objective, AIC, F float64
		Weighted                    bool
		Estimates, Errors           []float64
	}
	tables := map[int]string{}
	for k, want := range readJSON[[]answer](t, "testdata/quantiles/answers.json") {
		if testing.Short() && want.Rows > 1000 && k%5 != 0 {
			continue
		}
		if tables[want.Rows] == "" {
			tables[want.Rows] = quantileTable(want.Rows)
		}
		spec := atQuantiles(want.Formula, want.Quantile)
		spec.StdErrors, spec.Checks = want.SE, regress.NoChecks
		if want.Weighted {
			spec.Weights = "w"
		}
		m := fitSpec(t, text(tables[want.Rows]), spec)
		what, got := fmt.Sprint(want.Formula, " ", want.SE, " on ", want.Rows), m.Summary()
		near(t, what+": objective", 1e-11, values(got.Quantile.Objective), want.Objective)
		if want.SE != "" { // quantreg takes 1.5e-8 from each distance between neighbouring quantiles
			near(t, what+": estimates", 1e-10, m.Coefficients(), want.Estimates...)
			near(t, what+": errors", 1e-5, append(stdErrors(m), got.F), append(want.Errors, want.F)...)
		}
		if want.SE != "" && !want.Weighted { // quantreg's likelihood takes no account of weights
			near(t, what+": AIC", 1e-10, values(got.AIC), want.AIC)
		}
	}
}

func TestEngelsQuantiles(t *testing.T) {
	source := table.File(reference(t, "models/engel.csv"))
	var got []float64
	for _, g := range fitSpec(t, source, atQuantiles("foodexp ~ income", 0.9, 0.1, 0.5)).Groups() {
		got = append(got, g.Model.Coefficients()...)
	}
	near(t, "coefficients", 1e-7, got, 110.14157, 0.40176576, 81.482247, 0.56018055, 67.350872, 0.68629948)
}

// With a coefficient for each cell, the fit is each cell's own quantile: of several that do as well, the lowest.
func TestCellsHaveTheirOwnQuantiles(t *testing.T) {
	for _, n := range []int{120, 4096, 4097, 12_000} {
		rng := rand.New(rand.NewPCG(uint64(n), 1))
		cells := make([][]float64, 4)
		csv := csvOf("g,y", n, func(i int) []string {
			y := float64(rng.IntN([]int{2, 4, 10, 1 << 20}[i%4]))
			cells[i%4] = append(cells[i%4], y)
			return []string{fmt.Sprint("g", i%4), fmt.Sprint(y)}
		})
		for _, g := range fitSpec(t, text(csv), atQuantiles("y ~ g", 0.25, 0.5)).Groups() {
			var want []float64
			for _, cell := range cells {
				slices.Sort(cell)
				want = append(want, cell[int(math.Ceil(g.Model.Quantiles()[0]*float64(len(cell))))-1])
			}
			near(t, fmt.Sprint(n, g.Levels), 0, predict(t, g.Model, "g\ng0\ng1\ng2\ng3"), want...)
			warns(t, g.Model, "lie exactly on the fit")
		}
	}
}

// The jitter that breaks ties must not choose among rows that differ by less than it.
func TestQuantileTellsNearTiesApart(t *testing.T) {
	for _, n := range []int{101, 9001} {
		var all []float64
		csv := csvOf("y", n, func(i int) []float64 {
			all = append(all, []float64{-1, 2, 3, 0.25 + float64(i)*0x1p-38}[min(i%5, 3)])
			return all[i:]
		})
		slices.Sort(all)
		near(t, "the quantile", 0, fitSpec(t, text(csv), atQuantiles("y ~ 1", 0.4)).Coefficients(), all[int(0.4*float64(n))])
	}
}

func TestQuantilesAtTheirLimits(t *testing.T) {
	line := csvOf("x,y", 6000, func(i int) []float64 { return values(float64(i%50)/10, 1+0.3*float64(i%50)/10) })
	m := fitSpec(t, text(line), atQuantiles("y ~ x", 0.9))
	near(t, "a perfect fit", 1e-14, append(m.Coefficients(), m.Summary().Quantile.Objective), 1, 0.3, 0)
	warns(t, m, "every row lies on the fit")

	m = fitSpec(t, text("y\n4\n9\n2\n7"), atQuantiles("y ~ 1", 0.999))
	near(t, "the edge", 0, append(m.Coefficients(), stdErrors(m)...), 9, nan)
	warns(t, m, "too extreme for 4 rows", "1,000 rows")
	_, err := m.Test()
	fails(t, err, "its warnings give")

	csv := quantileTable(60)
	warns(t, fitSpec(t, text(csv), atQuantiles("y ~ x + g", 0.95)), "only about 3 of the 60 rows")
	if s := fitSpec(t, text(csv), atQuantiles("y ~ x + rare", 0.5)).Summary(); s.StdErrors != "ker" {
		t.Errorf("levels of one row have the errors %q", s.StdErrors)
	}
	_, err = regress.Fit(t.Context(), text(csv), atQuantiles("y ~ x + I(x + w / 1e12)", 0.5))
	fails(t, err, "nearly dependent")
	_, err = regress.Fit(t.Context(), text(quantileTable(2600)), atQuantiles("y ~ C(t)", 0.5))
	fails(t, err, "limit of 2,500")
}

func TestAFallingScaleKeepsTheQuantile(t *testing.T) {
	csv := quantileTable(301)
	rising, falling := fitSpec(t, text(csv), atQuantiles("I(-1 / y) ~ x", 0.8)), fitSpec(t, text(csv), atQuantiles("I(1 / y) ~ x", 0.8))
	near(t, "predictions", 1e-12, predict(t, falling, csv), predict(t, rising, csv)...)
	near(t, "the share below", 0.01, values(falling.Summary().Quantile.Below), 0.8)
	warns(t, falling, "its quantile 0.2")
}

func TestQuantileRefusals(t *testing.T) {
	for mention, change := range map[string]func(*regress.Spec){
		"between 0 and 1": func(s *regress.Spec) { s.Quantiles = values(90) },
		"twice":           func(s *regress.Spec) { s.Quantiles = values(0.5, 0.1, 0.5) },
		"nid, ker":        func(s *regress.Spec) { s.StdErrors = "hc3" },
		"Spec.Ridge":      func(s *regress.Spec) { s.Ridge = regress.Auto() },
		"Spec.Loss":       func(s *regress.Spec) { s.Loss = regress.Huber },
		"C(g)":            func(s *regress.Spec) { s.Formula = "y ~ x | g" },
		"rename":          func(s *regress.Spec) { s.By = []string{"quantile"} },
	} {
		spec := atQuantiles("y ~ x", 0.1, 0.9)
		change(&spec)
		_, err := regress.Fit(t.Context(), table.File("not read.csv"), spec)
		fails(t, err, mention)
	}
	m := fitSpec(t, text(quantileTable(50)), atQuantiles("y ~ x", 0.1, 0.9))
	for mention, options := range map[string]regress.PredictOptions{
		"two ends": {Interval: regress.PredictionInterval}, "for one quantile": {Interval: regress.ConfidenceInterval},
		"not known from a quantile": {Mean: true}, "fit that one alone": {Residuals: true},
	} {
		_, err := m.Predict(t.Context(), table.File("not read.csv"), options)
		fails(t, err, mention)
	}
	_, err := m.Score(t.Context(), table.File("not read.csv"), regress.ScoreOptions{Level: 0.8})
	fails(t, err, "only its own")
}

func TestQuantileErrorsCoverUnderUnequalSpread(t *testing.T) {
	if testing.Short() {
		t.Skip("a simulation")
	}
	const trials = 200
	rng := rand.New(rand.NewPCG(5, 5))
	covered, warned := 0, 0
	for range trials {
		csv := csvOf("x,y", 400, func(int) []float64 {
			x := 1 + 4*rng.Float64()
			return values(x, 1+x+x*rng.ExpFloat64())
		})
		s := fitSpec(t, text(csv), atQuantiles("y ~ x", 0.75)).Summary()
		if slope := 1 + math.Log(4); s.Coefficients[1].Low < slope && slope < s.Coefficients[1].High {
			covered++
		}
		warned += len(s.Warnings)
	}
	if covered < trials*91/100 || covered > trials*99/100 || warned > 2 {
		t.Errorf("%d of %d intervals cover, and there are %d warnings", covered, trials, warned)
	}
}

func TestQuantileIsJudgedByItsOwnLoss(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	draw := func(shift float64) table.Source {
		return text(csvOf("x,y", 500, func(int) []float64 {
			x := 4*rng.Float64() - 2
			return values(x, shift+x*x*rng.NormFloat64()) // its mean is level, and its upper quantiles are not
		}))
	}
	spec := atQuantiles("y ~ x", 0.9)
	spec.Folds = 5
	if s := fitSpec(t, draw(0), spec).Summary(); !s.Checks.Concerned(summary.Curvature) || s.Verdict.Kind != summary.UnderFitted {
		t.Errorf("a line gets %q and %q", s.Warnings, s.Verdict.Text)
	}
	spec.Test = draw(0)
	best, selection, err := regress.Select(t.Context(), draw(0), spec, regress.Candidates{})
	s := must(best, err)(t).Summary()
	for _, c := range selection.Candidates {
		if c.Pinballs == nil || c.Best && (c.Parameters < 3 || c.Pinballs.Test != s.Test.Pinball.Mean) {
			t.Errorf("the candidate is %+v", c)
		}
	}
	if s.Verdict.Kind != summary.Sound || strings.Contains(best.String(), "RMSE") || strings.Contains(best.String(), "variance") {
		t.Errorf("the best is\n%s", best)
	}
	spec.Formula, spec.Test = "y ~ poly(x, 2)", draw(0.5)
	mentions(t, fitSpec(t, draw(0), spec).Summary().Verdict.Text, "failed the test", "where 90% should")
}
