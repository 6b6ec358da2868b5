package main

import (
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["short"] = func(a *asm) {
		d := doubles{a, map[uint64]op.Mem{}}
		a.simd("routine", "func(steps *int, count, n int) (poison float64)", d.routine)
		a.simd("reflect", "func(triangle *float64, size int, columns *[]float64, weights, work *float64, n int)", d.reflect)
	}
}

// routine interprets some steps, each of which is an operation and three slices. The cases are in the order of the constants of Op.
func (d doubles) routine() {
	step, end := d.arg("steps"), d.bytesArg("n")
	poison := d.zero()
	checked := func(x vec) vec {
		d.fma(x, x, poison)
		return x
	}
	dst := d.GP64()
	a, b := d.GP64(), d.GP64()
	cases := []func(i reg.GPVirtual) vec{
		func(i reg.GPVirtual) vec { return d.mul(d.load(at(a, i)), at(b, i)) },
		func(i reg.GPVirtual) vec { return d.strictProduct(d.load(at(a, i)), d.load(at(b, i))) },
		func(reg.GPVirtual) vec { return d.fill(op.Mem{Base: a}) },
		func(i reg.GPVirtual) vec { return d.add(d.load(at(a, i)), at(b, i)) },
		func(i reg.GPVirtual) vec { return d.sub(d.load(at(a, i)), at(b, i)) },
		func(i reg.GPVirtual) vec { return d.do(d.VDIVPD, d.load(at(a, i)), at(b, i)) },
		func(i reg.GPVirtual) vec { return checked(d.mul(d.load(at(a, i)), at(b, i))) },
		func(i reg.GPVirtual) vec { return d.exp(d.load(at(a, i))) },
		func(i reg.GPVirtual) vec { return checked(d.logWithEnds(d.load(at(a, i)))) },
	}
	d.loop(d.counter(), 1, d.arg("count"), func() {
		code, done := d.firstOf(step), d.label("done")
		for k, slice := range []reg.GPVirtual{dst, a, b} {
			d.MOVQ(op.Mem{Base: step, Disp: 8 + k*sliceHeader}, slice)
		}
		d.ADDQ(op.U8(8+3*sliceHeader), step)
		for k, result := range cases {
			other := d.label("other")
			d.CMPQ(code, op.U8(k))
			d.JGT(other)
			i := d.counter()
			d.loop(i, d.width, end, func() { d.VMOVUPD(result(i), at(dst, i)) })
			d.JMP(done)
			d.place(other)
		}
		d.ADDQ(op.U8(1), code) // no two labels may share an instruction
		d.place(done)
	})
	zero := d.zero()
	d.result("poison", d.VADDPD, [chains]vec{poison, zero, zero, zero})
}

// strictProduct is x·y, but 0 if either is.
func (d doubles) strictProduct(x, y vec) vec {
	isZero := func(v vec) vec { return d.do(d.VPCMPEQQ, d.do(d.VPADDQ, v, v), d.zero()) } // doubling the bits drops the sign
	return d.do(d.VANDNPD, d.do(d.VORPD, isZero(x), isZero(y)), d.mul(x, y))
}

// logWithEnds is log for 0 and infinity too. It gives NaN for any other number that is not positive and normal.
func (d doubles) logWithEnds(x vec) vec {
	infinity := d.constant(math.Inf(1))
	isZero, isInfinite := d.do(d.VPCMPEQQ, x, d.zero()), d.do(d.VPCMPEQQ, x, infinity)
	outside := d.do(d.VORPD, d.do(d.VPCMPGTQ, d.constant(0x1p-1022), x), d.do(d.VPCMPGTQ, x, infinity))
	inner := d.do(d.VANDNPD, d.do(d.VORPD, isZero, isInfinite), d.do(d.VORPD, d.log(x), outside))
	ends := d.do(d.VORPD, d.do(d.VANDPD, isZero, d.constant(math.Inf(-1))), d.do(d.VANDPD, isInfinite, infinity))
	return d.do(d.VORPD, inner, ends)
}

// reflect weighs the columns into the work, and then takes each into the triangle by one Householder reflection.
func (d doubles) reflect() {
	end, size := d.bytesArg("n"), d.bytesArg("size")
	eachVector := func(body func(i reg.GPVirtual)) {
		i := d.counter()
		d.loop(i, d.width, end, func() { body(i) })
	}
	dot := func(x, y reg.GPVirtual) vec {
		sum := d.zero()
		eachVector(func(i reg.GPVirtual) { d.fma(d.load(at(x, i)), d.load(at(y, i)), sum) })
		return d.fold(d.VADDPD, sum)
	}
	scalar := func(address reg.GPVirtual) vec {
		x := d.XMM()
		d.VMOVDDUP(op.Mem{Base: address}, x)
		return x
	}

	columns, weights := d.arg("columns"), d.arg("weights")
	last := d.arg("work")
	d.loop(d.counter(), 8, size, func() {
		column := d.firstOf(columns)
		eachVector(func(i reg.GPVirtual) { d.VMOVUPD(d.mul(d.load(at(column, i)), at(weights, i)), at(last, i)) })
		d.ADDQ(op.U8(sliceHeader), columns)
		d.ADDQ(end, last)
	})

	own, corner := d.arg("work"), d.arg("triangle")
	column := d.label("column")
	later, next := d.label("later"), d.label("next")
	d.place(column)
	squares := dot(own, own)
	d.jumpIfBelow(squares, 0x1p-1000, next) // too little to reflect without underflow
	diagonal := scalar(corner)
	length := d.XMM()
	d.VSQRTPD(d.add(d.mul(diagonal, diagonal), squares), length)
	d.VMOVSD(length, op.Mem{Base: corner})
	head := d.add(diagonal, length)
	scale := d.mul(length, head)
	other, top := d.copyOf(own), d.copyOf(corner)
	d.place(later)
	d.ADDQ(end, other)
	d.ADDQ(size, top)
	d.CMPQ(other, last)
	d.JEQ(next)
	above := scalar(top)
	multiple := d.do(d.VDIVPD, d.add(d.mul(head, above), dot(own, other)), scale)
	d.VMOVSD(d.sub(d.mul(multiple, head), above), op.Mem{Base: top})
	multiples := d.fill(multiple)
	eachVector(func(i reg.GPVirtual) {
		d.VMOVUPD(d.sub(d.load(at(other, i)), d.mul(multiples, at(own, i))), at(other, i))
	})
	d.JMP(later)
	d.place(next)
	d.ADDQ(size, corner)
	d.ADDQ(op.U8(8), corner)
	d.ADDQ(end, own)
	d.CMPQ(own, last)
	d.JLT(column)
}

// jumpIfBelow goes by the size of the lowest lane, and takes NaN to be large.
func (d doubles) jumpIfBelow(x vec, limit float64, to op.LabelRef) {
	bits, mask := d.GP64(), d.GP64()
	d.VMOVQ(x, bits)
	d.MOVQ(op.U64(math.MaxInt64), mask)
	d.ANDQ(mask, bits)
	d.MOVQ(op.U64(math.Float64bits(limit)), mask)
	d.CMPQ(bits, mask)
	d.JLT(to)
}
