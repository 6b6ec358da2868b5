package main

import (
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These agree with the constants of the same names in package kernel.
const (
	decimalsRun  = 64
	maxPower     = 250
	productError = 0x1p-90
)

func init() {
	units["decimals"] = func(a *asm) {
		a.both("shortDecimals",
			"func(dst *float64, shapes *uint64, text *byte, ends, rows *uint32, n int, point uint64) (failed int)",
			a.shortDecimals)
		a.function(avx2, "decimals",
			"func(dst *float64, text *byte, ends, rows *uint32, n int, point uint64, powers *float64) (failed int)",
			func() {
				column := func() op.Mem { return a.AllocLocal(8 * decimalsRun) }
				d := decimals{asm: a, upper: column(), lower: column(), powerHi: column(), powerLo: column(), sign: column()}
				d.split()
				d.scale()
			})
	}
}

// twoTo52 is the bits of 2⁵², whose last place is 1. To convert an integer, OR it into these bits and subtract 2⁵².
const twoTo52 = 0x4330000000000000

// maxDigits is the most digits in a cell: all but the last eight must be exact in a float64.
const maxDigits = 23

// decimals parses in two loops. The first takes one cell in a vector, and
// splits it into digits, a power of ten and a sign. The second multiplies
// those out, four cells in a vector.
type decimals struct {
	*asm
	upper, lower     op.Mem // each cell's digits, as two and two groups of eight
	powerHi, powerLo op.Mem // NaN for a cell that is not a plain decimal
	sign             op.Mem
}

// split writes the first loop.
func (d decimals) split() {
	// The 32 bytes at ramp+k are zero but for the last k.
	ramp := d.GP64()
	table := d.table("ramp")
	for k := range 8 {
		d.AppendDatum(op.U64(math.MaxUint64 * uint64(k/4)))
	}
	d.LEAQ(table, ramp)
	text := d.arg("text")
	ends := d.arg("ends")
	rows := d.arg("rows")
	powers := d.arg("powers")
	point := d.do(d.VPSUBB, d.spread(d.VPBROADCASTB, "point"), d.broadcastByte('0'))
	zeros, overNine := d.broadcastByte('0'), d.broadcastByte(0x80-10)
	tens := d.broadcast(0x010a010a010a010a)
	hundreds := d.broadcast(0x0001006400010064)
	tenThousands := d.broadcast(0x0001271000012710)

	i := d.counter()
	start := d.GP64()
	end := d.GP64()
	exponent := d.GP64()
	length := d.GP64()
	others := d.GP64()
	scratch := d.GP64()
	slot := func(column op.Mem) op.Mem { return column.Idx(i, 8) }
	signed := d.label("signed")
	mantissa := d.label("mantissa")
	unusual := d.label("unusual")
	failed := d.label("failed")
	next := d.label("next")
	d.loop(i, 1, d.arg("n"), func() {
		d.MOVL(op.Mem{Base: rows, Index: i, Scale: 4}, scratch.As32())
		d.locateCell(text, ends, scratch, start, end) // start is the byte before the cell
		d.XORL(exponent.As32(), exponent.As32())

		d.place(signed)
		d.XORL(scratch.As32(), scratch.As32())
		d.CMPB(at(text, start).Offset(1), op.U8('-'))
		d.SETEQ(scratch.As8())
		d.ADDQ(scratch, start)
		d.MOVQ(scratch, slot(d.sign))

		d.place(mantissa)
		d.LEAQ(op.Mem{Base: end, Disp: -1}, length)
		d.SUBQ(start, length)
		d.CMPQ(length, op.U8(32))
		d.JHI(failed)
		inCell := d.load(at(ramp, length))
		digits := d.do(d.VANDPD, d.do(d.VPSUBB, d.load(at(text, end).Offset(-32)), zeros), inCell)
		d.VPMOVMSKB(d.do(d.VPADDUSB, digits, overNine), others.As32())
		d.VPMOVMSKB(d.do(d.VPCMPEQB, digits, point), scratch.As32())
		d.CMPL(scratch.As32(), others.As32())
		d.JNE(unusual)
		d.BLSRL(others.As32(), scratch.As32())
		d.JNE(failed)

		d.Comment("Close the gap that the point leaves. With no point, all 32 bytes follow it.")
		d.POPCNTL(others.As32(), scratch.As32())
		d.SUBQ(scratch, length)
		d.LZCNTL(others.As32(), others.As32())
		d.LEAQ(op.Mem{Base: length, Disp: -1}, scratch)
		d.CMPQ(scratch, op.U8(maxDigits))
		d.JCC(failed)
		before := d.do(d.VPSUBB, d.load(at(text, end).Offset(-33)), zeros)
		d.VPBLENDVB(d.load(at(ramp, others)), digits, before, digits)
		d.VPAND(at(ramp, length), digits, digits)
		d.VPMADDUBSW(tens, digits, digits)
		d.VPMADDWD(hundreds, digits, digits)
		d.VPACKUSDW(digits, digits, digits)
		d.VPMADDWD(tenThousands, digits, digits)
		lower := d.XMM()
		d.VEXTRACTI128(op.U8(1), digits, lower)
		d.VMOVQ(digits.AsX(), slot(d.upper))
		d.VMOVQ(lower, slot(d.lower))

		d.ANDL(op.U8(31), others.As32())
		d.SUBQ(others, exponent)
		d.ADDQ(exponent, exponent)
		d.VMOVUPD(op.Mem{Base: powers, Index: exponent, Scale: 8}, lower)
		d.VMOVQ(lower, slot(d.powerHi))
		d.VMOVHPD(lower, slot(d.powerLo))
		d.place(next)
	})
	done := d.label("done")
	d.JMP(done)

	d.place(unusual)
	bare := d.label("bare")
	d.MOVBLZX(at(text, end), scratch.As32())
	d.ORL(op.U8(0x20), scratch.As32())
	d.CMPL(scratch.As32(), op.U8('e'))
	d.JEQ(failed) // the exponent is off already
	d.CMPB(at(text, end).Offset(-1), op.U8('"'))
	d.JNE(bare)
	d.Comment("Strip the quotes, if they are the cell's own first and last bytes.")
	d.MOVL(op.Mem{Base: rows, Index: i, Scale: 4}, scratch.As32())
	d.CMPL(op.Mem{Base: ends, Index: scratch, Scale: 4}, start.As32())
	d.JNE(failed)
	d.CMPB(at(text, start).Offset(1), op.U8('"'))
	d.JNE(failed)
	d.INCQ(start)
	d.DECQ(end)
	d.JMP(signed)
	d.place(bare)
	d.exponent(exponent, text, end, others, failed)
	d.JMP(mantissa)

	d.place(failed)
	d.MOVQ(op.U64(math.Float64bits(math.NaN())), scratch)
	d.MOVQ(scratch, slot(d.powerHi))
	d.JMP(next)
	d.place(done)
}

// exponent reads e[±]digits from the end of a cell, and moves end before it.
// The bits of others mark the bytes that are not digits.
func (d decimals) exponent(exponent, text, end, others reg.GPVirtual, failed op.LabelRef) {
	count := others
	c := d.GP64()
	d.LZCNTL(others.As32(), count.As32())
	d.LEAQ(op.Mem{Base: count, Disp: -1}, c)
	d.CMPQ(c, op.U8(3))
	d.JCC(failed)
	d.Comment("Of the last four bytes keep the digits, and join them two by two.")
	d.MOVL(at(text, end).Offset(-4), exponent.As32())
	d.SUBQ(count, end)
	d.IMUL3L(op.I32(-8), count.As32(), count.As32())
	d.SHRXL(count.As32(), exponent.As32(), exponent.As32())
	d.SHLXL(count.As32(), exponent.As32(), exponent.As32())
	d.ANDL(op.U32(0x0f0f0f00), exponent.As32())
	d.IMUL3L(op.U32(10<<8|1), exponent.As32(), exponent.As32())
	d.SHRL(op.U8(8), exponent.As32())
	d.ANDL(op.U32(0x00ff00ff), exponent.As32())
	d.IMUL3L(op.U32(100<<16|1), exponent.As32(), exponent.As32())
	d.SHRL(op.U8(16), exponent.As32())
	unsigned := d.label("unsigned")
	d.CMPQ(exponent, op.U32(maxPower-maxDigits))
	d.JHI(failed)
	d.MOVBLZX(at(text, end).Offset(-1), c.As32())
	d.Comment("'+' and '-' lie on either side of ',', so ',' less the byte is the sign.")
	d.NEGQ(c)
	d.ADDQ(op.U8(','), c)
	d.LEAQ(op.Mem{Base: c, Disp: 1}, count)
	d.TESTQ(op.I32(^2), count)
	d.JNE(unsigned)
	d.IMULQ(c, exponent)
	d.DECQ(end)
	d.place(unsigned)
	d.DECQ(end)
	d.MOVBLZX(at(text, end), c.As32())
	d.ORL(op.U8(0x20), c.As32())
	d.CMPL(c.As32(), op.U8('e'))
	d.JNE(failed)
}

// scale writes the second loop.
func (d decimals) scale() {
	dst := d.arg("dst")
	failed := d.zero()
	magic := d.broadcast(twoTo52)
	hundredMillion := d.broadcast(math.Float64bits(1e8))
	margin := d.broadcast(math.Float64bits(productError))
	low32 := d.broadcast(math.MaxUint32)
	toFloat := func(v vec) vec { return d.sub(d.do(d.VORPD, v, magic), magic) }
	d.each(func(i reg.Register) {
		slot := func(column op.Mem) vec { return d.load(column.Idx(i, 1)) }
		lower := slot(d.lower)
		leading := toFloat(d.do(d.VANDPD, lower, low32))
		last := toFloat(d.do(d.VPSRLQ, lower, op.U8(32)))
		d.VFMADD231PD(toFloat(d.do(d.VPSRLQ, slot(d.upper), op.U8(32))), hundredMillion, leading)

		d.Comment("The digits, exactly: leading·1e8 + last.")
		digits := pair{hi: d.clone(last)}
		d.VFMADD231PD(leading, hundredMillion, digits.hi)
		digits.lo = d.clone(digits.hi)
		d.VFMSUB231PD(leading, hundredMillion, digits.lo)
		d.VADDPD(last, digits.lo, digits.lo)

		d.Comment("The result stands if both ends of its error bound round alike.")
		x := d.mulPairs(digits, pair{slot(d.powerHi), slot(d.powerLo)})
		bound := d.mul(x.hi, margin)
		unsure := d.YMM()
		value := d.add(x.hi, d.add(x.lo, bound))
		const notEqual = 4 // or unordered
		d.VCMPPD(op.U8(notEqual), d.add(x.hi, d.sub(x.lo, bound)), value, unsure)
		d.VPOR(unsure, failed, failed)
		d.VPOR(d.do(d.VPSLLQ, slot(d.sign), op.U8(63)), value, value)
		d.VMOVUPD(d.do(d.VORPD, value, unsure), at(dst, i))
	})
	bits := d.GP64()
	d.VMOVMSKPD(failed, bits.As32())
	d.Store(bits, d.Return("failed"))
}
