package main

import (
	"fmt"
	"strings"

	op "github.com/mmcloughlin/avo/operand"
)

// rule translates one instruction. Its operands x are in Go's order: the
// sources backwards, then the destination.
type rule func(t *translator, x []op.Op)

// setFlags are the only instructions whose translations set the flags.
var setFlags = []string{"CMPQ", "TESTQ", "ANDQ"}

// rules cover the forms that the kernels use. A rule computes the same bits as
// x86, in the lowest lane for a scalar, except where a comment says otherwise.
var rules = map[string]rule{
	"MOVQ": move("MOVD"), "MOVL": move("MOVWU"), "MOVBQZX": move("MOVBU"),
	"ADDQ": update("ADD"), "ADDL": update("ADDW"), "SUBQ": update("SUB"), "IMULQ": update("MUL"),
	"ANDQ": update("ANDS"), "ORQ": update("ORR"), "XORL": update("EORW"), "SHLQ": update("LSL"),
	"LEAQ": loadAddress, "POPCNTQ": countOnes, "TZCNTQ": trailingZeros, "BLSRQ": clearLowestOne,

	"CMPQ": compare("CMP"), "TESTQ": compare("TST"), "CMOVQGT": moveIf("GT"), "CMOVQGE": moveIf("GE"),
	"JMP": jump("B"), "JZ": jump("BEQ"), "JEQ": jump("BEQ"), "JLT": jump("BLT"), "JGT": jump("BGT"),
	"RET":        func(t *translator, _ []op.Op) { t.emit("RET") },
	"PREFETCHT0": prefetch("PLDL1KEEP"), "PREFETCHT1": prefetch("PLDL2KEEP"),

	"MOVSD": move("FMOVD"), "VMOVSD": move("FMOVD"), "VMOVQ": move("FMOVD"),
	"MOVSS": move("FMOVS"), "VMOVSS": move("FMOVS"),
	"VSUBSD": scalarwise("FSUBD"), "VMULSD": scalarwise("FMULD"), "VFMADD231SD": addScalarProduct,

	"VMOVUPD": moveVector, "VMOVUPS": moveVector, "VMOVAPD": moveVector, "VMOVNTPS": moveVector, "VMOVHPD": loadUpperLane,
	"VMOVDDUP": d2.broadcast, "VBROADCASTSS": s4.broadcast, "VPBROADCASTB": b16.broadcast,
	"VUNPCKLPD": d2.named("VZIP1"), "VUNPCKLPS": s4.named("VZIP1"),
	"VUNPCKHPD": d2.named("VZIP2"), "VUNPCKHPS": s4.named("VZIP2"),
	"VMOVSHDUP": func(t *translator, x []op.Op) { s4.named("VTRN2")(t, []op.Op{x[0], x[0], x[1]}) },

	"VXORPD": b16.named("VEOR"), "VANDPS": b16.named("VAND"), "VANDNPS": andNot,
	"VPCMPEQB": b16.named("VCMEQ"), "VPSLLD": s4.shift("VSHL"), "VCMPPS": compareLess,

	"VANDPD": b16.named("VAND"), "VANDNPD": andNot, "VORPD": b16.named("VORR"),
	"VPADDQ": d2.named("VADD"), "VPSUBQ": d2.named("VSUB"), "VPSUBB": b16.named("VSUB"), "VPSUBUSB": b16.encoded(uqsub),
	"VPCMPEQQ": d2.named("VCMEQ"), "VPCMPGTQ": d2.encoded(cmgt),
	"VPSLLQ": d2.shift("VSHL"), "VPSRLQ": d2.shift("VUSHR"), "VPSRLVQ": shiftRightEach,
	// These take both sources as unsigned, and do not saturate.
	"VPMADDUBSW": b16.addProducts(h8), "VPMADDWD": h8.addProducts(s4), "VPMULUDQ": multiplyLowHalves,

	"VADDPD": d2.encoded(fadd), "VADDPS": s4.encoded(fadd),
	"VSUBPD": d2.encoded(fsub), "VSUBPS": s4.encoded(fsub),
	"VMULPD": d2.encoded(fmul), "VMULPS": s4.encoded(fmul),
	"VDIVPD": d2.encoded(fdiv), "VDIVPS": s4.encoded(fdiv), "VSQRTPD": d2.encoded(fsqrt), "VSQRTPS": s4.encoded(fsqrt),
	// These return NaN if either source is NaN, and order −0 before 0. In both
	// cases x86 returns its second source.
	"VMINPD": d2.encoded(fmin), "VMINPS": s4.encoded(fmin),
	"VMAXPD": d2.encoded(fmax), "VMAXPS": s4.encoded(fmax),

	"VFMADD231PD": d2.named("VFMLA"), "VFMADD231PS": s4.named("VFMLA"), "VFNMADD231PS": s4.named("VFMLS"),
	"VFMADD213PD": d2.multiplyThenAdd, "VFMADD213PS": s4.multiplyThenAdd, "VFMSUB231PD": d2.productLess,

	// X86 has nothing like these; see asm.native.
	"ADDP": b16.named("VADDP"),
	"LDR":  func(t *translator, x []op.Op) { t.emit("VMOVQ", x[0].Asm(), x[0].Asm(), fmt.Sprint("V", number(x[1]))) },
}

