package main

import (
	"math"

	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// wholeBias agrees with package kernel.
const wholeBias = 1<<52 + 1<<31

func init() {
	units["packed"] = func(a *asm) {
		a.both("pack", "func(words, first, second *float64, n int, scale float64)", a.pack)
		a.both("unpack", "func(first, second, words *float64, n int, unitHi, unitLo float64)", a.unpack)
	}
}

func (a *asm) pack() {
	words := a.arg("words")
	first, second := a.arg("first"), a.arg("second")
	scale := a.broadcastArg("scale")
	bias, lowHalf := a.broadcast(math.Float64bits(wholeBias)), a.broadcast(math.MaxUint32)
	a.each(func(i reg.Register) {
		low := a.add(a.mul(scale, at(first, i)), bias)
		high := a.add(a.mul(scale, at(second, i)), bias)
		a.VPSLLQ(op.U8(32), high, high)
		a.VMOVUPD(a.do(a.VORPD, a.do(a.VANDPD, low, lowHalf), high), at(words, i))
	})
}

func (a *asm) unpack() {
	words := a.arg("words")
	first, second := a.arg("first"), a.arg("second")
	unit := pair{a.broadcastArg("unitHi"), a.broadcastArg("unitLo")}
	bias, lowHalf := a.broadcast(math.Float64bits(wholeBias)), a.broadcast(math.MaxUint32)
	exponent := a.broadcast(math.Float64bits(1 << 52))
	value := func(half vec) vec {
		whole := a.sub(a.do(a.VORPD, half, exponent), bias)
		sum := a.mul(whole, unit.lo)
		a.VFMADD231PD(whole, unit.hi, sum)
		return sum
	}
	a.each(func(i reg.Register) {
		a.PREFETCHT0(at(words, i).Offset(32 * cacheLine))
		word := a.load(at(words, i))
		a.VMOVUPD(value(a.do(a.VANDPD, word, lowHalf)), at(first, i))
		a.VPSRLQ(op.U8(32), word, word)
		a.VMOVUPD(value(word), at(second, i))
	})
}
