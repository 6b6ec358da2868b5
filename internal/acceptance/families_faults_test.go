package acceptance

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func poisson(formula string) regress.Spec {
	return regress.Spec{Formula: formula, Family: regress.Poisson}
}

func logistic(formula string) regress.Spec {
	return regress.Spec{Formula: formula, Family: regress.Binomial}
}

func separated(m *regress.Model) summary.Separation {
	if found := m.Summary().Family.Separation; found != nil {
		return *found
	}
	return summary.Separation{}
}

func TestAResponseOutsideItsFamilyNamesTheLineAndTheCell(t *testing.T) {
	for _, c := range []struct {
		spec regress.Spec
		last string
		want []string
	}{
		{logistic("y ~ x"), "2,9,no", []string{`"y"`, "is 2,", "Spec.Trials"}},
		{poisson("y ~ x"), "-1,9,no", []string{`"y"`, "is -1,"}},
		{regress.Spec{Formula: "n ~ x", Family: regress.Gamma}, "1,0,no", []string{`"n"`, "is 0,", "tweedie"}},
		{regress.Spec{Formula: "y ~ x", Trials: "n"}, "10,9,no", []string{"10 out of 9"}},
		{regress.Spec{Formula: "a ~ x"}, "1,9,maybe", []string{`"maybe" is a third outcome`}},
		{poisson("y ~ x + offset(log(n))"), "1,0,no", []string{"n = 0"}},
	} {
		rows := csvOf("x,y,n,a", 1000, func(i int) []any { return []any{i, i % 2, 9, []string{"no", "yes"}[i%3%2]} })
		_, err := regress.Fit(t.Context(), text(rows+"\n5,"+c.last), c.spec)
		fails(t, err, append(c.want, "line 1002")...)
		if !errors.Is(err, table.ErrBadCell) {
			t.Errorf("%v is no ErrBadCell", err)
		}
	}
}

func TestAResponseOfThreeClassesIsToldToNameAnEvent(t *testing.T) {
	_, err := regress.Fit(t.Context(), text("x,kind\n1,cat\n2,dog\n3,hen\n4,cat\n"), regress.Spec{Formula: "kind ~ x"})
	fails(t, err, "line 4", `"hen" is a third outcome`, `I(kind == "dog")`)
}

func TestFamilyOptionsAreRefusedBeforeAnyRow(t *testing.T) {
	for want, spec := range map[string]regress.Spec{
		"tweedie:POWER":  {Family: "normal"},
		"a power from 1": {Family: regress.Tweedie(0.5)},
		"for the gamma":  {Family: regress.Gamma, Link: regress.Logit},
		"is for a":       {Link: regress.Log},
		"offset(log(":    {Family: regress.Poisson, Trials: "n"},
		"use hc1":        {Formula: "y ~ x | g", Family: regress.Poisson, StdErrors: "hc3"},
		"instrument":     {Formula: "y ~ 1 | x ~ z", Family: regress.Poisson},
	} {
		_, err := regress.Fit(t.Context(), table.File("no such file.csv"), spec)
		fails(t, err, want)
	}
}

func TestTheLaterTextIsTheEventHoweverLateItComes(t *testing.T) {
	rows := csvOf("x,y", 3000, func(i int) []any { return []any{i % 2, []string{"yes", "no"}[i/2250]} }) + "\n1,"
	m := fitSpec(t, text(rows), regress.Spec{})
	mentions(t, m.String(), `Event: y is "yes"`, "Odds ratio", "1 left out")
	p := must(m.Predict(t.Context(), text("x,y\n0,yes\n1,no\n1,"), regress.PredictOptions{Residuals: true}))(t)
	near(t, "the residuals", 1e-12, p.Residuals, 0.25, -0.75, nan)
	warns(t, fitSpec(t, familyRows, regress.Spec{Formula: "yes ~ x"}), "is 0 or 1", "binomial")
}

