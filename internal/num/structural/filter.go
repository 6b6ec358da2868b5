package structural

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"
)

// filter is the Kalman filter's covariance and gain. Those do not depend on the values, so one filter serves many columns.
type filter struct {
	Model
	Tuning
	width      int       // of a state, padded to whole vectors
	covariance []float64 // by row
	wander     []float64 // the variance that each wave's coefficient gains in a step
	move       move
	scratch    []float64

	// These are for the latest time.
	time     float64
	z        []float64 // the loadings
	pz       []float64 // the covariance times them
	variance float64   // of the innovation
}

// move is what a gap in time does to the trend and the transient.
type move struct {
	gap                      float64
	slopeKept, transientKept float64
	climb                    float64 // what a slope of 1 adds to the level
	// These are the covariances that it adds.
	level, levelSlope, slope, transient float64
}

func (t *Tuning) over(gap float64) move {
	lives := gap / t.SlopeLife
	lost := -math.Expm1(-lives)
	m := move{gap: gap, slopeKept: 1 - lost, transientKept: math.Exp(-gap / t.TransientLife), climb: t.SlopeLife * lost}
	m.level = t.Level*gap + t.Slope*t.SlopeLife*t.SlopeLife*max(2*(lives-lost)-lost*lost, 0)
	m.levelSlope = t.Slope * t.SlopeLife * lost * lost
	m.slope = t.Slope * lost * (2 - lost)
	m.transient = t.Transient * (1 - m.transientKept*m.transientKept)
	return m
}

// apply moves a state, whose elements lie so far apart.
func (m *move) apply(state []float64, stride int) {
	state[atLevel*stride] += m.climb*state[atSlope*stride] + m.gap*state[atDrift*stride]
	state[atSlope*stride] *= m.slopeKept
	state[atTransient*stride] *= m.transientKept
}

// width returns the length of a state, padded to whole vectors.
func (m Model) width() int { return kernel.RoundUp(m.States(), kernel.Lanes) }

// design returns the loadings of each time.
func (m Model) design(times []float64) [][]float64 {
	width := m.width()
	all := make([]float64, width*len(times))
	rows := make([][]float64, len(times))
	for i, time := range times {
		rows[i] = all[i*width:][:width]
		m.loadings(rows[i], time)
	}
	return rows
}

// start returns the filter after a first value. Nothing was known of the level, so it is that value less the other parts.
func (m Model) start(t Tuning, time, weight float64, z []float64) *filter {
	width := m.width()
	f := &filter{Model: m, Tuning: t, width: width, time: time, z: z, move: t.over(0)}
	f.covariance, f.pz = make([]float64, width*width), make([]float64, width)
	prior := []float64{atSlope: t.Slope, atDrift: t.Drift, atTransient: t.Transient}
	for _, wave := range m.Waves {
		size, change := wave.Share*t.Size[wave.Season], wave.Share*t.Change[wave.Season]
		prior = append(prior, size, size)
		f.wander = append(f.wander, change, change)
	}
	*f.at(atLevel, atLevel) = t.Noise / weight
	for j := atLevel + 1; j < len(prior); j++ {
		*f.at(j, j) = prior[j]
		*f.at(atLevel, j), *f.at(j, atLevel) = -prior[j]*z[j], -prior[j]*z[j]
		*f.at(atLevel, atLevel) += prior[j] * z[j] * z[j]
	}
	return f
}

// newState returns the state after a first value.
func (f *filter) newState(first float64) []float64 {
	state := make([]float64, f.width)
	state[atLevel] = first
	return state
}

func (f *filter) at(i, j int) *float64 { return &f.covariance[i*f.width+j] }

func (f *filter) row(i int) []float64 { return f.covariance[i*f.width:][:f.width] }

// step goes on to the next time, and takes in a value of some weight.
func (f *filter) step(time, weight float64, z []float64) {
	f.pass(time - f.time)
	f.time, f.z = time, z
	n := f.States()
	for i := range n {
		f.pz[i] = kernel.Dot(f.row(i), z)
	}
	f.variance = max(kernel.Dot(f.pz, z), 0) + f.Noise/weight
	inverse := 1 / f.variance
	for i := range n {
		kernel.AddScaled(f.row(i), f.pz, -f.pz[i]*inverse)
	}
}

// pass moves the covariance over a gap: P becomes T·P·Tᵀ + Q.
func (f *filter) pass(gap float64) {
	if gap != f.move.gap {
		f.move = f.over(gap)
	}
	m := &f.move
	for j := range f.States() {
		m.apply(f.covariance[j:], f.width)
	}
	for i := range f.States() {
		m.apply(f.row(i), 1)
	}
	*f.at(atLevel, atLevel) += m.level
	*f.at(atLevel, atSlope) += m.levelSlope
	*f.at(atSlope, atLevel) += m.levelSlope
	*f.at(atSlope, atSlope) += m.slope
	*f.at(atTransient, atTransient) += m.transient
	for k, change := range f.wander {
		*f.at(atWaves+k, atWaves+k) += change * gap
	}
}

// follow takes a state through the filter's latest step, given the value there. It returns the innovation.
func (f *filter) follow(state []float64, value float64) float64 {
	f.move.apply(state, 1)
	innovation := value - kernel.Dot(state, f.z)
	kernel.AddScaled(state, f.pz, innovation/f.variance)
	return innovation
}

// uncertainty returns the variance of a forecast so far ahead, at a time that has the given loadings. It has no noise.
func (f *filter) uncertainty(ahead float64, z []float64) float64 {
	m := f.over(ahead)
	variance := m.level + m.transient
	for k, change := range f.wander {
		variance += change * ahead * z[atWaves+k] * z[atWaves+k]
	}
	f.scratch = append(f.scratch[:0], z...)
	weights := f.scratch // the forecast is weights·state
	weights[atSlope], weights[atDrift] = m.climb, ahead
	weights[atTransient] = m.transientKept
	for i := range f.States() {
		variance += weights[i] * kernel.Dot(f.row(i), weights)
	}
	return max(variance, 0)
}

// describe returns a state in its named parts.
func (f *filter) describe(state []float64) State {
	return State{
		Level: state[atLevel], Slope: state[atSlope], Drift: state[atDrift], Transient: state[atTransient],
		SlopeLife: f.SlopeLife, TransientLife: f.TransientLife, Waves: state[atWaves:f.States()],
	}
}

// Whiten replaces the series' values, and any columns beside them, by their standardised innovations. Least squares
// on those is generalised least squares on the originals. The first of each becomes 0, since it only fixes the level.
func (m Model) Whiten(t Tuning, s Series, columns [][]float64) {
	z := make([]float64, m.width())
	m.loadings(z, s.Times[0])
	f := m.start(t, s.Times[0], s.Weights[0], z)
	columns = append([][]float64{s.Values}, columns...)
	states := make([][]float64, len(columns))
	for j, column := range columns {
		states[j] = f.newState(column[0])
		column[0] = 0
	}
	for i := 1; i < s.Len(); i++ {
		m.loadings(z, s.Times[i])
		f.step(s.Times[i], s.Weights[i], z)
		sd := math.Sqrt(f.variance)
		for j, column := range columns {
			column[i] = f.follow(states[j], column[i]) / sd
		}
	}
}
