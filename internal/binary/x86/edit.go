package x86

import (
	"debug/elf"
	"encoding/binary"

	"github.com/tracesched/tracesched/internal/binary/isa"
)

type editor struct{}

func appendDisplacement(code []byte, displacement int) []byte {
	return binary.LittleEndian.AppendUint32(code, uint32(displacement))
}

func (editor) AppendJump(code []byte, size, displacement int) []byte {
	if size == shortJump {
		return append(code, 0xeb, byte(displacement))
	}
	return appendDisplacement(append(code, 0xe9), displacement)
}

func (editor) AppendBranch(code, original []byte, negate bool, size, displacement int) []byte {
	e, _ := parse(original)
	condition := byte(e.opcode & 15)
	if negate {
		condition ^= 1
	}
	if size == shortJump {
		return append(code, 0x70|condition, byte(displacement))
	}
	return appendDisplacement(append(code, 0x0f, 0x80|condition), displacement)
}

// nops are by size, as assemblers have them.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00", "\x0f\x1f\x80\x00\x00\x00\x00",
	"\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func (editor) AppendNops(code []byte, size int) []byte {
	for ; size > 0; size -= longestNop {
		code = append(code, nops[min(size, longestNop)]...)
	}
	return code
}

func (editor) AppendDisplaced(code, load []byte, by int) []byte {
	e, _ := parse(load)
	start := len(code)
	if code = append(code, load[:e.sib+1]...); e.base() != noRegister {
		code[start+e.modRM] = load[e.modRM]&0x3f | 2<<6 // the mode with 32 bits of displacement
	}
	return appendDisplacement(code, e.offset()+by)
}

func (editor) Relocation(kind uint32) isa.Relocation {
	switch elf.R_X86_64(kind) {
	case elf.R_X86_64_RELATIVE:
		return isa.LoadAddress
	case elf.R_X86_64_64, elf.R_X86_64_32, elf.R_X86_64_32S,
		elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX: // a linker may turn these into constants
		return isa.Absolute
	}
	return isa.OtherRelocation
}