func move(mnemonic string) rule {
	return func(t *translator, x []op.Op) {
		name := func(x op.Op) string {
			switch {
			case op.IsMem(x):
				return t.address(x.(op.Mem))
			case op.IsXMM(x):
				return scalar(number(x))
			}
			return t.integer(x)
		}
		t.emit(mnemonic, name(x[0]), name(x[1]))
	}
}

func update(mnemonic string) rule {
	return func(t *translator, x []op.Op) { t.emit(mnemonic, t.integer(x[0]), general(x[1])) }
}

func compare(mnemonic string) rule {
	return func(t *translator, x []op.Op) { t.emit(mnemonic, t.integer(x[1]), general(x[0])) }
}

func moveIf(condition string) rule {
	return func(t *translator, x []op.Op) { t.emit("CSEL", condition, general(x[0]), general(x[1]), general(x[1])) }
}

func jump(mnemonic string) rule {
	return func(t *translator, x []op.Op) { t.emit(mnemonic, x[0].Asm()) }
}

func prefetch(level string) rule {
	return func(t *translator, x []op.Op) { t.emit("PRFM", t.pointer(x[0].(op.Mem)), level) }
}

func loadAddress(t *translator, x []op.Op) {
	dst := general(x[1])
	sum := t.sum(x[0].(op.Mem), general(x[1]))
	if sum != dst {
		t.emit("MOVD", sum, dst)
	}
}

func countOnes(t *translator, x []op.Op) {
	t.emit("FMOVD", t.integer(x[0]), scalar(spareVector))
	t.emit("VCNT", b16.of(spareVector), b16.of(spareVector))
	t.emit("VUADDLV", b16.of(spareVector), fmt.Sprint("V", spareVector))
	t.emit("FMOVD", scalar(spareVector), general(x[1]))
}

func trailingZeros(t *translator, x []op.Op) {
	t.emit("RBIT", general(x[0]), general(x[1]))
	t.emit("CLZ", general(x[1]), general(x[1]))
}

func clearLowestOne(t *translator, x []op.Op) {
	t.emit("SUB", "$1", general(x[0]), spareInteger)
	t.emit("AND", spareInteger, general(x[0]), general(x[1]))
}

func scalarwise(mnemonic string) rule {
	return func(t *translator, x []op.Op) {
		right := spareVector
		if m, ok := x[0].(op.Mem); ok {
			t.emit("FMOVD", t.address(m), scalar(right))
		} else {
			right = number(x[0])
		}
		t.emit(mnemonic, scalar(right), scalar(number(x[1])), scalar(number(x[2])))
	}
}

func addScalarProduct(t *translator, x []op.Op) {
	sum := scalar(number(x[2]))
	t.emit("FMADDD", scalar(number(x[0])), sum, scalar(number(x[1])), sum)
}

func moveVector(t *translator, x []op.Op) {
	switch {
	case op.IsMem(x[0]):
		t.loadVector(x[0].(op.Mem), number(x[1]))
	case op.IsMem(x[1]):
		t.storeVector(number(x[0]), x[1].(op.Mem))
	default:
		t.copyVector(number(x[0]), number(x[1]))
	}
}

func (t *translator) copyVector(from, to int) {
	if from != to {
		t.emit("VMOV", b16.of(from), b16.of(to))
	}
}

func loadUpperLane(t *translator, x []op.Op) {
	t.copyVector(number(x[1]), number(x[2]))
	t.emit("VLD1", t.pointer(x[0].(op.Mem)), d2.lane(number(x[2]), 1))
}

func andNot(t *translator, x []op.Op) { b16.encoded(bic)(t, []op.Op{x[1], x[0], x[2]}) }

func (a arrangement) shift(mnemonic string) rule {
	return func(t *translator, x []op.Op) {
		t.emit(mnemonic, t.integer(x[0]), a.of(number(x[1])), a.of(number(x[2])))
	}
}

// shiftRightEach shifts left by the negated counts, which must be under 128.
func shiftRightEach(t *translator, x []op.Op) {
	t.word(0x6ee0b800, "neg v%d.2d, v%d.2d", spareVector, number(x[0]))
	t.word(0x6ee04400, "ushl v%d.2d, v%d.2d, v%d.2d", number(x[2]), number(x[1]), spareVector)
}

