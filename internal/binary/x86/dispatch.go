package x86

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

const (
	opAddTo, opAdd, opSignExtend, opLoad, opAddress = 0x01, 0x03, 0x63, 0x8b, 0x8d
	opSubtractFrom, opSubtract, opLongNop           = 0x29, 0x2b, 0x11f
	opMoveConstant                                  = 0xb8 // plus its register
)

// Dispatch knows the forms in which GCC and LLVM compile a switch or a computed goto:
//
//	jmp *table(,%index,8)
//
//	mov table(,%index,8),%target
//	jmp *%target
//
//	movslq (%base,%index,4),%target
//	add    %base,%target
//	jmp    *%target
func (editor) Dispatch(instructions [][]byte) isa.Dispatch {
	last := len(instructions) - 1
	jump, _ := parse(instructions[last])
	d := isa.Dispatch{Load: cfg.None}
	if jump.mode() != 3 {
		const notrack = 0x3e // any other prefix may name a segment
		_, scale := jump.index()
		if d.IsLoaded = true; jump.base() == noRegister && scale == 8 && (!jump.hasPrefix || jump.code[0] == notrack && firstMap[jump.code[1]] != 'p') {
			d.Load, d.Table = last, jump.offset()
		}
		return d
	}
	target := jump.base()
	at, sum := lastToName(instructions[:last], target)
	if at == cfg.None || sum.rex&rexW == 0 || sum.hasPrefix {
		return d
	}
	var addend int
	switch {
	case sum.opcode == opLoad && sum.mode() != 3 && sum.register() == target:
		_, scale := sum.index()
		if d.IsLoaded = true; sum.base() == noRegister && scale == 8 && scratch>>target&1 != 0 {
			d.Load, d.Table, d.Base, d.MayBeKept = at, sum.offset(), target, true
		}
		return d
	case sum.opcode == opAddTo && sum.mode() == 3 && sum.base() == target:
		addend = sum.register()
	case sum.opcode == opAdd && sum.mode() == 3 && sum.register() == target:
		addend = sum.base()
	default:
		return d
	}
	if at, load := lastToName(instructions[:at], target, addend); at != cfg.None && load.opcode == opSignExtend && load.rex&rexW != 0 && !load.hasPrefix {
		entry, base := load.register(), load.base()
		if _, scale := load.index(); scale == 4 && load.offset() == 0 && entry != base && (entry == target && base == addend || entry == addend && base == target) {
			d.Load, d.IsRelative, d.Base = at, true, base
		}
	}
	return d
}

// ComputesWith follows the code that falls through, until the register is set anew.
func (editor) ComputesWith(code []byte, register int) bool {
	const furthest = 32
	const survivesCalls = 1<<3 | 1<<5 | 0xf<<12 // %rbx, %rbp and %r12 to %r15
	for range furthest {
		e, ok := parse(code)
		if !ok {
			break
		} else if e.computesWith(register) {
			return true
		}
		in, _ := Decode(code)
		isCall := in.Transfer.IsCall()
		if e.sets(register) || in.Stops || in.Transfer > cfg.NotTaken && !(isCall && survivesCalls>>register&1 != 0) {
			break
		}
		code = code[in.Size:]
	}
	return false
}

// computesWith reports whether a register is part of a sum, a difference or an address.
func (e *encoding) computesWith(register int) bool {
	if e.modRM == 0 || e.isVector || e.opcode == opLongNop {
		return false
	} else if index, _ := e.index(); e.mode() != 3 && (e.base() == register || index == register) {
		return true
	}
	switch op := e.opcode; op {
	case opAddTo, opAdd, opSubtractFrom, opSubtract:
		return e.register() == register || e.base() == register
	case 0x81, 0x83: // with a constant
		return e.base() == register && (e.register()&7 == 0 || e.register()&7 == 5)
	}
	return false
}

// sets reports whether an instruction is one of the common ones that overwrite a register.
func (e *encoding) sets(register int) bool {
	const opXor = 0x31
	switch op := e.opcode; {
	case e.isVector:
		return false
	case op&^7 == opMoveConstant, op&^7 == opPop:
		return e.extended(byte(op), rexB) == register
	case op == opLoad, op == opAddress, op == opSignExtend, op&^9 == 0x1b6: // the last are movzx and movsx
		return e.register() == register
	case op == opStore, op == 0xc7, op == opXor:
		return e.mode() == 3 && e.base() == register
	}
	return false
}

// lastToName returns the last instruction that names one of the registers, if only plain ones follow it, or None.
func lastToName(instructions [][]byte, registers ...int) (int, encoding) {
	for i, code := range slices.Backward(instructions) {
		e, _ := parse(code)
		named, isPlain := e.registers()
		if !isPlain {
			break
		} else if slices.ContainsFunc(named, func(r int) bool { return slices.Contains(registers, r) }) {
			return i, e
		}
	}
	return cfg.None, encoding{}
}

// registers returns the general ones that an instruction may read or write. It is plain if it is known to touch no others.
func (e *encoding) registers() (named []int, isPlain bool) {
	isArithmetic := e.opcode < 0x40 && e.modRM > 0
	switch op := e.opcode; {
	case e.isVector:
		return nil, false
	case op&^7 == opMoveConstant:
		return []int{e.extended(byte(op), rexB)}, true
	case isArithmetic && op&1 == 1, op == opSignExtend, op == 0x85, op == opStore, op == opLoad, op == opAddress, op == 0x1b7, op == 0x1bf,
		(op == 0x1b6 || op == 0x1be) && (e.mode() != 3 || e.rex != 0 || e.base() < 4): // a byte register such as %ah has another's number
		named = []int{e.register()}
	case op == 0x81, op == 0x83, op == 0xc1, op == 0xc7, op == 0xff && e.register()&7 < 2, (op == 0x80 || op == 0xc6) && e.mode() != 3:
	case op == 0x110, op == 0x111, op == 0x128, op == 0x129, op == 0x157, op == 0x16f, op == 0x17f, op == 0x1d6, op == 0x1ef: // moves and xors of SSE
		if e.mode() == 3 {
			return nil, true
		}
	default:
		return nil, false
	}
	index, _ := e.index()
	return append(named, e.base(), index), true
}
