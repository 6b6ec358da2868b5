package main

import (
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["vector"] = func(a *asm) {
		a.both("range", "func(x *float64, n int) (low, high, poison float64)", a.valueRange)
		a.both("centre", "func(dst, x *float64, n int, scale, shift float64)", func() {
			dst := a.arg("dst")
			x := a.arg("x")
			scale := a.broadcastArg("scale")
			shift := a.broadcastArg("shift")
			a.each(func(i reg.Register) { a.VMOVUPD(a.sub(a.mul(scale, at(x, i)), shift), at(dst, i)) })
		})
		a.elementwise("add", a.add)
		a.elementwise("subtract", a.sub)
		a.elementwise("multiply", a.mul)
		a.elementwise("divide", func(x vec, y op.Op) vec { return a.do(a.VDIVPD, x, y) })
		a.both("addScaled", "func(dst, x *float64, n int, a float64)", func() {
			dst := a.arg("dst")
			x := a.arg("x")
			scale := a.broadcastArg("a")
			a.each(func(i reg.Register) { a.VMOVUPD(a.add(a.mul(scale, at(x, i)), at(dst, i)), at(dst, i)) })
		})
		a.both("combine", "func(dst *float64, n int, x *float64, stride int, weights *float64, columns int)", a.combine)
		a.both("dot", "func(x, y *float64, n int) (sum float64)", func() {
			x := a.arg("x")
			a.dot(func(i reg.Register, ahead int) vec { return a.load(at(x, i).Offset(ahead)) })
		})
		a.both("centredDot", "func(x, centre, y *float64, n int) (sum float64)", func() {
			x, centre := a.arg("x"), a.arg("centre")
			a.dot(func(i reg.Register, ahead int) vec {
				return a.sub(a.load(at(x, i).Offset(ahead)), at(centre, i).Offset(ahead))
			})
		})
	}
}

// combine sums some columns, times their weights, for a run of rows at a time.
func (a *asm) combine() {
	const runBytes = 32 * 8 // which agrees with package kernel
	dst, x := a.arg("dst"), a.arg("x")
	weights, columns := a.arg("weights"), a.arg("columns")
	end, stride := a.bytesArg("n"), a.bytesArg("stride")
	sums := make([]vec, min(runBytes/a.width, 8))
	i := a.counter()
	a.loop(i, len(sums)*a.width, end, func() {
		for k := range sums {
			sums[k] = a.zero()
		}
		column, j := a.GP64(), a.counter()
		a.LEAQ(at(x, i), column)
		a.loop(j, 1, columns, func() {
			weight := a.fill(op.Mem{Base: weights, Index: j, Scale: 8})
			for k, sum := range sums {
				a.VADDPD(a.mul(weight, op.Mem{Base: column, Disp: k * a.width}), sum, sum)
			}
			a.ADDQ(stride, column)
		})
		for k, sum := range sums {
			a.VMOVUPD(sum, at(dst, i).Offset(k*a.width))
		}
	})
}

// elementwise writes the kernel that sets dst = x ∘ y.
func (a *asm) elementwise(name string, operation func(x vec, y op.Op) vec) {
	a.both(name, "func(dst, x, y *float64, n int)", func() {
		dst := a.arg("dst")
		x := a.arg("x")
		y := a.arg("y")
		a.each(func(i reg.Register) { a.VMOVUPD(operation(a.load(at(x, i)), at(y, i)), at(dst, i)) })
	})
}

// each runs body at the byte offset of every vector in the argument n's values.
func (a *asm) each(body func(i reg.Register)) {
	i := a.counter()
	end := a.bytesArg("n")
	a.loop(i, a.width, end, func() { body(i) })
}

// chains is the number of accumulators that hide a reduction's latency.
const chains = 4

// eachChained is each for reductions: body is told which accumulator to use,
// and reads its vector chain·width bytes ahead of i.
func (a *asm) eachChained(body func(i reg.Register, chain int)) {
	i := a.counter()
	end := a.bytesArg("n")
	whole := a.copyOf(end)
	rest := a.label("rest")
	done := a.label("done")
	a.ANDQ(op.I32(-chains*a.width), whole)
	a.JZ(rest)
	a.loop(i, chains*a.width, whole, func() {
		for chain := range chains {
			body(i, chain)
		}
	})
	a.CMPQ(i, end)
	a.JEQ(done)
	a.place(rest)
	a.loop(i, a.width, end, func() { body(i, 0) })
	a.place(done)
}

// result combines every lane of the accumulators, and returns it under the name.
func (a *asm) result(name string, instruction func(...op.Op), v [chains]vec) {
	all := a.do(instruction, a.do(instruction, v[0], v[1]), a.do(instruction, v[2], v[3]))
	address, err := a.Return(name).Resolve()
	if err != nil {
		panic(err)
	}
	a.VMOVSD(a.fold(instruction, all), address.Addr)
}

func (a *asm) dot(left func(i reg.Register, ahead int) vec) {
	y := a.arg("y")
	sums := [chains]vec{a.zero(), a.zero(), a.zero(), a.zero()}
	a.eachChained(func(i reg.Register, c int) {
		a.VFMADD231PD(at(y, i).Offset(c*a.width), left(i, c*a.width), sums[c])
	})
	a.result("sum", a.VADDPD, sums)
}

func (a *asm) valueRange() {
	x := a.arg("x")
	zero := a.zero()
	var low, high, poison [chains]vec
	for c := range chains {
		low[c] = a.broadcast(math.Float64bits(math.Inf(1)))
		high[c] = a.broadcast(math.Float64bits(math.Inf(-1)))
		poison[c] = a.zero()
	}
	a.eachChained(func(i reg.Register, c int) {
		v := a.load(at(x, i).Offset(c * a.width))
		a.VMINPD(v, low[c], low[c])
		a.VMAXPD(v, high[c], high[c])
		a.VFMADD231PD(v, zero, poison[c])
	})
	a.result("low", a.VMINPD, low)
	a.result("high", a.VMAXPD, high)
	a.result("poison", a.VADDPD, poison)
}
