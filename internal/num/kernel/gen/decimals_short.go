package main

import (
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// shortDecimals is a first try, for the commonest column: every cell is a sign and
// at most eight more bytes, with no exponent. Such a cell fits one lane, and its
// value is one exact division of whole numbers.
// It counts the cells that are not plain, and gives up on all at the first long one.
func (a *asm) shortDecimals() {
	dst := a.arg("dst")
	shapes := a.arg("shapes")
	n := a.arg("n")
	failed := a.label("failed")
	a.gatherCells(dst, shapes, n, failed)

	const each = 0x0101010101010101
	w := words{a, map[uint64]op.Mem{}}
	point := a.do(a.VPSUBB, a.spread(a.VPBROADCASTB, "point"), w.constant(each*'0'))
	zero := a.zero()
	ones := w.constant(math.MaxUint64)
	failures := a.zero()
	a.each(func(i reg.Register) {
		shape := a.load(at(shapes, i))
		negative := w.where(a.VPCMPEQQ, a.do(a.VPSRLQ, shape, op.U8(32)), w.constant('-'))
		length := a.do(a.VPADDQ, a.do(a.VPADDQ, negative, ones), a.do(a.VANDPD, shape, w.constant(math.MaxUint32)))
		outside := a.do(a.VPSRLVQ, ones, a.do(a.VPSLLQ, length, op.U8(3)))
		digits := a.do(a.VANDNPD, outside, a.do(a.VPSUBB, a.load(at(dst, i)), w.constant(each*'0')))

		a.Comment("Close the gap that the first point leaves.")
		points := w.sameBytes(digits, point)
		none := w.where(a.VPCMPEQQ, points, zero)
		mark := a.do(a.VANDPD, points, w.constant(each<<7))
		upToPoint := a.do(a.VANDNPD, none, a.do(a.VXORPD, a.do(a.VPADDQ, mark, ones), mark))
		moved := a.do(a.VXORPD, digits, a.do(a.VPSLLQ, digits, op.U8(8)))
		digits = a.do(a.VXORPD, digits, a.do(a.VANDPD, moved, upToPoint))

		a.Comment("A plain cell is left with only digits, at least one, in eight bytes.")
		plain := w.where(a.VPCMPEQQ, a.do(a.VPSUBUSB, digits, w.constant(each*9)), zero)
		a.VANDPD(w.where(a.VPCMPGTQ, a.do(a.VPSUBQ, length, none), w.constant(1)), plain, plain)
		flawed := a.do(a.VORPD, a.do(a.VXORPD, plain, ones), w.where(a.VPCMPGTQ, length, w.constant(8)))
		a.VPSUBQ(flawed, failures, failures)

		a.Comment("A digit 1 in the place of the point, or else in the last, spells the divisor.")
		divisor := a.do(a.VORPD, a.do(a.VPSRLQ, mark, op.U8(7)), a.do(a.VANDPD, none, w.constant(1<<56)))
		value := a.do(a.VDIVPD, w.number(digits), w.number(divisor))
		a.VMOVUPD(a.do(a.VORPD, a.do(a.VORPD, value, a.do(a.VPSLLQ, negative, op.U8(63))), flawed), at(dst, i))
	})
	a.VMOVQ(a.fold(a.VPADDQ, failures), n)
	a.place(failed)
	a.Store(n, a.Return("failed"))
}

// gatherCells stores each cell's last eight bytes, and its shape: one more than its length, and its first byte.
func (a *asm) gatherCells(lastBytes, shapes, n reg.GPVirtual, tooLong op.LabelRef) {
	const unrolled = 4
	text := a.arg("text")
	ends := a.arg("ends")
	rows := a.arg("rows")
	i := a.counter()
	a.loop(i, unrolled, n, func() {
		for k := range unrolled {
			start := a.GP64()
			end := a.GP64()
			bytes := a.GP64()
			a.MOVL(op.Mem{Base: rows, Index: i, Scale: 4, Disp: 4 * k}, end.As32())
			a.locateCell(text, ends, end, start, end)
			a.MOVQ(at(text, end).Offset(-8), bytes)
			a.MOVQ(bytes, op.Mem{Base: lastBytes, Index: i, Scale: 8, Disp: 8 * k})
			a.MOVBQZX(at(text, start).Offset(1), bytes)
			a.SUBQ(start, end)
			a.CMPQ(end, op.U8(10))
			a.JGT(tooLong)
			a.SHLQ(op.U8(32), bytes)
			a.ORQ(bytes, end)
			a.MOVQ(end, op.Mem{Base: shapes, Index: i, Scale: 8, Disp: 8 * k})
		}
	})
}

// locateCell loads the ends on either side of a row's cell. The rows lie too far apart
// for the processor to foresee them, so it also prefetches what the next columns will need.
func (a *asm) locateCell(text, ends, row, start, end reg.GPVirtual) {
	a.PREFETCHT0(op.Mem{Base: ends, Index: row, Scale: 4, Disp: cacheLine})
	a.MOVL(op.Mem{Base: ends, Index: row, Scale: 4}, start.As32())
	a.MOVL(op.Mem{Base: ends, Index: row, Scale: 4, Disp: 4}, end.As32())
	a.PREFETCHT0(at(text, end).Offset(cacheLine))
}

// words writes arithmetic on 64-bit lanes of text.
type words struct {
	*asm
	constants map[uint64]op.Mem
}

// constant loads a lane's bits where they are used, which costs less than a register.
func (w words) constant(bits uint64) vec {
	if w.width == neon {
		return w.broadcast(bits)
	}
	if _, known := w.constants[bits]; !known {
		w.constants[bits] = w.ConstData(string(w.label("word")), op.U64(bits))
	}
	return w.fill(w.constants[bits])
}

// where returns all ones in the lanes for which a comparison of x with y holds.
func (w words) where(compare func(...op.Op), x, y vec) vec {
	return w.compared(compare, w.VPMOVM2Q, x, y)
}

func (w words) sameBytes(x, y vec) vec { return w.compared(w.VPCMPEQB, w.VPMOVM2B, x, y) }

func (w words) compared(compare func(...op.Op), widen func(mask, v op.Op), x, y vec) vec {
	if w.width < avx512 {
		return w.do(compare, x, y)
	}
	mask := w.K()
	v := w.vector()
	compare(y, x, mask)
	widen(mask, v)
	return v
}

// number returns the float64 that the eight digits in each lane spell.
func (w words) number(digits vec) vec {
	fours := w.do(w.VPMADDWD, w.do(w.VPMADDUBSW, digits, w.constant(0x010a010a010a010a)), w.constant(0x0001006400010064))
	whole := w.do(w.VPADDQ, w.do(w.VPMULUDQ, fours, w.constant(1e4)), w.do(w.VPSRLQ, fours, op.U8(32)))
	magic := w.constant(twoTo52)
	return w.sub(w.do(w.VORPD, whole, magic), magic)
}
