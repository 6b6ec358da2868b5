package acceptance

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

var curveTrials = flag.Int("curve-trials", 6, "how many seeded tables to make of each named curve")

func curveSpec(formula, names string) regress.Spec {
	return regress.Spec{Formula: formula, Params: regress.Params(strings.Split(names, ",")...)}
}

func startingAt(names []string, start []float64) (params []regress.Param) {
	for j, name := range names {
		params = append(params, regress.Param{Name: name, Start: &start[j]})
	}
	return params
}

// noisy returns rows of a curve at even steps from 0 to 10.
func noisy(n int, noise float64, curve func(x float64) float64) string {
	rng := rand.New(rand.NewPCG(1, 1))
	return csvOf("x,y", n, func(i int) []float64 {
		x := 10 * float64(i) / float64(n-1)
		return values(x, curve(x)+noise*rng.NormFloat64())
	})
}

func decay(x float64) float64 { return 100*math.Exp(-0.5*x) + 10 }

func TestNISTsNonlinearSetsFromEitherStartOrNone(t *testing.T) {
	type set struct {
		File, Formula              string
		Names                      []string
		Start1, Start2, Parameters []float64
		StdErrors                  []float64 `json:"standard_deviations"`
		RSS                        float64
	}
	sets := readJSON[map[string]set](t, reference(t, "nist-nonlinear/certified.json"))
	for name, s := range sets {
		if testing.Short() && len(s.Names) > 6 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			source := table.File(reference(t, "nist-nonlinear/"+s.File))
			for _, start := range [][]float64{s.Start1, s.Start2} {
				m := fitSpec(t, source, regress.Spec{Formula: s.Formula, Params: startingAt(s.Names, start)})
				near(t, "the parameters", 3e-10, m.Coefficients(), s.Parameters...)
				if name != "Lanczos1" { // whose residuals are only the rounding of its data
					near(t, "their errors", 1e-7, stdErrors(m), s.StdErrors...)
				}
			}
			found := fitSpec(t, source, regress.Spec{Formula: s.Formula, Params: regress.Params(s.Names...)}).Summary()
			if math.Abs(found.SSE-s.RSS) > 1e-9*s.RSS+1e-26 {
				t.Errorf("with no start the SSE is %v, want %v", found.SSE, s.RSS)
			}
		})
	}
}

// The expected values are those of nls and confint in R 4.5.
func TestACurveAgreesWithR(t *testing.T) {
	source := table.File(reference(t, "models/puromycin.csv")).With(table.Options{Where: `state == "treated"`})
	m := fitSpec(t, source, regress.Spec{Formula: "rate ~ michaelis_menten(conc)"})
	s := m.Summary()
	near(t, "the estimates", 1e-7, m.Coefficients(), 212.68374, 0.06412128)
	near(t, "the errors", 1e-5, stdErrors(m), 6.947155, 0.008280949)
	vmax, km := s.Coefficients[0], s.Coefficients[1]
	near(t, "the profile intervals", 2e-4, values(vmax.Low, vmax.High, km.Low, km.High), 197.302128, 229.290065, 0.04692517, 0.08615995)
	near(t, "the AIC", 1e-6, values(s.AIC), 95.27097)
}

// The expected values are those of sandwich 3.1, of anova, and of differences of predict.
func TestQuestionsToACurveAgreeWithR(t *testing.T) {
	source := table.File(reference(t, "models/dnase.csv"))
	spec := regress.Spec{Formula: "density ~ logistic4(conc)", StdErrors: "hc1"}
	near(t, "hc1", 1e-6, stdErrors(fitSpec(t, source, spec)), 0.008592089, 0.086518707, 0.329667484, 0.036227242)
	spec.StdErrors = "cluster:Run"
	near(t, "clustered", 1e-6, stdErrors(fitSpec(t, source, spec)), 0.008038133, 0.047266608, 0.135645074, 0.016493314)
	four := fitSpec(t, source, regress.Spec{Formula: "density ~ logistic4(conc)"})
	five := fitSpec(t, source, regress.Spec{Formula: "density ~ logistic5(conc)"})
	near(t, "F", 1e-4, values(must(four.TestNested(five))(t).Tests[0].Statistic), 1.2501)
	slope := must(four.AverageEffects(t.Context(), source, regress.EffectOptions{Of: "conc"}))(t).Effects[0]
	near(t, "the mean slope", 1e-6, values(slope.Estimate), 0.3201557)
}

