// Package dd is double-double arithmetic: a number is the unevaluated sum of
// two float64 values, and carries about 32 decimal digits.
//
// Products are written float64(x*y) wherever a fused multiply-add, which the
// compiler may otherwise choose, would spoil an error-free transformation.
package dd

import "math"

// Float is Hi + Lo, where Hi is the float64 nearest to that sum.
type Float struct{ Hi, Lo float64 }

// Of returns x as a Float.
func Of(x float64) Float { return Float{Hi: x} }

// Sum returns a + b exactly (Knuth's two-sum).
func Sum(a, b float64) Float {
	a, b = float64(a), float64(b) // rounds a product in the caller, which inlining would let fuse
	s := a + b
	v := s - a
	return Float{s, (a - (s - v)) + (b - v)}
}

// Product returns a·b exactly.
func Product(a, b float64) Float {
	p := float64(a * b)
	return Float{p, math.FMA(a, b, -p)}
}

// join returns hi + lo, exactly if |hi| ≥ |lo| (Dekker's fast two-sum).
func join(hi, lo float64) Float {
	s := hi + lo
	return Float{s, lo - (s - hi)}
}

// Add returns a + b, with an error near 2⁻¹⁰⁶(|a| + |b|).
func (a Float) Add(b Float) Float {
	s := Sum(a.Hi, b.Hi)
	return join(s.Hi, s.Lo+(a.Lo+b.Lo))
}

// Neg returns −a.
func (a Float) Neg() Float { return Float{-a.Hi, -a.Lo} }

// Sub returns a − b.
func (a Float) Sub(b Float) Float { return a.Add(b.Neg()) }

// Mul returns a·b.
func (a Float) Mul(b Float) Float {
	p := Product(a.Hi, b.Hi)
	return join(p.Hi, math.FMA(a.Lo, b.Hi, math.FMA(a.Hi, b.Lo, p.Lo)))
}

// Div returns a/b.
func (a Float) Div(b Float) Float {
	q := a.Hi / b.Hi
	return join(q, a.Sub(b.Mul(Of(q))).Hi/b.Hi)
}

// Ldexp returns a·2^exp.
func (a Float) Ldexp(exp int) Float {
	return Float{math.Ldexp(a.Hi, exp), math.Ldexp(a.Lo, exp)}
}
