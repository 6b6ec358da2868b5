package structural

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"
)

// Octaves is the number of horizons at which errors are measured: 1, 2, 4, … steps.
const Octaves = 20

// Outcome is what the filter makes of a whole series.
type Outcome struct {
	State
	// Noise is the variance of the noise in a value of weight 1.
	Noise float64
	// Variances holds that of such a value's forecast at each of the Octaves. It never falls.
	// DF holds the degrees of freedom that each is known to.
	Variances, DF []float64
}

// Memory returns the most values that are worth filtering. Earlier ones would cost time, and change little.
func (m Model) Memory() int {
	const work, most = 1.5e8, 1 << 15
	return min(work/(m.width()*m.width()), most)
}

// Last returns the state after a series.
func (m Model) Last(t Tuning, s Series) State {
	z := make([]float64, m.width())
	m.loadings(z, s.Times[0])
	f := m.start(t, s.Times[0], s.Weights[0], z)
	state := f.newState(s.Values[0])
	for i := 1; i < s.Len(); i++ {
		m.loadings(z, s.Times[i])
		f.step(s.Times[i], s.Weights[i], z)
		f.follow(state, s.Values[i])
	}
	return f.describe(state)
}

// Run is Last with the errors of its forecasts.
//
// On the way it forecasts from many of the later times, and compares each error with the variance that the model
// gave it. Those forward errors then scale the model's variances, horizon by horizon.
func (m Model) Run(t Tuning, s Series) Outcome {
	const mostOrigins = 200
	z := m.design(s.Times)
	f := m.start(t, s.Times[0], s.Weights[0], z[0])
	state := f.newState(s.Values[0])
	n := s.Len()
	first := max(n/3, min(m.States(), n/2)) // earlier forecasts say little of one from the whole series
	stride := (n-first)/mostOrigins | 1     // odd, to keep step with few seasons
	errors := forwardErrors{covered: s.Latest(n - first).span()}
	for i := 1; i < n; i++ {
		f.step(s.Times[i], s.Weights[i], z[i])
		f.follow(state, s.Values[i])
		if i >= first && (n-i)%stride == 0 {
			errors.add(f, state, s.Latest(n-i-1), z[i+1:])
		}
	}
	unit, _ := m.likelihood(t, s, z)
	out := Outcome{State: f.describe(state), Noise: unit * t.Noise}
	out.Variances, out.DF = errors.calibrate(f, unit, z)
	return out
}

// forwardErrors sums the squares of standardised errors, by the nearest octave of their horizon.
type forwardErrors struct {
	squares, counts [Octaves]float64
	covered         float64 // the steps that they lie in
}

// add forecasts some of the later values, which thin out with their distance.
func (e *forwardErrors) add(f *filter, state []float64, later Series, z [][]float64) {
	parts := f.describe(state)
	for i := 0; i < later.Len(); i += 1 + i/8 {
		ahead := later.Times[i] - f.time
		miss := later.Values[i] - parts.Trend(ahead) - kernel.Dot(parts.Waves, z[i][atWaves:])
		octave := int(min(max(math.Round(math.Log2(ahead)), 0), Octaves-1))
		e.squares[octave] += miss * miss / (f.uncertainty(ahead, z[i]) + f.Noise/later.Weights[i])
		e.counts[octave]++
	}
}

// calibrate returns the variances of a filter's forecasts, given the most likely unit and the loadings of all its times.
//
// Errors at a long horizon overlap, so few of them are independent. Each octave therefore leans on the one before.
func (e *forwardErrors) calibrate(f *filter, likely float64, z [][]float64) (variances, df []float64) {
	const (
		leaning = 4   // the independent errors that the octave before is worth
		modelDF = 10  // and that the model's own variance is
		lucky   = 500 // up to so many values, small errors may be luck, and do not narrow the model's variance
		phases  = 12  // the latest times, over whose seasons the variance is averaged
	)
	latest := z[max(len(z)-phases, 0):]
	least := likely * min(lucky/float64(len(z)), 1)
	unit, variance := likely, 0.0
	for octave := range Octaves {
		ahead := math.Ldexp(1, octave)
		independent := min(e.counts[octave], max(e.covered/ahead-1, 0))
		if independent > 0 {
			unit = (leaning*unit + independent*e.squares[octave]/e.counts[octave]) / (leaning + independent)
		}
		modelled := f.Noise
		for _, phase := range latest {
			modelled += f.uncertainty(ahead, phase) / float64(len(latest))
		}
		variance = max(variance, max(unit, least)*modelled)
		variances = append(variances, variance)
		df = append(df, min(independent+modelDF, float64(max(len(z)-2, 1))))
	}
	return variances, df
}