// A curve that is linear in its parameters is a linear model, on both sides of the size of the search's sample.
func TestALinearCurveIsLeastSquares(t *testing.T) {
	for _, n := range []int{300, 6000} {
		for _, se := range []string{"", "hc3", "cluster:g", "hac:3"} {
			csv := mixed(n, 3)
			spec := curveSpec(`y ~ p + q*a + r*b^2 + s*(g == "g2")`, "p,q,r,s")
			spec.Weights = "w"
			spec.StdErrors = se
			spec.Folds = 4
			curve := fitSpec(t, text(csv), spec)
			spec.Formula, spec.Params = `y ~ a + I(b^2) + I(g == "g2")`, nil
			line := fitSpec(t, text(csv), spec)
			got, want := curve.Summary(), line.Summary()
			near(t, "the estimates", 1e-10, curve.Coefficients(), line.Coefficients()...)
			near(t, "the errors "+se, 1e-8, stdErrors(curve)[1:3], stdErrors(line)[1:3]...)
			near(t, "the statistics", 1e-10, values(got.SSE, got.RMSE, got.RSquared, got.AdjRSquared, got.AIC, got.CV.RMSE),
				want.SSE, want.RMSE, want.RSquared, want.AdjRSquared, want.AIC, want.CV.RMSE)
			if se != "" {
				continue
			}
			for _, interval := range []regress.Interval{regress.ConfidenceInterval, regress.ClassicInterval} {
				options := regress.PredictOptions{Interval: interval}
				near(t, "the intervals", 1e-10, must(curve.Predict(t.Context(), text(csv), options))(t).Low[:20],
					must(line.Predict(t.Context(), text(csv), options))(t).Low[:20]...)
			}
		}
	}
}

// At a minimum the residuals are orthogonal to each derivative, however many rows there are.
func TestALongTableEndsAtItsOwnMinimum(t *testing.T) {
	for _, n := range []int{4096, 4097, 30_000} {
		csv := noisy(n, 5, decay)
		p := fit(t, "y ~ exp_decay(x)", csv).Coefficients()
		var sums [3]float64
		for _, line := range strings.Split(csv, "\n")[1:] {
			var x, y float64
			must(fmt.Sscanf(line, "%g,%g", &x, &y))(t)
			e := math.Exp(-p[1] * x)
			residual := (y - p[0]*e - p[2]) / float64(n)
			sums = [3]float64{sums[0] + residual*e, sums[1] + residual*x*e, sums[2] + residual}
		}
		near(t, "the gradient", 1e-9, sums[:], 0, 0, 0)
	}
}

func TestARowOutsideTheSampleCanSetTheDomain(t *testing.T) {
	csv := noisy(20_000, 0.01, func(x float64) float64 { return math.Log(x + 1) }) + "\n-3,-3"
	if shift := fitSpec(t, text(csv), curveSpec("y ~ a*log(x + b) + c", "a,b,c")).Coefficients()[1]; !(shift > 3) {
		t.Errorf("b is %v, which leaves the last row undefined", shift)
	}
}

