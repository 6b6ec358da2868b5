package main

import (
	"fmt"
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["exponential"] = func(a *asm) {
		d := doubles{a, map[uint64]op.Mem{}}
		d.mapping("expEach", d.exp)
		d.mapping("logEach", d.log)
	}
}

// doubles writes float64 arithmetic, and keeps the constants of one unit.
type doubles struct {
	*asm
	constants map[uint64]op.Mem
}

// pattern loads 64 bits where they are used, which costs less than a register.
func (d doubles) pattern(bits uint64) vec {
	if d.width == neon {
		return d.broadcast(bits)
	}
	if _, known := d.constants[bits]; !known {
		d.constants[bits] = d.ConstData(fmt.Sprintf("double%016x", bits), op.U64(bits))
	}
	return d.fill(d.constants[bits])
}

func (d doubles) constant(x float64) vec { return d.pattern(math.Float64bits(x)) }

// fma returns x·y + sum, in the place of the sum.
func (d doubles) fma(x, y, sum vec) vec {
	d.VFMADD231PD(x, y, sum)
	return sum
}

// mapping writes a function that sets dst = f(x).
func (d doubles) mapping(name string, f func(x vec) vec) {
	d.both(name, "func(dst, x *float64, n int)", func() {
		dst, x := d.arg("dst"), d.arg("x")
		d.each(func(i reg.Register) { d.VMOVUPD(f(d.load(at(x, i))), at(dst, i)) })
	})
}

const (
	ln2High = 0x1.62e42fee00000p-1
	ln2Low  = math.Ln2 - ln2High
)

func (d doubles) exp(x vec) vec {
	const rounder = 3<<51 + 1023
	x = d.do(d.VMINPD, d.constant(710), d.do(d.VMAXPD, d.constant(-746), x)) // NaN stays NaN
	rounded := d.fma(x, d.constant(math.Log2E), d.constant(rounder))
	k := d.sub(rounded, d.constant(rounder))
	r := d.fma(k, d.constant(-ln2Low), d.fma(k, d.constant(-ln2High), x))
	factorial := 6227020800.0
	sum := d.constant(1 / factorial)
	for power := 13.0; power > 0; power-- {
		factorial /= power
		sum = d.fma(sum, r, d.constant(1/factorial))
	}
	half := d.fma(k, d.constant(0.5), d.constant(rounder))
	other := d.add(d.sub(rounded, half), d.constant(rounder))
	return d.mul(d.mul(sum, d.do(d.VPSLLQ, half, op.U8(52))), d.do(d.VPSLLQ, other, op.U8(52)))
}

// log takes positive, normal numbers.
func (d doubles) log(x vec) vec {
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	shifted := d.do(d.VPADDQ, x, d.pattern(math.Float64bits(1)-rootHalf))
	field := d.do(d.VORPD, d.do(d.VPSRLQ, shifted, op.U8(52)), d.constant(1<<52)) // as the lowest bits of 2⁵²
	k := d.sub(field, d.constant(1<<52+1023))
	f := d.sub(d.do(d.VPADDQ, d.do(d.VANDPD, shifted, d.pattern(1<<52-1)), d.pattern(rootHalf)), d.constant(1))
	s := d.do(d.VDIVPD, f, d.add(f, d.constant(2)))
	z := d.mul(s, s)
	sum := d.constant(2.0 / 21)
	for odd := 19.0; odd > 1; odd -= 2 {
		sum = d.fma(sum, z, d.constant(2/odd))
	}
	rest := d.sub(d.mul(sum, z), f)
	return d.fma(k, d.constant(ln2High), d.fma(k, d.constant(ln2Low), d.fma(s, rest, f)))
}
