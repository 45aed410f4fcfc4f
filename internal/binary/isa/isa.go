// Package isa says what layout needs to know of an instruction set. Each set is a package beside this one.
package isa

import (
	"debug/elf"

	"github.com/tracesched/tracesched/cfg"
)

// A Set is an instruction set.
type Set struct {
	Name    string // as Go and recordings have it
	Machine elf.Machine

	// Decode reads the instruction at the start of code.
	Decode func(code []byte) (in Instruction, ok bool)
	// Classify describes the bytes of exactly one instruction, even one that Decode does not know.
	Classify func(code []byte) Instruction
	// Disassemble lists code, up to any byte that cannot be decoded.
	Disassemble func(code []byte, address int) []string
	// IsPadding reports whether code is only what linkers put between functions.
	IsPadding func(code []byte) bool

	// These are sizes in bytes. A short jump or branch reaches from ShortReach before its end to less than that after.
	ShortJump, LongJump, LongBranch, ShortReach, LongestNop int
}

// An Instruction is what layout needs to know of one.
type Instruction struct {
	Size     int
	Transfer cfg.Transfer // a conditional branch is NotTaken
	// Displacement leads from the end of a direct transfer to its target.
	Displacement int
	Stops        bool // nothing runs after it, as after a trap
	IsPadding    bool
	// IsShortOnly branches have no long form and no opposite.
	IsShortOnly bool
}