// namedCurves gives each one's value at x from 0 to 10, and draws its parameters for units of x and y.
var namedCurves = map[string]struct {
	at    func(x float64, p []float64) float64
	truth func(in func(low, high float64) float64, x, y float64) []float64
}{
	"logistic4": {
		func(x float64, p []float64) float64 { return p[0] + (p[1]-p[0])/(1+math.Pow(p[2]/x, p[3])) },
		func(in func(_, _ float64) float64, x, y float64) []float64 {
			return values(in(-1, 1)*y, in(2, 3)*y, in(1, 6)*x, math.Copysign(in(1.5, 6), in(-1, 1)))
		},
	},
	"logistic5": {
		func(x float64, p []float64) float64 {
			return p[0] + (p[1]-p[0])*math.Pow(1+(math.Exp2(1/p[4])-1)*math.Pow(p[2]/x, p[3]), -p[4])
		},
		func(in func(_, _ float64) float64, x, y float64) []float64 {
			return values(0, y, in(2, 4)*x, math.Copysign(in(3, 6), in(-1, 1)), in(0.4, 2))
		},
	},
	"exp_decay": {
		func(x float64, p []float64) float64 { return p[0]*math.Exp(-p[1]*x) + p[2] },
		func(in func(_, _ float64) float64, x, y float64) []float64 {
			return values(in(-1, 3)*y, in(-0.5, 3)/x, y)
		},
	},
	"exp_decay2": {
		func(x float64, p []float64) float64 { return p[0]*math.Exp(-p[1]*x) + p[2]*math.Exp(-p[3]*x) + p[4] },
		func(in func(_, _ float64) float64, x, y float64) []float64 {
			return values(y, in(2, 4)/x, in(0.5, 2)*y, in(0.2, 0.5)/x, y)
		},
	},
	"michaelis_menten": {
		func(x float64, p []float64) float64 { return p[0] * x / (p[1] + x) },
		func(in func(_, _ float64) float64, x, y float64) []float64 { return values(y, in(0.1, 12)*x) },
	},
	"gaussian_peak": {
		func(x float64, p []float64) float64 { return p[0]*math.Exp(-(x-p[1])*(x-p[1])/(2*p[2]*p[2])) + p[3] },
		func(in func(_, _ float64) float64, x, y float64) []float64 {
			return values(in(-2, 2)*y, in(1, 9)*x, in(0.2, 2)*x, y)
		},
	},
	"lorentz_peak": {
		func(x float64, p []float64) float64 { return p[0]*p[2]*p[2]/((x-p[1])*(x-p[1])+p[2]*p[2]) + p[3] },
		func(in func(_, _ float64) float64, x, y float64) []float64 {
			return values(in(-2, 2)*y, in(1, 9)*x, in(0.2, 2)*x, y)
		},
	},
	"power_law": {
		func(x float64, p []float64) float64 { return p[0] * math.Pow(x, p[1]) },
		func(in func(_, _ float64) float64, _, y float64) []float64 { return values(y, in(0.2, 4)) },
	},
	"gompertz": {
		func(x float64, p []float64) float64 { return p[0] * math.Exp(-math.Exp(-p[1]*(x-p[2]))) },
		func(in func(_, _ float64) float64, x, y float64) []float64 {
			return values(y, in(0.4, 3)/x, in(1, 7)*x)
		},
	},
	"sine_wave": {
		func(x float64, p []float64) float64 { return p[0]*math.Sin(2*math.Pi*x/p[1]+p[2]) + p[3] },
		func(in func(_, _ float64) float64, x, y float64) []float64 {
			return values(y, in(0.5, 12)*x, in(-2.8, 2.8), y)
		},
	},
}

// Each must fit no worse than its truth, and give every parameter its meaning, in units from 10⁻⁹ to 10⁹.
func TestNamedCurvesFindTheirParameters(t *testing.T) {
	for name, curve := range namedCurves {
		for trial := range *curveTrials {
			rng := rand.New(rand.NewPCG(uint64(trial), uint64(len(name))))
			in := func(low, high float64) float64 { return low + (high-low)*rng.Float64() }
			unit := math.Pow(10, in(-9, 9))
			truth := curve.truth(in, unit, math.Pow(10, in(-9, 9)))
			x, y := make([]float64, 60), make([]float64, 60)
			for r := range x {
				x[r] = unit * float64(r) / 6
				y[r] = curve.at(x[r], truth)
			}
			noise, sse := stat.StdDev(y, nil)*math.Pow(10, in(-3, -1.7)), 0.0
			for r := range y {
				e := noise * rng.NormFloat64()
				y[r] += e
				sse += e * e
			}
			source := table.Columns(table.Numbers("x", x), table.Numbers("y", y))
			s := fitSpec(t, source, regress.Spec{Formula: "y ~ " + name + "(x)"}).Summary()
			for j, c := range s.Coefficients {
				if s.SSE > sse || !(math.Abs(c.Estimate-truth[j]) < 6*c.StdError) {
					t.Errorf("%s, trial %d: %s is %v ± %v, want %v; the SSE is %v against %v",
						name, trial, c.Term, c.Estimate, c.StdError, truth[j], s.SSE, sse)
				}
			}
		}
	}
}

func TestDerivedFiguresHaveTheErrorsOfAParameter(t *testing.T) {
	csv := noisy(30, 4, decay)
	spec := regress.Spec{Formula: "y ~ exp_decay(x)", Derive: []string{"first = amplitude + baseline"}}
	derived := fitSpec(t, text(csv), spec).Summary().Curve.Derived
	own := fitSpec(t, text(csv), curveSpec("y ~ (first - c) * 2^(-x/half_life) + c", "half_life,first,c")).Summary().Coefficients
	halfLife, first := derived[0], derived[2]
	near(t, "the half-life", 1e-7, values(halfLife.Estimate, halfLife.StdError), own[0].Estimate, own[0].StdError)
	near(t, "its interval", 1e-2, values(halfLife.Low, halfLife.High), own[0].Low, own[0].High)
	near(t, "the first value", 1e-7, values(first.Estimate, first.StdError), own[1].Estimate, own[1].StdError)
}

