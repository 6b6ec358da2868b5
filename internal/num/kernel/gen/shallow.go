package main

import (
	"math/bits"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["shallow"] = func(a *asm) {
		s := a.singles()
		a.both("spread", "func(columns, data *float32, order *int32, rows, width int)", s.spread)
		a.both("shallow", "func(sums, columns, hidden, w *float32, vectors, inputs, units, curve int) (sse float32)", s.shallow)
		a.both("totals", "func(dst, sums *float32, n int, add bool)", s.totals)
	}
}

// spread turns records into vectors of rows: for each vector's worth of rows, a
// vector for each of a record's values. Lanes past the last row are 0.
func (s singles) spread() {
	columns := s.arg("columns")
	data := s.arg("data")
	order := s.arg("order")
	size := s.bytesArg("width")
	r := s.counter()
	rows := s.arg("rows")
	zero := s.zero()
	next, done := s.label("next"), s.label("done")
	s.place(next)
	end := s.copyOf(columns)
	s.loop(s.counter(), 4, size, func() {
		s.VMOVUPS(zero, op.Mem{Base: end})
		s.ADDQ(op.U8(s.width), end)
	})
	lane := s.counter()
	s.loop(lane, 4, op.I32(s.width), func() {
		record := s.record(data, order, r, size)
		to := s.copyOf(columns)
		i := s.counter()
		value := s.GP32()
		s.loop(i, 4, size, func() {
			s.MOVL(at(record, i), value)
			s.MOVL(value, at(to, lane))
			s.ADDQ(op.U8(s.width), to)
		})
		s.ADDQ(op.U8(1), r)
		s.CMPQ(r, rows)
		s.JEQ(done)
	})
	s.MOVQ(end, columns)
	s.JMP(next)
	s.place(done)
}

// shallow takes vectors of rows forward and back. It adds to a vector of sums
// for each parameter.
func (s singles) shallow() {
	columns := s.arg("columns")
	units := s.arg("units")
	sse := s.zero()
	// In w, and in sums, a layer's biases come before its weights.
	output := s.arg("inputs")
	s.IMULQ(units, output)
	s.ADDQ(units, output)
	s.loop(s.counter(), 1, s.arg("vectors"), func() {
		delta, next := s.shallowForward(columns, units, output, sse)
		s.shallowBack(columns, units, output, delta)
		s.MOVQ(next, columns)
	})
	s.Store(s.total(sse), s.Return("sse"))
}

// weight returns parameter k + offset in every lane.
func (s singles) weight(k reg.GPVirtual, offset int) vec {
	return s.fill(op.Mem{Base: s.arg("w"), Index: k, Scale: 4, Disp: 4 * offset})
}

// accumulate updates that parameter's vector of sums.
func (s singles) accumulate(k reg.GPVirtual, offset int, update func(sum vec)) {
	address := s.copyOf(k)
	s.SHLQ(op.U8(bits.TrailingZeros(uint(s.width))), address) // times the width
	m := at(s.arg("sums"), address).Offset(offset * s.width)
	sum := s.load(m)
	update(sum)
	s.VMOVUPS(sum, m)
}

// eachInput runs body with each input, and the place of its weight in unit j.
func (s singles) eachInput(columns, units, output, j reg.GPVirtual, body func(x op.Mem, k reg.GPVirtual)) (end reg.GPVirtual) {
	x := s.copyOf(columns)
	k := s.copyOf(j)
	top := s.label("input")
	s.ADDQ(units, k)
	s.place(top)
	body(op.Mem{Base: x}, k)
	s.ADDQ(op.U8(s.width), x)
	s.ADDQ(units, k)
	s.CMPQ(k, output)
	s.JLT(top)
	return x
}

// eachUnit runs body with each unit's number, the place of its output weight
// less 1, and the address of its value and slope.
func (s singles) eachUnit(units, output reg.GPVirtual, body func(j, k reg.GPVirtual, value, slope op.Mem)) {
	j := s.counter()
	k := s.copyOf(output)
	hidden := s.arg("hidden")
	s.loop(j, 1, units, func() {
		body(j, k, op.Mem{Base: hidden}, op.Mem{Base: hidden, Disp: s.width})
		s.ADDQ(op.I32(2*s.width), hidden)
		s.ADDQ(op.U8(1), k)
	})
}

