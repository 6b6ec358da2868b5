package acceptance

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress"
)

func skewedly(rng *rand.Rand, _, _ float64, _ string) float64 { return 2 * (rng.ExpFloat64() - 1) }

func TestAMeanOfManyReadingsLosesTheirSkew(t *testing.T) {
	const trials = 400
	m := fit(t, "y ~ x", lineWith(1, 2000, 0, 10, skewedly))
	for _, n := range []int{1, 10, 100} {
		rng := rand.New(rand.NewPCG(2, uint64(n)))
		responses := make([]float64, trials)
		for i := range trials * n {
			responses[i/n] += (20 + skewedly(rng, 0, 0, "")) / float64(n) // at x = 5
		}
		p := must(m.Solve(t.Context(), "x", responses, regress.PredictOptions{Interval: regress.PredictionInterval, Replicates: n}))(t)
		var covered float64
		for i := range responses {
			if p.Low[i] <= 5 && 5 <= p.High[i] {
				covered++
			}
		}
		covered /= trials
		if covered < 0.92 || covered > 0.99 {
			t.Errorf("the intervals for a mean of %d cover %v", n, covered)
		}
		if lean := (p.Values[0] - p.Low[0]) / (p.High[0] - p.Values[0]); n == 1 && lean < 2 || n == 100 && math.Abs(lean-1) > 0.25 {
			t.Errorf("for a mean of %d, one side is %v times the other", n, lean)
		}
	}
}

func TestReplicatesNarrowAGammaInterval(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	csv := csvOf("x,y", 2000, func(i int) []any { return []any{float64(i) / 200, math.Exp(float64(i)/400) * rng.ExpFloat64()} })
	m := must(regress.Fit(t.Context(), text(csv), regress.Spec{Formula: "y ~ x", Family: "gamma"}))(t)
	p := must(m.Solve(t.Context(), "x", []float64{12}, regress.PredictOptions{Interval: regress.PredictionInterval, Replicates: 100}))(t)
	// The logarithm of a mean of 100 has a standard deviation of 0.1, and the slope is ½.
	near(t, "the width", 0.1, values(p.High[0]-p.Low[0]), 2*1.96*0.1/0.5)
}
