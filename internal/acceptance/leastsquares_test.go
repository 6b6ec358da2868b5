package acceptance

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func TestKnownCoefficients(t *testing.T) {
	for _, c := range []struct {
		name, formula, weights, csv string
		want                        []float64
		warning                     string
	}{
		{"a line", "y ~ x", "", base, values(2.2, 0.6), ""},
		{"no formula", "", "", base, values(2.2, 0.6), ""},
		{"names in another case", "Y ~ X", "", base, values(2.2, 0.6), ""},
		{"only the mean", "y ~ 1", "", base, values(4), ""},
		{
			"dependent up to rounding", "y ~ a + b", "",
			"a,b,y\n1,1.1,3\n2,2.1,5\n3,3.1,7\n4,4.1,9", values(1, 2, nan), "left out b: it depends on a",
		},
		{
			"a small difference of large columns", "y ~ .", "",
			"a,b,d,y\n1000000.1,1000000.4,0.3,2\n1000001.7,1000001.8,0.1,2\n1000003.2,1000004.1,0.9,2\n" +
				"1000002.6,1000003.3,0.7,2\n1000005.5,1000005.7,0.2,2",
			values(2, 0, 0, nan), "left out d: it depends on a and b",
		},
		{
			"a dependent column under a kept power", "y ~ a + b + b^2", "",
			"a,b,y\n1,11,121\n2,12,144\n3,13,169\n5,15,225", values(0, 0, nan, 1), "left out b",
		},
		{
			"a constant column", "y ~ x + c", "",
			"x,y,c\n1,2,.1\n2,4,.1\n3,5,.1\n4,4,.1\n5,5,.1", values(2.2, 0.6, nan), "left out c: it is constant",
		},
		{"timestamps", "y ~ t", "", "t,y\n1800000000,5\n1800000001,7\n1800000002,9\n1800000003,11", values(-3599999995, 2), ""},
		{"dates", "y ~ d", "", "d,y\n1970-01-02,3\n1970-01-03T12:00:00Z,6\n1970-01-05,9", values(1, 2), ""},
		{"a constant response", "y ~ x", "", "x,y\n1,.1\n2,.1\n4,.1", values(0.1, 0), ""},
		{"no intercept", "y ~ 0 + x", "", "x,y\n1,11\n2,10\n3,12", values(67.0 / 14), ""},
		{"two points", "y ~ x", "", "x,y\n0,1\n2,5", values(1, 2), "interpolates"},
		{"one point", "y ~ x", "", "x,y\n3,7", values(7, nan), "interpolates"},
		{"weights", "y ~ .", "w", "x,y,w\n0,0,1\n1,2,1\n2,1,2", values(6.0/11, 4.0/11), ""},
		{"gaps", "y ~ x", "", "x,y\n1,3\n2,5\n,7\n4,\n5,11", values(1, 2), `2 rows with a missing value: 1 in "x" and 1 in "y"`},
		{"a bare NA level", "y ~ g", "", "g,y\nEU,1\nEU,3\nNA,9\n\"NA\",4\n\"NA\",6", values(2, 3), "--na"},
		{"levels in two cases", "y ~ g", "", "g,y\nAa,1\nAa,3\n aa ,4\naa,6", values(2, 3), "--fold-case"},
		{"numbers as levels", "y ~ C(n)", "", "n,y\n10,5\n9,1\n9.0,3\n10,7", values(2, 4), ""},
		{"ids under the dot", "y ~ .", "", "id,x,y\na,1,2\nb,2,4\nc,3,5\nd,4,4\ne,5,5", values(2.2, 0.6), `"id"`},
		{"an empty column under the dot", "y ~ .", "", "x,note,y\n1,,2\n2,,4\n3,,5\n4,,4\n5,,5", values(2.2, 0.6), `"note"`},
		{"arithmetic", "y ~ I((x - 1) * 2 / pi)", "", base, values(2.8, 0.3*math.Pi), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := fitSpec(t, text(c.csv), regress.Spec{Formula: c.formula, Weights: c.weights})
			near(t, "coefficients", 1e-14, m.Coefficients(), c.want...)
			warns(t, m, c.warning)
			if c.warning == "" && len(m.Summary().Warnings) > 0 {
				t.Errorf("unwanted warnings: %q", m.Summary().Warnings)
			}
			if again := must(regress.Read(strings.NewReader(saved(t, m))))(t); saved(t, again) != saved(t, m) {
				t.Error("the model changed on reloading")
			}
		})
	}
}

