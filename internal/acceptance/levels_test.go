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

// TestManyLevelsEqualTheirColumns compares a category whose levels are solved
// one by one with the same model written as plain columns of 0 and 1.
func TestManyLevelsEqualTheirColumns(t *testing.T) {
	const n, levels = 900, 70
	rng := rand.New(rand.NewPCG(12, 12))
	x := make([]float64, n)
	z := make([]float64, n)
	size := make([]float64, n)
	w := make([]float64, n)
	y := make([]float64, n)
	g := make([]string, n)
	h := make([]string, n)
	series, dummies := []table.Series{
		table.Numbers("x", x), table.Numbers("z", z), table.Numbers("size", size), table.Numbers("w", w), table.Numbers("y", y),
		table.Strings("g", g), table.Strings("h", h),
	}, []string{}
	for i := range n {
		level := i % levels
		x[i] = 50 + rng.NormFloat64()
		z[i] = rng.NormFloat64()
		size[i] = float64(level * level)
		w[i] = 0.5 + rng.Float64()
		g[i] = fmt.Sprintf("g%02d", level)
		h[i] = fmt.Sprint("h", rng.IntN(9))
		y[i] = x[i] + math.Sin(float64(level)) + rng.NormFloat64()
	}
	for level := 1; level < levels; level++ {
		column := make([]float64, n)
		for i := level; i < n; i += levels {
			column[i] = 1
		}
		dummies = append(dummies, fmt.Sprint("d", level))
		series = append(series, table.Numbers(dummies[level-1], column))
	}
	source := table.Columns(series...)
	for _, spec := range []regress.Spec{
		{Formula: "y ~ poly(x, 2) + g + z + h", Weights: "w", Folds: 5},
		{Formula: "y ~ x + g + h", StdErrors: "hc3", Folds: regress.LeaveOneOut},
		{Formula: "y ~ x + g + z", StdErrors: "cluster:h"},
		{Formula: "y ~ g + size + z"}, // size is left out
		{Formula: "y ~ z * g", Ridge: regress.Lambda(0.001)},
		{Formula: "y ~ g * z"},
		{Formula: "y ~ poly(x, 2) + g + z", Ridge: regress.Auto()},
		{Formula: "y ~ poly(x, 2) + g * z", Lasso: regress.Auto()},
	} {
		byLevel := fitSpec(t, source, spec)
		spec.Formula = strings.Replace(spec.Formula, " g ", " ("+strings.Join(dummies, " + ")+") ", 1)
		byColumn := fitSpec(t, source, spec)
		figures := func(m *regress.Model) []float64 {
			s := m.Summary()
			all := append(append(m.Coefficients(), stdErrors(m)...), s.SSE, s.Parameters, s.Ridge, s.Lasso)
			if s.CV != nil {
				all = append(all, s.CV.RMSE)
			}
			p := must(m.Predict(t.Context(), source, regress.PredictOptions{Interval: regress.PredictionInterval}))(t)
			return slices.Concat(all, s.Checks.Inflation, p.High[:2*levels], values(s.F))
		}
		near(t, byLevel.Summary().Formula, 1e-8, figures(byLevel), figures(byColumn)...)
	}
}

func TestTensOfThousandsOfLevels(t *testing.T) {
	const levels = 30_000
	m := fit(t, "y ~ x + g", csvOf("x,g,y", 2*levels, func(i int) []string {
		x, level := i*i%7+i%2*7, i/2
		return strings.Fields(fmt.Sprintf("%d g%05d %d", x, level, 3*x+level))
	}))
	last := m.Summary().Coefficients[levels]
	near(t, "the slope and the last level", 1e-14, values(m.Coefficients()[1], last.Estimate), 3, levels-1)
	if m.Summary().Checks.Concerned(summary.Collinearity) || last.Term != "g[g29999]" {
		t.Errorf("the last term is %s", last.Term)
	}
}

func TestCodesKeepTheirSpelling(t *testing.T) {
	m := fit(t, "y ~ C(code)", "code,y\n007,1\n4,2\n4.0,4\n3E5,5\n300000,9")
	mentions(t, strings.Join(terms(m), " "), "code[007] code[300000] code[3E5]")
	warns(t, m, `"300000" and "3E5"`, "equal as numbers")
	near(t, "predictions", 1e-14, predict(t, m, "code\n7\n007\n4.00\n3E5\n300000"), 1, 1, 3, 5, 9)
	near(t, "one row", 1e-14, values(must(must(m.Predictor())(t).Predict(nil, "4.0"))(t)), 3)
}
