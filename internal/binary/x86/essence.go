package x86

import (
	"slices"

	"github.com/tracesched/tracesched/internal/binary/isa"
)

// A constant of this size or more may be an address.
const smallestAddress = 1 << 16

func essence(instruction []byte) (s isa.Essence) {
	const stackPointer = 4
	e, _ := parse(instruction)
	op, hasTarget := e.opcode, false
	switch {
	case e.isVector:
	case op&^15 == 0x70 || op&^15 == 0x180:
		op, s.IsNegated, hasTarget = 0x70|op&14, op&1 == 1, true
	case op == 0xe8 || op == 0xe9 || op == 0xeb:
		op, hasTarget = min(op, 0xe9), true
	case op&^15 == 0x50 || op&^15 == 0xb0: // these hold their register
		op &^= 7
	case op == 0x80 || op == 0x81 || op == 0x83 || op&^1 == 0xc0 || op&^3 == 0xd0 || op&^9 == 0xf6: // the register's bits extend these
		op |= e.register() & 7 << 11
	}
	if e.modRM > 0 && e.mode() != 3 {
		op |= 1 << 14
		if offset := e.offset(); !e.isRelative() && e.base() != stackPointer && 0 <= offset && offset < smallestAddress { // a frame's slots are below its pointer
			s.Constants = uint32(offset) << 16
		}
	}
	if e.immediate > 0 && !hasTarget {
		value := int(int8(e.code[e.immediate]))
		if len(e.code)-e.immediate >= 4 {
			value = int32At(e.code, e.immediate)
		}
		if isFrame := e.modRM > 0 && e.mode() == 3 && e.base() == stackPointer; value < smallestAddress && !isFrame {
			s.Constants ^= uint32(value)
		}
	}
	s.Operation = uint16(op)
	return s
}

// onlyAddress are the common opcodes that do not read their operand in memory: lea, nop and the stores.
var onlyAddress = []int{opAddress, opLongNop, 0x88, 0x89, 0xc6, 0xc7, 0x111, 0x129, 0x17f, 0x1d6}

func loads(instruction []byte) bool {
	e, _ := parse(instruction)
	return e.modRM > 0 && e.mode() != 3 && !slices.Contains(onlyAddress, e.opcode)
}