func TestKnownStatistics(t *testing.T) {
	for _, c := range []struct {
		csv, weights string
		unit         float64
	}{
		{base, "", 1},
		{"x,y\n1e-9,2\n2e-9,4\n3e-9,5\n4e-9,4\n5e-9,5", "", 1e9},
		{"x,y,w\n1,2,1\n2,4,1\n3,5,1\n4,4,1\n5,5,1\n6,100,0", "w", 1},
	} {
		s := fitSpec(t, text(c.csv), regress.Spec{Formula: "y ~ x", Weights: c.weights}).Summary()
		slope := s.Coefficients[1]
		near(t, "slope", 1e-9, values(slope.Estimate/c.unit, slope.StdError/c.unit, slope.P), 0.6, 0.2828427125, 0.1240270627)
		near(t, "statistics", 1e-4, values(float64(s.Rows), s.SSE, s.RMSE, s.RSquared, s.AdjRSquared, s.F, s.AIC, s.BIC),
			5, 2.4, 0.69282, 0.6, 0.46667, 4.5, 16.52, 15.348)
	}
	near(t, "R² of a constant", 0, values(fit(t, "y ~ x", "x,y\n1,.1\n2,.1\n4,.1").Summary().RSquared), nan)
	near(t, "errors of two points", 0, stdErrors(fit(t, "y ~ x", "x,y\n0,1\n2,5")), nan, nan)
	origin := fit(t, "y ~ 0 + x", "x,y\n1,11\n2,10\n3,12")
	near(t, "uncentred R²", 1e-6, values(origin.Summary().RSquared), 0.878474)
	mentions(t, origin.String(), "uncentred")
	mentions(t, fit(t, "y ~ x", "x,y\n100000,2\n200000,3\n300000,4").String(), "y = 1 + 1e-05·x")
}

func TestKnownPredictions(t *testing.T) {
	const colours = "g,y\nred,1\nred,3\nblue,10\nblue,12"
	for _, c := range []struct {
		name, formula, train, rows string
		want                       []float64
	}{
		{"a cubic in years", "y ~ poly(year, 3)", "year,y\n2019,-8\n2020,-1\n2021,0\n2022,1\n2023,8", "year\n2024", values(27)},
		{"a small slope", "y ~ x", "x,y\n100000,2\n200000,3\n300000,4", "x\n400000", values(5)},
		{"a basis, alone", "y ~ poly(x, 2)", "x,y\n1,1\n2,4\n3,9\n4,16\n5,25", "x\n6", values(36)},
		{"a basis, in a batch", "y ~ poly(x, 2)", "x,y\n1,1\n2,4\n3,9\n4,16\n5,25", "x\n-50\n6\n1000", values(2500, 36, 1e6)},
		{"columns by name", "y ~ a + b", "a,b,y\n0,0,0\n1,0,1\n0,1,10\n2,3,32", "b,id,a\n2,77,1", values(21)},
		{"one level only", "y ~ g", colours, "g\nblue", values(11)},
		{"gaps keep their rows", "y ~ x", "x,y\n1,3\n2,5\n,7\n4,\n5,11", "x,y\n1,3\n2,5\n,7\n4,\n5,11", values(3, 5, nan, 9, 11)},
		{"no clamping", "y ~ x", "x,y\n1,10\n2,20\n3,30", "x\n-1", values(-10)},
		{"a logged response", "log(y + 1) ~ x", "x,y\n1,1\n2,3\n3,7", "x\n5", values(31)},
		{"a reciprocal response", "I(1 / y) ~ x", "x,y\n1,1\n2,0.5\n4,0.25", "x\n5", values(0.2)},
		{"an even power, which cannot be undone", "I(y^2) ~ poly(x, 1, raw=TRUE)", "x,y\n1,-1\n4,-2\n9,-3", "x\n16", values(16)},
		{"a root response", "sqrt(y) ~ x", "x,y\n1,1\n2,4\n3,9", "x\n5\n-1", values(25, 0)},
	} {
		near(t, c.name, 1e-14, predict(t, fit(t, c.formula, c.train), c.rows), c.want...)
	}
	m := fit(t, "y ~ g", colours)
	_, err := m.Predict(t.Context(), text("g\nred\ngreen"), regress.PredictOptions{})
	fails(t, err, "line 3", `"green"`, "SkipUnseen")
	near(t, "skipped", 0, must(m.Predict(t.Context(), text("g\nred\ngreen"), regress.PredictOptions{SkipUnseen: true}))(t).Values, 2, nan)
	folded := fitSpec(t, text("g,y\nRed,1\nred,3\nBLUE,10\nblue,12"), regress.Spec{Formula: "y ~ g", FoldCase: true})
	near(t, "folded", 0, predict(t, folded, "g\nRED\nBlue"), 2, 11)
}

