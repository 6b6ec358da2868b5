package main

import (
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const sliceHeader = 24 // bytes

func init() {
	units["panel"] = func(a *asm) {
		a.simd("transpose", "func(dst *[]float64, columns int, rows *[]float64, n int)", a.transpose)
	}
}

// transpose moves a vector of rows at a time, in blocks of four columns. The
// last block overlaps the one before it, so that no column is left over.
func (a *asm) transpose() {
	rows := a.arg("rows")
	end := a.bytesArg("n")
	last := a.arg("columns")
	a.SUBQ(op.U8(4), last)
	i := a.counter()
	a.loop(i, a.width, end, func() {
		row := make([]reg.GPVirtual, a.width/8)
		for k := range row {
			row[k] = a.GP64()
			a.MOVQ(op.Mem{Base: rows, Disp: k * sliceHeader}, row[k])
		}
		a.ADDQ(op.U8(len(row)*sliceHeader), rows)
		j := a.counter()
		block := a.label("block")
		done := a.label("done")
		a.place(block)
		dst := a.arg("dst")
		header := a.GP64()
		a.LEAQ(op.Mem{Base: j, Index: j, Scale: 2}, header)
		a.LEAQ(op.Mem{Base: dst, Index: header, Scale: 8}, dst)
		a.Comment("Rows are most often laid end to end, so what lies beyond them is read next.")
		for _, r := range row {
			a.PREFETCHT1(op.Mem{Base: r, Index: j, Scale: 8, Disp: 16 << 10})
		}
		for couple := range 2 {
			var two [2]vec // two columns of row k, and of row k+2 in an upper half
			for k := range two {
				two[k] = a.loadHalves(func(half int) op.Mem {
					return op.Mem{Base: row[k+2*half], Index: j, Scale: 8, Disp: 16 * couple}
				})
			}
			for k, unpack := range []func(...op.Op){a.VUNPCKLPD, a.VUNPCKHPD} {
				column := a.GP64()
				a.MOVQ(op.Mem{Base: dst, Disp: (2*couple + k) * sliceHeader}, column)
				a.VMOVUPD(a.do(unpack, two[0], two[1]), at(column, i))
			}
		}
		a.CMPQ(j, last)
		a.JEQ(done)
		a.ADDQ(op.U8(4), j)
		a.CMPQ(j, last)
		a.CMOVQGT(last, j)
		a.JMP(block)
		a.place(done)
	})
}
