package family

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// Each response is drawn about a mean that is itself drawn.
func TestPredictiveIntervalsAllowForTheMeansError(t *testing.T) {
	source := rand.NewPCG(1, 2)
	gammaAbout := func(mean, sd float64) float64 {
		return distuv.Gamma{Alpha: mean * mean / (sd * sd), Beta: mean / (sd * sd), Src: source}.Rand()
	}
	for _, c := range []struct {
		name                   string
		mean, stdError, weight float64
		draw                   func() float64
	}{
		{Poisson, 200, 30, 1, func() float64 { return distuv.Poisson{Lambda: gammaAbout(200, 30), Src: source}.Rand() }},
		{Gamma, 5, 0.5, 100, func() float64 { return gammaAbout(5, 0.5) * gammaAbout(1, 0.1) }},
		{Binomial, 0.3, math.Sqrt(0.21 / 51), 400, func() float64 {
			return distuv.Binomial{N: 400, P: distuv.Beta{Alpha: 15, Beta: 35, Src: source}.Rand(), Src: source}.Rand() / 400
		}},
	} {
		draws := make([]float64, 20_000)
		for i := range draws {
			draws[i] = c.draw()
		}
		slices.Sort(draws)
		low, high := new(named(t, c.name, "").Predictive(c.mean, c.stdError, c.weight)).Interval(0.9)
		near(t, c.name+": the low end", low, draws[1000], 0.015)
		near(t, c.name+": the high end", high, draws[19_000], 0.015)
	}
}

func TestWellWithinIsWithin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{Binomial, Poisson, Gamma, "tweedie:1.5"} {
		passed := 0
		for range 300 {
			mean, y := 10*rng.Float64(), float64(rng.IntN(12))
			if name == Binomial {
				mean, y = mean/11, y/11
			}
			p := named(t, name, "").Predictive(mean, mean*rng.Float64()/2, 11)
			if !p.WellWithin(0.9, y) {
				continue
			}
			passed++
			if low, high := p.Interval(0.9); y < low || y > high {
				t.Errorf("%s: %v is not within %v to %v", name, y, low, high)
			}
		}
		if passed < 30 {
			t.Errorf("%s: only %d were passed", name, passed)
		}
	}
}