func TestSeparationIsNamedAndTheRestIsFitted(t *testing.T) {
	const rest = "x,g,y\n1,a,2\n2,a,0\n3,a,5\n1,b,1\n2,b,4\n4,b,3"
	const rows = rest + "\n1,c,0\n3,c,0"
	want := coefficient(t, fitSpec(t, text(rest), poisson("y ~ x + g")).Summary(), "x")
	for formula, terms := range map[string][]string{
		"y ~ x + g": {"g[c]"}, `y ~ x + C(g, ref="c")`: {"(Intercept)", "g[a]", "g[b]"}, "y ~ x | g": {},
	} {
		m := fitSpec(t, text(rows), poisson(formula))
		if found := separated(m); !slices.Equal(found.Rows, []int64{7, 8}) || !slices.Equal(found.Terms, terms) {
			t.Errorf("%s: found %+v", formula, found)
		}
		for _, term := range terms {
			near(t, term, 0, values(coefficient(t, m.Summary(), term).Estimate), nan)
			warns(t, m, "separation", term, "ridge")
		}
		got := coefficient(t, m.Summary(), "x")
		if m.Summary().Absorbed != nil {
			got.StdError /= math.Sqrt((6 - 1) / (6 - 3.0)) // fixest's factor, for 6 rows and 3 parameters
		}
		near(t, formula, 1e-8, values(got.Estimate, got.StdError), want.Estimate, want.StdError)
		near(t, "the separated rows' means", 1e-10, predict(t, m, rows)[6:], 0, 0)
	}
	m := fitSpec(t, text(rows), poisson("y ~ x + g"))
	p := must(m.Predict(t.Context(), text(rows), regress.PredictOptions{Interval: regress.ConfidenceInterval}))(t)
	if math.IsNaN(p.High[5]) || !math.IsNaN(p.High[6]) {
		t.Errorf("the limits are %v", p.High)
	}
}

func TestRowsThatAreOnlyFarOutAreNotSeparated(t *testing.T) {
	// Level b has both outcomes, far from each other, and level c only one.
	const rows = "x,g,y\n-2,a,0\n-1,a,0\n-0.5,a,1\n0.5,a,0\n1,a,1\n2,a,1\n-20,b,0\n21,b,1\n0,c,1"
	for _, link := range []regress.Link{regress.Logit, regress.Probit} {
		m := fitSpec(t, text(rows), regress.Spec{Formula: "y ~ x + g", Link: link})
		if found := separated(m); !slices.Equal(found.Rows, []int64{9}) {
			t.Errorf("%s: found %+v", link, found)
		}
	}
	complete := fitSpec(t, text("x,y\n1,0\n2,0\n3,1\n4,1"), logistic("y ~ x"))
	warns(t, complete, "every row", "(Intercept) and x")
	saturated := fitSpec(t, text("g,y\na,3\nb,7\nc,20"), poisson("y ~ g"))
	near(t, "a saturated model", 1e-12, saturated.Coefficients(), math.Log(3), math.Log(7.0/3), math.Log(20.0/3))
}

func TestTheReferenceCasesOfSeparation(t *testing.T) {
	for k := range 18 {
		path := reference(t, fmt.Sprintf("models/separation_poisson/%02d.csv", k+1))
		records := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(path))(t)))).ReadAll())(t)
		var want []int64
		for r, record := range records[1:] {
			if record[len(record)-1] == "1" {
				want = append(want, int64(r+1))
			}
		}
		terms := "y ~ 1"
		var levels, absorbed string
		for _, name := range records[0] {
			switch name[0] {
			case 'x':
				terms += " + " + name
			case 'i':
				levels += " + C(" + name + ")"
				absorbed += " + " + name
			}
		}
		for _, formula := range []string{terms + levels, terms + strings.Replace(absorbed, "+", "|", 1)} {
			if got := separated(fitSpec(t, table.File(path), poisson(formula))).Rows; !slices.Equal(got, want) {
				t.Errorf("%s, %s: got the rows %v, want %v", path, formula, got, want)
			}
		}
	}
}