// shallowForward returns weight·(ŷ − y), and the address of the next vector of rows.
func (s singles) shallowForward(columns, units, output reg.GPVirtual, sse vec) (delta vec, next reg.GPVirtual) {
	residual := s.weight(output, 0)
	s.eachUnit(units, output, func(j, k reg.GPVirtual, value, slope op.Mem) {
		x := s.weight(j, 0)
		next = s.eachInput(columns, units, output, j, func(input op.Mem, k reg.GPVirtual) { s.VFMADD231PS(input, s.weight(k, 0), x) })
		weight := s.weight(k, 1)
		s.onCurve(x, func(v, d vec) {
			s.VFMADD231PS(v, weight, residual)
			s.VMOVUPS(v, value)
			s.VMOVUPS(s.mul(d, weight), slope)
		})
	})
	residual = s.sub(residual, op.Mem{Base: next})
	delta = s.mul(residual, op.Mem{Base: next, Disp: s.width})
	s.ADDQ(op.I32(2*s.width), next)
	s.VFMADD231PS(delta, residual, sse)
	return delta, next
}

// onCurve passes on the value and the slope at x of the curve that the argument names.
func (s singles) onCurve(x vec, use func(value, slope vec)) {
	identity := func(x vec) (value, slope vec) { return x, s.constant(1) }
	curve := s.arg("curve")
	done := s.label("curved")
	for number, f := range []func(vec) (vec, vec){identity, s.relu, s.sigmoid, s.tanh, s.silu} {
		other := s.label("other")
		s.CMPQ(curve, op.U8(number))
		s.JGT(other)
		use(f(x))
		s.JMP(done)
		s.place(other)
	}
	s.place(done)
}

func (s singles) shallowBack(columns, units, output reg.GPVirtual, delta vec) {
	s.accumulate(output, 0, func(sum vec) { s.VADDPS(delta, sum, sum) })
	s.eachUnit(units, output, func(j, k reg.GPVirtual, value, slope op.Mem) {
		s.accumulate(k, 1, func(sum vec) { s.VFMADD231PS(value, delta, sum) })
		own := s.mul(delta, slope)
		s.accumulate(j, 0, func(sum vec) { s.VADDPS(own, sum, sum) })
		s.eachInput(columns, units, output, j, func(input op.Mem, k reg.GPVirtual) {
			s.accumulate(k, 0, func(sum vec) { s.VFMADD231PS(input, own, sum) })
		})
	})
}

// totals stores or adds the total of each of n vectors of sums, and clears them.
func (s singles) totals() {
	dst := s.arg("dst")
	sums := s.arg("sums")
	zero := s.zero()
	s.each(func(i reg.Register) {
		total := s.sideBySide(s.width/4, 0, func(k int) vec {
			m := op.Mem{Base: sums, Disp: k * s.width}
			sum := s.load(m)
			s.VMOVUPS(zero, m)
			return sum
		})
		s.when("add", func() { s.VADDPS(at(dst, i), total, total) })
		s.VMOVUPS(total, at(dst, i))
		s.ADDQ(op.I32(s.width/4*s.width), sums)
	})
}

// sideBySide folds count vectors into one, each of whose lanes holds a part of
// one vector's total. With as many vectors as lanes, they are the totals, in order.
func (s singles) sideBySide(count, first int, vector func(k int) vec) vec {
	if count == 1 {
		return vector(first)
	}
	x := s.sideBySide(count/2, first, vector)
	y := s.sideBySide(count/2, first+count/2, vector)
	low, high := s.vector(), s.vector()
	switch {
	case count == 2:
		low, high = s.do(s.VUNPCKLPS, x, y), s.do(s.VUNPCKHPS, x, y)
	case count == 4:
		low, high = s.do(s.VUNPCKLPD, x, y), s.do(s.VUNPCKHPD, x, y)
	case s.width == avx2:
		s.VPERM2F128(op.U8(0x20), y, x, low)
		s.VPERM2F128(op.U8(0x31), y, x, high)
	default:
		s.VSHUFF32X4(op.U8(0b10_00_10_00), y, x, low)
		s.VSHUFF32X4(op.U8(0b11_01_11_01), y, x, high)
	}
	return s.add(low, high)
}