// addProducts multiplies into lanes twice as wide, and adds neighbours.
func (a arrangement) addProducts(wide arrangement) rule {
	return func(t *translator, x []op.Op) {
		dst := number(x[2])
		size := uint32(16/a.lanes/2) << 22
		t.word(0x6e20c000|size, "umull2 v%d, v%d, v%d", spareVector, number(x[1]), number(x[0]))
		t.word(0x2e20c000|size, "umull v%d, v%d, v%d", dst, number(x[1]), number(x[0]))
		t.emit("VADDP", wide.of(spareVector), wide.of(dst), wide.of(dst))
	}
}

func multiplyLowHalves(t *translator, x []op.Op) {
	dst := number(x[2])
	t.emit("VUZP1", s4.of(number(x[0])), s4.of(number(x[0])), s4.of(spareVector))
	t.emit("VUZP1", s4.of(number(x[1])), s4.of(number(x[1])), s4.of(dst))
	t.word(0x2ea0c000, "umull v%d.2d, v%d.2s, v%d.2s", dst, dst, spareVector)
}

func compareLess(t *translator, x []op.Op) {
	if x[0] != less {
		panic("VCMPPS has a translation only for less-than")
	}
	s4.encoded(fcmgt)(t, []op.Op{x[2], x[1], x[3]})
}

// arrangement divides a vector into lanes.
type arrangement struct {
	size  string
	lanes int
}

var b16, h8, s4, d2 = arrangement{"B", 16}, arrangement{"H", 8}, arrangement{"S", 4}, arrangement{"D", 2}

func (a arrangement) of(v int) string      { return fmt.Sprintf("V%d.%s%d", v, a.size, a.lanes) }
func (a arrangement) lane(v, k int) string { return fmt.Sprintf("V%d.%s[%d]", v, a.size, k) }

// named translates to an instruction that Go's assembler knows.
func (a arrangement) named(mnemonic string) rule {
	return func(t *translator, x []op.Op) {
		t.emit(mnemonic, a.of(t.vector(x[0])), a.of(number(x[1])), a.of(number(x[2])))
	}
}

// opcode is an instruction that Go's assembler lacks, encoded for 128 bits of
// 32-bit values or of bytes.
type opcode struct {
	mnemonic string
	encoding uint32
}

var (
	bic   = opcode{"bic", 0x4e601c00}
	cmgt  = opcode{"cmgt", 0x4ea03400}
	uqsub = opcode{"uqsub", 0x6e202c00}
	fadd  = opcode{"fadd", 0x4e20d400}
	fcmgt = opcode{"fcmgt", 0x6ea0e400}
	fdiv  = opcode{"fdiv", 0x6e20fc00}
	fmax  = opcode{"fmax", 0x4e20f400}
	fmin  = opcode{"fmin", 0x4ea0f400}
	fmul  = opcode{"fmul", 0x6e20dc00}
	fneg  = opcode{"fneg", 0x6ea0f800}
	fsqrt = opcode{"fsqrt", 0x6ea1f800}
	fsub  = opcode{"fsub", 0x4ea0d400}
)

func (a arrangement) encoded(o opcode) rule {
	if a == d2 {
		o.encoding |= 1 << 22
	}
	operand := "v%d." + fmt.Sprint(a.lanes, strings.ToLower(a.size))
	return func(t *translator, x []op.Op) {
		registers := make([]int, len(x))
		for k := range x {
			registers[len(x)-1-k] = t.vector(x[k])
		}
		t.word(o.encoding, o.mnemonic+" "+operand+strings.Repeat(", "+operand, len(x)-1), registers...)
	}
}

func (a arrangement) broadcast(t *translator, x []op.Op) {
	if m, ok := x[0].(op.Mem); ok {
		t.emit("VLD1R", t.pointer(m), "["+a.of(number(x[1]))+"]")
	} else {
		t.emit("VDUP", a.lane(number(x[0]), 0), a.of(number(x[1])))
	}
}

// multiplyThenAdd sets x₂ = x₂·x₁ + x₀. NEON can overwrite only the addend.
func (a arrangement) multiplyThenAdd(t *translator, x []op.Op) {
	t.copyVector(t.vector(x[0]), spareVector)
	t.emit("VFMLA", a.of(number(x[1])), a.of(number(x[2])), a.of(spareVector))
	t.copyVector(spareVector, number(x[2]))
}

// productLess sets x₂ = x₀·x₁ − x₂, where x₂ is neither factor.
func (a arrangement) productLess(t *translator, x []op.Op) {
	a.encoded(fneg)(t, []op.Op{x[2], x[2]})
	a.named("VFMLA")(t, x)
}
