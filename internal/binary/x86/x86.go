// Package x86 is the instruction set x86-64. No other package knows its bytes or sizes.
package x86

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// AMD64 is the set.
var AMD64 = &isa.Set{
	Name: "amd64", Machine: elf.EM_X86_64, Decode: Decode, Classify: Classify, Disassemble: Disassemble, IsPadding: IsPadding,
	ShortJump: 2, LongJump: 5, LongBranch: 6, ShortReach: 128, LongestNop: 10,
}

// The decoder misreads these: endbr64, vzeroupper, vzeroall, rdpkru and wrpkru.
var misread = []string{"\xf3\x0f\x1e\xfa", "\xc5\xf8\x77", "\xc5\xfc\x77", "\x0f\x01\xee", "\x0f\x01\xef"}

// Decode reads the instruction at the start of code.
func Decode(code []byte) (in isa.Instruction, ok bool) {
	for _, known := range misread {
		if len(code) >= len(known) && string(code[:len(known)]) == known {
			return isa.Instruction{Size: len(known)}, true
		}
	}
	decoded, err := x86asm.Decode(code, 64)
	if err != nil || decoded.Op == 0 || decoded.Len > len(code) {
		return in, false
	}
	return Classify(code[:decoded.Len]), true
}

const prefixes = "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"

// Classify describes the bytes of exactly one instruction.
func Classify(code []byte) isa.Instruction {
	in, rest := isa.Instruction{Size: len(code)}, code
	for len(rest) > 1 && (rest[0]&0xf0 == 0x40 || strings.IndexByte(prefixes, rest[0]) >= 0) {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return in
	}
	direct := func(t cfg.Transfer, displacement []byte) {
		if in.Transfer = t; len(displacement) == 4 {
			in.Displacement = int(int32(binary.LittleEndian.Uint32(displacement)))
		} else if len(displacement) == 1 {
			in.Displacement = int(int8(displacement[0]))
		}
	}
	op, second := rest[0], byte(0)
	if len(rest) > 1 {
		second = rest[1]
	}
	switch {
	case op&0xf0 == 0x70 || op&0xfc == 0xe0:
		direct(cfg.NotTaken, rest[1:])
		in.IsShortOnly = op&0xfc == 0xe0 // jrcxz and loop
	case op == 0x0f && second&0xf0 == 0x80:
		direct(cfg.NotTaken, rest[2:])
	case op == 0xe9 || op == 0xeb:
		direct(cfg.DirectJump, rest[1:])
	case op == 0xe8:
		direct(cfg.DirectCall, rest[1:])
	case op == 0xff && second>>3&7 == 2:
		in.Transfer = cfg.IndirectCall
	case op == 0xff && second>>3&7 == 4:
		in.Transfer = cfg.IndirectJump
	case op == 0xc2 || op == 0xc3:
		in.Transfer = cfg.Return
	case op == 0xf4 || op == 0x0f && second == 0x0b:
		in.Stops = true
	case op == 0xcc || op == 0x0f && second == 0x1f || op == 0x90 && len(bytes.Trim(code, "\x66")) == 1: // f3 90 is pause
		in.IsPadding = true
	}
	return in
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
		if decoded, err := x86asm.Decode(code, 64); err == nil && !slices.Contains(misread, string(code[:in.Size])) {
			text = x86asm.GNUSyntax(decoded, uint64(address), nil)
		}
		lines, code, address = append(lines, fmt.Sprintf("%x  %s", address, text)), code[in.Size:], address+in.Size
	}
	return lines
}
