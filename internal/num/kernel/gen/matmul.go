package main

import (
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	units["matmul"] = func(a *asm) {
		s := a.singles()
		a.both("matMul", "func(c, a, b, gate *float32, rows, n, depth, strideC, downA, alongA, strideB int, add bool)", s.matMul)
		a.both("matVec", "func(dst, a, x *float32, rows, n, stride int)", s.matVec)
		a.simd("flip", "func(dst, src *float32, rows, n, strideDst, stride int)", s.flip)
	}
}

// matMul covers c with tiles, the largest that fit first. It goes down a strip
// of columns before moving on, so that the strip of b stays in cache.
func (s singles) matMul() {
	column := s.counter()
	tileVectors := map[int][]int{neon: {4}, avx2: {2}, avx512: {4, 1}} // the widths of tiles, by the width of a vector
	for _, vectors := range tileVectors[s.width] {
		s.whileRoom(column, vectors*s.width, s.bytesArg, "n", func() {
			row := s.counter()
			for _, height := range []int{6, 4, 1} {
				s.whileRoom(row, height, s.arg, "rows", func() {
					s.storeTile(s.tile(row, column, height, vectors), row, column)
				})
			}
		})
	}
}

// whileRoom writes: for ; i+step <= the named argument; i += step { body }.
func (s singles) whileRoom(i reg.GPVirtual, step int, load func(string) reg.GPVirtual, name string, body func()) {
	top, done := s.label("next"), s.label("done")
	s.place(top)
	room := load(name)
	s.SUBQ(i, room)
	s.CMPQ(room, op.I32(step))
	s.JLT(done)
	body()
	s.ADDQ(op.I32(step), i)
	s.JMP(top)
	s.place(done)
}

// tile returns a tile of a·b in registers.
func (s singles) tile(row, column reg.GPVirtual, height, vectors int) [][]vec {
	sums := make([][]vec, height)
	for i := range sums {
		for range vectors {
			sums[i] = append(sums[i], s.zero())
		}
	}
	down := s.bytesArg("downA")
	along := s.bytesArg("alongA")
	strideB := s.bytesArg("strideB")
	first := s.copyOf(row)
	b := s.arg("b")
	s.IMULQ(down, first)
	s.ADDQ(s.arg("a"), first)
	s.ADDQ(column, b)
	a := s.columnsFrom(first, down, height)
	// The tiles of a strip take turns to fetch the cache lines of the next.
	ahead := s.copyOf(row)
	s.SHLQ(op.U8(5), ahead)
	s.ANDQ(op.U32(3*64), ahead)
	s.loop(s.counter(), 1, s.arg("depth"), func() {
		s.PREFETCHT1(at(b, ahead).Offset(vectors * s.width))
		right := make([]vec, vectors)
		for j := range right {
			right[j] = s.load(op.Mem{Base: b, Disp: j * s.width})
		}
		for i := range sums {
			left := s.fill(a.at(i))
			for j := range right {
				s.VFMADD231PS(left, right[j], sums[i][j])
			}
		}
		for _, base := range a.bases {
			s.ADDQ(along, base)
		}
		s.ADDQ(strideB, b)
	})
	return sums
}

// storeTile multiplies a tile by the gate and adds c, if asked to, and stores it.
func (s singles) storeTile(sums [][]vec, row, column reg.GPVirtual) {
	stride := s.bytesArg("strideC")
	offset := s.copyOf(row)
	s.IMULQ(stride, offset)
	s.ADDQ(column, offset)
	over := func(p reg.GPVirtual, visit func(m op.Mem, sum vec)) {
		s.ADDQ(offset, p)
		for i := range sums {
			for j, sum := range sums[i] {
				visit(op.Mem{Base: p, Disp: j * s.width}, sum)
			}
			s.ADDQ(stride, p)
		}
	}
	gate := s.arg("gate")
	gated := s.label("gated")
	s.TESTQ(gate, gate)
	s.JZ(gated)
	over(gate, func(m op.Mem, sum vec) { s.VMULPS(m, sum, sum) })
	s.place(gated)
	s.when("add", func() { over(s.arg("c"), func(m op.Mem, sum vec) { s.VADDPS(m, sum, sum) }) })
	over(s.arg("c"), func(m op.Mem, sum vec) { s.VMOVUPS(sum, m) })
}

func (s singles) matVec() {
	dst := s.arg("dst")
	a := s.arg("a")
	x := s.arg("x")
	s.eachRow([]reg.GPVirtual{a}, func() {
		sum := s.zero()
		s.each(func(i reg.Register) { s.VFMADD231PS(at(a, i), s.load(at(x, i)), sum) })
		s.VMOVSS(s.total(sum), op.Mem{Base: dst})
		s.ADDQ(op.U8(4), dst)
	})
}

// flip transposes a vector of rows at a time, in blocks of four columns.
func (s singles) flip() {
	stride, strideDst := s.bytesArg("stride"), s.bytesArg("strideDst")
	row := s.counter()
	height := s.width / 4
	s.loop(row, height, s.arg("rows"), func() {
		first := s.copyOf(row)
		dst := s.arg("dst")
		s.IMULQ(stride, first)
		s.ADDQ(s.arg("src"), first)
		s.LEAQ(op.Mem{Base: dst, Index: row, Scale: 4}, dst)
		src := s.columnsFrom(first, stride, height)
		s.loop(s.counter(), 4, s.arg("n"), func() {
			var v [4]vec // row k, and row k+4 in an upper half
			for k := range v {
				v[k] = s.loadHalves(func(half int) op.Mem { return src.at(k + 4*half) })
			}
			for _, interleave := range []func(...op.Op){s.VUNPCKLPS, s.VUNPCKHPS} {
				upper, lower := s.do(interleave, v[0], v[1]), s.do(interleave, v[2], v[3])
				for _, join := range []func(...op.Op){s.VUNPCKLPD, s.VUNPCKHPD} {
					s.VMOVUPS(s.do(join, upper, lower), op.Mem{Base: dst})
					s.ADDQ(strideDst, dst)
				}
			}
			s.advance(src, 16)
		})
	})
}
