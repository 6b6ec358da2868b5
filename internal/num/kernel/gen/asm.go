package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Vector widths, in bytes.
const (
	neon   = 16
	avx2   = 32
	avx512 = 64
)

const cacheLine = 64

type vec = reg.VecVirtual

// asm writes a kernel once for any vector width.
type asm struct {
	*build.Context
	simdWidth int // neon or avx2, by architecture
	width     int // of the function being written
	labels    int
}

func (a *asm) write(width int, name, signature string, body func()) {
	a.width = width
	a.Function(name)
	a.SignatureExpr(signature)
	body()
	if width > neon {
		a.VZEROUPPER()
	}
	a.RET()
}

// simd writes name+"SIMD", which is AVX2 on amd64 and NEON on arm64.
func (a *asm) simd(name, signature string, body func()) {
	a.write(a.simdWidth, name+"SIMD", signature, body)
}

// function writes name+"AVX2" or name+"AVX512", on amd64 alone.
func (a *asm) function(width int, name, signature string, body func()) {
	if a.simdWidth == neon {
		return
	}
	suffix := "AVX2"
	if width == avx512 {
		suffix = "AVX512"
	}
	a.write(width, name+suffix, signature, body)
}

// both writes name+"SIMD" and name+"AVX512".
func (a *asm) both(name, signature string, body func()) {
	a.simd(name, signature, body)
	a.function(avx512, name, signature, body)
}

// native returns the result of a NEON instruction that x86 has no match for.
func (a *asm) native(opcode string, sources ...op.Op) vec {
	v := a.vector()
	a.Instruction(&ir.Instruction{Opcode: opcode, Operands: append(slices.Clone(sources), v), Inputs: sources, Outputs: []op.Op{v}})
	return v
}

func (a *asm) vector() vec { return a.sized(a.width) }

func (a *asm) sized(width int) vec {
	switch width {
	case avx512:
		return a.ZMM()
	case avx2:
		return a.YMM()
	}
	return a.XMM()
}

func (a *asm) zero() vec {
	v := a.vector()
	a.VXORPD(v, v, v)
	return v
}

func (a *asm) load(m op.Mem) vec {
	v := a.vector()
	a.VMOVUPD(m, v)
	return v
}

// loadHalves fills each 128 bits of a SIMD vector from its own address.
func (a *asm) loadHalves(address func(half int) op.Mem) vec {
	v := a.vector()
	a.VMOVUPD(address(0), v.AsX())
	if a.width == avx2 {
		a.VINSERTF128(op.U8(1), address(1), v, v)
	}
	return v
}

// arg loads an integer or pointer argument.
func (a *asm) arg(name string) reg.GPVirtual {
	r := a.GP64()
	a.Load(a.Param(name), r)
	return r
}

// bytesArg loads a count of float64 values as a count of bytes.
func (a *asm) bytesArg(name string) reg.GPVirtual {
	r := a.arg(name)
	a.SHLQ(op.U8(3), r)
	return r
}

// fill returns a vector with the float64 at m in every lane.
func (a *asm) fill(m op.Op) vec {
	v := a.vector()
	if a.width == neon {
		a.VMOVDDUP(m, v)
	} else {
		a.VBROADCASTSD(m, v)
	}
	return v
}

// broadcastArg fills a vector with a float64 argument.
func (a *asm) broadcastArg(name string) vec { return a.fill(a.Load(a.Param(name), a.XMM())) }

// broadcast fills a vector with a 64-bit pattern.
func (a *asm) broadcast(bits uint64) vec {
	if a.width == neon {
		return a.native("LDR", op.U64(bits))
	}
	r := a.GP64()
	x := a.XMM()
	v := a.vector()
	a.MOVQ(op.U64(bits), r)
	a.VMOVQ(r, x)
	a.VPBROADCASTQ(x, v)
	return v
}

// table starts read-only data, which AppendDatum fills.
func (a *asm) table(name string) op.Mem {
	address := a.StaticGlobal(name)
	a.DataAttributes(attr.RODATA | attr.NOPTR)
	return address
}

func (a *asm) counter() reg.GPVirtual {
	r := a.GP64()
	a.XORL(r.As32(), r.As32())
	return r
}

func (a *asm) copyOf(r reg.GPVirtual) reg.GPVirtual {
	c := a.GP64()
	a.MOVQ(r, c)
	return c
}

// label returns a new name to jump to.
func (a *asm) label(stem string) op.LabelRef {
	a.labels++
	return op.LabelRef(fmt.Sprintf("%s%d", stem, a.labels))
}

func (a *asm) place(l op.LabelRef) { a.Label(string(l)) }

// when runs body only if a bool argument is true, and unless only if it is false.
func (a *asm) when(name string, body func())   { a.guard(name, a.JZ, body) }
func (a *asm) unless(name string, body func()) { a.guard(name, a.JNE, body) }

func (a *asm) guard(name string, skipIf func(op.Op), body func()) {
	flag := a.Load(a.Param(name), a.GP64())
	skip := a.label("skip")
	a.TESTQ(flag, flag)
	skipIf(skip)
	body()
	a.place(skip)
}

// loop writes: do { body; i += step } while i < end.
func (a *asm) loop(i reg.GPVirtual, step int, end op.Op, body func()) {
	top := a.label("loop")
	a.place(top)
	body()
	a.ADDQ(op.I32(step), i)
	a.CMPQ(i, end)
	a.JLT(top)
}

// at addresses base + offset, both in bytes.
func at(base, offset reg.Register) op.Mem { return op.Mem{Base: base, Index: offset, Scale: 1} }

// like returns a new vector as wide as x.
func (a *asm) like(x vec) vec { return a.sized(int(x.Size())) }

func (a *asm) clone(x vec) vec {
	v := a.like(x)
	a.VMOVAPD(x, v)
	return v
}

// do returns a new vector holding x ∘ y, for an instruction such as VSUBPD.
func (a *asm) do(instruction func(...op.Op), x vec, y op.Op) vec {
	v := a.like(x)
	instruction(y, x, v)
	return v
}

func (a *asm) add(x vec, y op.Op) vec { return a.do(a.VADDPD, x, y) }
func (a *asm) sub(x vec, y op.Op) vec { return a.do(a.VSUBPD, x, y) }
func (a *asm) mul(x vec, y op.Op) vec { return a.do(a.VMULPD, x, y) }

// halve folds a 512-bit vector to 256 bits, and leaves a narrower one alone.
func (a *asm) halve(instruction func(...op.Op), v vec) vec {
	if v.Size() < avx512 {
		return v
	}
	upper := a.YMM()
	a.VEXTRACTF64X4(op.U8(1), v, upper)
	instruction(v.AsY(), upper, upper)
	return upper
}

// fold combines a vector's float64 lanes into the lowest.
func (a *asm) fold(instruction func(...op.Op), v vec) vec {
	x := a.halve(instruction, v)
	if wide := x; wide.Size() == avx2 {
		x = a.XMM()
		a.VEXTRACTF128(op.U8(1), wide, x)
		instruction(wide.AsX(), x, x)
	}
	return a.do(instruction, x, a.do(a.VUNPCKHPD, x, x))
}
