package structural

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// knob is one number of a Tuning, with its usual value and its bounds.
type knob struct {
	value            *float64
	usual, low, high float64
}

// mostVariance bounds each beside that of the noise, so that the filter keeps some digits.
const mostVariance = 1e6

// knobs lists what the model tunes for a series, and sets each to its usual value.
// Those go by its span, since a long series would stray very far at the pace of a short one.
func (m Model) knobs(t *Tuning, s Series) []knob {
	span := max(s.span(), 2)
	variance := func(value *float64, usual float64) knob {
		return knob{value, usual, 1e-7 * min(usual, 1), mostVariance}
	}
	knobs := []knob{
		{&t.Noise, 1, 1e-4, 1e2},
		variance(&t.Level, min(12/span, 0.3)),
		variance(&t.Transient, 0.3),
		{&t.TransientLife, max(span/200, 2), 0.5, max(span/10, 2)},
	}
	t.SlopeLife = 1
	if m.Slope {
		knobs = append(knobs, variance(&t.Slope, min(50/span/span, 0.01)), knob{&t.SlopeLife, min(max(span/6, 8), span), min(4, span), span})
	}
	if m.Drift {
		knobs = append(knobs, variance(&t.Drift, 10/span))
	}
	for _, first := range m.fundamentals() {
		knobs = append(knobs, variance(&t.Size[first.Season], 10), variance(&t.Change[first.Season], 0.036*first.Cycles))
	}
	for _, k := range knobs {
		*k.value = k.usual
	}
	return knobs
}

// fundamentals returns the first wave of each season.
func (m Model) fundamentals() []Wave {
	return slices.CompactFunc(slices.Clone(m.Waves), func(a, b Wave) bool { return a.Season == b.Season })
}

// Usual returns the tuning that a search starts from.
func (m Model) Usual(s Series) (t Tuning) {
	m.knobs(&t, s)
	return t
}

// Tune returns the most likely tuning for a series or, if that is long, for its latest values.
//
// A season that those are too short to show would pass for a wandering level. It is first estimated from
// the whole series and taken out, and its size is that of the estimate.
func (m Model) Tune(ctx context.Context, s Series) (Tuning, error) {
	latest := s.Latest(m.tuningLength())
	var hidden [MaxSeasons]bool
	for _, first := range m.fundamentals() {
		hidden[first.Season] = latest.Len() < s.Len() && latest.span()*first.Cycles < 1.5
	}
	if !slices.Contains(hidden[:], true) {
		return m.search(ctx, latest)
	}
	shown := m
	shown.Waves = slices.DeleteFunc(slices.Clone(m.Waves), func(w Wave) bool { return hidden[w.Season] })
	latest = s.Latest(shown.tuningLength())
	latest.Values = slices.Clone(latest.Values)
	waves, coefficients := m.steadyWaves(s, hidden)
	phases := make([]float64, len(coefficients))
	for i, time := range latest.Times {
		Phases(phases, waves, time)
		latest.Values[i] -= kernel.Dot(phases, coefficients)
	}
	t, err := shown.search(ctx, latest)
	unit, _ := shown.likelihood(t, latest, shown.design(latest.Times))
	for j, coefficient := range coefficients {
		size := &t.Size[waves[j/2].Season]
		*size = min(*size+coefficient*coefficient/2/unit, mostVariance)
	}
	return t, err
}

// tuningLength returns the most values that a search goes over, some 200 times.
func (m Model) tuningLength() int {
	const work, most = 5e6, 4000
	return min(work/(m.width()*m.width()), most)
}

// steadyWaves returns those of some seasons, and their coefficients if they never change, and the level changes little in a cycle.
func (m Model) steadyWaves(s Series, seasons [MaxSeasons]bool) ([]Wave, []float64) {
	steady := Model{Drift: true, Waves: slices.DeleteFunc(slices.Clone(m.Waves), func(w Wave) bool { return !seasons[w.Season] })}
	frequency := steady.Waves[0].Cycles
	t := Tuning{Noise: 1, Level: frequency / 100, Drift: frequency * frequency, SlopeLife: 1, TransientLife: 1}
	t.Size = [MaxSeasons]float64{100, 100, 100}
	return steady.Waves, steady.Last(t, s.Latest(steady.Memory())).Waves
}

// search is a compass search on the logarithms of the knobs. A weak prior keeps those of a short series from extremes.
// Forecasts hardly change with a variance's second digit, so it stops early.
func (m Model) search(ctx context.Context, s Series) (t Tuning, _ error) {
	const priorScale, worthARound = 4, 0.3
	knobs := m.knobs(&t, s)
	z := m.design(s.Times)
	cost := func() float64 {
		_, total := m.likelihood(t, s, z)
		for _, k := range knobs {
			total += 2 * math.Hypot(1, math.Log(*k.value/k.usual)/priorScale)
		}
		return total
	}
	best := cost()
	for _, factor := range []float64{6, 2.5, 1.5} {
		for before := math.Inf(1); before-best > worthARound; {
			if err := ctx.Err(); err != nil {
				return t, err
			}
			before = best
			for _, k := range knobs {
				turned := k.turn(factor, best, cost)
				if turned == best {
					turned = k.turn(1/factor, best, cost)
				}
				best = turned
			}
		}
	}
	return t, nil
}

// turn multiplies the knob by a factor for as long as that lowers the cost. It returns the lowest.
func (k knob) turn(factor, best float64, cost func() float64) float64 {
	const worthATurn = 0.01
	for {
		old := *k.value
		*k.value = min(max(old*factor, k.low), k.high)
		if *k.value == old {
			return best
		}
		tried := cost()
		if !(tried < best-worthATurn) {
			*k.value = old
			return best
		}
		best = tried
	}
}

// likelihood returns the most likely unit for the variances, and −2 times the log likelihood there, but for a constant.
func (m Model) likelihood(t Tuning, s Series, z [][]float64) (unit, deviance float64) {
	f := m.start(t, s.Times[0], s.Weights[0], z[0])
	state := f.newState(s.Values[0])
	var squares float64
	for i := 1; i < s.Len(); i++ {
		f.step(s.Times[i], s.Weights[i], z[i])
		innovation := f.follow(state, s.Values[i])
		squares += innovation * innovation / f.variance
		deviance += math.Log(f.variance)
	}
	innovations := float64(max(s.Len()-1, 1))
	unit = max(squares/innovations, 1e-200) // a constant series has none
	return unit, deviance + innovations*math.Log(unit)
}
