package x86

import "encoding/binary"

// An encoding is the fields of one instruction. Positions count from its first byte, and are 0 for a field that it lacks.
type encoding struct {
	code []byte
	// opcode is the last byte of the opcode, plus 0x100 for each opcode map past the first: 0x1b6 is "0f b6".
	opcode                              int
	rex                                 byte
	hasPrefix, isVector                 bool // a legacy prefix; VEX or EVEX
	modRM, sib, displacement, immediate int
}

// What follows each opcode, in rows of 16:
//
//	.  nothing       m  a ModRM byte      b  8 bits      z  16 or 32 bits     w  16 bits
//	x  not known     B  ModRM, 8 bits     Z  ModRM, z    v  16, 32 or 64      a  an address
//	p  a prefix      g  m, or B for test  G  m, or Z     j  32 bits, relative e  24 bits
const (
	firstMap = "mmmmbzxxmmmmbzxx" + "mmmmbzxxmmmmbzxx" + "mmmmbzpxmmmmbzpx" + "mmmmbzpxmmmmbzpx" +
		"xxxxxxxxxxxxxxxx" + "................" + "xxxmppppzZbB...." + "bbbbbbbbbbbbbbbb" +
		"BZxBmmmmmmmmmmmm" + "..........x....." + "aaaa....bz......" + "bbbbbbbbvvvvvvvv" +
		"BBw.xxBZe.xx.bxx" + "mmmmxxx.mmmmmmmm" + "bbbbbbbbjjxb...." + "p.pp..gG......mm"
	secondMap = "mmmmx.....x.xm.x" + "mmmmmmmmmmmmmmmm" + "xxxxxxxxmmmmmmmm" + "......x.xxxxxxxx" +
		"mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "BBBBmmm.xmxxmmmm" +
		"jjjjjjjjjjjjjjjj" + "mmmmmmmmmmmmmmmm" + "...mBmxx...mBmmm" + "mmmmmmmmmmBmmmmm" +
		"mmBmBBBm........" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm"
)

const (
	maxInstruction         = 15
	rexB, rexX, rexR, rexW = 1, 2, 4, 8
)

// parse finds the fields of the instruction at the start of code. It refuses far transfers and xbegin, which no layout can follow.
func parse(code []byte) (e encoding, ok bool) {
	var bytes [2 * maxInstruction]byte // so that no read passes the end
	copy(bytes[:maxInstruction], code)
	at, is16, is32Address := 0, false, false
	for ; firstMap[bytes[at]] == 'p'; at++ {
		e.hasPrefix, is16, is32Address = true, is16 || bytes[at] == 0x66, is32Address || bytes[at] == 0x67
	}
	if bytes[at]&0xf0 == 0x40 {
		e.rex, is16, at = bytes[at], is16 && bytes[at]&rexW == 0, at+1
	}
	form, length := e.readOpcode(bytes[at:])
	if at += length; form == 'm' || form == 'B' || form == 'Z' || form == 'g' || form == 'G' {
		at = e.readOperand(bytes[:], at)
	}
	extension, size := bytes[e.modRM]>>3&7, 0
	switch {
	case form == 'x' || form == 'j' && is16, e.opcode == 0xff && (extension == 3 || extension == 5 || extension == 7),
		(e.opcode == 0x8f || e.opcode == 0xc7) && extension != 0:
		return e, false
	case form == 'b' || form == 'B' || form == 'g' && extension < 2:
		size = 1
	case form == 'e':
		size = 3
	case form == 'v' && e.rex&rexW != 0 || form == 'a' && !is32Address:
		size = 8
	case form == 'w' || form == 'z' || form == 'Z' || form == 'v' || form == 'j' || form == 'a' || form == 'G' && extension < 2:
		if size = 4; form == 'w' || is16 && form != 'a' {
			size = 2
		}
	}
	if size > 0 {
		e.immediate = at
	}
	if at+size > min(len(code), maxInstruction) {
		return e, false
	}
	e.code = code[:at+size]
	return e, true
}

func (e *encoding) readOpcode(bytes []byte) (form byte, length int) {
	var opcodeMap int
	switch first := bytes[0]; {
	case first == 0xc5:
		opcodeMap, length, e.isVector = 1, 3, true
	case first == 0xc4:
		opcodeMap, length, e.isVector = int(bytes[1]&31), 4, true
	case first == 0x62:
		opcodeMap, length, e.isVector = int(bytes[1]&15), 5, true
	case first != 0x0f:
		e.opcode = int(first)
		return firstMap[first], 1
	case bytes[1] == 0x38:
		opcodeMap, length = 2, 3
	case bytes[1] == 0x3a:
		opcodeMap, length = 3, 3
	default:
		opcodeMap, length = 1, 2
	}
	last := bytes[length-1]
	switch e.opcode = opcodeMap<<8 | int(last); {
	case opcodeMap == 1 && (!e.isVector || last == 0x77 || secondMap[last] == 'B'):
		return secondMap[last], length
	case opcodeMap == 3:
		return 'B', length
	case opcodeMap == 1 || opcodeMap == 2 || bytes[0] == 0x62 && (opcodeMap == 5 || opcodeMap == 6):
		return 'm', length
	}
	return 'x', length
}

// readOperand reads a ModRM byte with what belongs to it, and returns where that ends.
func (e *encoding) readOperand(bytes []byte, at int) int {
	mode, base := bytes[at]>>6, bytes[at]&7
	if e.modRM, at = at, at+1; mode != 3 && base == 4 {
		e.sib, base, at = at, bytes[at]&7, at+1
	}
	switch {
	case mode == 1:
		e.displacement = at
		return at + 1
	case mode == 2 || mode == 0 && base == 5:
		e.displacement = at
		return at + 4
	}
	return at
}

// noRegister is not the number of any.
const noRegister = -1

func (e *encoding) extended(bits byte, rex byte) int { return int(bits&7) + 8*int(min(e.rex&rex, 1)) }

func (e *encoding) mode() byte { return e.code[e.modRM] >> 6 }

// register returns the operand that is always a register, unless its bits extend the opcode.
func (e *encoding) register() int { return e.extended(e.code[e.modRM]>>3, rexR) }

// base returns the other operand if that is a register, and else the base of its address.
func (e *encoding) base() int {
	bits := e.code[max(e.modRM, e.sib)]
	if e.mode() == 0 && bits&7 == 5 {
		return noRegister
	}
	return e.extended(bits, rexB)
}

// index returns the register that an address scales, and by how much.
func (e *encoding) index() (register, scale int) {
	if register = e.extended(e.code[e.sib]>>3, rexX); e.sib == 0 || register == 4 {
		return noRegister, 0
	}
	return register, 1 << (e.code[e.sib] >> 6)
}

// offset returns the constant of an address.
func (e *encoding) offset() int {
	switch {
	case e.displacement == 0:
		return 0
	case e.mode() == 1:
		return int(int8(e.code[e.displacement]))
	}
	return int32At(e.code, e.displacement)
}

func (e *encoding) isRelative() bool { return e.modRM > 0 && e.code[e.modRM]&0xc7 == 5 }

func int32At(code []byte, at int) int { return int(int32(binary.LittleEndian.Uint32(code[at:]))) }
