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
	// Disassemble lists code, up to any byte that cannot be decoded.
	Disassemble func(code []byte, address int) []string
	// Essence returns what stays of an instruction when code moves, or gets other registers.
	Essence func(instruction []byte) Essence
	// Loads reports whether an instruction reads an operand from memory.
	Loads func(instruction []byte) bool
	// IsPadding reports whether code is only what linkers put between functions.
	IsPadding func(code []byte) bool

	// These are sizes in bytes. A short jump or branch reaches from ShortReach before its end to less than that after.
	ShortJump, LongJump, LongBranch, ShortReach, LongestNop int
	ReturnSlot                                              int // the bytes of the stack that a call takes
	// EntryAlign is how clang aligns a function's first piece, whatever its flags, unless it was optimised for size.
	EntryAlign int

	Editor Editor
}

// An Instruction is what layout needs to know of one.
type Instruction struct {
	Size     int
	Transfer cfg.Transfer // a conditional branch is NotTaken
	// Displacement leads from its end to the target of a direct transfer, or to an operand that is Relative.
	Displacement int
	Stops        bool // nothing runs after it, as after a trap
	IsPadding    bool
	// IsShortOnly branches have no long form and no opposite.
	IsShortOnly bool
	Traps       bool // padding that a handler may go on after
	IsMark      bool // an indirect transfer must land on it, if the processor checks

	// These are where it holds a number of 32 bits, counted from its start, or 0.
	Relative uint8 // its displacement
	Constant uint8 // perhaps an address
	// TakesAddress is set if it only puts a Relative address into the register Into.
	TakesAddress bool
	Into         uint8
}

// IsDirect reports whether it is a transfer that names its target.
func (in *Instruction) IsDirect() bool {
	return in.Transfer == cfg.NotTaken || in.Transfer == cfg.DirectJump || in.Transfer == cfg.DirectCall
}

// An Essence is what matching two builds goes by.
type Essence struct {
	Operation uint16
	IsNegated bool   // tells a branch from its opposite, which has the same Operation
	Constants uint32 // a hash of those that are no address, and no place on the stack
}

// An Editor is what a rewriter needs beside. A displacement counts from the end of its instruction.
type Editor interface {
	AppendJump(code []byte, size, displacement int) []byte
	// AppendBranch appends one with the condition of another, or its opposite.
	AppendBranch(code, original []byte, negate bool, size, displacement int) []byte
	AppendNops(code []byte, size int) []byte
	// Dispatch tells where the last of some instructions in a row, an indirect jump or call, gets its target.
	Dispatch(instructions [][]byte) Dispatch
	// AppendDisplaced appends the Load of a dispatch, changed to read some bytes further on. Its size does not depend on how many.
	AppendDisplaced(code, load []byte, by int) []byte
	// ComputesWith reports whether code plainly adds to, subtracts from or reads through an address that it finds in a register.
	ComputesWith(code []byte, register int) bool
	Access(instruction []byte, register int) Access
	Relocation(kind uint32) Relocation

	StackUse(instruction []byte) StackUse
	// What follows serves inlining. It changes no register but the stack pointer, and only a guard changes flags. Sizes do not depend on distances.
	AppendCall(code []byte, displacement int) []byte
	// AppendSlot appends what takes up the stack's slot for a return address, or gives it back.
	AppendSlot(code []byte, takes bool) []byte
	// AppendStoreReturn appends what moves the return address, just after a call, into the slot above a frame of some depth.
	AppendStoreReturn(code []byte, depth int) []byte
	// AppendIndirect appends a call or a jump by the pointer of an indirect transfer, which starts some bytes before it.
	AppendIndirect(code, transfer []byte, before int, isCall bool) []byte
	// AppendGuard appends a test of that pointer, which may write just below the stack. The target is an address, or
	// else a distance from the test's start. It appends nothing for a transfer that cannot be tested.
	AppendGuard(code, transfer []byte, before, target int, isAddress bool) []byte
	// AppendIndexGuard appends a test of the index with which a transfer reads its table.
	AppendIndexGuard(code, transfer []byte, index int) []byte
	// Mismatch returns a branch that is taken if a guard finds another pointer.
	Mismatch() []byte
}

// A StackUse is what an instruction does with the stack pointer, beside what a call or a return always does.
type StackUse struct {
	IsKnown   bool // it does no more than the other fields say
	Grows     int  // the frame, by so many bytes
	Addresses bool // the stack, at Offset from its pointer
	Offset    int
	IsInexact bool // it may reach beside that, by an index or through a copy of the address
	// MayStartChain is set if it copies the stack pointer to the register that links frames.
	MayStartChain bool
}

// A Dispatch is the way to an indirect transfer's target.
type Dispatch struct {
	IsLoaded bool // it comes straight from memory, with no arithmetic
	// Load is the instruction that reads it from a table, or None. What it reads serves the transfer alone, unless it MayBeKept.
	Load int
	// The table is at the address Table, and has addresses of 64 bits. Or it IsRelative:
	// it is where the register Base points, and has distances from there of 32 bits.
	Table      int
	IsRelative bool
	Base       int
	// MayBeKept is set if the target is left in the register Base, which carries no arguments. A program with computed gotos could look at it.
	MayBeKept bool
}

// Flags stands for the condition codes, where a register is asked for. No call, return or computed jump passes them on.
const Flags = -1

// An Access is what an instruction does to a register's value.
type Access uint8

// The accesses.
const (
	MayRead Access = iota
	Ignores
	Overwrites
)

// A Relocation is a class of the kinds that ELF has for the set.
type Relocation uint8

// The classes.
const (
	OtherRelocation Relocation = iota
	LoadAddress                // its addend, plus where the file was loaded
	Absolute                   // a symbol's address
)