func TestTheReferenceFitsOfFamilies(t *testing.T) {
	fit := func(name string, spec regress.Spec) summary.Fit {
		return fitSpec(t, table.File(reference(t, "models/"+name+".csv")), spec).Summary()
	}
	s := fit("birthwt", logistic("low ~ age + lwt + race + smoke"))
	near(t, "birthwt", 1e-7, values(coefficient(t, s, "smoke").Estimate, s.Family.Deviance), 1.0544386, 214.57723)
	s = fit("menarche", regress.Spec{Formula: "Menarche ~ Age", Trials: "Total"})
	near(t, "menarche", 1e-7, values(s.Coefficients[0].Estimate, s.Coefficients[1].Estimate, s.Family.Deviance),
		-21.226395, 1.6319683, 26.703452)
	near(t, "setosa", 0, values(float64(fit("iris", logistic("setosa ~ Petal_Length")).Family.Separation.Count)), 150)
	s = fit("iris", logistic("virginica ~ Sepal_Length + Sepal_Width + Petal_Length + Petal_Width"))
	near(t, "virginica", 1e-7, values(s.Family.Deviance, float64(s.Family.ResidualDF)), 11.898547, 145)
	s = fit("ships", poisson("incidents ~ type + factor(year) + factor(period) + offset(log(service))"))
	near(t, "ships", 1e-7, values(s.Family.Deviance, float64(s.Family.ResidualDF), float64(s.RowsDropped)), 38.695052, 25, 6)
	s = fit("quine", regress.Spec{Formula: "Days ~ Eth + Sex + Age + Lrn", Family: regress.NegativeBinomial})
	near(t, "quine", 1e-7, values(s.Family.Theta, s.Family.LogLikelihood), 1.2748926, -546.57551)
	s = fit("quine", regress.Spec{Formula: "Days ~ Eth + Sex + Age + Lrn", Family: regress.Tweedie(1.5)})
	near(t, "quine", 1e-7, values(s.Family.Deviance, s.AIC), 493.7111, nan)
	s = fit("leuk", regress.Spec{Formula: "time ~ ag + log(wbc)", Family: regress.Gamma})
	near(t, "leuk", 1e-7, values(s.Coefficients[0].Estimate, s.Coefficients[2].Estimate, s.Family.Deviance), 5.8154751, -0.30440615, 40.319089)
	gravity := poisson("Euros ~ log(dist_km) | Origin + Destination + Product + Year")
	gravity.StdErrors = "cluster:Origin"
	c := fit("trade", gravity).Coefficients[0]
	near(t, "trade", 1e-8, values(c.Estimate, c.StdError), -1.5289555, 0.11796721782) // fepois at its tightest tolerances
}

func TestAFirstStepOutOfRangeIsMendedAndAnEndOfItIsExplained(t *testing.T) {
	// R's glm finds no valid coefficients for these rows.
	const rows = "x,y\n0,1\n1,1\n2,50\n3,100\n4,1"
	m := fitSpec(t, text(rows), regress.Spec{Formula: "y ~ x", Family: regress.Gamma, Link: regress.Inverse})
	near(t, "the sum of the means, which a canonical link keeps", 1e-12, values(floats.Sum(predict(t, m, rows))), 153)
	_, err := regress.Fit(t.Context(), text("x,y\n0,0\n1,0\n2,0\n3,9\n4,30"), regress.Spec{Family: regress.Poisson, Link: regress.Identity})
	fails(t, err, "did not converge", "identity link", "range")
	_, err = regress.Fit(t.Context(), text("x,y\n0,0\n1,0\n2,0"), poisson("y ~ x"))
	fails(t, err, "is 0 on every")
}

func TestAnOffsetIsEverywhere(t *testing.T) {
	const rows = "y,e\n1,1\n5,2\n2,3\n8,4\n0,0"
	spec := poisson("y ~ offset(log(e))")
	spec.Folds = regress.LeaveOneOut
	m := fitSpec(t, text(rows), spec)
	s := m.Summary()
	var heldOut float64
	for i, y := range values(1, 5, 2, 8) {
		exposure := float64(i + 1)
		mean := exposure * (16 - y) / (10 - exposure)
		heldOut += 2 * (y*math.Log(y/mean) - y + mean) / 4
	}
	near(t, "the deviances", 1e-8, values(s.Family.NullDeviance, s.CV.Deviance.Mean), s.Family.Deviance, heldOut)
	near(t, "the predictions", 1e-12, predict(t, m, rows), 1.6, 3.2, 4.8, 6.4, 0)
	warns(t, m, "1 row with zero exposure")
}

func TestCountsWithTooLittleOrTooMuchSpread(t *testing.T) {
	even := csvOf("x,y", 60, func(i int) []int { return []int{i % 4, 5 + i%4 + i%3} })
	limit := fitSpec(t, text(even), regress.Spec{Family: regress.NegativeBinomial})
	warns(t, limit, "this is the Poisson fit")
	near(t, "the limit", 0, append(limit.Coefficients(), limit.Summary().Family.Theta),
		append(fitSpec(t, text(even), poisson("y ~ x")).Coefficients(), nan)...)

	spec := poisson("spread ~ x + g + offset(log(exposure))")
	m := fitSpec(t, familyRows, spec)
	warns(t, m, "over-dispersion", "negbin")
	spec.StdErrors = "hc3"
	beside, asked := m.Summary().Coefficients[1].Robust, fitSpec(t, familyRows, spec).Summary().Coefficients[1]
	near(t, "the errors that hold", 1e-10, values(beside.StdError, beside.P), asked.StdError, asked.P)
}

