package structural

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/num/numtest"
)

var (
	example = Model{Slope: true, Drift: true, Waves: []Wave{{1.0 / 12, 1, 1, 0}, {1.0 / 12, 3, 0.4, 0}, {1 / 3.3, 1, 1, 1}}}
	tuning  = Tuning{
		Noise: 0.5, Level: 0.2, Drift: 0.1, Slope: 0.03, SlopeLife: 7, Transient: 0.8, TransientLife: 3,
		Size: [MaxSeasons]float64{4, 2}, Change: [MaxSeasons]float64{0.02, 0.05},
	}
)

// covariance is the model's, written as that of a Gaussian process from the time 0, with a very vague level.
func covariance(s, t float64) float64 {
	const vague = 1e7
	u := tuning
	s, t = min(s, t), max(s, t)
	// The slope's covariance, integrated by hand up to t, and by quadrature up to s.
	inner := func(x float64) float64 {
		return u.Slope * u.SlopeLife * (2 - math.Exp(-x/u.SlopeLife) - math.Exp((x-t)/u.SlopeLife))
	}
	sum := vague + u.Level*s + u.Drift*s*t + quad.Fixed(inner, 0, s, 30, nil, 0) + u.Transient*math.Exp((s-t)/u.TransientLife)
	for _, w := range example.Waves {
		sum += w.Share * (u.Size[w.Season] + u.Change[w.Season]*s) * math.Cos(2*math.Pi*w.Frequency()*(t-s))
	}
	return sum
}

func uneven(n int) (s Series) {
	random := rand.New(rand.NewPCG(1, 2))
	time := 0.0
	for range n {
		s.Times = append(s.Times, time)
		s.Values = append(s.Values, 0.3*time+2*math.Sin(time/2)+random.NormFloat64())
		s.Weights = append(s.Weights, 0.5+random.Float64())
		time += 0.2 + 2*random.Float64()
	}
	return s
}

func factorOf(t *testing.T, s Series) *mat.Cholesky {
	t.Helper()
	k := mat.NewSymDense(s.Len(), nil)
	for i, a := range s.Times {
		for j, b := range s.Times[:i] {
			k.SetSym(i, j, covariance(a, b))
		}
		k.SetSym(i, i, covariance(a, a)+tuning.Noise/s.Weights[i])
	}
	factor := new(mat.Cholesky)
	if !factor.Factorize(k) {
		t.Fatal("the covariance is not positive definite")
	}
	return factor
}

func solved(t *testing.T, factor *mat.Cholesky, left, right []float64) float64 {
	t.Helper()
	var x mat.VecDense
	numtest.Must(t, factor.SolveVecTo(&x, mat.NewVecDense(len(right), right)))
	return mat.Dot(&x, mat.NewVecDense(len(left), left))
}

func TestTheFilterAgreesWithTheDenseProcess(t *testing.T) {
	s := uneven(30)
	factor := factorOf(t, s)
	z := example.design(s.Times)
	f := example.start(tuning, 0, s.Weights[0], z[0])
	for i := 1; i < s.Len(); i++ {
		f.step(s.Times[i], s.Weights[i], z[i])
	}
	state := example.Last(tuning, s)
	for _, ahead := range []float64{0.5, 1, 9.25} {
		time := f.time + ahead
		var cross []float64
		for _, earlier := range s.Times {
			cross = append(cross, covariance(earlier, time))
		}
		loadings := example.design([]float64{time})[0]
		forecast := state.Trend(ahead)
		for k, coefficient := range state.Waves {
			forecast += coefficient * loadings[atWaves+k]
		}
		numtest.Near(t, "forecast", forecast, solved(t, factor, cross, s.Values), 1e-5)
		numtest.Near(t, "variance", f.uncertainty(ahead, loadings), covariance(time, time)-solved(t, factor, cross, cross), 1e-5)
	}
	unit, _ := example.likelihood(tuning, s, z)
	numtest.Near(t, "squares", unit*29, solved(t, factor, s.Values, s.Values), 1e-5)
}

func TestWhiteningGivesGeneralisedProducts(t *testing.T) {
	s := uneven(30)
	column := slices.Clone(s.Weights)
	want := solved(t, factorOf(t, s), column, s.Values)
	example.Whiten(tuning, s, [][]float64{column})
	numtest.Near(t, "product", mat.Dot(mat.NewVecDense(30, column), mat.NewVecDense(30, s.Values)), want, 1e-5)
}

// A random walk's forecast has a variance of h, and that of white noise has one of 1.
func TestVariancesFollowTheSeries(t *testing.T) {
	for name, memory := range map[string]float64{"walk": 1, "noise": 0} {
		random := rand.New(rand.NewPCG(3, 4))
		var s Series
		value := 0.0
		for i := range 1500 {
			value = memory*value + random.NormFloat64()
			s = Series{append(s.Times, float64(i)), append(s.Values, value), append(s.Weights, 1)}
		}
		tuned, err := Model{}.Tune(t.Context(), s)
		numtest.Must(t, err)
		out := Model{}.Run(tuned, s)
		for _, octave := range []int{0, 2, 4} {
			want := math.Pow(math.Ldexp(1, octave), memory)
			numtest.Near(t, name, out.Variances[octave], want, 0.3)
		}
		if !slices.IsSorted(out.Variances) {
			t.Errorf("%s: the variances fall: %v", name, out.Variances)
		}
	}
}

// Under a tuning that takes a random walk for noise, only the forward errors can widen the variances.
func TestForwardErrorsMendAWrongModel(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var s Series
	value := 0.0
	for i := range 3000 {
		value += random.NormFloat64()
		s = Series{append(s.Times, float64(i)), append(s.Values, value), append(s.Weights, 1)}
	}
	out := Model{}.Run(Tuning{Noise: 1, Level: 0.1, SlopeLife: 1, TransientLife: 1}, s)
	numtest.Near(t, "variance 32 steps ahead", out.Variances[5], 33, 0.35)
}

// Two dates of one month have the same time in a monthly series.
func TestTheFirstTwoValuesMayShareATime(t *testing.T) {
	s := uneven(10)
	s.Times[1] = s.Times[0]
	unit, _ := example.likelihood(tuning, s, example.design(s.Times))
	numtest.Near(t, "squares", unit*9, solved(t, factorOf(t, s), s.Values, s.Values), 1e-5)
}
