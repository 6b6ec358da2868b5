package family

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func named(t *testing.T, name, link string) *Family {
	t.Helper()
	f, err := New(name, link)
	if err != nil {
		t.Fatal(err)
	}
	f.Dispersion = 1
	if name == NegBin {
		f.Theta = 1.7
	}
	return f
}

func evaluate(n *expr.Node) float64 {
	if n.Op == expr.Normal {
		return evaluate(n.Unrolled())
	}
	own := *n
	own.Args = nil
	var sum float64
	for _, arg := range n.Args {
		own.Args = append(own.Args, expr.Of(evaluate(arg)))
		sum += own.Args[len(own.Args)-1].Value
	}
	if n.Op == expr.Add { // which has only two terms in a formula
		return sum
	}
	return (&arith.Block{Rows: 1}).Evaluate(&own)[0]
}

func TestALinkInvertsAndLowers(t *testing.T) {
	for _, link := range links {
		for _, mean := range []float64{1e-200, 1e-30, 1e-17, 1e-9, 0.001, 0.2, 0.5, 0.75, 0.999} {
			eta := link.Of(mean)
			near(t, link.Name, link.Mean(eta), mean, 1e-11)
			near(t, link.Name+", lowered", evaluate(link.Lower(expr.Of(eta))), link.Mean(eta), 1e-12)
		}
	}
}

func TestWorkingValuesAreDerivativesOfTheDeviance(t *testing.T) {
	for _, name := range []string{Binomial, Poisson, NegBin, Gamma, "tweedie:1.3", "tweedie:3"} {
		for _, link := range links {
			if _, err := New(name, link.Name); err != nil {
				continue
			}
			f := named(t, name, link.Name)
			y, eta := []float64{0.4}, link.Of(0.3)
			var b Block
			half := func(eta float64) float64 {
				b.Set(f, []float64{eta}, nil)
				return b.Deviance(f, y, nil) / 2
			}
			slope := fd.Derivative(half, eta, &fd.Settings{Formula: fd.Central})
			bend := fd.Derivative(half, eta, &fd.Settings{Formula: fd.Central2nd})
			half(eta)
			b.Work(y, nil)
			near(t, name+" "+link.Name+": the score", -b.Weights[0]*b.Residuals[0], slope, 1e-6)
			b.Observe()
			near(t, name+" "+link.Name+": the information", b.Weights[0], bend, 1e-4)
		}
	}
}

func TestTheLikelihoodIsTheDensity(t *testing.T) {
	likelihood := func(f *Family, y, mean, trials float64) float64 {
		actual, weights := []float64{y / trials}, []float64{trials}
		return f.Saturated(actual, weights, weights) - f.Loss(actual, []float64{mean}, weights)/(2*f.Dispersion)
	}
	amounts := named(t, Gamma, "")
	amounts.Dispersion = 0.25
	for _, y := range []float64{1, 3, 49, 50, 64, 900} {
		near(t, "Poisson", likelihood(named(t, Poisson, ""), y, 20, 1), distuv.Poisson{Lambda: 20}.LogProb(y), 1e-12)
		near(t, "binomial", likelihood(named(t, Binomial, ""), y, 0.3, 900), distuv.Binomial{N: 900, P: 0.3}.LogProb(y), 1e-12)
		near(t, "gamma", likelihood(amounts, y, 20, 1), distuv.Gamma{Alpha: 4, Beta: 0.2}.LogProb(y), 1e-12)
	}
}

func TestTweedieIntervalsHoldSimulatedAmounts(t *testing.T) {
	source := rand.NewPCG(1, 2)
	for _, mean := range []float64{2, 30, 5000} {
		f := named(t, "tweedie:1.5", "")
		rate := 2 * math.Sqrt(mean)
		amounts := make([]float64, 20_000)
		for i := range amounts {
			if claims := (distuv.Poisson{Lambda: rate, Src: source}).Rand(); claims > 0 {
				amounts[i] = distuv.Gamma{Alpha: claims, Beta: rate / mean, Src: source}.Rand()
			}
		}
		slices.Sort(amounts)
		low, high := new(f.Predictive(mean, 0, 1)).Interval(0.5)
		near(t, "the low end", low, amounts[5000], 0.04)
		near(t, "the high end", high, amounts[15_000], 0.02)
	}
}

func TestGammaIntervalsAreItsQuantiles(t *testing.T) {
	f := named(t, Gamma, "")
	for _, f.Dispersion = range []float64{1e-4, 0.1, 1, 30} {
		want := distuv.Gamma{Alpha: 1 / f.Dispersion, Beta: 1 / (7 * f.Dispersion)}
		low, high := new(f.Predictive(7, 0, 1)).Interval(0.99)
		near(t, "the chance below", want.CDF(low), 0.005, 1e-9)
		near(t, "the chance above", want.Survival(high), 0.005, 1e-9)
	}
}