func TestSoundFamiliesAreQuietAndACurveIsFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	draw := func(n int, base, curve float64) table.Source {
		return text(csvOf("x,z,yes,count", n, func(int) []float64 {
			x, z := rng.NormFloat64(), rng.Float64()
			odds := math.Exp(base + x/2 + z - curve*x*x)
			return values(x, z, math.Floor(odds/(1+odds)+rng.Float64()), distuv.Poisson{Lambda: odds, Src: rng}.Rand())
		}))
	}
	noisy := 0
	for k := range 100 {
		for _, spec := range []regress.Spec{logistic("yes ~ x + z"), poisson("count ~ x + z")} {
			noisy += len(fitSpec(t, draw(60+k*k/4, 1-float64(k/25), 0), spec).Summary().Warnings)
		}
	}
	if noisy > 2 {
		t.Errorf("200 sound fits gave %d warnings", noisy)
	}
	warns(t, fitSpec(t, draw(1000, 0, 0.7), logistic("yes ~ x + z")), "still curve along x")
}

func TestNestedFamiliesAreComparedByTheirLikelihoods(t *testing.T) {
	small, large := fitSpec(t, familyRows, logistic("yes ~ x")), fitSpec(t, familyRows, logistic("yes ~ x + g"))
	tests := must(small.TestNested(large))(t)
	fall := small.Summary().Family.Deviance - large.Summary().Family.Deviance
	near(t, "the test", 1e-12, values(tests.Tests[0].Statistic, tests.Tests[0].P), fall, math.Exp(-fall/2))
	mentions(t, tests.String()+must(large.Test())(t).String(), "LR χ²", "Wald χ²")
}

func TestFamiliesCombineWithGroupsConditionsAndFills(t *testing.T) {
	spec := regress.Spec{Formula: "answer ~ x", By: []string{"g"}}
	grouped := must(fitSpec(t, familyRows, spec).Group("b"))(t)
	spec.By = nil
	alone := fitSpec(t, familyRows.With(table.Options{Where: `g == "b"`}), spec)
	near(t, "a group", 1e-12, grouped.Coefficients(), alone.Coefficients()...)

	const gappy, filled = "x,y\n1,1\n2,4\n,3\n3,2\n,7\n4,6\n5,9", "x,gap,y\n1,0,1\n2,0,4\n3,1,3\n3,0,2\n3,1,7\n4,0,6\n5,0,9"
	m := fitSpec(t, text(gappy), regress.Spec{Family: regress.Poisson, Missing: regress.FillMissing})
	near(t, "fills", 1e-10, m.Coefficients(), fitSpec(t, text(filled), poisson("y ~ .")).Coefficients()...)
}

// A long table starts from a share of its rows, and sums in float64. The same rows, short and weighted, do neither.
func TestALongTableOfAFamilyEqualsItsWeightedRows(t *testing.T) {
	const copies = 100
	header, rows, _ := strings.Cut(string(must(os.ReadFile("testdata/families/rows.csv"))(t)), "\n")
	padded := strings.ReplaceAll(rows, "\n", ",100,"+strings.Repeat("_", 500)+"\n") // so that they fill many pieces
	header += ",copies,pad\n"
	long := header + strings.Repeat(padded, copies)
	for _, spec := range []regress.Spec{
		poisson("count ~ x + g + firm + offset(log(exposure))"), poisson("count ~ x + I(2 * x) + g"),
		{Formula: "events ~ x + g", Trials: "trials", Link: regress.Probit}, {Formula: "spread ~ x", Family: regress.NegativeBinomial},
	} {
		m := fitSpec(t, text(long), spec)
		spec.Threads, spec.Descent.Memory = 1, 4096
		if saved(t, fitSpec(t, text(long), spec)) != saved(t, m) {
			t.Errorf("%s depends on the threads or the memory", spec.Formula)
		}
		spec.Weights = "copies"
		short := fitSpec(t, text(header+padded), spec)
		near(t, spec.Formula, 1e-9, m.Coefficients(), short.Coefficients()...)
		near(t, "its errors", 1e-8, stdErrors(m), stdErrors(short)...)
		got, want := m.Summary().Family, short.Summary().Family
		near(t, "its statistics", 1e-10, values(got.Deviance, got.NullDeviance, got.LogLikelihood),
			want.Deviance, want.NullDeviance, want.LogLikelihood)
	}
}
