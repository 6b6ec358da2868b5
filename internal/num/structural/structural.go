// Package structural fits a structural time series, by the Kalman filter.
//
// A value is the sum of a level, some waves, a transient and noise:
//
//	y(t) = level(t) + Σ (aₖ(t)·cos 2πfₖt + bₖ(t)·sin 2πfₖt) + transient(t) + noise
//
// The level wanders, and moves at a slope that keeps returning to a fixed drift. The waves'
// coefficients wander too, so the latest cycles count most. The transient dies away.
// All of them move in continuous time, so values may be missing or unevenly spaced.
// This is the basic structural model of Harvey's, with an Ornstein–Uhlenbeck slope.
//
// Time is counted in steps, of which one is the usual gap between two values.
package structural

import (
	"math"
	"math/cmplx"
)

// Series is values at ascending times. The variance of each one's noise is inverse to its weight, and the weights are near 1.
type Series struct{ Times, Values, Weights []float64 }

// Len returns the number of values.
func (s Series) Len() int { return len(s.Times) }

func (s Series) span() float64 { return s.Times[s.Len()-1] - s.Times[0] }

// Latest returns the last n values, or all if there are fewer.
func (s Series) Latest(n int) Series {
	from := max(s.Len()-n, 0)
	return Series{s.Times[from:], s.Values[from:], s.Weights[from:]}
}

// Wave is one harmonic of a season.
type Wave struct {
	// Cycles is the season's, in a step. The wave has Order times as many.
	Cycles float64 `json:"cycles"`
	Order  int     `json:"order"`
	// Share is how large it is expected to be, as a variance, beside the first harmonic.
	Share float64 `json:"-"`
	// Season numbers the seasons from 0, below MaxSeasons. Each has a size and a pace of change of its own.
	Season int `json:"-"`
}

// Frequency returns the wave's cycles in a step.
func (w Wave) Frequency() float64 { return w.Cycles * float64(w.Order) }

// MaxWaves bounds those of a model, and the order of each.
const MaxWaves = 64

// Phases sets dst to the cosine and the sine of each wave at a time. Only a season's first needs math.Sincos:
// each further harmonic is the one before, turned by that angle.
func Phases(dst []float64, waves []Wave, time float64) {
	var turn, phase complex128
	order := 0
	for k, wave := range waves {
		if k == 0 || wave.Cycles != waves[k-1].Cycles {
			cycles := time * wave.Cycles
			turn = cmplx.Rect(1, 2*math.Pi*(cycles-math.Floor(cycles)))
			phase, order = turn, 1
		}
		for ; order < wave.Order; order++ {
			phase *= turn
		}
		dst[2*k], dst[2*k+1] = real(phase), imag(phase)
	}
}

// MaxSeasons is the most seasons of a model.
const MaxSeasons = 3

// Model says which parts a series has, beside the level, the transient and the noise.
type Model struct {
	// Slope gives the level a slope that fades. Drift gives it one that lasts.
	Slope, Drift bool
	// Waves has those of each season together, by ascending order.
	Waves []Wave
}

// The positions in a state. The waves come last, each as its cosine and then its sine.
const (
	atLevel = iota
	atSlope
	atDrift
	atTransient
	atWaves
)

// States returns the length of the model's state. The work of a step grows as its square.
func (m Model) States() int { return atWaves + 2*len(m.Waves) }

// loadings sets z so that the value at a time is z·state, and noise.
func (m Model) loadings(z []float64, time float64) {
	z[atLevel], z[atTransient] = 1, 1
	Phases(z[atWaves:], m.Waves, time)
}

// Tuning says how quickly each part changes. Its variances are all in one arbitrary unit.
type Tuning struct {
	Noise float64
	Level float64 // the variance that it gains in a step
	Drift float64 // the variance of the prior
	// Slope and Transient are variances in the long run. Each keeps 1/e of its size after its life, in steps.
	Slope, SlopeLife         float64
	Transient, TransientLife float64
	// Size is the prior variance of each season's first harmonic, and Change is what that gains in a step.
	Size, Change [MaxSeasons]float64
}

// State is the estimate of each part at the time of the last value.
type State struct {
	Level     float64 `json:"level"`
	Slope     float64 `json:"slope"` // beyond the drift
	Drift     float64 `json:"drift"`
	Transient float64 `json:"transient"`
	// SlopeLife and TransientLife are as in a Tuning.
	SlopeLife     float64 `json:"slope_life"`
	TransientLife float64 `json:"transient_life"`
	// Waves holds the coefficients of each one's cosine and sine.
	Waves []float64 `json:"waves"`
}

// Trend returns the forecast so many steps ahead, but for the waves.
func (s *State) Trend(ahead float64) float64 {
	climb := -s.Slope * s.SlopeLife * math.Expm1(-ahead/s.SlopeLife)
	return s.Level + s.Drift*ahead + climb + s.Transient*math.Exp(-ahead/s.TransientLife)
}
