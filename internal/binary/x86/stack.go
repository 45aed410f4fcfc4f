package x86

import (
	"slices"

	"github.com/tracesched/tracesched/internal/binary/isa"
	"golang.org/x/arch/x86/x86asm"
)

const (
	word                       = 8
	stackPointer, framePointer = 4, 5
	opPush, opPop, opStore     = 0x50, 0x58, 0x89 // the first two plus their register
)

// These name the stack pointer in no operand, or enter the kernel, which may change it: pushf, popf, ret $n, enter, leave,
// int and their like, syscall, sysenter, and pushes and pops of memory and of segment registers.
var usesStackUnseen = []int{0x8f, 0x9c, 0x9d, 0xc2, 0xc8, 0xc9, 0xca, 0xcb, 0xcd, 0xcf, 0x105, 0x134, 0x1a0, 0x1a1, 0x1a8, 0x1a9}

func (editor) StackUse(code []byte) (use isa.StackUse) {
	e, ok := parse(code)
	if !ok || !e.isVector && slices.Contains(usesStackUnseen, e.opcode) {
		return use
	}
	is64Bits := e.rex&rexW != 0 && !e.hasPrefix
	if use.Addresses = e.modRM > 0 && e.mode() != 3 && e.base() == stackPointer; use.Addresses {
		index, _ := e.index()
		// A vector instruction's prefix may extend its index and scale its offset.
		use.Offset, use.IsInexact = e.offset(), index != noRegister || e.opcode == opAddress || e.isVector
	}
	switch op := e.opcode; {
	case e.isVector:
		use.IsKnown = true
	case op&^15 == opPush:
		use.IsKnown, use.Grows = !e.hasPrefix && e.extended(byte(op), rexB) != stackPointer, word
		if op >= opPop {
			use.Grows = -word
		}
	case op == 0x68 || op == 0x6a || op == 0xff && e.register()&7 == 6: // pushes of a constant or of memory
		use.IsKnown, use.Grows = !e.mayNameStack() && !e.hasPrefix, word
	case is64Bits && (op == 0x81 || op == 0x83) && e.mode() == 3 && e.base() == stackPointer:
		const add, subtract = 0, 5
		if use.IsKnown, use.Grows = e.register()&7 == add || e.register()&7 == subtract, e.constant(); e.register()&7 == add {
			use.Grows = -use.Grows
		}
	case is64Bits && op == opStore && e.register() == stackPointer && e.mode() == 3:
		use = isa.StackUse{IsKnown: e.base() != stackPointer, Addresses: true, IsInexact: true, MayStartChain: e.base() == framePointer}
	default:
		use.IsKnown = !e.mayNameStack() || !namesStack(e.code)
	}
	return use
}

// mayNameStack is a quick look at the fields that can hold a register.
func (e *encoding) mayNameStack() bool {
	if e.modRM == 0 {
		return e.opcode&7 == stackPointer
	}
	return e.register() == stackPointer || e.mode() == 3 && e.base() == stackPointer
}

func namesStack(code []byte) bool {
	in, err := x86asm.Decode(code, 64)
	return err != nil || in.Len != len(code) || slices.ContainsFunc(in.Args[:], func(a x86asm.Arg) bool {
		_, isRegister := a.(x86asm.Reg)
		return isRegister && names(a, stackPointer)
	})
}

func (e *encoding) constant() int {
	if len(e.code)-e.immediate == 1 {
		return int(int8(e.code[e.immediate]))
	}
	return int32At(e.code, e.immediate)
}
