package main

import (
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["curves"] = func(a *asm) {
		s := a.singles()
		s.curve("relu", s.relu)
		s.curve("sigmoid", s.sigmoid)
		s.curve("tanh", s.tanh)
		s.curve("silu", s.silu)
		s.curve("exp", s.exp)
	}
}

// curve writes a function that replaces x by f(x), and stores f′(x).
func (s singles) curve(name string, f func(x vec) (value, slope vec)) {
	s.both(name, "func(x, slopes *float32, rows, n, stride int)", func() {
		x, slopes := s.arg("x"), s.arg("slopes")
		s.eachRow([]reg.GPVirtual{x, slopes}, func() {
			s.each(func(i reg.Register) {
				value, slope := f(s.load(at(x, i)))
				s.VMOVUPS(value, at(x, i))
				s.VMOVUPS(slope, at(slopes, i))
			})
		})
	})
}

// rounder, added to a small number, rounds it to a whole k and leaves k + 127,
// the exponent field of 2ᵏ, in the sum's lowest bits.
const rounder = 3<<22 + 127

// reduce splits eˣ into 2ᵏ·(1 + rest). It returns k + rounder, and rest to
// full relative precision.
func (s singles) reduce(x vec) (rounded, rest vec) {
	const ln2High = 355.0 / 512 // short enough that k·ln2High is exact
	rounded = s.constant(rounder)
	s.VFMADD231PS(s.constant(math.Log2E), x, rounded)
	k := s.sub(rounded, s.constant(rounder))
	r := s.clone(x)
	s.VFNMADD231PS(s.constant(ln2High), k, r)
	s.VFNMADD231PS(s.constant(math.Ln2-ln2High), k, r)
	// |r| ≤ ½ ln 2, where Taylor's series to r⁷ is off by 5·10⁻⁹.
	rest = s.constant(1.0 / 5040)
	for _, factorial := range []float32{720, 120, 24, 6, 2} {
		s.VFMADD213PS(s.constant(1/factorial), r, rest)
	}
	s.VFMADD213PS(r, s.mul(r, r), rest)
	return rounded, rest
}

// twoTo returns 2ᵏ, given k + rounder.
func (s singles) twoTo(rounded vec) vec { return s.do(s.VPSLLD, rounded, op.U8(23)) }

// exp applies 2ᵏ in two halves, to reach both subnormal numbers and infinity.
func (s singles) exp(x vec) (value, slope vec) {
	rounded, rest := s.reduce(s.clamp(x, -105, 89))
	half := s.constant(rounder)
	s.VFMADD231PS(s.constant(0.5), s.sub(rounded, s.constant(rounder)), half)
	other := s.add(s.sub(rounded, half), s.constant(rounder))
	value = s.mul(s.mul(s.add(rest, s.constant(1)), s.twoTo(half)), s.twoTo(other))
	return value, value
}

func (s singles) sigmoid(x vec) (value, slope vec) {
	rounded, sum := s.reduce(s.clamp(s.sub(s.zero(), x), -87, 87))
	scale := s.twoTo(rounded)
	one := s.constant(1)
	s.VFMADD213PS(s.add(scale, one), scale, sum) // 1 + e⁻ˣ
	value = s.div(one, sum)
	return value, s.mul(value, s.sub(one, value))
}

// tanh is t/(t + 2) with t = e²ˣ − 1, which does not cancel near 0.
func (s singles) tanh(x vec) (value, slope vec) {
	rounded, t := s.reduce(s.clamp(s.add(x, x), -20, 20))
	scale := s.twoTo(rounded)
	slope = s.constant(1)
	s.VFMADD213PS(s.sub(scale, slope), scale, t)
	value = s.div(t, s.add(t, s.constant(2)))
	s.VFNMADD231PS(value, value, slope)
	return value, slope
}

func (s singles) silu(x vec) (value, slope vec) {
	gate, slope := s.sigmoid(x)
	s.VFMADD213PS(gate, x, slope)
	return s.mul(x, gate), slope
}

func (s singles) relu(x vec) (value, slope vec) {
	zero := s.zero()
	return s.do(s.VMAXPS, zero, x), s.whereLess(zero, x, s.constant(1))
}
