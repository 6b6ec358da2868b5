package acceptance

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func TestSplinesAndDiagnosticsAgreeWithR(t *testing.T) {
	for _, r := range readJSON[struct {
		Ordinary []struct {
			File, Formula, Weights, Cluster                                    string
			Estimates, HC3, Clustered, VIF, Lines, Cook, Leverage, Studentised []float64
		}
	}](t, "testdata/r/flexible.json").Ordinary {
		t.Run(r.Formula, func(t *testing.T) {
			source := table.File(reference(t, "real/"+r.File))
			m := fitSpec(t, source, regress.Spec{Formula: r.Formula, Weights: r.Weights, StdErrors: "hc3"})
			near(t, "estimates", 1e-9, m.Coefficients(), r.Estimates...)
			near(t, "HC3", 1e-9, stdErrors(m), r.HC3...)
			checks := m.Summary().Checks
			near(t, "VIF", 1e-9, checks.Inflation[1:], r.VIF...)
			for i, row := range checks.Influential[:3] {
				got := values(float64(row.Line), row.Cook, row.Leverage, row.Studentised)
				near(t, "influence", 1e-9, got, r.Lines[i], r.Cook[i], r.Leverage[i], r.Studentised[i])
			}
			err := m.Diagnose(t.Context(), source, func(row summary.Row) error {
				if float64(row.Line) == r.Lines[0] {
					near(t, "the saved model's", 1e-9, values(row.Cook), r.Cook[0])
				}
				return nil
			})
			if err != nil {
				t.Error(err)
			}
			if r.Formula == "target ~ ." { // the cluster column is no predictor under the dot
				r.Formula = "target ~ age + ."
			}
			clustered := fitSpec(t, source, regress.Spec{Formula: r.Formula, Weights: r.Weights, StdErrors: "cluster:" + r.Cluster})
			near(t, "clustered", 1e-9, stdErrors(clustered), r.Clustered...)
		})
	}
}

func TestChecksWarnOnlyOfWhatMatters(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	var drift float64
	for _, c := range []struct {
		concern string
		rows    int
		y       func(i int, a, b, noise float64) float64
	}{
		{"", 12, func(_ int, a, b, noise float64) float64 { return a + b + noise }},
		{"", 300, func(_ int, a, b, noise float64) float64 { return a + b + noise }},
		// Flaws that so many rows make certain, but that are too slight to matter.
		{"", 1_000_000, func(_ int, a, b, noise float64) float64 { return a + b + a*a/200 + noise*(1+a/100) }},
		{summary.Curvature, 300, func(_ int, a, b, noise float64) float64 { return a*a/5 + b + noise }},
		{summary.UnequalVariance, 300, func(_ int, a, _, noise float64) float64 { return 10*a + a*noise }},
		{summary.Autocorrelation, 300, func(_ int, a, b, noise float64) float64 { drift = 0.8*drift + noise; return a + b + drift }},
		{summary.Influence, 30, func(i int, a, b, noise float64) float64 { return a + b + noise + 100*float64(1-min(i, 1)) }},
	} {
		if testing.Short() {
			c.rows = min(c.rows, 50_000)
		}
		x, y := make([][]float64, c.rows), make([]float64, c.rows)
		for i := range x {
			x[i] = values(10*rng.Float64(), rng.NormFloat64())
			if i == 0 {
				x[i] = values(0, 2)
			}
			y[i] = c.y(i, x[i][0], x[i][1], rng.NormFloat64())
		}
		s := fitSpec(t, rowsOf(x, y), regress.Spec{Checks: regress.AllChecks}).Summary()
		if want := min(len(c.concern), 1); len(s.Warnings) != want || want == 1 && !s.Checks.Concerned(c.concern) || len(s.Checks.Findings) != 5 {
			t.Errorf("%d rows, want %q: got %q", c.rows, c.concern, s.Warnings)
		}
	}
	twins := fit(t, "y ~ a + b", csvOf("a,b,y", 100, func(i int) []float64 {
		return values(float64(i), float64(i)+math.Sin(float64(i))/10, float64(i)+10*rng.NormFloat64())
	}))
	warns(t, twins, "collinearity", "a and b")
}

func TestAStrayValueIsBlamedAtAnyLength(t *testing.T) {
	for _, rows := range []int{200, 120_000} {
		rng := rand.New(rand.NewPCG(1, 2))
		m := fit(t, "y ~ x", csvOf("x,y", rows, func(i int) []float64 {
			x := 10 * rng.Float64()
			y := 2*x + rng.NormFloat64()
			if i != 70 && i != 170 {
				return values(x, y)
			}
			return values(9999, 5)
		}))
		warns(t, m, `9999 of column "x"`, "--na 9999")
		if len(m.Summary().Warnings) != 1 {
			t.Errorf("%d rows: warnings %q", rows, m.Summary().Warnings)
		}
	}
}

func TestRobustErrorsClaimNoFalseCertainty(t *testing.T) {
	const groups = "g,y\na,1\na,2\na,6\nb,7"
	// The mean of a has the variance Σ(e/(1 − ⅓))²/9 = 3.5, and the lone b the pooled 14/2.
	robust := fitSpec(t, text(groups), regress.Spec{Formula: "y ~ g", StdErrors: "hc3"})
	near(t, "HC3", 1e-12, stdErrors(robust), math.Sqrt(3.5), math.Sqrt(3.5+7))
	m := fitSpec(t, text(groups+"\nb,9"), regress.Spec{Formula: "y ~ g", StdErrors: "cluster:g"})
	near(t, "clustered", 0, stdErrors(m), nan, nan)
	warns(t, m, "no clustered error", "g[b]")
}

func TestPredictionsThatTheRowsLeaveOpen(t *testing.T) {
	for _, c := range []struct{ formula, rows, open string }{
		{"y ~ g*k", "g,k,y\na,u,1\na,u,2\na,v,5\nb,u,9", "g,k\nb,v\na,v"},
		{"y ~ g*k", "g,k,y\nb,v,1\nb,v,2\na,v,5\nb,u,9", "g,k\na,u\na,v"},
		{"y ~ a + b", "a,b,y\n1,2,1\n2,4,3\n3,6,4", "a,b\n2,3\n2.5,5"},
	} {
		m := fit(t, c.formula, c.rows)
		warnings := func(rows string) string {
			return strings.Join(must(m.Predict(t.Context(), text(rows), regress.PredictOptions{}))(t).Warnings, "\n")
		}
		mentions(t, warnings(c.open), "do not determine the prediction for 1 row")
		if warnings(c.rows) != "" {
			t.Errorf("%s on its own rows: %s", c.formula, warnings(c.rows))
		}
	}
}