func TestACurveOnABoundIsTheCurveWithThatValue(t *testing.T) {
	csv := noisy(40, 1, decay)
	want := fitSpec(t, text(csv), curveSpec("y ~ A*exp(-k*x) + 8", "A,k"))
	for bounds, side := range map[string]string{"c <= 8, k >= 0": "upper", "c = 8": "fixed"} {
		spec := curveSpec("y ~ A*exp(-k*x) + c", "A,k,c")
		spec.Bounds = bounds
		got := fitSpec(t, text(csv), spec)
		near(t, bounds, 1e-10, got.Coefficients(), append(want.Coefficients(), 8)...)
		near(t, "the errors", 1e-7, stdErrors(got), append(stdErrors(want), nan)...)
		if c := got.Summary().Coefficients[2]; c.Bound != side || !math.IsNaN(c.P) {
			t.Errorf("%s gives %+v", bounds, c)
		}
	}
}

// With the ends swapped and hill negated, the curve would meet the bound without moving.
func TestABoundOnTheBottomHoldsTheLowerEnd(t *testing.T) {
	csv := noisy(30, 0.5, func(x float64) float64 { return 105/(1+math.Pow(x/3, 4)) - 5 })
	p := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ logistic4(x)", Bounds: "bottom >= 0"}).Coefficients()
	if p[0] != 0 || p[1] < 90 || p[3] > 0 {
		t.Errorf("the parameters are %v", p)
	}
}

func TestWhatTheDataLeaveOpenIsNamed(t *testing.T) {
	product := fitSpec(t, text(noisy(40, 1, decay)), curveSpec("y ~ A*B*exp(-k*x) + c", "A,B,k,c"))
	warns(t, product, "cannot determine A and B")
	simpler := fit(t, "y ~ exp_decay(x)", noisy(40, 1, decay))
	near(t, "the errors", 1e-7, stdErrors(product), slices.Insert(stdErrors(simpler)[1:], 0, nan, nan)...)
	warns(t, fit(t, "y ~ michaelis_menten(x)", noisy(20, 0.3, func(x float64) float64 { return x })), "cannot determine", "km")
	warns(t, fit(t, "y ~ logistic4(x)", noisy(20, 0, func(float64) float64 { return 5 })), "cannot determine half and hill")

	// Absorption and elimination can change places, with another volume.
	dose := noisy(40, 0.1, func(x float64) float64 { return 10 * (math.Exp(-0.2*x) - math.Exp(-1.5*x)) })
	spec := curveSpec("y ~ ka/V/(ka - ke) * (exp(-ke*x) - exp(-ka*x))", "ka,ke,V")
	spec.Params[0].Start, spec.Params[1].Start = new(1.0), new(0.1)
	m := fitSpec(t, text(dose), spec)
	warns(t, m, "a second minimum")
	near(t, "the rates that the start chose", 0.05, m.Coefficients()[:2], 1.5, 0.2)
	near(t, "the rival's", 1e-6, m.Summary().Curve.Rival.Parameters[:2], m.Coefficients()[1], m.Coefficients()[0])
}

func TestAStartThatLeadsAstrayIsOverruledAndSaidToBe(t *testing.T) {
	spec := curveSpec("y ~ a*sin(w*x)", "a,w")
	spec.Params[1].Start = new(1.0)
	m := fitSpec(t, text(noisy(100, 0.1, func(x float64) float64 { return math.Sin(7 * x) })), spec)
	near(t, "the parameters", 0.05, m.Coefficients(), 1, 7)
	warns(t, m, "much worse fit")
}

