package acceptance

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// slow skips a test that trains whole nets where the kernels are plain Go, or the race detector watches.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
}

func TestLessonNets(t *testing.T) {
	slow(t)
	dose := table.File(reference(t, "lesson/dose_train.csv"))
	sse := func(spec regress.Spec) float64 {
		spec.Hidden = []int{3}
		spec.Checks = regress.NoChecks
		return fitSpec(t, dose, spec).Summary().SSE
	}
	const seeds = 8
	goodAdams := 0
	for seed := range uint64(seeds) {
		if got := sse(regress.Spec{Activation: "sigmoid", Solver: regress.LBFGS, Ridge: regress.Lambda(0), Seed: seed}); got > 0.0087 {
			t.Errorf("seed %d: sse %v", seed, got)
		}
		steps := regress.Descent{Rate: new(0.15), Epochs: new(5000), Batch: 10}
		if sse(regress.Spec{Activation: "sigmoid", Solver: regress.Adam, Descent: steps, Seed: seed}) <= 0.05 {
			goodAdams++
		}
	}
	if goodAdams < seeds/2 {
		t.Errorf("Adam did well from only %d of %d seeds", goodAdams, seeds)
	}
	for formula, want := range map[string]float64{"y ~ x": 7.770416, "y ~ poly(x, 6)": 0.019632} {
		linear := regress.Spec{Formula: formula, Activation: "none", Solver: regress.LBFGS, Ridge: regress.Lambda(0)}
		near(t, formula, 1e-4, values(sse(linear)), want)
	}
}

func TestNetOnASmallTableOfLargeNumbers(t *testing.T) {
	slow(t)
	csv := curve(8, func(i int) float64 { return float64(i + 1) }, func(x float64) float64 { return 1e6 + 5e4*x })
	near(t, "prediction", 0.01, predict(t, fitSpec(t, text(csv), regress.Spec{Hidden: regress.AutoHidden()}), "x\n4.5"), 1225000)
}

func TestNetFindsWhatALineCannot(t *testing.T) {
	slow(t)
	rng := rand.New(rand.NewPCG(11, 11))
	csv := csvOf("idle,a,g,y", 600, func(int) []any {
		a := rng.NormFloat64()
		g := rng.IntN(2)
		return []any{rng.NormFloat64(), 1000 + 50*a, []string{"up", "down"}[g], 100*math.Sin(2*a)*float64(2*g-1) + 10*rng.NormFloat64()}
	})
	s := fitSpec(t, text(csv), regress.Spec{Hidden: []int{16, 16}, Descent: regress.Descent{CheckGradient: true}}).Summary()
	learnt := s.Net.HeldOutRMSE >= 9 && s.Net.HeldOutRMSE <= 15 && s.Net.LineRMSE >= 60
	if n := s.Net; !learnt || n.Importance[2].Input != "idle" || s.Solver.GradientCheck == nil {
		t.Errorf("the noise is 10, and idle plays no part:\n%v", s)
	}
}

func TestNetIntervalsCover(t *testing.T) {
	slow(t)
	spec := regress.Spec{Hidden: []int{8}, Descent: regress.Descent{Rate: new(0.01), Epochs: new(30)}}
	near(t, "coverage", 0.03, values(coverage(t, spec, 30, 150)), 0.9)
}

// steepLine is a line whose noise, 0.1, is a ten-thousandth of its spread.
func steepLine(rows int) table.Source {
	rng := rand.New(rand.NewPCG(12, 12))
	return text(csvOf("x,z,y", rows, func(int) []any {
		x, z := rng.NormFloat64(), rng.NormFloat64()
		return []any{x, z, 1000*x + z/2 + rng.NormFloat64()/10}
	}))
}

func TestAutoNetMatchesASteepLine(t *testing.T) {
	slow(t)
	m := fitSpec(t, steepLine(300), regress.Spec{Hidden: regress.AutoHidden(), Descent: regress.Descent{Epochs: new(50)}})
	s := m.Summary()
	epochs := m.History().Epochs
	if s.RMSE > 0.12 || s.Net.HeldOutRMSE > 0.12 || s.Net.Importance[0].Rise < 1000 {
		t.Errorf("the noise is 0.1:\n%v", s)
	}
	near(t, "last traced sse", 0.25, values(epochs[len(epochs)-1].SSE), s.SSE)
}

