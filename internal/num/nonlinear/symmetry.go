package nonlinear

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
)

// This file chooses among parameters that fit alike, such as a width and its negative, or two peaks in either order.

func fitAlike(a, b Minimum) bool {
	return math.Abs(a.SSE-b.SSE) <= 1e-10*b.SSE+4*min(a.Rounding, b.Rounding)
}

func (s *Search) isProper(at []float64) bool { return s.Proper == nil || s.Proper(at) }

// isBetter orders minima: the proper first, then by their SSE, and then by how plain their parameters are.
func (s *Search) isBetter(a, b Minimum) bool {
	switch {
	case s.isProper(a.At) != s.isProper(b.At):
		return s.isProper(a.At)
	case !fitAlike(a, b):
		return a.SSE < b.SSE
	case a.Settled != b.Settled:
		return a.Settled
	}
	return slices.CompareFunc(s.oddities(a.At), s.oddities(b.At), compareRoughly) < 0
}

func compareRoughly(a, b float64) int {
	if math.Abs(a-b) <= 1e-5*math.Abs(b) {
		return 0
	}
	return cmp.Compare(a, b)
}

// oddities measures some parameters, with what matters most first: how far they are from the
// given start, how fast their waves are, how many are negative, and then their sizes.
func (s *Search) oddities(at []float64) []float64 {
	var turning, negatives float64
	for _, angle := range s.sample.angles {
		turning += s.sample.rangeOf(angle, at)
	}
	for _, j := range s.sample.linear {
		if at[j] < 0 {
			negatives += 0.75
		}
	}
	var sizes []float64
	for _, j := range s.sample.nonlinear {
		if at[j] < 0 && !s.sample.phases.has(j) {
			negatives++
		}
		sizes = append(sizes, math.Abs(at[j]))
	}
	return append([]float64{s.distance(at, s.sample.nonlinear), s.distance(at, s.sample.linear), turning, negatives}, sizes...)
}

// distance returns how far some of the parameters are from their given starts.
// It sums the squares of logarithms, so that terms keep their order however far off the start was.
func (s *Search) distance(at []float64, parameters []int) (sum float64) {
	const otherSign = 100
	for _, j := range parameters {
		ratio := at[j] / s.Given[j]
		if log := math.Log(math.Abs(ratio)); isFinite(log) {
			sum += log * log
		}
		if ratio < 0 && isFinite(ratio) {
			sum += otherSign
		}
	}
	return sum
}

// simplest returns the best of the minima that are one in another spelling.
func (s *Search) simplest(m Minimum) Minimum {
	for improved := !math.IsNaN(m.SSE); improved; {
		improved = false
		for _, at := range s.sample.respellings(m.At) {
			other := m
			other.At, other.SSE = at, s.Screen(at)
			if !fitAlike(other, m) {
				continue
			}
			other.SSE = m.SSE
			if s.isBetter(other, m) {
				m, improved = other, true
				break
			}
		}
	}
	return m
}

// respellings returns parameters that may give the same curve, once the linear ones are found again.
func (c *Curve) respellings(at []float64) (all [][]float64) {
	change := func(how func(own []float64)) {
		own := slices.Clone(at)
		how(own)
		all = append(all, own)
	}
	for k, j := range c.nonlinear {
		change(func(own []float64) { own[j] = -at[j] })
		for _, i := range c.nonlinear[:k] {
			change(func(own []float64) { own[i], own[j] = -at[i], -at[j] })
		}
		if c.phases.has(j) {
			phase := math.Remainder(at[j], 2*math.Pi)
			change(func(own []float64) { own[j] = phase })
			change(func(own []float64) { own[j] = phase - math.Copysign(math.Pi, phase) })
		}
	}
	for k, a := range c.terms {
		for _, b := range c.terms[:k] {
			if len(a) == len(b) {
				change(func(own []float64) { swap(own, a, b) })
			}
		}
	}
	return all
}

func swap(at []float64, a, b []int) {
	for k := range min(len(a), len(b)) {
		at[a[k]], at[b[k]] = at[b[k]], at[a[k]]
	}
}

// rangeOf returns that of a part of the expression, over the rows.
func (s *Sample) rangeOf(n *expr.Node, at []float64) float64 {
	block := arith.Block{Rows: s.N}
	for _, value := range at {
		block.Inputs = append(block.Inputs, slices.Repeat([]float64{value}, s.N))
	}
	block.Inputs = append(block.Inputs, s.Columns...)
	values := block.Evaluate(n)[:s.N]
	return slices.Max(values) - slices.Min(values)
}
