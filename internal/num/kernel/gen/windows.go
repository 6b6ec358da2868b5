package main

import (
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// windowBytes is the size of four float64 values: one AVX2 vector, or two of NEON.
const windowBytes = 32

func init() {
	units["windows"] = func(a *asm) {
		const operands = "stride int, rows *int32, n int, xStarts *int32, x *float64, height int, yStarts *int32, y *float64)"
		a.simd("windowProducts", "func(sums *float64, "+operands, func() {
			sums := a.arg("sums")
			a.windowProducts(func(x, y vec, offset reg.GPVirtual, part int) {
				sum := a.load(at(sums, offset).Offset(part))
				a.VFMADD231PD(x, y, sum)
				a.VMOVUPD(sum, at(sums, offset).Offset(part))
			})
		})
		a.simd("windowProductsDD", "func(sumsHi, sumsLo *float64, "+operands, func() {
			sums := a.pairArg("sums")
			a.windowProducts(func(x, y vec, offset reg.GPVirtual, part int) {
				hi, lo := at(sums.hi, offset).Offset(part), at(sums.lo, offset).Offset(part)
				before := pair{a.load(hi), a.load(lo)}
				sum := a.add(before.hi, a.mul(x, y))
				taken := a.sub(sum, before.hi)
				lost := a.sub(before.hi, a.sub(sum, taken))
				a.VFMSUB231PD(x, y, taken)
				a.VMOVUPD(sum, hi)
				a.VMOVUPD(a.add(a.add(lost, taken), before.lo), lo)
			})
		})
		a.simd("cubics", "func(dst, u *float64, pieces *int32, n int, table *float64)", a.cubics)
	}
}

// wholeAt loads an element of some int32 values that are not negative.
func (a *asm) wholeAt(base, index reg.GPVirtual) reg.GPVirtual {
	r := a.GP64()
	a.MOVL(op.Mem{Base: base, Index: index, Scale: 4}, r.As32())
	return r
}

// windowProducts calls add for each of a row's factors x and each vector y of its window, with the offset of their sums in bytes.
func (a *asm) windowProducts(add func(x, y vec, offset reg.GPVirtual, part int)) {
	stride, height := a.bytesArg("stride"), a.bytesArg("height")
	rows, n := a.arg("rows"), a.arg("n")
	k := a.counter()
	a.loop(k, 1, n, func() {
		row := a.wholeAt(rows, k)
		offset := a.wholeAt(a.arg("xStarts"), row)
		a.IMULQ(stride, offset)
		a.LEAQ(op.Mem{Base: offset, Index: a.wholeAt(a.arg("yStarts"), row), Scale: 8}, offset)
		x := a.copyOf(row)
		a.IMULQ(height, x)
		a.ADDQ(a.arg("x"), x)
		a.SHLQ(op.U8(5), row)
		a.ADDQ(a.arg("y"), row)
		var ys []vec
		for part := 0; part < windowBytes; part += a.width {
			ys = append(ys, a.load(op.Mem{Base: row, Disp: part}))
		}
		i := a.counter()
		a.loop(i, 8, height, func() {
			factor := a.fill(at(x, i))
			for part, y := range ys {
				add(factor, y, offset, part*a.width)
			}
			a.ADDQ(stride, offset)
		})
	})
}

// cubics is Horner's rule for the four cubics of each row's piece.
func (a *asm) cubics() {
	dst, us := a.arg("dst"), a.arg("u")
	pieces, table := a.arg("pieces"), a.arg("table")
	r, n := a.counter(), a.arg("n")
	a.loop(r, 1, n, func() {
		u := a.fill(op.Mem{Base: us, Index: r, Scale: 8})
		piece := a.wholeAt(pieces, r)
		a.SHLQ(op.U8(7), piece)
		a.ADDQ(table, piece)
		for part := 0; part < windowBytes; part += a.width {
			coefficient := func(power int) vec { return a.load(op.Mem{Base: piece, Disp: power*windowBytes + part}) }
			sum := coefficient(3)
			for power := 2; power >= 0; power-- {
				sum = a.add(a.mul(sum, u), coefficient(power))
			}
			a.VMOVUPD(sum, op.Mem{Base: dst, Disp: part})
		}
		a.ADDQ(op.I32(windowBytes), dst)
	})
}
