package main

import (
	"fmt"
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// singles writes float32 arithmetic, and keeps the constants of one unit.
type singles struct {
	*asm
	constants map[uint32]op.Mem
}

func (a *asm) singles() singles { return singles{a, map[uint32]op.Mem{}} }

// bytesArg loads a count of float32 values as a count of bytes.
func (s singles) bytesArg(name string) reg.GPVirtual {
	r := s.arg(name)
	s.SHLQ(op.U8(2), r)
	return r
}

// fill returns a vector with the float32 at m in every lane.
func (s singles) fill(m op.Op) vec {
	v := s.vector()
	s.VBROADCASTSS(m, v)
	return v
}

func (s singles) broadcastArg(name string) vec { return s.fill(s.Load(s.Param(name), s.XMM())) }

// constant loads x where it is used, which costs less than a register.
func (s singles) constant(x float32) vec {
	bits := math.Float32bits(x)
	if s.width == neon {
		return s.broadcast(uint64(bits)<<32 | uint64(bits))
	}
	if _, known := s.constants[bits]; !known {
		s.constants[bits] = s.ConstData(fmt.Sprintf("single%08x", bits), op.U32(bits))
	}
	return s.fill(s.constants[bits])
}

func (s singles) add(x vec, y op.Op) vec { return s.do(s.VADDPS, x, y) }
func (s singles) sub(x vec, y op.Op) vec { return s.do(s.VSUBPS, x, y) }
func (s singles) mul(x vec, y op.Op) vec { return s.do(s.VMULPS, x, y) }
func (s singles) div(x vec, y op.Op) vec { return s.do(s.VDIVPS, x, y) }

// total returns the sum of a vector's lanes, in the lowest.
func (s singles) total(v vec) vec {
	two := s.fold(s.VADDPS, v)
	second := s.XMM()
	s.VMOVSHDUP(two, second)
	return s.add(two, second)
}

// clamp limits x to a range. NaN stays NaN.
func (s singles) clamp(x vec, low, high float32) vec {
	return s.do(s.VMINPS, s.constant(high), s.do(s.VMAXPS, s.constant(low), x))
}

// less is the predicate of VCMPPS that NaN fails quietly.
const less = op.U8(0x11)

// whereLess returns v in the lanes where x < y, and 0 in the others.
func (s singles) whereLess(x, y, v vec) vec {
	result := s.vector()
	if s.width == avx512 {
		mask := s.K()
		s.VCMPPS(less, y, x, mask)
		s.VMOVAPS_Z(v, mask, result)
	} else {
		s.VCMPPS(less, y, x, result)
		s.VANDPS(v, result, result)
	}
	return result
}

// each runs body at the byte offset of every vector in the argument n's values.
func (s singles) each(body func(i reg.Register)) {
	i := s.counter()
	end := s.bytesArg("n")
	s.loop(i, s.width, end, func() { body(i) })
}

// eachRow runs body for the argument rows' rows, moving the pointers down by
// the argument stride.
func (s singles) eachRow(pointers []reg.GPVirtual, body func()) {
	stride := s.bytesArg("stride")
	s.loop(s.counter(), 1, s.arg("rows"), func() {
		body()
		for _, p := range pointers {
			s.ADDQ(stride, p)
		}
	})
}
