// Package binary is a file's machine code: its functions, as symbols and unwind
// tables give them, and their blocks, as decoding or clang's address map does.
// What depends on the instruction set is in the [isa.Set] of a package below this one.
package binary

import (
	"fmt"
	"slices"
	"sort"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
	"github.com/tracesched/tracesched/internal/binary/x86"
)

// sets are the instruction sets that we know.
var sets = []*isa.Set{x86.AMD64}

// SetNamed returns an instruction set, or nil. The empty name stands for the first.
func SetNamed(name string) *isa.Set {
	return findSet(func(s *isa.Set) bool { return s.Name == name || name == "" })
}

// SetOf returns an object's instruction set. Readers of files refuse one that is not known, so that is a caller's fault, and panics.
func SetOf(o cfg.Object) *isa.Set {
	set := SetNamed(o.Architecture)
	if set == nil {
		panic(fmt.Sprintf("the object %s has the unknown architecture %q", o.Name, o.Architecture))
	}
	return set
}

func findSet(matches func(*isa.Set) bool) *isa.Set {
	if i := slices.IndexFunc(sets, matches); i >= 0 {
		return sets[i]
	}
	return nil
}

// An Object is the code of an executable or a library.
type Object struct {
	Name string // without its folder
	Path string // where it was read; a recording may not say
	// Hash is of its code, and tells one build from another. It is empty for code
	// that is in no file, as from a JIT.
	Hash string
	Addr int // where Func.Offset 0 was loaded; a multiple of the page size
	// Origin is the file's own address of offset 0. People read addresses as objdump does, with this added.
	Origin int
	// Replaces is set for the code that a rewriter adds: the hash of the old object, whose offsets its functions keep.
	Replaces string
	// Funcs are all of its code, in the order of addresses.
	Funcs []Func
}

// IsNew reports whether a rewriter adds the object.
func (o *Object) IsNew() bool { return o.Replaces != "" }

// Holds reports whether an offset lies within the object's code.
func (o *Object) Holds(offset int) bool {
	return o.Funcs[0].Offset <= offset && offset < o.Funcs[len(o.Funcs)-1].End()
}

// FuncAt returns the index of the last function that starts at or before an offset that the object holds.
func (o *Object) FuncAt(offset int) int {
	return sort.Search(len(o.Funcs), func(i int) bool { return o.Funcs[i].Offset > offset }) - 1
}

// StubAt returns the jump by a pointer that is all of the code at an offset, with the jump's own offset, or nil.
func (o *Object) StubAt(set *isa.Set, offset int) (jump []byte, at int) {
	if !o.Holds(offset) {
		return nil, 0
	}
	f := &o.Funcs[o.FuncAt(offset)]
	return Stub(set, f.Code[min(offset-f.Offset, len(f.Code)):], offset)
}

// Stub is [Object.StubAt] for code that starts at the offset.
func Stub(set *isa.Set, code []byte, offset int) (jump []byte, at int) {
	in, ok := set.Decode(code)
	if in.IsMark {
		code, offset = code[in.Size:], offset+in.Size
		in, ok = set.Decode(code)
	}
	if !ok || in.Transfer != cfg.IndirectJump || in.Relative == 0 {
		return nil, 0
	}
	return code[:in.Size], offset
}

// A Func is one unbroken fragment of a function.
type Func struct {
	Offset, Size int
	Symbols      []string // its name and aliases, as the linker has them; the best first
	// Main is the index of the fragment that has the function's entry: its own, unless
	// a symbol such as f.cold says otherwise.
	Main int
	// IsWhole is false for a stretch of code in which functions could not be told apart.
	IsWhole  bool
	IsMapped bool // by clang's basic-block address map

	// A recording keeps these only if it ran.
	Code   []byte
	Blocks Blocks // from the map
	// Apart is set if a rewriter has taken it apart already.
	Apart *Code
}

// End returns the offset after the function.
func (f *Func) End() int { return f.Offset + f.Size }

// A Block is a basic block of machine code: a body, and then the jumps that a layout decides.
type Block struct {
	Offset, Size int   // within its function, unless that is a [Mapped] one
	Successors   []int // distinct indexes; of a decoded block's two, the one that is not branched to first
	IsIndirect   bool

	// Decoding finds these.
	Branch, Jump int  // the sizes of those jumps, or 0
	EndsInCall   bool // so it is a return that leads to the end of its body
	Inlining     cfg.Inlining
	Depth        int // of the frame at its start

	// The address map has these.
	ID        int
	IsPad     bool
	MayFall   bool // as clang sees it
	EndsRange bool // the next block is in another fragment
	Frequency uint64
	Odds      []uint64 // by successor, over 2^31
}

// End returns the offset after the block. Padding may follow.
func (b *Block) End() int { return b.Offset + b.Size }

// BodyEnd returns the offset of the block's jumps.
func (b *Block) BodyEnd() int { return b.End() - b.Branch - b.Jump }

// Blocks are those of one function, in the order of their addresses.
type Blocks []Block

// LeadsTo goes by the map's ids, since it does not say which copy of a block is a successor.
func (bs Blocks) LeadsTo(from, to int) bool {
	return slices.ContainsFunc(bs[from].Successors, func(s int) bool { return bs[s].ID == bs[to].ID })
}

// At returns the last block that starts at or before an offset. It is empty only at the function's end.
func (bs Blocks) At(offset int) int {
	return sort.Search(len(bs), func(b int) bool { return bs[b].Offset > offset }) - 1
}
