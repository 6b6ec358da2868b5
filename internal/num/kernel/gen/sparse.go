package main

import (
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// stripVectors agrees with the constant of the same name in package kernel.
const stripVectors = 8

func init() {
	units["sparse"] = func(a *asm) {
		s := a.singles()
		for _, width := range []int{avx2, avx512} {
			a.function(width, "nonzeros", "func(masks *uint64, a *float32, rows, n, stride int)", s.nonzeros)
			a.function(width, "sparse", "func(c, a, b, gate, packed, partial, next *float32, masks *uint64, "+
				"rows, depth, strideC, downA, alongA, strideB int, first, last, add bool)", s.sparse)
		}
	}
}

// nonzeros sets, for each row, a bit for each of its n values that is not 0.
func (s singles) nonzeros() {
	const notEqual = op.U8(4) // or unordered
	masks := s.arg("masks")
	a := s.arg("a")
	zero := s.zero()
	s.eachRow([]reg.GPVirtual{a}, func() {
		mask, shift := s.counter(), s.counter()
		s.each(func(i reg.Register) {
			bits := s.GP64()
			if s.width == avx512 {
				k := s.K()
				s.VCMPPS(notEqual, at(a, i), zero, k)
				s.KMOVW(k, bits.As32())
			} else {
				v := s.vector()
				s.VCMPPS(notEqual, at(a, i), zero, v)
				s.VMOVMSKPS(v, bits.As32())
			}
			s.SHLXQ(shift, bits, bits)
			s.ORQ(bits, mask)
			s.ADDQ(op.U8(s.width/4), shift)
		})
		s.MOVQ(mask, op.Mem{Base: masks})
		s.ADDQ(op.U8(8), masks)
	})
}

// sparse takes one block of b, a strip wide. For each row it adds up the rows
// of the block that its mask selects, from 0 or from the partial sums.
func (s singles) sparse() {
	strip := stripVectors * s.width
	b := s.arg("b")
	packed := s.arg("packed")
	strideB := s.bytesArg("strideB")
	s.loop(s.counter(), 1, s.arg("depth"), func() {
		s.acrossStrip(func(offset int) { s.VMOVUPS(s.load(op.Mem{Base: b, Disp: offset}), op.Mem{Base: packed, Disp: offset}) })
		s.ADDQ(strideB, b)
		s.ADDQ(op.I32(strip), packed)
	})
	row := s.counter()
	a := s.arg("a")
	partial := s.arg("partial")
	next := s.arg("next")
	along := s.bytesArg("alongA")
	s.loop(row, 1, s.arg("rows"), func() {
		for offset := 0; offset < strip; offset += cacheLine {
			s.PREFETCHT1(op.Mem{Base: next, Disp: offset})
		}
		var sums []vec
		s.acrossStrip(func(int) { sums = append(sums, s.zero()) })
		s.unless("first", func() {
			s.acrossStrip(func(offset int) { s.VMOVUPS(op.Mem{Base: partial, Disp: offset}, sums[offset/s.width]) })
		})
		s.addSelected(sums, a, along, op.Mem{Base: s.arg("masks"), Index: row, Scale: 8})
		stored := s.label("stored")
		s.unless("last", func() {
			s.acrossStrip(func(offset int) { s.VMOVUPS(sums[offset/s.width], op.Mem{Base: partial, Disp: offset}) })
			s.JMP(stored)
		})
		s.storeTile([][]vec{sums}, row, s.counter())
		s.place(stored)
		s.ADDQ(s.bytesArg("downA"), a)
		s.ADDQ(s.bytesArg("strideB"), next)
		s.ADDQ(op.I32(strip), partial)
	})
}

func (s singles) addSelected(sums []vec, a, along reg.GPVirtual, selection op.Mem) {
	mask := s.GP64()
	packed := s.arg("packed")
	top := s.label("select")
	done := s.label("selected")
	s.MOVQ(selection, mask)
	s.TESTQ(mask, mask)
	s.JZ(done)
	s.place(top)
	k, b := s.GP64(), s.GP64()
	s.TZCNTQ(mask, k)
	s.IMUL3Q(op.I32(stripVectors*s.width), k, b)
	s.ADDQ(packed, b)
	s.IMULQ(along, k)
	left := s.fill(at(a, k))
	s.acrossStrip(func(offset int) { s.VFMADD231PS(op.Mem{Base: b, Disp: offset}, left, sums[offset/s.width]) })
	s.BLSRQ(mask, mask)
	s.JNE(top)
	s.place(done)
}

func (s singles) acrossStrip(visit func(offset int)) {
	for j := range stripVectors {
		visit(j * s.width)
	}
}
