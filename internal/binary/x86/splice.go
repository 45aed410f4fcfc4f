package x86

import (
	"encoding/binary"
	"slices"
)

const (
	rex     = 0x40 // the prefix, with no bit set
	compare = 7    // as it extends the opcode 0x81
)

func (editor) AppendCall(code []byte, displacement int) []byte {
	return appendDisplacement(append(code, 0xe8), displacement)
}

func (editor) AppendSlot(code []byte, takes bool) []byte {
	if takes {
		return append(code, opPush) // of %rax: any value will do
	}
	return append(code, rex|rexW, opAddress, 0x64, 0x24, word) // lea 8(%rsp),%rsp
}

// AppendStoreReturn is pop depth(%rsp), whose address counts from after the pop.
func (editor) AppendStoreReturn(code []byte, depth int) []byte {
	return appendDisplacement(append(code, 0x8f, 0x84, 0x24), depth)
}

func (editor) AppendIndirect(code, transfer []byte, before int, isCall bool) []byte {
	const call, jump = 2, 4 // they extend the opcode
	e, _ := parse(transfer)
	start, extension := len(code), jump
	if isCall {
		extension = call
	}
	return e.appendOperand(append(code, transfer[:e.modRM]...), extension, start-before)
}

// appendOperand appends the instruction's ModRM operand, with another register or extension of the opcode. A relative
// one keeps its address: started is the index in code at which the instruction would stand.
func (e *encoding) appendOperand(code []byte, register, started int) []byte {
	code = append(append(code, e.code[e.modRM]&^0x38|byte(register&7)<<3), e.code[e.modRM+1:]...)
	if e.isRelative() {
		binary.LittleEndian.PutUint32(code[len(code)-4:], uint32(started+len(e.code)+e.offset()-len(code)))
	}
	return code
}

// AppendGuard compares with a constant. Where the target has no fixed address, it borrows a register, since some conventions leave none free:
//
//	mov %r11,-8(%rsp); lea target(%rip),%r11; cmp %r11,pointer; mov -8(%rsp),%r11
func (editor) AppendGuard(code, transfer []byte, before, target int, isAddress bool) []byte {
	const notrack, bounded, opCompare = 0x3e, 0xf2, 0x39
	e, _ := parse(transfer)
	start := len(code)
	mayChangeAddress := func(prefix byte) bool { return prefix != notrack && prefix != bounded && prefix&0xf0 != rex }
	if isInRedZone := e.base() == stackPointer && e.offset() < 0; isInRedZone || slices.ContainsFunc(transfer[:e.modRM-1], mayChangeAddress) {
		return code
	}
	operandRex := rex | rexW | e.rex&(rexB|rexX)
	if isAddress { // a relative operand counts from the end of the constant's 4 bytes
		return appendDisplacement(e.appendOperand(append(code, operandRex, 0x81), compare, start-before-4), target)
	}
	borrowed := 11
	for index, _ := e.index(); borrowed == index || borrowed == e.base(); {
		borrowed--
	}
	field := byte(borrowed&7) << 3
	code = append(code, rex|rexW|rexR, opStore, 0x44|field, 0x24, 256-word, rex|rexW|rexR, opAddress, 5|field)
	code = appendDisplacement(code, start+target-(len(code)+4))
	code = e.appendOperand(append(code, operandRex|rexR, opCompare), borrowed, start-before)
	return append(code, rex|rexW|rexR, opLoad, 0x44|field, 0x24, 256-word)
}

func (editor) AppendIndexGuard(code, transfer []byte, index int) []byte {
	e, _ := parse(transfer)
	register, _ := e.index()
	return appendDisplacement(append(code, rex|rexW|byte(register>>3), 0x81, 3<<6|compare<<3|byte(register&7)), index)
}

func (editor) Mismatch() []byte { return []byte{0x75, 0} } // jne
