package acceptance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress"
)

// ofEachFamily returns rows with a response of each family, whose linear predictor is a function of x and z.
// The counts and amounts are over an exposure e. It returns each row's predictor and exposure too.
func ofEachFamily(rows int, seed uint64, predictor func(x, z float64) float64) (csv string, eta, exposure []float64) {
	source := rand.NewPCG(seed, 9)
	rng := rand.New(source)
	var b strings.Builder
	b.WriteString("x,z,idle,e,w,n,yes,events,count,clumped,amount\n")
	for range rows {
		x := 4*rng.Float64() - 2
		z := 4*rng.Float64() - 2
		e := 0.5 + 4*rng.Float64()
		at, trials := predictor(x, z), float64(1+rng.IntN(9))
		chance, mean := 1/(1+math.Exp(-at)), e*math.Exp(at)
		yes := "no"
		if rng.Float64() < chance {
			yes = "yes"
		}
		fmt.Fprintf(&b, "%v,%v,%v,%v,%v,%v,%s,%v,%v,%v,%v\n", x, z, rng.Float64(), e, 1+rng.IntN(3), trials, yes,
			distuv.Binomial{N: trials, P: chance, Src: source}.Rand(), distuv.Poisson{Lambda: mean, Src: source}.Rand(),
			distuv.Poisson{Lambda: distuv.Gamma{Alpha: 3, Beta: 3 / mean, Src: source}.Rand(), Src: source}.Rand(),
			distuv.Gamma{Alpha: 4, Beta: 4 / mean, Src: source}.Rand())
		eta, exposure = append(eta, at), append(exposure, e)
	}
	return b.String(), eta, exposure
}

const overExposure = " ~ x + z + idle + offset(log(e))"

func TestANetWithNoActivationIsTheFamilysLinearModel(t *testing.T) {
	csv, _, _ := ofEachFamily(300, 1, func(x, z float64) float64 { return 0.3 + x/2 - z/3 })
	for _, spec := range []regress.Spec{
		{Formula: "yes ~ x + z"},
		{Formula: "yes ~ x + z", Link: regress.CLogLog, Weights: "w"},
		{Formula: "events ~ x + z", Link: regress.Probit, Trials: "n", Weights: "w"},
		{Formula: "count" + overExposure, Family: regress.Poisson, Weights: "w"},
		{Formula: "amount" + overExposure, Family: regress.Gamma},
		{Formula: "count" + overExposure, Family: regress.Tweedie(1.5)},
	} {
		linear := fitSpec(t, text(csv), spec)
		want := linear.Summary().Family
		for _, solver := range []regress.Solver{regress.LBFGS, regress.GD, regress.Adam, regress.SGD} {
			spec.Hidden, spec.Activation = []int{2}, "none"
			spec.Solver = solver
			spec.Ridge = regress.Lambda(0)
			spec.Checks, spec.Descent.CheckGradient = regress.NoChecks, true
			net := fitSpec(t, text(csv), spec)
			got, tolerance := net.Summary().Family, 1e-3
			if solver == regress.LBFGS {
				tolerance = 1e-9
				near(t, "the means", 1e-5, must(net.Predict(t.Context(), text(csv), regress.PredictOptions{}))(t).Values,
					must(linear.Predict(t.Context(), text(csv), regress.PredictOptions{}))(t).Values...)
			}
			near(t, fmt.Sprint(spec.Formula, " by ", solver), tolerance,
				values(got.Deviance, got.NullDeviance, got.LogLikelihood), want.Deviance, want.NullDeviance, want.LogLikelihood)
		}
	}
}

func TestANetOfAFamilyNearsTheTrueDeviance(t *testing.T) {
	saddle := func(x, z float64) float64 { return math.Sin(2*x) + x*z/2 }
	train, _, _ := ofEachFamily(3000, 2, saddle)
	fresh, eta, exposure := ofEachFamily(4000, 3, saddle)
	for _, c := range []struct {
		spec   regress.Spec
		column int
		// deviance is that of a response at the true mean.
		deviance          func(y, mean float64) float64
		theta, dispersion float64
	}{
		{regress.Spec{Formula: "yes ~ x + z + idle"}, 6,
			func(y, odds float64) float64 { return 2 * (math.Log1p(odds) - y*math.Log(odds)) }, math.NaN(), 1},
		{regress.Spec{Formula: "clumped" + overExposure, Family: regress.NegativeBinomial}, 9, nil, 3, 1},
		{regress.Spec{Formula: "amount" + overExposure, Family: regress.Gamma}, 10,
			func(y, mean float64) float64 { return 2 * (y/mean - 1 - math.Log(y/mean)) }, math.NaN(), 0.25},
	} {
		c.spec.Hidden, c.spec.Ridge = []int{16, 8}, regress.Lambda(1)
		c.spec.Test = text(fresh)
		c.spec.Descent.Epochs = new(100)
		m := fitSpec(t, text(train), c.spec)
		s := m.Summary()
		theta := s.Family.Theta
		if c.deviance == nil {
			c.deviance = func(y, mean float64) float64 {
				return 2 * (y*math.Log(max(y, 1)/mean) - (y+theta)*math.Log((y+theta)/(mean+theta)))
			}
		}
		bounds := must(m.Predict(t.Context(), text(fresh), regress.PredictOptions{Interval: regress.PredictionInterval, Level: 0.9}))(t)
		var truth, covered float64
		for r, line := range strings.Fields(fresh)[1:] {
			y, mean := 0.0, math.Exp(eta[r])
			switch cell := strings.Split(line, ",")[c.column]; cell {
			case "yes":
				y = 1
			case "no":
			default:
				must(fmt.Sscan(cell, &y))(t)
				mean *= exposure[r]
			}
			truth += c.deviance(y, mean) / float64(len(eta))
			if bounds.Low[r] <= y && y <= bounds.High[r] {
				covered += 1 / float64(len(eta))
			}
		}
		near(t, "the test's deviance", 0.04, values(s.Test.Deviance.Mean), truth)
		near(t, "the held-out deviance", 0.08, values(s.Net.HeldOutDeviance), truth)
		near(t, "the spread", 0.12, values(s.Family.Theta, s.Family.Dispersion), c.theta, c.dispersion)
		if ranked := s.Net.Importance; s.Net.LineDeviance < 1.1*truth || covered < 0.88 || ranked[2].Input != "idle" {
			t.Errorf("%s: a line has %v, the intervals cover %v, and the importances are %v", c.spec.Formula, s.Net.LineDeviance, covered, ranked)
		}
	}
}

func TestANetRefusesALinkThatLeavesTheRange(t *testing.T) {
	for _, spec := range []regress.Spec{
		{Family: regress.Poisson, Link: regress.Identity}, {Family: regress.Binomial, Link: regress.Log}, {Link: regress.Log},
	} {
		spec.Formula, spec.Hidden = "y ~ a", []int{2}
		_, err := regress.Fit(t.Context(), text(mixed(20, 1)), spec)
		fails(t, err, "Spec.Link")
	}
}

func TestANetIsNotComparedWithASeparatedLine(t *testing.T) {
	csv, _, _ := ofEachFamily(20, 4, math.Max)
	s := fitSpec(t, text(csv), regress.Spec{Formula: "I(x > 0) ~ x + z", Family: regress.Binomial, Hidden: []int{2}}).Summary()
	if s.Net.LineDeviance != 0 || !(s.Net.HeldOutDeviance > 0) || len(s.Warnings) > 0 {
		t.Errorf("the net is %+v, with the warnings %q", s.Net, s.Warnings)
	}
}
