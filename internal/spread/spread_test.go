package spread

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress/internal/design"
)

// noise draws a residual, given a prediction and a predictor that are both even on 0 to 1.
type noise func(rng *rand.Rand, prediction, x float64) float64

func normal(rng *rand.Rand, _, _ float64) float64 { return rng.NormFloat64() }
func fan(rng *rand.Rand, prediction, _ float64) float64 {
	return (0.2 + 5*prediction) * rng.NormFloat64()
}
func skewed(rng *rand.Rand, _, _ float64) float64 { return rng.ExpFloat64() - 1 }

func curved(rng *rand.Rand, prediction, _ float64) float64 {
	return 50*((prediction-0.5)*(prediction-0.5)-1.0/12) + rng.NormFloat64()
}

// draw returns residuals with those two axes, and a third of very skewed numbers that they never follow.
func draw(rng *rand.Rand, n int, residual noise) *Residuals {
	r := &Residuals{Noise: slices.Repeat([]float64{1}, n), Axes: []Axis{{ID: Prediction}, {ID: 0}, {ID: 1}}}
	for range n {
		row := []float64{rng.Float64(), rng.Float64(), math.Exp(2 * rng.NormFloat64())}
		for a, value := range row {
			r.Axes[a].Numbers = append(r.Axes[a].Numbers, value)
		}
		r.Values = append(r.Values, residual(rng, row[0], row[1]))
	}
	return r
}

func limitsAt(l *Limits, prediction, x, textbook float64) (low, high float64) {
	v := &design.Values{Numbers: [][]float64{{x}, {1}}}
	return l.Of(&Row{Values: v, Source: []int{0, 1}, Fitted: prediction, Weight: 1, Noise: 1, Textbook: textbook})
}

func TestEvenNoiseRarelyRaisesAnAlarm(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{FewestRows, fewestForTails, 1000} {
		tables, alarms := 200_000/n, 0
		for range tables {
			if draw(rng, n, normal).Learn() != nil {
				alarms++
			}
		}
		if float64(alarms) > 0.01*float64(tables)+1 {
			t.Errorf("%d of %d tables of %d rows seemed uneven", alarms, tables, n)
		}
	}
}

func TestTooFewRowsTellNothing(t *testing.T) {
	steep := func(rng *rand.Rand, prediction, _ float64) float64 { return math.Exp(8*prediction) * rng.NormFloat64() }
	rng := rand.New(rand.NewPCG(2, 2))
	if draw(rng, FewestRows-1, steep).Learn() != nil || draw(rng, FewestRows, steep).Learn() == nil {
		t.Errorf("learning does not start at %d rows", FewestRows)
	}
}

func TestCoverageHoldsAlongEachAxis(t *testing.T) {
	for name, residual := range map[string]noise{
		"a fan":       fan,
		"skew":        skewed,
		"a bias":      curved,
		"a predictor": func(rng *rand.Rand, _, x float64) float64 { return (0.2 + 4*math.Abs(x-0.5)) * rng.NormFloat64() },
		"both":        func(rng *rand.Rand, p, x float64) float64 { return (0.3 + p) * (0.3 + x) * (rng.ExpFloat64() - 1) },
		"light tails": func(rng *rand.Rand, _, _ float64) float64 { return rng.Float64() - 0.5 },
		"heavy tails": func(rng *rand.Rand, _, _ float64) float64 { return distuv.StudentsT{Sigma: 1, Nu: 3, Src: rng}.Rand() },
		"a changing skew": func(rng *rand.Rand, p, _ float64) float64 {
			return p*rng.ExpFloat64() - (1-p)*rng.ExpFloat64() + 1 - 2*p
		},
	} {
		rng := rand.New(rand.NewPCG(3, 3))
		s := draw(rng, 4000, residual).Learn()
		fresh := draw(rng, 10_000, residual)
		for level, tolerance := range map[float64]float64{0.5: 0.07, 0.8: 0.06, 0.95: 0.03, 0.99: 0.015} {
			l := s.Limits(level, nil)
			var covered, rows [2][5]float64
			for i, value := range fresh.Values {
				low, high := limitsAt(l, fresh.Axes[0].Numbers[i], fresh.Axes[1].Numbers[i], 0)
				for a := range rows {
					fifth := int(5 * fresh.Axes[a].Numbers[i])
					rows[a][fifth]++
					if low <= value && value <= high {
						covered[a][fifth]++
					}
				}
			}
			for a := range rows {
				floats.Div(covered[a][:], rows[a][:])
				if slices.Min(covered[a][:]) < level-tolerance || slices.Max(covered[a][:]) > level+tolerance {
					t.Errorf("%s at %v: the fifths of axis %d cover %.3f", name, level, a, covered[a])
				}
			}
		}
	}
}

func TestLimitsAreTheTrueQuantiles(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	l := draw(rng, 4000, fan).Learn().Limits(0.95, nil)
	for _, prediction := range []float64{0.1, 0.5, 0.9} {
		want := 1.96 * (0.2 + 5*prediction)
		if low, high := limitsAt(l, prediction, 0.5, 0); math.Abs(-low/want-1) > 0.12 || math.Abs(high/want-1) > 0.12 {
			t.Errorf("at %v the limits are %v and %v, for ±%v", prediction, low, high, want)
		}
	}
	low, high := limitsAt(draw(rng, 4000, skewed).Learn().Limits(0.9, nil), 0.5, 0.5, 0)
	if math.Abs(low+1+math.Log(0.95)) > 0.03 || math.Abs(high+1+math.Log(0.05)) > 0.2 {
		t.Errorf("exponential noise has the limits %v and %v", low, high)
	}
}

