package acceptance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// visits returns tables with a curve in x, a daily cycle, and shops that differ. The first two rows have the ends of x.
func visits(tables, rows int) (parts []string) {
	rng := rand.New(rand.NewPCG(4, 4))
	for k := range tables {
		parts = append(parts, csvOf("x,hour,shop,till,flag,y,n", rows, func(i int) []string {
			x, hour := float64(rng.IntN(21))/20, rng.IntN(24)
			shop := rng.IntN(6 + 3*k)
			mean := math.Sin(6*x) + math.Cos(float64(hour)*math.Pi/12) + math.Sin(float64(shop*shop))
			y := mean + 0.4*rng.NormFloat64()
			return strings.Fields(fmt.Sprintf("%v %d s%d %d %d %.4f %.0f", x, hour, shop, rng.IntN(3), i%2, y, math.Exp(y+1)))
		}))
	}
	return parts
}

func sizesOf(m *regress.Model) (sizes []float64) {
	for _, smooth := range m.Summary().Smooths {
		sizes = append(sizes, smooth.EDF, smooth.SD)
	}
	return sizes
}

func TestSmoothsAreTheSameInPiecesAndAfterAnUpdate(t *testing.T) {
	parts := visits(3, 200)
	all := joined(parts...)
	spec := regress.Spec{Formula: "y ~ flag + s(x) + s(hour, period=24, k=12) + (1 | shop/till)"}
	whole := fitSpec(t, text(all), spec)
	for name, m := range map[string]*regress.Model{
		"in pieces": inPieces(t, planned(t, spec, parts[0]), parts...),
		"updated":   updated(t, fitSpec(t, text(parts[0]), spec), parts[1:]...),
	} {
		near(t, name, 1e-4, sizesOf(m), sizesOf(whole)...)
		near(t, name, 1e-5, predict(t, m, parts[2]), predict(t, whole, parts[2])...)
	}
	warns(t, updated(t, whole, "x,hour,shop,till,flag,y\n1.5,3,s1,1,0,0.2\n"), "x now reaches well beyond", "s(x)")
}

func TestSmoothsOfAFamilyAreTheSameInRounds(t *testing.T) {
	parts := visits(2, 200)
	for _, family := range []regress.Family{regress.Poisson, regress.NegativeBinomial, regress.Tweedie(1.5)} {
		spec := regress.Spec{Formula: "n ~ s(x, k=21) + (1 | shop)", Family: family}
		whole := fitSpec(t, text(joined(parts...)), spec)
		m := must(inRounds(t, planned(t, spec, parts[0]), parts...))(t)
		near(t, string(family), 1e-4, predict(t, m, parts[1]), predict(t, whole, parts[1])...)
		near(t, string(family), 1e-4, stdErrors(m), stdErrors(whole)...)
	}
}

// In a balanced table, a new level's variance is a sum of the two mean squares, and has Satterthwaite's df for that sum.
func TestANewLevelPredictsTheAverageWithAWiderInterval(t *testing.T) {
	const shops, each = 6, 50
	rng := rand.New(rand.NewPCG(4, 4))
	var rows [shops][]float64
	m := reloaded(t, fit(t, "y ~ 1 + (1 | shop)", csvOf("shop,y", shops*each, func(i int) []string {
		shop := i % shops
		y := math.Sin(float64(shop*shop)) + rng.NormFloat64()
		rows[shop] = append(rows[shop], y)
		return []string{fmt.Sprint("s", shop), fmt.Sprint(y)}
	})))
	var means []float64
	var within float64
	for _, own := range rows {
		means = append(means, stat.Mean(own, nil))
		within += stat.Variance(own, nil) / shops
	}
	added, taken := stat.Variance(means, nil)*(1+1.0/shops), within/each
	df := (added - taken) * (added - taken) / (added*added/(shops-1) + taken*taken/(shops*(each-1)))
	critical := distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(0.975)
	p := must(m.Predict(t.Context(), text("shop\ns1\nelsewhere\n"), regress.PredictOptions{Interval: regress.ConfidenceInterval}))(t)
	near(t, "the new level", 1e-5, values(p.Values[1], p.High[1]-p.Values[1]), stat.Mean(means, nil), critical*math.Sqrt(added-taken))
	if p.High[0]-p.Low[0] > (p.High[1]-p.Low[1])/2 {
		t.Errorf("the intervals run from %v to %v", p.Low, p.High)
	}
	mentions(t, strings.Join(p.Warnings, "\n"), "1 row with a new level")

	closed := fit(t, "y ~ s(x, by=shop) + (1 | shop)", visits(1, 300)[0])
	_, err := closed.Predict(t.Context(), text("x,shop\n0,new\n"), regress.PredictOptions{})
	fails(t, err, "never seen the level")
}