func TestFaultsOfACurveNameTheirPlace(t *testing.T) {
	csv := "x,y\n1,2\n2,3\n0,1\n4,5\n5,5\n"
	for _, c := range []struct{ formula, names, bounds, want string }{
		{"y ~ a/x + b", "a,b", "", "line 4"},
		{"y ~ a*log(x) + b", "a,b", "", "line 4"},
		{"y ~ a*(x - 0.5)^b", "a,b", "", "line 4"},
		{"y ~ logistic4(x - 1)", "hill", "", "line 4"},
		{"y ~ a*exp(-k*xx)", "a,k", "", `no column "xx"`},
		{"y ~ a*exp(-k*x)", "a,k,x", "", "both a column and a parameter"},
		{"y ~ a*exp(-k*x)", "a,k,c", "", "no such name"},
		{"y ~ a*exp(-k*x)", "a,k,a", "", "twice"},
		{"y ~ a*exp(-k*x)", "a,k", "K >= 0", "no such parameter"},
		{"y ~ logistic4(x)", "slope", "", "no such parameter"},
		{"y ~ a + exp_decay(x)", "a", "", "whole right side"},
		{"y / a ~ a*x", "a", "", "in the response"},
		{"y ~ lag(a*x, 1)", "a", "", "cannot take a parameter"},
		{"y ~ a + b*x + c*x^2 + d*x^3 + e*x^4 + f*x^5", "a,b,c,d,e,f", "", "6 parameters"},
	} {
		spec := curveSpec(c.formula, c.names)
		spec.Bounds = c.bounds
		_, err := regress.Fit(t.Context(), text(csv), spec)
		fails(t, err, c.want)
	}
	_, err := regress.Fit(t.Context(), text(csv), regress.Spec{Formula: "y ~ A*exp(-k*x) + c"})
	fails(t, err, `no column "A"`, "A,k,c")
}

func TestARowOutsideTheFittedDomainIsNamed(t *testing.T) {
	m := fitSpec(t, text(noisy(30, 0.01, func(x float64) float64 { return math.Sqrt(x + 2) })), curveSpec("y ~ a*sqrt(x + b)", "a,b"))
	_, err := m.Predict(t.Context(), text("x\n1\n-5\n"), regress.PredictOptions{})
	fails(t, err, "line 3", "x = -5")
	_, err = must(m.Predictor("x"))(t).Predict(values(-5))
	fails(t, err, "x = -5")
}

func TestSelectProposesANamedCurveOnlyWhereOneSuits(t *testing.T) {
	spec := regress.Spec{Formula: "y ~ x"}
	best, _, err := regress.Select(t.Context(), text(noisy(25, 1, decay)), spec, regress.Candidates{})
	if formula := must(best, err)(t).Summary().Formula; formula != "y ~ exp_decay(x)" {
		t.Errorf("the best is %s", formula)
	}
	_, selection, err := regress.Select(t.Context(), text(noisy(25, 1, func(x float64) float64 { return 3 + x })), spec, regress.Candidates{})
	for _, c := range must(selection, err)(t).Candidates {
		if strings.Contains(c.Formula, "_") || strings.Contains(c.Formula, "logistic") {
			t.Errorf("a line has the candidate %s", c.Formula)
		}
	}
}

// Only the last dose has any effect, so the bottom may be anywhere below it, though the best fit is a step whose bottom seems well known.
func TestAPlateauThatWasNeverReachedIsOpen(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	csv := csvOf("x,y", 24, func(i int) []float64 {
		x := math.Pow(10, float64(i/3-9))
		return values(x, 5+95/(1+x*x/0.0009)+2*rng.NormFloat64())
	})
	s := fit(t, "y ~ logistic4(x)", csv).Summary()
	bottom, half := s.Coefficients[0], s.Coefficients[2]
	if bottom.Low > 5 || half.Low < 0 || !slices.Contains(s.Curve.Undetermined, "bottom") {
		t.Errorf("the summary is\n%s", s)
	}
	span := s.Curve.Derived[slices.IndexFunc(s.Curve.Derived, func(c summary.Coefficient) bool { return c.Term == "span" })]
	if span.High < 95 {
		t.Errorf("the span of 95 is outside %v to %v", span.Low, span.High)
	}
}

func TestANamedCurveSaysWhatStandsInItsWay(t *testing.T) {
	falling := noisy(30, 1, func(x float64) float64 { return 100 / (1 + x/3) })
	_, err := regress.Fit(t.Context(), text(falling), regress.Spec{Formula: "y ~ logistic4(x)", Bounds: "hill = 1"})
	fails(t, err, "negative hill")
	_, err = regress.Fit(t.Context(), text(noisy(30, 1, decay)), regress.Spec{Formula: "y ~ exp_decay(x + 9000)"})
	fails(t, err, "too far from the rows", "- 9000)")
}

func TestALogarithmMayPassThroughInfinity(t *testing.T) {
	csv := noisy(30, 1, func(x float64) float64 { return 100 / (1 + x/3) })
	own := fitSpec(t, text(csv), curveSpec("y ~ b + (t - b)/(1 + 10^((log10(x) - l)*h))", "b,t,l,h"))
	near(t, "the predictions", 1e-9, predict(t, own, csv), predict(t, fit(t, "y ~ logistic4(x)", csv), csv)...)
}
