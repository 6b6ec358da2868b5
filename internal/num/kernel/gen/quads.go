package main

import (
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["quads"] = func(a *asm) {
		a.simd("gatherQuads", "func(sums, values *float64, rows *int32, weights *float64, n, width int)", a.gatherQuads)
		a.simd("scatterQuads", "func(sums, means, values *float64, rows *int32, weights *float64, n, width int)", a.scatterQuads)
	}
}

const quadBytes = 32

// quad is four float64 values: one vector, or two on NEON.
type quad []vec

// eachPart runs body for each vector of a quad, with its address in an array.
func (a *asm) eachPart(array, offset reg.Register, body func(part int, address op.Mem)) {
	for part := range quadBytes / a.width {
		body(part, at(array, offset).Offset(part*a.width))
	}
}

func (a *asm) zeroQuad() (q quad) {
	for range quadBytes / a.width {
		q = append(q, a.zero())
	}
	return q
}

// quadOffset returns the offset of the quad that an int32 in memory picks.
func (a *asm) quadOffset(index op.Mem) reg.GPVirtual {
	offset := a.GP64()
	a.MOVL(index, offset.As32())
	a.SHLQ(op.U8(5), offset)
	return offset
}

// quadRow is a row of indices.
type quadRow struct{ start, width reg.GPVirtual }

// eachQuadRow runs body with each row, and its weight in every lane.
func (a *asm) eachQuadRow(body func(row quadRow, weight vec)) {
	row := quadRow{a.arg("rows"), a.arg("width")}
	weights := a.arg("weights")
	n := a.arg("n")
	r := a.counter()
	a.loop(r, 1, n, func() {
		body(row, a.fill(op.Mem{Base: weights, Index: r, Scale: 8}))
		a.LEAQ(op.Mem{Base: row.start, Index: row.width, Scale: 4}, row.start)
	})
}

// eachLater runs body with the offset for each of a row's indices but the first.
func (a *asm) eachLater(row quadRow, body func(offset reg.Register)) {
	k := a.counter()
	a.ADDQ(op.I32(1), k)
	a.loop(k, 1, row.width, func() { body(a.quadOffset(op.Mem{Base: row.start, Index: k, Scale: 4})) })
}

// sumLater returns the sum of the values that a row's later indices pick.
func (a *asm) sumLater(row quadRow, values reg.Register) quad {
	sum := a.zeroQuad()
	a.eachLater(row, func(offset reg.Register) {
		a.eachPart(values, offset, func(part int, value op.Mem) { a.VADDPD(value, sum[part], sum[part]) })
	})
	return sum
}

func (a *asm) gatherQuads() {
	sums, values := a.arg("sums"), a.arg("values")
	a.eachQuadRow(func(row quadRow, weight vec) {
		sum := a.sumLater(row, values)
		a.eachPart(sums, a.quadOffset(op.Mem{Base: row.start}), func(part int, total op.Mem) {
			a.VMOVUPD(a.add(a.mul(sum[part], weight), total), total)
		})
	})
}

func (a *asm) scatterQuads() {
	sums, values := a.arg("sums"), a.arg("values")
	means := a.arg("means")
	a.eachQuadRow(func(row quadRow, weight vec) {
		deviation := a.sumLater(row, values)
		a.eachPart(means, a.quadOffset(op.Mem{Base: row.start}), func(part int, mean op.Mem) {
			deviation[part] = a.mul(a.sub(deviation[part], mean), weight)
		})
		a.eachLater(row, func(offset reg.Register) {
			a.eachPart(sums, offset, func(part int, total op.Mem) { a.VMOVUPD(a.add(deviation[part], total), total) })
		})
	})
}