func TestPredictionIntervalsCoverRowsOfNewLevels(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	draw := func(first, levels int) (csv string, skewed, counts []float64) {
		heights := make([]float64, levels)
		for k := range heights {
			heights[k] = rng.NormFloat64()
		}
		csv = csvOf("x,g,skewed,count", 2000, func(i int) []float64 {
			x, height := rng.Float64(), heights[i%levels]
			skewed = append(skewed, 5*x+2*height+(rng.ExpFloat64()-1)*(0.2+x))
			counts = append(counts, distuv.Poisson{Lambda: math.Exp(3 + x + height/2), Src: rng}.Rand())
			return values(x, float64(first+i%levels), skewed[i], counts[i])
		})
		return csv, skewed, counts
	}
	training, _, _ := draw(0, 200)
	later, skewed, counts := draw(1000, 2000)
	for k, spec := range []regress.Spec{{Formula: "skewed ~ x + (1 | g)"}, {Formula: "count ~ x + (1 | g)", Family: regress.Poisson}} {
		m := fitSpec(t, text(training), spec)
		p := must(m.Predict(t.Context(), text(later), regress.PredictOptions{Interval: regress.PredictionInterval}))(t)
		var covered float64
		for r, y := range [][]float64{skewed, counts}[k] {
			if p.Low[r] <= y && y <= p.High[r] {
				covered++
			}
		}
		near(t, spec.Formula, 0.03, values(covered/float64(len(p.Low))), 0.95)
	}
}

func TestWhatTheRowsCannotTellGivesTheSimplerModel(t *testing.T) {
	csv := csvOf("x,flag,one,id,pair,y", 40, func(i int) []float64 {
		return values(float64(i/4), float64(i%2), 1, float64(i), float64(i/2%2), float64(i/4*(i/4)%7+i%2))
	})
	plain := predict(t, fit(t, "y ~ x + flag", csv), csv)
	for formula, note := range map[string]string{
		"y ~ x + s(flag)":           "flag has only 2 distinct values, so s(flag) is a straight line",
		"y ~ x + s(one, flag)":      "s(one, flag) is flat along it",
		"y ~ x + flag + s(one)":     "s(one) is left out",
		"y ~ x + flag + (1 | one)":  "(1 | one) has only one level",
		"y ~ x + flag + (1 | id)":   "(1 | id) has a level for each row",
		"y ~ x + flag + (1 | pair)": "the variance of (1 | pair) is 0",
	} {
		m := fit(t, formula, csv)
		warns(t, m, note)
		near(t, formula, 1e-9, predict(t, reloaded(t, m), csv), plain...)
	}
}

func TestRowsWithNoNoise(t *testing.T) {
	csv := csvOf("x,g,line", 50, func(i int) []int { return []int{i, i % 5, 2 * i} })
	line := fit(t, "line ~ s(x)", csv).Summary()
	near(t, "a line", 1e-6, values(line.Smooths[0].EDF, line.SSE), 1, 0)
	levels := fit(t, "I(g) ~ (1 | g)", csv).Summary()
	near(t, "levels", 1e-4, values(levels.Smooths[0].SD, levels.Coefficients[0].StdError), math.Sqrt(2.5), math.Sqrt(0.5))
}

func TestASmoothIsCalmBeyondItsRows(t *testing.T) {
	const far = "x\n-5\n-4\n5\n6\n"
	slopes := func(shape func(x float64) float64) []float64 {
		csv := csvOf("x,y", 201, func(i int) []float64 { return values(float64(i)/200, shape(float64(i)/200)+1e-3*float64(i%2)) })
		p := predict(t, fit(t, "y ~ s(x)", csv), far)
		return values(1+p[1]-p[0], 1+p[3]-p[2])
	}
	near(t, "a line goes on", 1e-3, slopes(func(x float64) float64 { return 3 * x }), 4, 4)
	near(t, "a wave levels off", 1e-2, slopes(func(x float64) float64 { return math.Sin(4 * math.Pi * x) }), 1, 1)
	near(t, "a parabola takes its mean slope", 1e-2, slopes(func(x float64) float64 { return (x + 0.5) * (x + 0.5) })[1:], 3)
}

func TestASmoothDoesNotDependOnUnitsOrAWildValue(t *testing.T) {
	csv := visits(1, 300)[0]
	want := predict(t, fit(t, "y ~ s(x)", csv), csv)
	near(t, "other units", 1e-5, predict(t, fit(t, "I(1e9 * y + 7) ~ s(2000 + x / 1e3)", csv), csv), want...)

	rng := rand.New(rand.NewPCG(5, 5))
	wild := csvOf("x,y", 400, func(i int) []float64 {
		x := rng.Float64()
		if i > 0 {
			return values(x, math.Sin(6*x)+0.1*rng.NormFloat64())
		}
		return values(1e6, 0)
	})
	near(t, "beside a wild x", 0.05, predict(t, fit(t, "y ~ s(x)", wild), "x\n0.25\n0.75\n"), math.Sin(1.5), math.Sin(4.5))
}

