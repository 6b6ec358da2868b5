package acceptance

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

const labFormula = "y ~ poly(x, 2) + z + u + g"

var labRows = table.File("testdata/lab/rows.csv")

func labAnswers(t *testing.T) map[string][]float64 {
	return readJSON[map[string][]float64](t, "testdata/lab/answers.json")
}

// fitLab returns a model of the rows as it is after saving.
func fitLab(t *testing.T, spec regress.Spec) *regress.Model {
	t.Helper()
	return must(regress.Read(strings.NewReader(saved(t, fitSpec(t, labRows, spec)))))(t)
}

func predictWith(t *testing.T, m *regress.Model, csv string, options regress.PredictOptions) *regress.Predictions {
	t.Helper()
	return must(m.Predict(t.Context(), text(csv), options))(t)
}

func TestKnownErrorsAsInR(t *testing.T) {
	want := labAnswers(t)
	m := fitLab(t, regress.Spec{Formula: labFormula, Sigma: "s", Folds: 4})
	s := m.Summary()
	near(t, "standard errors", 1e-10, stdErrors(m), want["sigma_errors"]...)
	near(t, "p", 1e-9, values(s.Coefficients[4].P), want["sigma_p"][4])
	near(t, "χ² and its p", 1e-10, values(s.Misfit.ChiSquared, s.Misfit.P), want["sigma_chi"]...)
	near(t, "AIC", 1e-10, values(s.AIC), want["sigma_aic"]...)
	near(t, "the χ² of z", 1e-9, values(must(m.Test())(t).Tests[1].Statistic), want["sigma_test_z"]...)
	p := predictWith(t, m, "x,z,u,g,s\n3,1,0,b,0.7\n", regress.PredictOptions{Interval: regress.PredictionInterval})
	near(t, "the interval", 1e-10, values(p.Low[0], p.High[0]), want["sigma_interval"]...)

	twice := must(m.Update(t.Context(), labRows, regress.UpdateOptions{}))(t)
	near(t, "after an update", 1e-10, values(stdErrors(twice)[1], twice.Summary().Misfit.ChiSquared),
		want["sigma_errors"][1]/math.Sqrt2, 2*want["sigma_chi"][0])
}

func TestKnownErrorsInAnyUnitsAndByGroup(t *testing.T) {
	for _, unit := range []float64{1, 1e-9, 1e9} {
		// The mean of two readings with errors of 3 and 4 has an error of 12/5, and χ² is their difference squared over 25.
		csv := csvOf("g,y,s", 4, func(i int) []float64 { return values(float64(i/2), float64(i%2)*10*unit, float64(3+i%2)*unit) })
		for _, g := range fitSpec(t, text(csv), regress.Spec{Formula: "y ~ 1", Sigma: "s", By: []string{"g"}}).Groups() {
			near(t, "the error and χ²", 1e-14, values(stdErrors(g.Model)[0], g.Model.Summary().Misfit.ChiSquared), 2.4*unit, 4)
		}
	}
}

