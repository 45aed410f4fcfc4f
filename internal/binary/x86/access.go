package x86

import (
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// These have a ModRM byte, and still use registers that they do not name: system instructions, cmpxchg, xsave, maskmov and pcmpestr.
var usesRegistersUnseen = []int{0x100, 0x101, 0x1ae, 0x1b0, 0x1b1, 0x1c7, 0x1f7, 0x360, 0x361}

// scratch has a bit for %rax, %r10 and %r11. No call preserves them, and they carry no argument that is an address of code.
const scratch = 1<<0 | 1<<10 | 1<<11

// These do not read their destination.
var moves = []x86asm.Op{x86asm.MOV, x86asm.MOVZX, x86asm.MOVSX, x86asm.MOVSXD, x86asm.LEA, x86asm.POP, x86asm.MOVD, x86asm.MOVQ, x86asm.CVTTSD2SI}

func (editor) Access(code []byte, register int) isa.Access {
	e, ok := parse(code)
	if ok && register == isa.Flags {
		return e.accessToFlags()
	} else if !ok || e.isVector {
		return isa.MayRead
	}
	decoded, err := x86asm.Decode(e.code, 64)
	if err != nil {
		return isa.MayRead
	}
	to, from := decoded.Args[0], decoded.Args[1]
	if n := x86asm.Reg(register); to == x86asm.RAX+n || to == x86asm.EAX+n {
		if slices.Contains(moves, decoded.Op) && !names(from, register) || decoded.Op == x86asm.XOR && to == from {
			return isa.Overwrites
		}
	}
	in, _ := Decode(code)
	switch op := e.opcode; {
	case in.IsPadding:
		return isa.Ignores
	case slices.ContainsFunc(decoded.Args[:], func(a x86asm.Arg) bool { return names(a, register) }),
		slices.Contains(usesRegistersUnseen, op), op&^1 == 0xf6 && e.register()&7 >= 4: // the last are mul and div
		return isa.MayRead
	case in.Transfer == cfg.IndirectCall && scratch>>register&1 != 0:
		return isa.Overwrites
	case in.IsDirect() && !in.IsShortOnly, in.Transfer == cfg.NoTransfer && (e.modRM > 0 || op&^15 == opPush || op&^7 == opMoveConstant):
		return isa.Ignores
	}
	return isa.MayRead
}

func (e *encoding) accessToFlags() isa.Access {
	const addWithCarry, subtractWithBorrow, rotateWithCarry = 2, 3, 2 // the last is the first of two
	in, _ := Decode(e.code)
	op, arithmetic := e.opcode, cfg.None
	if op < 0x40 && op&7 < 6 {
		arithmetic = op >> 3
	} else if op&^3 == 0x80 {
		arithmetic = e.register() & 7
	}
	switch {
	case e.isVector:
		return isa.Ignores
	case arithmetic == addWithCarry, arithmetic == subtractWithBorrow, in.Transfer == cfg.NotTaken, op&^15 == 0x140, op&^15 == 0x190, // cmov and set
		(op&^1 == 0xc0 || op&^3 == 0xd0) && e.register()&6 == rotateWithCarry, slices.Contains(readFlags, op):
		return isa.MayRead
	case arithmetic != cfg.None, op&^1 == 0x84, op&^1 == 0xa8, op&^1 == 0xf6 && e.register()&7 == 0, in.Transfer > cfg.DirectJump: // the three are test
		return isa.Overwrites
	}
	return isa.Ignores
}

// readFlags are pushf, lahf, cmc, the x87's conditional moves, syscall and adcx.
var readFlags = []int{0x9c, 0x9f, 0xf5, 0xda, 0xdb, 0x105, 0x2f6}

// names reports whether an operand is a general register or a part of it, or makes an address with it.
func names(operand x86asm.Arg, register int) bool {
	if address, ok := operand.(x86asm.Mem); ok {
		return names(address.Base, register) || names(address.Index, register)
	}
	n := x86asm.Reg(register)
	return operand == x86asm.RAX+n || operand == x86asm.EAX+n || operand == x86asm.AX+n || operand == x86asm.AH+n || register < 4 && operand == x86asm.AL+n
}