func TestShapesAddUpToThePrediction(t *testing.T) {
	m := fit(t, "y ~ s(x, by=C(flag)) + s(hour, period=24) + s(x, hour, k=16) + s(x, by=till, k=5) + (1 | shop)", visits(1, 400)[0])
	shapes := must(m.Shapes())(t).Shapes
	last := func(s summary.Shape) float64 { return s.Estimates[len(s.Estimates)-1] }
	cycle := shapes[2]
	near(t, "the ends of the cycle", 1e-12, cycle.Estimates[:1], last(cycle))
	c := m.Summary().Coefficients
	want := c[0].Estimate + c[1].Estimate + last(shapes[1]) + cycle.Estimates[0] + shapes[3].Estimates[len(shapes[3].Axes[0].Values)-1] +
		2*last(shapes[4]) + shapes[5].Estimates[3]
	near(t, "the sum", 1e-10, predict(t, m, "x,flag,hour,till,shop\n1,1,0,2,s3\n"), want)
	if names := terms(m); len(names) != 2 || names[1] != "flag[1]" {
		t.Errorf("the coefficients are %q", names)
	}
	tests := must(m.Test())(t).Tests
	if len(tests) != 1+len(shapes) || tests[1].Name != "s(x, by=C(flag))[0]" || tests[1].P != m.Summary().Smooths[0].P {
		t.Errorf("the tests are %+v", tests)
	}
}

func TestSeparationBesideASmoothLeavesTheRestFitted(t *testing.T) {
	csv := visits(1, 400)[0]
	spec := regress.Spec{Formula: "I(y > 0 & till < 2) ~ C(till) + s(x, k=21)", Family: regress.Binomial}
	s := fitSpec(t, text(csv), spec).Summary()
	rest := fitSpec(t, text(csv).With(table.Options{Where: "till < 2"}), spec).Summary()
	if found := s.Family.Separation; found == nil || found.Count != s.Rows-rest.Rows || !math.IsNaN(s.Coefficients[2].Estimate) {
		t.Fatalf("the separation is %+v", found)
	}
	near(t, "the other level", 1e-3, values(s.Coefficients[1].Estimate, s.Family.Deviance),
		rest.Coefficients[1].Estimate, rest.Family.Deviance)
}

func TestFoldsThatStartFromTheWholeFitAgreeWithThoseThatDoNot(t *testing.T) {
	csv := visits(1, 300)[0]
	for _, family := range []regress.Family{"", regress.Poisson} {
		spec := regress.Spec{Formula: "n ~ s(x) + s(hour, period=24, k=90) + (1 | shop)", Family: family, Folds: 3, Checks: regress.NoChecks}
		_, selection, err := regress.Select(t.Context(), text(csv), spec, regress.Candidates{Formulas: []string{spec.Formula, spec.Formula}})
		near(t, string(family), 0.005, values(must(selection, err)(t).Candidates[0].CVRMSE), fitSpec(t, text(csv), spec).Summary().CV.RMSE)
	}
}

func TestSmoothsRefuseWhatHasNoMeaning(t *testing.T) {
	csv := visits(1, 50)[0]
	for formula, problem := range map[string]string{
		"y ~ s(x):shop":           "cannot be part of an interaction",
		"y ~ (x | shop)":          "only an intercept can be random",
		"y ~ (1 | shop + till)":   "names no groups",
		"y ~ shop + (1 | shop)":   "has a column for each of these levels already",
		"y ~ s(shop)":             "is a category",
		"y ~ s(x, 5)":             "its options by name",
		"y ~ s(x, hour, till)":    "one or two columns",
		"y ~ s(x, k=2)":           "from 3 to 500",
		`y ~ s(x, bs="cr")`:       "does not take",
		"y ~ s(hour, period=0)":   "must be a positive number",
		"y ~ s(x, by=poly(x, 2))": "one category or one number",
		"y ~ s(x) | shop":         "does not go with a smooth",
		"y ~ x | s(hour) ~ till":  "cannot stand here",
		"y ~ log(s(x))":           "cannot stand here",
	} {
		_, err := regress.Fit(t.Context(), text(csv), regress.Spec{Formula: formula})
		fails(t, err, problem)
	}
	for _, spec := range []regress.Spec{{Ridge: regress.Auto()}, {StdErrors: "hc3"}, {Hidden: []int{2}}} {
		spec.Formula = "y ~ s(x)"
		_, err := regress.Fit(t.Context(), table.File("absent.csv"), spec)
		fails(t, err, "does not go with a smooth")
	}
}
