package main

import (
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["outer"] = func(a *asm) {
		a.simd("outer", "func(cells, next *[]float64, size int, rows, weights *float64, n, width, padded int)", a.outer)
	}
}

// outer adds each row's outer product to its cell, and meanwhile asks for a later row's cell.
func (a *asm) outer() {
	cells, next := a.arg("cells"), a.arg("next")
	row := a.arg("rows")
	width, padded := a.bytesArg("width"), a.bytesArg("padded")
	r := a.counter()
	a.loop(r, 1, a.arg("n"), func() {
		later, line := a.firstOf(next), a.counter()
		a.loop(line, cacheLine, a.bytesArg("size"), func() { a.PREFETCHT0(at(later, line)) })

		shifts := a.firstOf(cells)
		sums := a.copyOf(shifts)
		a.ADDQ(padded, sums)
		weight := a.fill(op.Mem{Base: a.arg("weights"), Index: r, Scale: 8})
		j := a.counter()
		a.loop(j, windowBytes, width, func() {
			var ys []vec
			for part := 0; part < windowBytes; part += a.width {
				ys = append(ys, a.mul(a.sub(a.load(at(row, j).Offset(part)), at(shifts, j).Offset(part)), weight))
			}
			i := a.copyOf(j)
			a.loop(i, 8, width, func() {
				x := a.sub(a.fill(at(row, i)), a.fill(at(shifts, i)))
				for part, y := range ys {
					address := op.Mem{Base: sums, Disp: part * a.width}
					sum := a.load(address)
					a.VFMADD231PD(x, y, sum)
					a.VMOVUPD(sum, address)
				}
				a.ADDQ(op.I32(windowBytes), sums)
			})
		})
		a.ADDQ(padded, row)
		a.ADDQ(op.U8(sliceHeader), cells)
		a.ADDQ(op.U8(sliceHeader), next)
	})
}

// firstOf returns the address of the first element of the slice at an address.
func (a *asm) firstOf(slice reg.GPVirtual) reg.GPVirtual {
	r := a.GP64()
	a.MOVQ(op.Mem{Base: slice}, r)
	return r
}