func TestFaultsOfKnownErrors(t *testing.T) {
	for _, sigma := range []string{"0", "-1"} {
		_, err := regress.Fit(t.Context(), text("x,y,s\n1,2,1\n2,3,"+sigma+"\n3,5,1\n"), regress.Spec{Formula: "y ~ x", Sigma: "s"})
		fails(t, err, "line 3", `"s"`, "more than 0")
	}
	_, err := regress.Fit(t.Context(), labRows, regress.Spec{Sigma: "s", Weights: "n"})
	fails(t, err, "Spec.Sigma", "contradicts")
	const csv = "x,y,y_err\n1,2,0.01\n2,3,0.01\n3,5,0.01\n"
	warns(t, fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x", Weights: "y_err"}), "look like error bars")
	warns(t, fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x", Sigma: "y_err"}), "the bars are too small")
}

func TestBoundsAsInQuadprogAndGlmnet(t *testing.T) {
	want := labAnswers(t)
	for name, spec := range map[string]regress.Spec{
		"nonnegative": {Nonnegative: true},
		"box":         {Bounds: "(Intercept) = 0, x <= 2, -0.2 <= z <= 0.2"},
		"ridge":       {Nonnegative: true, Ridge: regress.Lambda(3)},
		"lasso":       {Bounds: "0 <= x <= 1.5, z >= -0.1, u >= 0, g[b] >= 0", Lasso: regress.Lambda(2)},
	} {
		spec.Formula = labFormula
		m := fitLab(t, spec)
		near(t, name, 1e-8, m.Coefficients(), want[name]...)
		if spec.Ridge == spec.Lasso { // a penalty weighs less on more rows
			near(t, name+", updated", 1e-8, must(m.Update(t.Context(), labRows, regress.UpdateOptions{}))(t).Coefficients(), want[name]...)
		}
	}
}

func TestCoefficientsOnBoundsAreTakenAsKnown(t *testing.T) {
	want := labAnswers(t)
	m := fitLab(t, regress.Spec{Formula: labFormula, Bounds: "(Intercept) = 0, x <= 2, -0.2 <= z <= 0.2"})
	free := want["box_errors"]
	near(t, "standard errors", 1e-10, stdErrors(m), nan, nan, free[0], nan, free[1], free[2])
	for j, side := range []string{"fixed", "upper", "", "lower", "", ""} {
		if c := m.Summary().Coefficients[j]; c.Bound != side || math.IsNaN(c.P) != (side != "") {
			t.Errorf("%s has the bound %q and p %v", c.Term, c.Bound, c.P)
		}
	}
	p := predictWith(t, m, "x,z,u,g\n3,1,0,b\n", regress.PredictOptions{Interval: regress.ClassicInterval})
	near(t, "the interval", 1e-10, values(p.Low[0], p.High[0]), want["box_interval"]...)
	mentions(t, strings.Join(must(m.Test())(t).Warnings, ""), "not tested: (Intercept), x and z")
	_, err := m.Test("z = u")
	fails(t, err, "z lies on a bound")
}

func TestACurveTakesKnownErrorsAndBounds(t *testing.T) {
	// With its rate fixed, the curve is a line through the origin in exp(−x).
	curve := fitLab(t, regress.Spec{Formula: "v ~ a * exp(-r * x)", Params: regress.Params("a", "r"), Bounds: "r = 1", Sigma: "s"})
	line := fitLab(t, regress.Spec{Formula: "v ~ 0 + exp(-x)", Sigma: "s"})
	near(t, "standard errors", 1e-10, stdErrors(curve), stdErrors(line)[0], nan)
	near(t, "χ²", 1e-10, values(curve.Summary().Misfit.ChiSquared, curve.Summary().Misfit.DF), line.Summary().Misfit.ChiSquared, 39)
	mentions(t, strings.Join(must(curve.Test())(t).Warnings, ""), "not tested: r")
	options := regress.PredictOptions{SolveFor: "x", Interval: regress.PredictionInterval}
	got, want := predictWith(t, curve, "v,s\n1,0.1", options), predictWith(t, line, "v,s\n1,0.1", options)
	near(t, "a solution and its limits", 1e-10, values(got.Values[0], got.Low[0], got.High[0]), want.Values[0], want.Low[0], want.High[0])
}

func TestChosenPenaltiesAndTheirFoldsKeepTheBounds(t *testing.T) {
	for _, spec := range []regress.Spec{
		{Lasso: regress.Auto()}, {Ridge: regress.Auto()}, {Lasso: regress.Auto(), Bounds: "(Intercept) >= 20"},
	} {
		// Every slope wants to be negative, so each fold is left with its intercept.
		spec.Formula = "I(10 - x) ~ y + v"
		spec.Nonnegative = true
		spec.FoldColumn = "g"
		m := fitSpec(t, labRows, spec)
		flat := fitSpec(t, labRows, regress.Spec{Formula: "I(10 - x) ~ 1", Bounds: spec.Bounds, FoldColumn: "g"})
		near(t, "the coefficients", 1e-12, m.Coefficients(), flat.Coefficients()[0], 0, 0)
		rmse, path := flat.Summary().CV.RMSE, m.History().Path.CVRMSE
		near(t, "the held-out errors", 1e-9, values(m.Summary().CV.RMSE, slices.Min(path), slices.Max(path)), rmse, rmse, rmse)
	}
}

func TestNonnegativeRecoversAMixtureFromFewerRowsThanColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 8))
	want := make([]float64, 60)
	want[3], want[41] = 2, 0.5
	x, y := make([][]float64, 30), make([]float64, 30)
	for r := range x {
		for _, share := range want {
			x[r] = append(x[r], float64(rng.IntN(100)))
			y[r] += share * x[r][len(x[r])-1]
		}
	}
	m := fitSpec(t, table.Rows(x, nil, table.Numbers("y", y)), regress.Spec{Formula: "y ~ 0 + .", Nonnegative: true})
	near(t, "the shares", 1e-15, m.Coefficients(), want...)
}

func TestSolvingAsInR(t *testing.T) {
	want := labAnswers(t)
	for name, c := range map[string]struct {
		spec    regress.Spec
		row     string
		options regress.PredictOptions
	}{
		"solve_quadratic": {regress.Spec{Formula: "y ~ poly(x, 2) + g"}, "y,g\n10,b", regress.PredictOptions{Interval: "classic", Replicates: 3}},
		"solve_power":     {regress.Spec{Formula: "log(y) ~ log(x)"}, "y\n10", regress.PredictOptions{Interval: "confidence"}},
		"solve_logistic": {
			regress.Spec{Formula: "k ~ log(x)", Family: regress.Binomial, Trials: "n"}, "k\n0.5", regress.PredictOptions{Interval: "confidence"},
		},
		"solve_curve": {regress.Spec{Formula: "v ~ michaelis_menten(x)"}, "v\n2.8", regress.PredictOptions{Interval: "classic"}},
	} {
		c.options.SolveFor = "x"
		p := predictWith(t, fitLab(t, c.spec), c.row, c.options)
		near(t, name, 1e-7, values(p.Values[0], p.Low[0], p.High[0]), want[name]...)
	}
}

