// Package x86 is the instruction set x86-64. No other package knows its bytes or sizes.
package x86

import (
	"bytes"
	"debug/elf"
	"fmt"

	"golang.org/x/arch/x86/x86asm"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// AMD64 is the set.
var AMD64 = &isa.Set{
	Name: "amd64", Machine: elf.EM_X86_64, Decode: Decode, Disassemble: Disassemble, Essence: essence, Loads: loads, IsPadding: IsPadding,
	ShortJump: shortJump, LongJump: 5, LongBranch: 6, ShortReach: 128, LongestNop: longestNop, ReturnSlot: word, EntryAlign: 16, Editor: editor{},
}

const shortJump, longestNop = 2, len(nops) - 1

const endbr64 = "\xf3\x0f\x1e\xfa"

// Decode reads the instruction at the start of code.
func Decode(code []byte) (in isa.Instruction, ok bool) {
	e, ok := parse(code)
	if !ok {
		return in, false
	}
	in.Size = len(e.code)
	if e.isRelative() {
		in.Relative, in.Displacement = uint8(e.displacement), e.offset()
		in.TakesAddress, in.Into = e.opcode == opAddress, uint8(e.register())
	}
	if e.immediate > 0 && in.Size-e.immediate >= 4 {
		in.Constant = uint8(e.immediate)
	}
	if !e.isVector {
		e.classify(&in)
	}
	return in, true
}

func (e *encoding) classify(in *isa.Instruction) {
	switch op := e.opcode; {
	case op&^15 == 0x70 || op&^15 == 0x180 || op&^3 == 0xe0:
		in.Transfer, in.IsShortOnly = cfg.NotTaken, op&^3 == 0xe0 // jrcxz and loop
	case op == 0xe9 || op == 0xeb:
		in.Transfer = cfg.DirectJump
	case op == 0xe8:
		in.Transfer = cfg.DirectCall
	case op == 0xff && e.register()&7 == 2:
		in.Transfer = cfg.IndirectCall
	case op == 0xff && e.register()&7 == 4:
		in.Transfer = cfg.IndirectJump
	case op == 0xc2 || op == 0xc3:
		in.Transfer = cfg.Return
	case op == 0xf4 || op == 0x10b: // hlt and ud2
		in.Stops = true
	case op == 0xcc || op == opLongNop || op == 0x90 && len(bytes.Trim(e.code, "\x66")) == 1: // f3 90 is pause
		in.IsPadding, in.Traps = true, op == 0xcc
	case op == 0x11e:
		in.IsMark = string(e.code) == endbr64
	}
	if in.IsDirect() && in.Constant > 0 {
		in.Relative, in.Constant, in.Displacement = in.Constant, 0, int32At(e.code, e.immediate)
	} else if in.IsDirect() {
		in.Displacement = int(int8(e.code[e.immediate]))
	}
}

// IsPadding reports whether code is only what linkers put between functions.
func IsPadding(code []byte) bool {
	for len(code) > 0 {
		if code[0] == 0 || code[0] == 0xcc {
			code = code[1:]
			continue
		}
		in, ok := Decode(code)
		if !ok || !in.IsPadding {
			return false
		}
		code = code[in.Size:]
	}
	return true
}

// Disassemble lists code in the GNU syntax, up to any byte that cannot be decoded.
func Disassemble(code []byte, address int) (lines []string) {
	for len(code) > 0 {
		in, ok := Decode(code)
		if !ok {
			return append(lines, fmt.Sprintf("%x  (not decoded)", address))
		}
		text := fmt.Sprintf("(bytes % x)", code[:in.Size])
		if decoded, err := x86asm.Decode(code, 64); err == nil && decoded.Len == in.Size && decoded.Op != 0 {
			text = x86asm.GNUSyntax(decoded, uint64(address), nil)
		}
		lines, code, address = append(lines, fmt.Sprintf("%x  %s", address, text)), code[in.Size:], address+in.Size
	}
	return lines
}
