package main

import (
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["steps"] = func(a *asm) {
		s := a.singles()
		a.both("adam", "func(w, mean, square, gradient *float32, n int, keep1, gain1, keep2, gain2, rate, epsilon float32)", s.adam)
		a.both("blend", "func(dst, x *float32, n int, keep, gain float32)", func() {
			dst := s.arg("dst")
			x := s.arg("x")
			keep := s.broadcastArg("keep")
			gain := s.broadcastArg("gain")
			s.each(func(i reg.Register) { s.VMOVUPS(s.blend(keep, at(dst, i), gain, at(x, i)), at(dst, i)) })
		})
		a.both("addWeighted", "func(dst, x, weight *float32, n int, a float32)", func() {
			dst := s.arg("dst")
			x := s.arg("x")
			weight := s.arg("weight")
			scale := s.broadcastArg("a")
			s.each(func(i reg.Register) {
				s.VMOVUPS(s.add(s.mul(s.mul(scale, at(weight, i)), at(x, i)), at(dst, i)), at(dst, i))
			})
		})
		a.simd("publish", "func(dst, x *float32, n int)", func() {
			dst, x := s.arg("dst"), s.arg("x")
			s.each(func(i reg.Register) { s.VMOVNTPS(s.load(at(x, i)), at(dst, i)) })
		})
		a.simd("prefetch", "func(data *byte, order *int32, count, size int)", func() {
			data := a.arg("data")
			order := a.arg("order")
			size := a.arg("size")
			r := a.counter()
			a.loop(r, 1, a.arg("count"), func() {
				line := a.record(data, order, r, size)
				end := a.GP64()
				a.LEAQ(at(line, size), end)
				a.ANDQ(op.I32(-cacheLine), line)
				a.loop(line, cacheLine, end, func() { a.PREFETCHT1(op.Mem{Base: line}) })
			})
		})
		a.both("rowSteps", "func(w *float64, n int, tail *int64, data *float64, order *int32, count, width int, "+
			"intercept *float64, rate, interceptRate float64) (sse float64)", a.rowSteps)
	}
}

// record returns the address of row r, in records of the given size in bytes.
func (a *asm) record(data, order, r, size reg.GPVirtual) reg.GPVirtual {
	p := a.GP64()
	a.MOVL(op.Mem{Base: order, Index: r, Scale: 4}, p.As32())
	a.IMULQ(size, p)
	a.ADDQ(data, p)
	return p
}

// blend returns keep·x + gain·y.
func (s singles) blend(keep vec, x op.Op, gain vec, y op.Op) vec {
	v := s.mul(keep, x)
	s.VFMADD231PS(y, gain, v)
	return v
}

func (s singles) adam() {
	w := s.arg("w")
	means := s.arg("mean")
	squares := s.arg("square")
	gradient := s.arg("gradient")
	keep1 := s.broadcastArg("keep1")
	gain1 := s.broadcastArg("gain1")
	keep2 := s.broadcastArg("keep2")
	gain2 := s.broadcastArg("gain2")
	rate, epsilon := s.broadcastArg("rate"), s.broadcastArg("epsilon")
	// Moments that decayed to subnormal numbers would slow every later step.
	tiny, sign := s.constant(1e-30), s.constant(float32(math.Copysign(0, -1)))
	s.each(func(i reg.Register) {
		g := s.load(at(gradient, i))
		mean := s.blend(keep1, at(means, i), gain1, g)
		mean = s.whereLess(tiny, s.do(s.VANDNPS, sign, mean), mean)
		square := s.do(s.VMAXPS, tiny, s.blend(keep2, at(squares, i), gain2, s.mul(g, g)))
		s.VMOVUPS(mean, at(means, i))
		s.VMOVUPS(square, at(squares, i))
		s.VSQRTPS(square, square)
		next := s.load(at(w, i))
		s.VFNMADD231PS(rate, s.div(mean, s.add(square, epsilon)), next)
		s.VMOVUPS(next, at(w, i))
	})
}

// rowsAhead is how far rowSteps prefetches: enough to cover the wait for memory.
const rowsAhead = 12

// rowSteps takes n columns, at least one vector, in whole vectors, and then
// those that the mask at tail selects.
func (a *asm) rowSteps() {
	scalar := func(name string) reg.Register { return a.Load(a.Param(name), a.XMM()) }
	w := a.arg("w")
	data := a.arg("data")
	order := a.arg("order")
	count := a.arg("count")
	size := a.bytesArg("width")
	rate := scalar("rate")
	interceptRate := scalar("interceptRate")
	intercept := a.XMM()
	sse := a.XMM()
	a.VMOVSD(op.Mem{Base: a.arg("intercept")}, intercept)
	a.VXORPD(sse, sse, sse)
	loadTail := a.maskedLoader(a.load(op.Mem{Base: a.arg("tail")}))
	r := a.counter()
	a.loop(r, 1, count, func() {
		x := a.record(data, order, r, size)
		later := a.copyOf(r)
		a.ADDQ(op.U8(rowsAhead), later)
		a.CMPQ(later, count)
		a.CMOVQGE(r, later)
		next := a.record(data, order, later, size)
		end := a.bytesArg("n")

		tail := loadTail(at(x, end))
		sums := [chains]vec{a.zero(), a.zero(), a.zero(), a.mul(tail, at(w, end))}
		a.eachChained(func(i reg.Register, c int) {
			a.VFMADD231PD(at(w, i).Offset(c*a.width), a.load(at(x, i).Offset(c*a.width)), sums[c])
		})
		residual, weighted := a.XMM(), a.XMM()
		a.VMOVSD(at(x, size).Offset(-16), residual)
		a.VSUBSD(intercept, residual, residual)
		a.VSUBSD(a.fold(a.VADDPD, a.add(a.add(sums[0], sums[1]), a.add(sums[2], sums[3]))), residual, residual)
		a.VMULSD(at(x, size).Offset(-8), residual, weighted)
		a.VFMADD231SD(weighted, residual, sse)
		a.VFMADD231SD(weighted, interceptRate, intercept)
		a.VMULSD(rate, weighted, weighted)
		step := a.fill(weighted)

		update := func(x vec, i reg.Register) {
			a.PREFETCHT0(at(next, i))
			a.VFMADD213PD(at(w, i), step, x)
			a.VMOVUPD(x, at(w, i))
		}
		a.each(func(i reg.Register) { update(a.load(at(x, i)), i) })
		update(tail, end)
		a.PREFETCHT0(at(next, size).Offset(-8))
	})
	a.VMOVSD(intercept, op.Mem{Base: a.arg("intercept")})
	a.Store(sse, a.Return("sse"))
}

// maskedLoader returns a load of the float64 lanes that are set in mask, which
// the last is not. The others are 0, and their memory is not touched.
func (a *asm) maskedLoader(mask vec) func(op.Mem) vec {
	k := a.K()
	if a.width == avx512 {
		a.VPMOVQ2M(mask, k)
	}
	return func(m op.Mem) vec {
		v := a.vector()
		switch a.width {
		case avx512:
			a.VMOVUPD_Z(m, k, v)
		case avx2:
			a.VMASKMOVPD(m, mask, v)
		case neon:
			first := a.GP64()
			none := a.label("none")
			a.VXORPD(v, v, v)
			a.VMOVQ(mask, first)
			a.TESTQ(first, first)
			a.JZ(none)
			a.VMOVSD(m, v)
			a.place(none)
		}
		return v
	}
}