func TestIntervalsFollowTheResponse(t *testing.T) {
	options := regress.PredictOptions{Interval: regress.PredictionInterval, Level: 0.5}
	at := func(formula, csv string) []float64 {
		p := must(fit(t, formula, csv).Predict(t.Context(), text("x\n3"), options))(t)
		return values(p.Values[0], p.Low[0], p.High[0])
	}
	reach := 0.7648923284 * math.Sqrt(0.8*1.2) // t with 3 degrees of freedom, and s²(1 + 1/n) at the mean
	near(t, "plain", 1e-9, at("y ~ x", base), 4, 4-reach, 4+reach)
	near(t, "rising", 1e-9, at("log10(y) ~ x", "x,y\n1,1e2\n2,1e4\n3,1e5\n4,1e4\n5,1e5"), 1e4, math.Pow(10, 4-reach), math.Pow(10, 4+reach))
	near(t, "falling", 1e-9, at("I(1/y) ~ x", "x,y\n1,.5\n2,.25\n3,.2\n4,.25\n5,.2"), 0.25, 1/(4+reach), 1/(4-reach))
}

func TestLessonLeastSquares(t *testing.T) {
	dose := table.File(reference(t, "lesson/dose_train.csv"))
	test := table.File(reference(t, "lesson/dose_test.csv"))
	line := fitSpec(t, dose, regress.Spec{Formula: "y ~ x"})
	near(t, "line", 1e-4, line.Coefficients(), 2.7696, -1.2081)
	near(t, "its J", 1e-13, values(line.Summary().SSE/2), 3.885207834041835)
	quintic := fitSpec(t, dose, regress.Spec{Formula: "y ~ poly(x, 5)"})
	near(t, "degree 5", 1e-4, quintic.Coefficients(), 0.7995, 27.0562, -80.0685, 82.7845, -35.6486, 5.4386)
	six := fitSpec(t, dose, regress.Spec{Formula: "y ~ poly(x, 6)", Test: test}).Summary()
	near(t, "degree 6", 1e-9, values(six.SSE/2, six.Test.RMSE), 0.009816182621251, 0.4405903085)
	twelve := fitSpec(t, dose, regress.Spec{Formula: "y ~ poly(x, 12)"})
	near(t, "degree 12", 0, values(twelve.Summary().SSE), 0)
	warns(t, twelve, "interpolates")
	near(t, "more data", 1e-11, values(fitSpec(t, test, regress.Spec{Formula: "y ~ poly(x, 12)"}).Summary().SSE/2), 4.468995206073)
	advertising := table.File(reference(t, "real/advertising.csv"))
	near(t, "two inputs", 1e-5, fitSpec(t, advertising, regress.Spec{Formula: "Sales ~ TV + Radio"}).Coefficients(),
		2.9211, 0.0457548, 0.187994)
}

const diabetes = "../../cmd/regress/data/diabetes.csv"

func TestDiabetesLine(t *testing.T) {
	near(t, "coefficients", 1e-7, fitSpec(t, table.File(diabetes), regress.Spec{Formula: "target ~ bmi"}).Coefficients(), 152.13348, 949.43526)
}

func TestMoreColumnsThanRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	x, y := make([][]float64, 40), make([]float64, 40)
	for i := range x {
		for y[i] = rng.NormFloat64(); len(x[i]) < 300; {
			x[i] = append(x[i], rng.NormFloat64())
		}
	}
	m := must(regress.FitXY(x, y))(t)
	if first := slices.IndexFunc(m.Coefficients(), math.IsNaN); m.Summary().Rank != 40 || first != 40 {
		t.Errorf("rank %d, and column %d is the first left out", m.Summary().Rank, first)
	}
	near(t, "predictions", 1e-9, must(m.Predict(t.Context(), table.Rows(x, nil), regress.PredictOptions{}))(t).Values, y...)
}

