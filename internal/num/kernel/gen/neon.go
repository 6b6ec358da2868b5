package main

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Registers keep the numbers that avo gave them. These hold what x86 needs no
// register for: an address, and an operand in memory.
const (
	spareAddress = "R16"
	spareInteger = "R17"
	spareVector  = 31
)

// translator rewrites 128-bit x86 instructions as arm64 ones.
type translator struct{ bytes.Buffer }

func printNEON(file *ir.File) ([]byte, error) {
	var t translator
	t.WriteString(header + "//go:build !purego\n\n#include \"textflag.h\"\n")
	for _, f := range file.Functions() {
		if err := checkRegisters(f, spareVector); err != nil {
			return nil, err
		}
		if err := t.function(f); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return t.Bytes(), nil
}

func (t *translator) function(f *ir.Function) error {
	fmt.Fprintf(t, "\n// %s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", f.Stub(), f.Name, f.ArgumentBytes())
	previous := ""
	for _, node := range f.Nodes {
		switch node := node.(type) {
		case ir.Label:
			fmt.Fprintf(t, "\n%s:\n", node)
			previous = ""
		case *ir.Instruction:
			opcode := node.OpcodeWithSuffixes()
			translate := rules[opcode]
			if translate == nil || slices.ContainsFunc(node.Registers(), func(r reg.Register) bool { return r.Size() > neon }) {
				return fmt.Errorf("this %s has no translation", opcode)
			}
			if (node.IsConditional || strings.HasPrefix(opcode, "CMOV")) && !slices.Contains(setFlags, previous) {
				return fmt.Errorf("%s must follow one of %v", opcode, setFlags)
			}
			translate(t, node.Operands)
			previous = opcode
		}
	}
	return nil
}

func (t *translator) emit(mnemonic string, operands ...string) {
	line := fmt.Sprintf("\t%-7s %s", mnemonic, strings.Join(operands, ", "))
	t.WriteString(strings.TrimRight(line, " ") + "\n")
}

// word emits an instruction that Go's assembler lacks, given its encoding with
// register 0 throughout. The registers, and the comment, are in Arm's order.
func (t *translator) word(encoding uint32, comment string, registers ...int) {
	fields := [...]int{0, 5, 16} // the lowest bits of Rd, Rn and Rm
	var operands []any
	for k, r := range registers {
		encoding |= uint32(r) << fields[k]
		operands = append(operands, r)
	}
	t.emit("WORD", fmt.Sprintf("$0x%08x // %s", encoding, fmt.Sprintf(comment, operands...)))
}

func number(register op.Op) int { return int(reg.ToPhysical(register.(reg.Register)).PhysicalIndex()) }

// general names a general-purpose register, and scalar the lowest lane of a vector.
func general(register op.Op) string { return fmt.Sprint("R", number(register)) }
func scalar(register int) string    { return fmt.Sprint("F", register) }

// integer returns an operand as a constant or a register, loading it if it is in memory.
func (t *translator) integer(x op.Op) string {
	switch x := x.(type) {
	case op.Constant:
		return strings.Replace(x.Asm(), "+", "", 1)
	case op.Mem:
		t.emit("MOVD", t.address(x), spareInteger)
		return spareInteger
	}
	return general(x)
}

// vector returns the number of an operand's register, loading it if it is in memory.
func (t *translator) vector(x op.Op) int {
	if m, ok := x.(op.Mem); ok {
		t.loadVector(m, spareVector)
		return spareVector
	}
	return number(x)
}

// indexed reports whether m is the sum of two registers, which one load or store can address.
func indexed(m op.Mem) bool { return m.Index != nil && m.Scale == 1 && m.Disp == 0 }

func (t *translator) loadVector(m op.Mem, v int) {
	if indexed(m) {
		t.word(0x3ce06800, "ldr q%d, [x%d, x%d]", v, number(m.Base), number(m.Index))
	} else {
		t.emit("FMOVQ", t.address(m), scalar(v))
	}
}

func (t *translator) storeVector(v int, m op.Mem) {
	if indexed(m) {
		t.word(0x3ca06800, "str q%d, [x%d, x%d]", v, number(m.Base), number(m.Index))
	} else {
		t.emit("FMOVQ", scalar(v), t.address(m))
	}
}

// address returns m as a register and a displacement.
func (t *translator) address(m op.Mem) string {
	switch {
	case m.Base == reg.FramePointer:
		return m.Asm()
	case m.Disp == 0:
		return t.pointer(m)
	}
	return fmt.Sprint(m.Disp, t.pointer(m.Offset(-m.Disp)))
}

// pointer returns m as a register alone.
func (t *translator) pointer(m op.Mem) string { return "(" + t.sum(m, spareAddress) + ")" }

// sum returns a register that holds the address m: its base, or else dst.
func (t *translator) sum(m op.Mem, dst string) string {
	sum := general(m.Base)
	if m.Index != nil {
		index := general(m.Index)
		if m.Scale > 1 {
			index += fmt.Sprint("<<", bits.TrailingZeros8(m.Scale))
		}
		t.emit("ADD", index, sum, dst)
		sum = dst
	}
	if m.Disp != 0 {
		t.emit("ADD", fmt.Sprint("$", m.Disp), sum, dst)
		sum = dst
	}
	return sum
}
