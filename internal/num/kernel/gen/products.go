package main

import (
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The shape of a tile, with its height by vector width. These agree with package kernel.
const tileWidth = 4

var (
	tileHeights   = map[int]int{neon: 6, avx2: 3, avx512: 6}
	tileHeightsDD = map[int]int{neon: 3, avx2: 1, avx512: 3}
)

func init() {
	const tile = "func(sumsHi, sumsLo *float64, sumsStride int, x, y *float64, stride, n int"
	units["products"] = func(a *asm) {
		a.both("products", tile+")", func() { a.products(tileHeights[a.width]) })
		a.function(avx512, "productsLow", tile+")", func() { a.products(2) })
		a.both("productsDD", tile+", normsX, normsY *float64)", a.productsDD)
		const scattered = "sumsStride int, cell *int32, x *float64, n int, y *float64, stride, columns int)"
		a.simd("scatter", "func(sumsHi, sumsLo *float64, "+scattered, func() {
			sums := a.pairArg("sums")
			a.scatter(func(x, y vec, i reg.GPVirtual) {
				a.storePair(a.addPairs(a.loadPair(sums, i), a.twoProduct(x, y)), sums, i)
			})
		})
		a.simd("scatterRough", "func(sums *float64, "+scattered, func() {
			sums := a.arg("sums")
			a.scatter(func(x, y vec, i reg.GPVirtual) {
				sum := a.load(at(sums, i))
				a.VFMADD231PD(x, y, sum)
				a.VMOVUPD(sum, at(sums, i))
			})
		})
	}
}

// columns walks down adjacent columns of a panel. One pointer reaches three.
type columns struct {
	bases  []reg.GPVirtual
	stride reg.GPVirtual
}

func (a *asm) columnsFrom(first, stride reg.GPVirtual, count int) columns {
	c := columns{[]reg.GPVirtual{first}, stride}
	for len(c.bases)*3 < count {
		next := a.GP64()
		a.LEAQ(op.Mem{Base: c.bases[len(c.bases)-1], Index: stride, Scale: 2}, next)
		a.ADDQ(stride, next)
		c.bases = append(c.bases, next)
	}
	return c
}

func (c columns) at(j int) op.Mem {
	if j%3 == 0 {
		return op.Mem{Base: c.bases[j/3]}
	}
	return op.Mem{Base: c.bases[j/3], Index: c.stride, Scale: uint8(j % 3)}
}

func (a *asm) advance(c columns, bytes int) {
	for _, base := range c.bases {
		a.ADDQ(op.I32(bytes), base)
	}
}

// sweep runs step on each pair of vectors of a tile, down all n rows.
func (a *asm) sweep(height int, step func(i, j int, x, y vec)) {
	stride := a.bytesArg("stride")
	xs := a.columnsFrom(a.arg("x"), stride, height)
	ys := a.columnsFrom(a.arg("y"), stride, tileWidth)
	a.each(func(reg.Register) {
		x := make([]vec, height)
		for i := range x {
			x[i] = a.load(xs.at(i))
		}
		for j := range tileWidth {
			y := a.load(ys.at(j))
			for i := range x {
				step(i, j, x[i], y)
			}
		}
		a.advance(xs, a.width)
		a.advance(ys, a.width)
	})
}

// laneSums returns the totals of four vectors, side by side in SIMD vectors.
func (a *asm) laneSums(v [tileWidth]vec) []vec {
	interleave := func(x, y vec) vec {
		return a.halve(a.VADDPD, a.add(a.do(a.VUNPCKLPD, x, y), a.do(a.VUNPCKHPD, x, y)))
	}
	left, right := interleave(v[0], v[1]), interleave(v[2], v[3])
	if a.width == neon {
		return []vec{left, right}
	}
	lower, upper := a.YMM(), a.YMM()
	if a.width == avx512 {
		a.VSHUFF64X2(op.U8(0b00), right, left, lower)
		a.VSHUFF64X2(op.U8(0b11), right, left, upper)
	} else {
		a.VPERM2F128(op.U8(0x20), right, left, lower)
		a.VPERM2F128(op.U8(0x31), right, left, upper)
	}
	return []vec{a.add(lower, upper)}
}

// addRows adds each row of a finished tile to the sums.
func (a *asm) addRows(rows [][]pair) {
	sums := a.pairArg("sums")
	stride := a.bytesArg("sumsStride")
	i := a.counter()
	a.width = a.simdWidth
	a.SUBQ(op.U8(8*tileWidth), stride) // from the end of a row to the start of the next
	for _, row := range rows {
		for _, part := range row {
			if part.lo == nil {
				part.lo = a.zero()
			}
			a.storePair(a.addPairs(a.loadPair(sums, i), part), sums, i)
			a.ADDQ(op.U8(a.width), i)
		}
		a.ADDQ(stride, i)
	}
}

func (a *asm) products(height int) {
	sums := make([][tileWidth]vec, height)
	for i := range sums {
		sums[i] = [tileWidth]vec{a.zero(), a.zero(), a.zero(), a.zero()}
	}
	a.sweep(len(sums), func(i, j int, x, y vec) { a.VFMADD231PD(x, y, sums[i][j]) })
	rows := make([][]pair, len(sums))
	for i := range rows {
		for _, total := range a.laneSums(sums[i]) {
			rows[i] = append(rows[i], pair{hi: total})
		}
	}
	a.addRows(rows)
}

func (a *asm) productsDD() {
	height := tileHeightsDD[a.width]
	normsX, normsY := a.arg("normsX"), a.arg("normsY")
	start := func(i, j int) vec {
		return a.mul(a.fill(op.Mem{Base: normsX, Disp: 8 * i}), a.fill(op.Mem{Base: normsY, Disp: 8 * j}))
	}
	sums, lost := make([][tileWidth]vec, height), make([][tileWidth]vec, height)
	for i := range sums {
		for j := range tileWidth {
			sums[i][j] = start(i, j)
			lost[i][j] = a.zero()
		}
	}
	a.sweep(height, func(i, j int, x, y vec) {
		e := a.clone(sums[i][j])
		a.VFMADD231PD(x, y, sums[i][j])
		a.VSUBPD(sums[i][j], e, e)
		a.VFMADD231PD(x, y, e)
		a.VADDPD(e, lost[i][j], lost[i][j])
	})
	rows := make([][]pair, height)
	for i := range rows {
		// The lanes are multiples of one unit and small, so they add exactly.
		for j := range tileWidth {
			a.VSUBPD(start(i, j), sums[i][j], sums[i][j])
		}
		high, low := a.laneSums(sums[i]), a.laneSums(lost[i])
		for k := range high {
			rows[i] = append(rows[i], a.twoSum(high[k], low[k]))
		}
	}
	a.addRows(rows)
}

// scatter calls add for each row's factor x and each vector y of its columns, with the offset of their sums in bytes.
func (a *asm) scatter(add func(x, y vec, i reg.GPVirtual)) {
	sumsStride := a.bytesArg("sumsStride")
	stride := a.bytesArg("stride")
	cell := a.arg("cell")
	x := a.arg("x")
	y := a.arg("y")
	n := a.arg("n")
	width := a.bytesArg("columns")
	r := a.counter()
	a.loop(r, 1, n, func() {
		i := a.GP64()
		end := a.GP64()
		column := a.GP64()
		a.MOVL(op.Mem{Base: cell, Index: r, Scale: 4}, i.As32())
		a.IMULQ(sumsStride, i)
		a.LEAQ(at(i, width), end)
		a.LEAQ(op.Mem{Base: y, Index: r, Scale: 8}, column)
		factor := a.fill(op.Mem{Base: x, Index: r, Scale: 8})
		gatherTwo := func(half reg.Register) {
			a.VMOVSD(op.Mem{Base: column}, half)
			a.VMOVHPD(at(column, stride), half, half)
			a.LEAQ(op.Mem{Base: column, Index: stride, Scale: 2}, column)
		}
		a.loop(i, a.width, end, func() {
			row := a.vector()
			gatherTwo(row.AsX())
			if a.width == avx2 {
				upper := a.XMM()
				gatherTwo(upper)
				a.VINSERTF128(op.U8(1), upper, row, row)
			}
			add(factor, row, i)
		})
	})
}