func TestMemoryDoesNotGrowWithRows(t *testing.T) {
	if testing.Short() {
		t.Skip("the short tests run under the race detector, which empties pools at random")
	}
	allocated := func(rows int) uint64 {
		source := text(csvOf("x,y", rows, func(i int) []int { return []int{1e6 + i, 1e6 + i*i%1000} }))
		runtime.GC() // two collections empty the pools, so that each fit makes its own buffers
		runtime.GC()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		fitSpec(t, source, regress.Spec{Threads: 1})
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(100_000), allocated(500_000); many > few+few/4 || few > 20<<20 {
		t.Errorf("%d bytes for 100,000 rows, and %d for five times as many", few, many)
	}
}

func TestBadInput(t *testing.T) {
	ids := csvOf("g,y", 110_000, func(i int) []string { return []string{fmt.Sprint("id", i), "1"} })
	for _, c := range []struct {
		formula, weights, csv string
		want                  []string
	}{
		{"y ~ x", "", "", []string{"t.csv", "empty"}},
		{"y ~ x", "", "x,y\n", []string{"no rows"}},
		{"y ~ x", "", "x,y\n,1\n,2", []string{"every row", `"x"`}},
		{"y ~ x", "", "x,y\n1,2\n3\n4,5", []string{"line 3"}},
		{"y ~ x", "", "x,y\n1,2\n3,4\n1O,5\n6,7", []string{"t.csv", "line 4", `"x"`, `"1O"`}},
		{"y ~ x", "", "x,y\n1,2\n3,inf\n4,5", []string{"line 3", `"y"`, "infinite"}},
		{"y ~ x", "", "x,y\n1,2\n1e999,3\n4,5", []string{"line 3", `"x"`, "infinite"}},
		{"y ~ log(x)", "", "x,y\n1,2\n,3\n-4,5", []string{"line 4", "log(x)", "x = -4"}},
		{"y ~ x", "w", "x,y,w\n1,2,1\n3,4,-1", []string{"line 3", `"w"`, "negative"}},
		{"y ~ x", "w", "x,y,w\n1,2,0", []string{"weight of 0"}},
		{"price ~ aera", "", "area,price\n1,2", []string{`"aera"`, `did you mean "area"?`}},
		{"g ~ x", "", "x,g\n1,a\n2,b\n3,c", []string{"line 4", `"g"`, "a third outcome"}},
		{"y ~ x + y", "", base, []string{"both sides"}},
		{"y ~ 0", "", base, []string{"no terms"}},
		{"y ~ lgo(x)", "", base, []string{"character 5", `did you mean "log"?`}},
		{"y ~ poly(x, 2.5)", "", base, []string{"character 13", "whole number"}},
		{"y ~ poly(x, 1000000)", "", base, []string{"0 to 50"}},
		{"y ~ poly(x, 1..3)", "", base, []string{"select"}},
		{"y ~ g", "", ids, []string{`"g"`, "limit"}},
	} {
		_, err := regress.Fit(t.Context(), text(c.csv), regress.Spec{Formula: c.formula, Weights: c.weights})
		fails(t, err, c.want...)
		_, inData := errors.AsType[*table.Error](err)
		if _, inFormula := errors.AsType[*regress.FormulaError](err); inData == inFormula || strings.Contains(err.Error(), "\n") {
			t.Errorf("%T %q is not one line about the data or the formula", err, err)
		}
	}
	_, err := regress.FitXY([][]float64{{1, 2}, {3}}, values(1, 2))
	fails(t, err, "row 2")
	_, err = regress.FitXY([][]float64{{1}, {3}}, values(1))
	fails(t, err, "1 values", "2 rows")
	_, err = regress.FitXY(nil, nil)
	fails(t, err, "no rows")
}

// FitXY has a short cut for few rows, which must change nothing, and keep nothing from call to call.
func TestFitXYIsFit(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	var models []*regress.Model
	var wants []string
	for trial := range 300 {
		rows, width := 1+rng.IntN([]int{5, 40, 600}[trial%3]), 1+rng.IntN(4)
		x := make([][]float64, rows)
		y := make([]float64, rows)
		scale := math.Pow(10, float64(rng.IntN(9)-4)*float64(1+trial%2*70))
		for i := range x {
			for range width {
				x[i] = append(x[i], scale*(float64(trial%4*1000)+rng.NormFloat64()))
			}
			y[i] = rng.NormFloat64() / scale
			if trial%5 == 0 {
				x[i][width-1] = 2 * x[i][0]
			}
		}
		if trial%7 == 0 {
			y[rows-1] = []float64{nan, math.Inf(1)}[trial%2]
		}
		got, err := regress.FitXY(x, y)
		spec := regress.Spec{Formula: "y ~ .", Checks: regress.NoChecks}
		want, wantErr := regress.Fit(t.Context(), table.Rows(x, nil, table.Numbers("y", y)), spec)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("trial %d: got %v, want %v", trial, err, wantErr)
		}
		if err == nil {
			models = append(models, got)
			wants = append(wants, saved(t, want))
		}
	}
	for i, m := range models {
		if got := saved(t, m); got != wants[i] {
			t.Fatalf("got %s\nwant %s", got, wants[i])
		}
	}
}

func TestManyLevelsInLongPiecesGiveTheMeansOfTheirRows(t *testing.T) {
	slow(t)
	const rows = 1_200_000 // over 16 pieces of the usual length
	for _, levels := range []int{200, 3000} {
		sums, counts := make([]float64, levels), make([]float64, levels)
		source := text(csvOf("g,y", rows, func(i int) []int {
			g, y := i*7%levels, 100_000+i*i%1013
			sums[g] += float64(y)
			counts[g]++
			return []int{100_000 + g, y}
		}))
		floats.Div(sums, counts)
		near(t, "the means", 1e-14, fitSpec(t, source, regress.Spec{Formula: "y ~ 0 + C(g)"}).Coefficients(), sums...)
	}
}
