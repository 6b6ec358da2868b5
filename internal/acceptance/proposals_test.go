package acceptance

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/regress/regress"
)

// saturating returns a few rows of y = 100x/(1 + x), with error bars. One of them is off by so much.
func saturating(slip float64) string {
	rng := rand.New(rand.NewPCG(4, 1))
	return csvOf("x,y,sd", 27, func(i int) []any {
		x := float64(1+i) * float64(1+i) / 40
		y := 100*x/(1+x) + rng.NormFloat64()
		if i == 15 {
			y += slip
		}
		return []any{x, y, 1}
	})
}

func TestSelectProposesWhatTheOptionsAllow(t *testing.T) {
	for slip, spec := range map[float64]regress.Spec{0: {Sigma: "sd"}, -60: {Loss: regress.Huber}} {
		spec.Formula = "y ~ x"
		m, s := selectOf(t, text(saturating(slip)), spec, regress.Candidates{})
		if s.Best.Curve == nil || strings.HasPrefix(s.Best.Formula, "log") {
			t.Errorf("it chose:\n%s", s)
		}
		near(t, "the curve", 0.03, must(m.Predict(t.Context(), text("x\n1\n9\n"), regress.PredictOptions{}))(t).Values, 50, 90)
	}
}

func TestErrorBarsAreNotTakenForThoseOfALogarithm(t *testing.T) {
	_, err := regress.Fit(t.Context(), text(saturating(0)), regress.Spec{Formula: "log(y) ~ x", Sigma: "sd"})
	fails(t, err, "is in the units of y")
}

func TestAQuantileHasNoClassicErrors(t *testing.T) {
	_, err := regress.Fit(t.Context(), text(saturating(0)), regress.Spec{Formula: "y ~ x", Quantiles: []float64{0.5}, StdErrors: "classic"})
	fails(t, err, "must be nid, ker")
}
