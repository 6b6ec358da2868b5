package regress_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// skewed returns rows on which y is inverse(3 + x + e), where e has a mean of 0, a long right tail, and a size that may depend on x.
func skewed(rows int, inverse, size func(float64) float64) (source table.Source, x, y []float64) {
	r := rand.New(rand.NewPCG(1, uint64(rows)))
	for i := range rows {
		x = append(x, r.Float64())
		y = append(y, inverse(3+x[i]+size(x[i])*(r.ExpFloat64()-1)))
	}
	return table.Columns(table.Numbers("x", x), table.Numbers("y", y)), x, y
}

func evenly(size float64) func(float64) float64 { return func(float64) float64 { return size } }

func fitMeans(t *testing.T, source table.Source, spec regress.Spec) (*regress.Model, *regress.Predictions) {
	t.Helper()
	m, err := regress.Fit(t.Context(), source, spec)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	if m, err = regress.Read(&file); err != nil {
		t.Fatal(err)
	}
	means, err := m.Predict(t.Context(), source, regress.PredictOptions{Mean: true})
	if err != nil {
		t.Fatal(err)
	}
	return m, means
}

func TestMeanIsDuansSmearing(t *testing.T) {
	transforms := []struct {
		response         string
		forward, inverse func(float64) float64
	}{
		{"log(y)", math.Log, math.Exp},
		{"log1p(y)", math.Log1p, math.Expm1},
		{"sqrt(y)", math.Sqrt, func(z float64) float64 { return z * z }},
		{"I(y^3)", func(y float64) float64 { return y * y * y }, math.Cbrt},
		{"I(1/y)", func(y float64) float64 { return 1 / y }, func(z float64) float64 { return 1 / z }},
	}
	for _, c := range transforms {
		for _, rows := range []int{32, 33, 500, 4096, 10_000} {
			source, x, y := skewed(rows, c.inverse, evenly(0.2))
			m, means := fitMeans(t, source, regress.Spec{Formula: c.response + " ~ x", Checks: regress.NoChecks})
			b := m.Coefficients()
			var want float64
			for i := range rows {
				want += c.inverse(b[1]*(x[0]-x[i])+c.forward(y[i])) / float64(rows)
			}
			p, err := m.MeanPredictor()
			if err != nil {
				t.Fatal(err)
			}
			one, _ := p.Predict(x[:1])
			if !floats.EqualApprox([]float64{means.Values[0], one}, []float64{want, want}, 1e-10) || means.Estimand != regress.Mean {
				t.Errorf("%s on %d rows: the %s is %v, and %v for one row; want %v", c.response, rows, means.Estimand, means.Values[0], one, want)
			}
		}
	}
}

func TestMeanOfALongTableIsCloseToThatOfAllItsRows(t *testing.T) {
	source, _, y := skewed(1<<20+1, math.Exp, evenly(0.3))
	for checks, tolerance := range map[regress.Checks]float64{regress.NoChecks: 0.03, regress.AllChecks: 0.001} {
		_, means := fitMeans(t, source, regress.Spec{Formula: "log(y) ~ x", Checks: checks})
		if ratio := floats.Sum(means.Values) / floats.Sum(y); math.Abs(ratio-1) > tolerance {
			t.Errorf("with the checks %q, the total is %v of the actual one", checks, ratio)
		}
	}
}

func TestMeansMeetTheTotalWhenTheSpreadIsUneven(t *testing.T) {
	steep := func(z float64) float64 { return math.Exp(5 * z) }
	source, x, y := skewed(20_000, steep, func(x float64) float64 { return 0.15 * (1 - x) })
	for _, spec := range []regress.Spec{{}, {Ridge: regress.Lambda(1)}, {Hidden: []int{2}}, {Weights: "x"}} {
		spec.Formula = "log(y) ~ x"
		_, means := fitMeans(t, source, spec)
		ratio := floats.Sum(means.Values) / floats.Sum(y)
		if spec.Weights != "" {
			ratio = floats.Dot(means.Values, x) / floats.Dot(y, x)
		}
		if math.Abs(ratio-1) > 1e-9 {
			t.Errorf("%+v: the total is %v of the actual one", spec, ratio)
		}
	}
}

func TestMeansMeetTheTotalsOfRealData(t *testing.T) {
	folder := os.Getenv("REGRESS_REFERENCE_DATA")
	if folder == "" {
		t.Skip("REGRESS_REFERENCE_DATA is not set")
	}
	for formula, file := range map[string]string{
		"log(Days + 1) ~ .": "models/quine.csv", "sqrt(Days) ~ .": "models/quine.csv", "log1p(incidents) ~ .": "models/ships.csv",
		"log(Euros) ~ log(dist_km) + Origin + Destination": "models/trade.csv", "log(price) ~ .": "real/diamonds.csv",
	} {
		source := table.File(filepath.Join(folder, file))
		m, _ := fitMeans(t, source, regress.Spec{Formula: formula})
		p, err := m.Predict(t.Context(), source, regress.PredictOptions{Mean: true, Residuals: true})
		if err != nil {
			t.Fatal(err)
		}
		if miss := floats.Sum(p.Residuals) / floats.Sum(p.Values); !(math.Abs(miss) < 0.021) {
			t.Errorf("%s: the total misses by %v", formula, miss)
		}
	}
}

func TestNoMeanIsGivenNearAPole(t *testing.T) {
	source, _, _ := skewed(200, func(z float64) float64 { return 1 / z }, evenly(0.2))
	m, _ := fitMeans(t, source, regress.Spec{Formula: "I(1/y) ~ x"})
	p, err := m.Predict(t.Context(), table.Columns(table.Numbers("x", []float64{0.5, -3})), regress.PredictOptions{Mean: true})
	if err != nil || math.IsNaN(p.Values[0]) || !math.IsNaN(p.Values[1]) || !strings.Contains(fmt.Sprint(p.Warnings), "no mean for 1 row") {
		t.Errorf("got %v and the error %v", p, err)
	}
	if _, err := m.MeanProgram(); err == nil {
		t.Error("it was exported")
	}
}

func TestMeanIsRefusedWhereItIsNotKnown(t *testing.T) {
	source, _, _ := skewed(50, math.Exp, evenly(0.2))
	m, _ := fitMeans(t, source, regress.Spec{Formula: "log(y) ~ x"})
	updated, err := m.Update(t.Context(), source, regress.UpdateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for m, interval := range map[*regress.Model]regress.Interval{m: regress.ConfidenceInterval, updated: regress.NoInterval} {
		_, err := m.Predict(t.Context(), table.File("absent.csv"), regress.PredictOptions{Mean: true, Interval: interval})
		if refusal, ok := errors.AsType[*regress.OptionError](err); !ok || !strings.HasPrefix(refusal.Error(), "Mean ") {
			t.Errorf("got the error %v", err)
		}
	}
}

func TestAChangeOfUnitsPredictsMeansAlready(t *testing.T) {
	source, _, _ := skewed(50, math.Exp, evenly(0.2))
	for _, formula := range []string{"y ~ x", "I(5 - y / 1000) ~ x"} {
		m, means := fitMeans(t, source, regress.Spec{Formula: formula})
		plain, err := m.Predict(t.Context(), source, regress.PredictOptions{})
		if err != nil || plain.Estimand != regress.Mean || !slices.Equal(plain.Values, means.Values) {
			t.Errorf("%s: got %v and the error %v", formula, plain, err)
		}
	}
}
