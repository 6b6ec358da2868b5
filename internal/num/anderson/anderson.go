// Package anderson speeds up a fixed-point iteration, by mixing its last few steps (Anderson, 1965; Walker and Ni, 2011).
package anderson

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// memory is the most earlier steps that are mixed with the last.
const memory = 6

// Mixer remembers the steps of one iteration. The zero value is ready.
type Mixer struct {
	steps, ends [][]float64 // the latest last
	// size is that of the latest step, and before that of the one before. Steps may shrink by turns.
	size, before float64
	mixed        bool // the latest point was not simply the end of a step
}

// Forget drops the steps so far, so that the next point is the end of the next step.
func (m *Mixer) Forget() { *m = Mixer{} }

// Next returns the point to try next, given the iteration's own step from the last. The metric multiplies a vector by the
// matrix that lengths go by. The point is the mix of the steps' ends at which, were the iteration linear, the step would be shortest.
//
// It never moves against the step, and it mixes only steps that shrink, so it does not end where the iteration itself would not stay.
func (m *Mixer) Next(point, step []float64, metric func([]float64) []float64) []float64 {
	end := floats.AddTo(make([]float64, len(point)), point, step)
	pull := metric(step)
	size := math.Sqrt(floats.Dot(step, pull))
	if m.mixed && !(size < 2*max(m.size, m.before)) { // the mix was a mistake
		end = m.ends[len(m.ends)-1]
		m.Forget()
		return end
	}
	if !(size < m.size) && !(size < m.before) {
		m.Forget()
	}
	next := m.mix(end, step, pull, metric)
	m.mixed = next != nil && floats.Dot(floats.SubTo(make([]float64, len(point)), next, point), pull) > 0
	kept := max(len(m.steps)+1-min(memory, len(point)), 0)
	m.steps, m.ends = append(m.steps[kept:], step), append(m.ends[kept:], end)
	m.size, m.before = size, m.size
	if m.mixed {
		return next
	}
	return end
}

// mix regresses the step on its differences from the earlier ones. It returns nil if there are none to go by.
func (m *Mixer) mix(end, step, pull []float64, metric func([]float64) []float64) []float64 {
	const damping = 1e-10 // since successive steps are nearly parallel
	n := len(m.steps)
	if n == 0 {
		return nil
	}
	differences := make([][]float64, n)
	gram, products := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for i, earlier := range m.steps {
		differences[i] = floats.SubTo(make([]float64, len(step)), step, earlier)
		measured := metric(differences[i])
		for j := range i {
			gram.SetSym(i, j, floats.Dot(differences[j], measured))
		}
		gram.SetSym(i, i, (1+damping)*floats.Dot(differences[i], measured))
		products.SetVec(i, floats.Dot(differences[i], pull))
	}
	var factor mat.Cholesky
	if !factor.Factorize(gram) {
		return nil
	}
	var shares mat.VecDense
	_ = factor.SolveVecTo(&shares, products) // its only error is that the differences are of unlike sizes, as they should be
	next := append([]float64{}, end...)
	for i, earlier := range m.ends {
		for j := range next {
			next[j] -= shares.AtVec(i) * (end[j] - earlier[j])
		}
	}
	return next
}