// The base table has ȳ = 4 at x̄ = 3, a slope of 0.6, Sxx = 10 and a residual variance of 0.8 on 3 degrees of freedom.
func TestSolvingALineGivesFiellersInterval(t *testing.T) {
	const level, tCritical = 0.5, 0.7648923284043451
	const slope, rise, replicates = 0.6, 0.9, 2
	// With d = x − x̄, the ends solve (rise − slope·d)² = t²s²(1/replicates + 1/n + d²/Sxx).
	k := tCritical * tCritical * 0.8
	a, c := slope*slope-k/10, rise*rise-k*(1.0/replicates+1.0/5)
	reach := math.Sqrt(rise*rise*slope*slope - a*c)
	for _, unit := range []float64{1, 1e-9, 1e9} {
		csv := csvOf("x,y", 5, func(i int) []float64 { return values(float64(i+1)*unit, values(2, 4, 5, 4, 5)[i]/unit) })
		options := regress.PredictOptions{Interval: regress.PredictionInterval, Level: level, Replicates: replicates}
		p := must(fit(t, "y ~ x", csv).Solve(t.Context(), "x", values((4+rise)/unit), options))(t)
		near(t, "the solution and its limits", 1e-12, values(p.Values[0]/unit, p.Low[0]/unit, p.High[0]/unit),
			3+rise/slope, 3+(rise*slope-reach)/a, 3+(rise*slope+reach)/a)
	}
}

func TestSolvingUndoesEveryKindOfPrediction(t *testing.T) {
	const rows = "x,z,g\n2.5,1,a\n7.25,-1,b\n"
	for _, spec := range []regress.Spec{
		{Formula: "y ~ spline(x, 3) + z", By: []string{"g"}},
		{Formula: "sqrt(y) ~ log(x) * z | g"},
		{Formula: "y ~ ifelse(is.na(z), 0, z * x) + x + g", Ridge: regress.Lambda(1)},
		{Formula: "y ~ s(x) + g", Family: regress.Gamma},
		{Formula: "y ~ x + g", Hidden: []int{2}},
	} {
		m := fitSpec(t, labRows, spec)
		y := predict(t, m, rows)
		csv := csvOf("y,z,g", 2, func(i int) []any { return []any{y[i], 1 - 2*i, "ab"[i : i+1]} })
		near(t, spec.Formula, 1e-5, predictWith(t, m, csv, regress.PredictOptions{SolveFor: "x"}).Values, 2.5, 7.25)
	}
}

func TestSolvingSaysWhatIsAmiss(t *testing.T) {
	hump := fit(t, "y ~ poly(x, 2)", csvOf("x,y", 7, func(i int) []int { return []int{i, 9 - (i-3)*(i-3)} }))
	solve := func(m *regress.Model, y float64, options regress.PredictOptions, want float64, warning string) {
		t.Helper()
		p := must(m.Solve(t.Context(), "x", values(y), options))(t)
		near(t, warning, 1e-13, p.Values, want)
		mentions(t, strings.Join(p.Warnings, "\n"), warning)
	}
	solve(hump, 10, regress.PredictOptions{}, nan, "there is no solution")
	solve(hump, 5, regress.PredictOptions{}, nan, "several solutions, so none is given: y = 5 at x = 1 and 5")
	solve(hump, 5, regress.PredictOptions{Between: [2]float64{2, 3}}, nan, "only at x = 1 and 5")
	solve(hump, -7, regress.PredictOptions{Between: [2]float64{3, math.Inf(1)}}, 7, "outside the training range of x")
	solve(fit(t, "y ~ x", base), 4, regress.PredictOptions{Interval: regress.PredictionInterval}, 3, "the interval is unbounded")

	m := fitSpec(t, labRows, regress.Spec{Formula: "y ~ x + g", Ridge: regress.Lambda(1)})
	for want, options := range map[string]regress.PredictOptions{
		"g is a category":        {SolveFor: "g"},
		"no predictor":           {SolveFor: "y"},
		"add that":               {Replicates: 2},
		"add PredictionInterval": {SolveFor: "x", Replicates: 2},
		"told from the noise":    {SolveFor: "x", Replicates: 2, Interval: regress.PredictionInterval},
		"solutions leave none":   {SolveFor: "x", Residuals: true},
	} {
		_, err := m.Predict(t.Context(), labRows, options)
		fails(t, err, want)
	}
}