func TestAutoNetResolvesALongTail(t *testing.T) {
	slow(t)
	for name, xOf := range map[string]func(float64) float64{
		"right": math.Exp, "left": func(y float64) float64 { return -math.Exp(y) }, "both": math.Sinh,
	} {
		rng := rand.New(rand.NewPCG(13, 13))
		csv := csvOf("x,y", 500, func(int) []any {
			y := 3 * rng.NormFloat64()
			return []any{xOf(y), y + rng.NormFloat64()/10}
		})
		spec := regress.Spec{Hidden: regress.AutoHidden(), Descent: regress.Descent{Epochs: new(50)}}
		if s := fitSpec(t, text(csv), spec).Summary(); s.RMSE > 0.2 {
			t.Errorf("%s: the noise is 0.1:\n%v", name, s)
		}
	}
}

func TestNetWorseThanALineWarns(t *testing.T) {
	spec := regress.Spec{Hidden: []int{4}, Descent: regress.Descent{Rate: new(0.01), Epochs: new(5)}}
	warns(t, fitSpec(t, steepLine(100), spec), "worse than a linear model")
}

// A net with a weight for each row misses wildly where a fold leaves out an end of the range.
func TestAFewWildHeldOutRowsNeitherCondemnANetNorRankItsInputs(t *testing.T) {
	slow(t)
	csv := curve(10, func(i int) float64 { return float64(i) }, func(x float64) float64 { return math.Sin(0.7*x) + math.Sin(40*x)/10 })
	for seed := range uint64(4) {
		spec := regress.Spec{Hidden: []int{3}, Activation: "sigmoid", Solver: regress.LBFGS, Ridge: regress.Lambda(0), Seed: seed}
		s := fitSpec(t, text(csv), spec).Summary()
		// Shuffling the only input of a perfect fit gives an RMSE of √2 standard deviations of the response, or about 0.95.
		if rise := s.Net.Importance[0].Rise; len(s.Warnings) > 0 || rise < 0.7 || rise > 1.2 {
			t.Errorf("seed %d:\n%v\n%v", seed, s, s.Warnings)
		}
		mentions(t, s.String(), "Solver lbfgs stopped")
	}
}

func TestUnscaledNetFarFromZero(t *testing.T) {
	from := func(x0, y0 float64) table.Source {
		return text(csvOf("x,y", 100, func(i int) []any { return []any{x0 + float64(i), y0 + float64(i+i%2)} }))
	}
	spec := regress.Spec{Hidden: []int{2}, NoScale: true, Descent: regress.Descent{Rate: new(0.01), Epochs: new(1)}}
	_, err := regress.Fit(t.Context(), from(0, 1e12), spec)
	fails(t, err, "the response", "Spec.NoScale")
	_, err = regress.Fit(t.Context(), from(1.8e9, 0), spec)
	fails(t, err, "hold x ", "Spec.NoScale")
	spec.Descent.Epochs = new(0)
	near(t, "the line's RMSE", 0.05, values(fitSpec(t, from(2e6, 2e6), spec).Summary().Net.LineRMSE), 0.5)
}

func TestEqualStartingWeightsAreExplained(t *testing.T) {
	spec := regress.Spec{Hidden: []int{4}, Ridge: regress.Lambda(1), Descent: regress.Descent{Init: []float64{0}}}
	m := fitSpec(t, steepLine(30), spec)
	warns(t, m, "--init")
	if m.Summary().Solver.Converged {
		t.Error("a saddle counts as converged")
	}
}

func TestSmallNetsHistoryIsTheWholeRun(t *testing.T) {
	for _, limit := range []*int{nil, new(5)} {
		m := fitSpec(t, steepLine(30), regress.Spec{Hidden: []int{1}, Ridge: regress.Lambda(1), Descent: regress.Descent{Epochs: limit}})
		s := m.Summary()
		epochs := m.History().Epochs
		first := epochs[0]
		last := epochs[len(epochs)-1]
		if first.Epoch != 0 || last.Epoch != s.Solver.Epochs || first.SSE < 2*last.SSE || limit != nil && last.Epoch != *limit {
			t.Errorf("%d epochs, from %v to %v", s.Solver.Epochs, first, last)
		}
		near(t, "last sse", 1e-4, values(last.SSE), s.SSE)
	}
}
