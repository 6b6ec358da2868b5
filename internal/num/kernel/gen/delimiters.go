package main

import (
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const marksSize = 24 // bytes of a kernel.Marks

func init() {
	units["delimiters"] = func(a *asm) {
		a.both("classify", "func(marks *uint64, text *byte, n int, separator uint64)", a.classify)
		a.both("ends", "func(dst *uint32, room int, marks *uint64, n int, first uint64) (ends, breaks, marked int)", a.ends)
	}
}

func (a *asm) broadcastByte(c byte) vec { return a.broadcast(0x0101010101010101 * uint64(c)) }

// spread fills a vector with the low part of an argument, by an instruction such as VPBROADCASTB.
func (a *asm) spread(instruction func(...op.Op), name string) vec {
	x := a.XMM()
	v := a.vector()
	a.VMOVQ(a.arg(name), x)
	instruction(x, v)
	return v
}

// equalBits returns a bit for each of the 64 bytes in text that equals c.
func (a *asm) equalBits(text []vec, c vec) reg.GPVirtual {
	bits := a.GP64()
	switch a.width {
	case avx512:
		k := a.K()
		a.VPCMPEQB(text[0], c, k)
		a.KMOVQ(k, bits)
	case avx2:
		upper := a.GP64()
		a.VPMOVMSKB(a.do(a.VPCMPEQB, text[0], c), bits.As32())
		a.VPMOVMSKB(a.do(a.VPCMPEQB, text[1], c), upper.As32())
		a.SHLQ(op.U8(32), upper)
		a.ORQ(upper, bits)
	case neon: // Each of eight bytes keeps its own bit, and three rounds of pairwise sums gather them.
		places := a.broadcast(0x8040201008040201)
		equal := func(k int) vec { return a.do(a.VANDPS, a.do(a.VPCMPEQB, text[k], c), places) }
		pairSums := func(x, y vec) vec { return a.native("ADDP", y, x) }
		nibbles := pairSums(pairSums(equal(0), equal(1)), pairSums(equal(2), equal(3)))
		a.VMOVQ(pairSums(nibbles, nibbles), bits)
	}
	return bits
}

func (a *asm) classify() {
	marks := a.arg("marks")
	text := a.arg("text")
	n := a.arg("n")
	separator := a.spread(a.VPBROADCASTB, "separator")
	feed := a.broadcastByte('\n')
	carriage := a.broadcastByte('\r')
	quote := a.broadcastByte('"')
	a.loop(a.counter(), 1, n, func() {
		var v []vec
		for offset := 0; offset < 64; offset += a.width {
			v = append(v, a.load(op.Mem{Base: text, Disp: offset}))
		}
		ends, breaks := a.equalBits(v, separator), a.equalBits(v, feed)
		a.ORQ(a.equalBits(v, carriage), breaks)
		a.ORQ(breaks, ends)
		for field, bits := range []reg.GPVirtual{ends, breaks, a.equalBits(v, quote)} {
			a.MOVQ(bits, op.Mem{Base: marks, Disp: 8 * field})
		}
		a.ADDQ(op.U8(64), text)
		a.ADDQ(op.U8(marksSize), marks)
	})
}

func (a *asm) ends() {
	dst := a.arg("dst")
	room := a.arg("room")
	marks := a.arg("marks")
	n := a.arg("n")
	ends := a.counter()
	breaks := a.counter()
	marked := a.counter()
	store := a.endsByBits
	if a.width == avx512 {
		store = a.endsByCompress
	}
	storeEnds := store(dst, ends)
	full := a.label("full")
	a.loop(marked, 1, n, func() {
		a.CMPQ(ends, room)
		a.JGT(full)
		storeEnds(op.Mem{Base: marks})
		count := a.GP64()
		a.POPCNTQ(op.Mem{Base: marks, Disp: 8}, count)
		a.ADDQ(count, breaks)
		a.ADDQ(op.U8(marksSize), marks)
	})
	a.place(full)
	a.Store(ends, a.Return("ends"))
	a.Store(breaks, a.Return("breaks"))
	a.Store(marked, a.Return("marked"))
}

// endsByBits stores twelve positions whether or not there are so many, which
// costs less than a mispredicted branch.
func (a *asm) endsByBits(dst, ends reg.GPVirtual) func(op.Mem) {
	const unrolled = 12
	first := a.arg("first")
	return func(word op.Mem) {
		bits := a.GP64()
		next := a.copyOf(ends)
		position := a.GP64()
		a.MOVQ(word, bits)
		a.POPCNTQ(bits, position)
		a.ADDQ(position, ends)
		a.loop(next, unrolled, ends, func() {
			for k := range unrolled {
				a.TZCNTQ(bits, position)
				a.BLSRQ(bits, bits)
				a.ADDL(first.As32(), position.As32())
				a.MOVL(position.As32(), op.Mem{Base: dst, Index: next, Scale: 4, Disp: 4 * k})
			}
		})
		a.ADDQ(op.U8(64), first)
	}
}

func (a *asm) endsByCompress(dst, ends reg.GPVirtual) func(op.Mem) {
	counting := a.table("counting")
	for k := range 16 {
		a.AppendDatum(op.U32(k))
	}
	positions := a.do(a.VPADDD, a.spread(a.VPBROADCASTD, "first"), counting)
	step := a.broadcast(16<<32 | 16)
	return func(word op.Mem) {
		for quarter := range 4 {
			bits := a.GP64()
			k := a.K()
			packed := a.ZMM()
			a.MOVWLZX(word.Offset(2*quarter), bits.As32())
			a.KMOVW(word.Offset(2*quarter), k)
			a.VPCOMPRESSD_Z(positions, k, packed)
			a.VMOVUPD(packed, op.Mem{Base: dst, Index: ends, Scale: 4})
			a.POPCNTL(bits.As32(), bits.As32())
			a.ADDQ(bits, ends)
			a.VPADDD(step, positions, positions)
		}
	}
}
