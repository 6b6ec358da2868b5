package nonlinear

import (
	"math"

	"github.com/regress/regress/internal/bounds"
)

// dependent is the share of a column's length that must be its own, and not that of earlier columns, for it to count.
const dependent = 1e-12

// stepper solves the linear problem of a triangle, with damping and within bounds.
type stepper struct {
	step      []float64
	low, high []float64 // bound the step, and have 0 between them

	held   []bool
	free   []int     // the other parameters, in the order of the factor
	work   []float64 // their columns, and then the residuals
	factor Triangle  // of those; a dependent column has 0 on the diagonal
	target []float64 // the best step of the free parameters
}

func newStepper(p int) *stepper {
	vector := func() []float64 { return make([]float64, p) }
	return &stepper{
		step: vector(), low: vector(), high: vector(), target: vector(),
		held: make([]bool, p), work: make([]float64, 2*p*(p+1)), factor: *NewTriangle(p),
	}
}

// solve sets the step δ that minimises ‖Jδ − r‖² + Σ (damping·δ)² within the bounds. The damping may be nil.
// It returns how much ‖Jδ − r‖² falls, and what is left of it.
//
// It holds a parameter when it meets a bound, and frees it when the gradient points inward (Stark and Parker, 1995).
func (s *stepper) solve(t *Triangle, damping []float64) (gain, left float64) {
	clear(s.step)
	for j := range s.held {
		s.held[j] = s.low[j] == s.high[j]
	}
	for range 4*len(s.step) + 1 { // rounding could make it cycle
		s.listFree()
		s.factorise(t, damping)
		free := len(s.free)
		copy(s.target, s.factor.column(free)[:free])
		s.substitute(s.target[:free])
		if s.advance() && !s.release(t, damping) {
			break
		}
	}
	for i, residual := range t.column(t.size - 1) {
		moved := s.change(t, i)
		gain += moved * (2*residual - moved)
		left += (residual - moved) * (residual - moved)
	}
	return gain, left
}

// change returns an element of Rδ.
func (s *stepper) change(t *Triangle, row int) (sum float64) {
	for j := row; j < len(s.step); j++ {
		sum += t.data[j*t.size+row] * s.step[j]
	}
	return sum
}

func (s *stepper) listFree() {
	s.free = s.free[:0]
	for j, held := range s.held {
		if !held {
			s.free = append(s.free, j)
		}
	}
}

// factorise applies modified Gram–Schmidt to the free columns, and to the residuals that the held ones leave.
func (s *stepper) factorise(t *Triangle, damping []float64) {
	if damping == nil && s.isFactor(t) {
		copy(s.factor.data, t.data)
		return
	}
	p, free := len(s.step), len(s.free)
	rows := p + len(damping)
	column := func(k int) []float64 { return s.work[k*rows:][:rows] }
	clear(s.work[:rows*(free+1)])
	for k, j := range s.free {
		copy(column(k), t.column(j)[:j+1])
		if damping != nil {
			column(k)[p+j] = damping[j]
		}
	}
	copy(column(free), t.column(p)[:p])
	for j, held := range s.held {
		if held && s.step[j] != 0 {
			addScaled(column(free), t.column(j)[:j+1], -s.step[j])
		}
	}
	size := s.factor.size
	for k, j := range s.free {
		own := column(k)
		squares := dot(own, own)
		if !(squares > dependent*dependent*dot(t.column(j), t.column(j))) {
			squares = 0
		}
		length := math.Sqrt(squares)
		s.factor.data[k*size+k] = length
		for later := k + 1; later <= free; later++ {
			var multiple float64
			if squares > 0 {
				multiple = dot(own, column(later)) / squares
				addScaled(column(later), own, -multiple)
			}
			s.factor.data[later*size+k] = multiple * length
		}
	}
	s.factor.data[free*size+free] = math.Sqrt(dot(column(free), column(free)) + t.column(p)[p]*t.column(p)[p])
}

// isFactor reports whether a triangle is its own factor: every parameter is free, and none is dependent.
func (s *stepper) isFactor(t *Triangle) bool {
	for j := range s.step {
		column := t.column(j)[:j+1]
		if s.held[j] || !(column[j]*column[j] > dependent*dependent*dot(column, column)) {
			return false
		}
	}
	return true
}

// substitute replaces x by the factor's inverse times x. A dependent parameter gets 0.
func (s *stepper) substitute(x []float64) {
	for k := len(x) - 1; k >= 0; k-- {
		column := s.factor.column(k)
		if column[k] > 0 {
			x[k] /= column[k]
		} else {
			x[k] = 0
		}
		addScaled(x, column[:k], -x[k])
	}
}

// advance moves the step towards the target, and reports whether it got there. If not, it holds the parameter that stopped it.
func (s *stepper) advance() (arrived bool) {
	share := 1.0
	blocked := -1
	bound := 0.0
	for k, j := range s.free {
		end := min(max(s.target[k], s.low[j]), s.high[j])
		if end == s.target[k] {
			continue
		}
		if own := (end - s.step[j]) / (s.target[k] - s.step[j]); own < share {
			share = own
			blocked = j
			bound = end
		}
	}
	for k, j := range s.free {
		s.step[j] += share * (s.target[k] - s.step[j])
	}
	if blocked >= 0 {
		s.step[blocked], s.held[blocked] = bound, true
	}
	return blocked < 0
}

// release frees the held parameter that the gradient pulls inward most, and reports whether there was one.
func (s *stepper) release(t *Triangle, damping []float64) bool {
	best, strongest := -1, 0.0
	for j, held := range s.held {
		if !held || s.low[j] == s.high[j] {
			continue
		}
		var pull float64
		for i, value := range t.column(j)[:j+1] {
			pull += value * (t.column(t.size - 1)[i] - s.change(t, i))
		}
		if damping != nil {
			pull -= damping[j] * damping[j] * s.step[j]
		}
		if s.step[j] == s.high[j] {
			pull = -pull
		}
		if pull > strongest*t.norm(j) {
			best, strongest = j, pull/t.norm(j)
		}
	}
	if best >= 0 {
		s.held[best] = false
	}
	return best >= 0
}

func addScaled(dst, x []float64, multiple float64) {
	dst = dst[:len(x)]
	for i, value := range x {
		dst[i] += multiple * value
	}
}

// moved returns a parameter's value plus a step. One that reaches a bound ends exactly on it.
func moved(box bounds.Box, j int, value, step float64) float64 {
	switch {
	case step <= box.Low[j]-value:
		return box.Low[j]
	case step >= box.High[j]-value:
		return box.High[j]
	}
	return box.Clamp(j, value+step)
}