func TestIntervalsNestAndHoldThePrediction(t *testing.T) {
	rare := func(rng *rand.Rand, _, _ float64) float64 {
		return math.Floor(rng.Float64()+0.06)*20 + rng.NormFloat64() - 1.2
	}
	for _, residual := range []noise{fan, skewed, curved, rare} {
		s := draw(rand.New(rand.NewPCG(5, 5)), 2000, residual).Learn()
		for prediction := -1.0; prediction < 2; prediction += 0.01 {
			var innerLow, innerHigh float64
			for _, level := range []float64{1e-9, 0.1, 0.5, 0.9, 0.95, 0.999, 1 - 1e-12} {
				low, high := limitsAt(s.Limits(level, nil), prediction, 0.5, 0)
				if !(low <= innerLow && innerHigh <= high && high-low < 1e3) {
					t.Fatalf("at %v, %v gives %v to %v, after %v to %v", prediction, level, low, high, innerLow, innerHigh)
				}
				innerLow, innerHigh = low, high
			}
		}
	}
}

func TestFarRowsGetTheTextbookOrTheEdge(t *testing.T) {
	const textbook = 6
	l := draw(rand.New(rand.NewPCG(6, 6)), 2000, fan).Learn().Limits(0.95, nil)
	_, loud := limitsAt(l, 1, 0.5, textbook)
	_, quiet := limitsAt(l, 0, 0.5, textbook)
	_, above := limitsAt(l, 1e300, 0.5, textbook)
	_, below := limitsAt(l, -1e300, 0.5, textbook)
	if quiet > 1 || loud < 9 || above != loud || math.Abs(below-textbook) > 1e-12 {
		t.Errorf("the upper limits are %v, %v, %v and %v", below, quiet, loud, above)
	}
}

func TestOrderAndUnitsChangeNothing(t *testing.T) {
	r := draw(rand.New(rand.NewPCG(7, 7)), 1500, curved)
	_, want := limitsAt(r.Learn().Limits(0.95, nil), 0.1, 0.5, 0)
	for _, unit := range []float64{1e-200, 1e200} {
		other := draw(rand.New(rand.NewPCG(7, 7)), 1500, curved)
		for _, column := range [][]float64{other.Values, other.Axes[0].Numbers, other.Axes[1].Numbers, other.Axes[2].Numbers} {
			slices.Reverse(column)
			floats.Scale(unit, column)
		}
		if _, got := limitsAt(other.Learn().Limits(0.95, nil), 0.1*unit, 0.5*unit, 0); !(math.Abs(got/unit/want-1) < 1e-9) {
			t.Errorf("in units of %v, the limit is %v and not %v", unit, got/unit, want)
		}
	}
}

// Ties, zeros, missing numbers and wild values must give a spread that can be saved, or none.
func TestAwkwardResiduals(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	spoilers := []func(x float64) float64{
		func(x float64) float64 { return x },
		func(float64) float64 { return 1 },
		math.Round,
		func(x float64) float64 { return x * math.Floor(rng.Float64()+0.03) },
		func(x float64) float64 { return x * math.Exp(30*rng.NormFloat64()) },
		func(x float64) float64 { return x + 1e100*math.Floor(rng.Float64()+0.01) },
		func(x float64) float64 { return 1e15 + x },
		func(x float64) float64 { return math.Sqrt(x - 0.9) }, // mostly missing, which only a predictor can be
	}
	for range 500 {
		r := draw(rng, FewestRows+rng.IntN(800), fan)
		for k, column := range [][]float64{r.Values, r.Axes[0].Numbers, r.Axes[1].Numbers} {
			spoil := spoilers[rng.IntN(len(spoilers)-1+k/2)]
			for i := range column {
				column[i] = spoil(column[i])
			}
		}
		s := r.Learn()
		if s == nil {
			continue
		}
		low, high := limitsAt(s.Limits(0.95, nil), r.Axes[0].Numbers[0], r.Axes[1].Numbers[0], 1)
		if _, err := json.Marshal(s); err != nil || !(low <= 0 && high >= 0) {
			t.Fatalf("the limits are %v and %v, from %+v", low, high, s)
		}
	}
}

// The filter's deviance must be that of the walk's differences, whose covariance is written out here.
func TestDevianceIsThatOfAWalk(t *testing.T) {
	const step = 0.7
	seen := []estimate{{0.3, 2}, {1.1, 0.5}, {-0.4, 4}, {2, 1}}
	n := len(seen) - 1
	covariance, differences := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for k := range n {
		differences.SetVec(k, seen[k+1].value-seen[k].value)
		covariance.SetSym(k, k, step+1/seen[k].precision+1/seen[k+1].precision)
		if k > 0 {
			covariance.SetSym(k-1, k, -1/seen[k].precision)
		}
	}
	var solved mat.VecDense
	if err := solved.SolveVec(covariance, differences); err != nil {
		t.Fatal(err)
	}
	want := math.Log(mat.Det(covariance)) + mat.Dot(&solved, differences)
	if got := deviance(seen, step); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
