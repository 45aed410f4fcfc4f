package frame

const word = 8

// LinkOffset is where, from the frame pointer, a procedure may keep its static
// link. Its caller always leaves that word free.
const LinkOffset = 0

// A Record is the layout of one activation record, as in chapter 6 of Appel's
// book. From high addresses to low: incoming stack arguments, the static link,
// the frame pointer, locals, the return address, spilled temps, saved registers
// (first the caller's frame pointer), outgoing arguments, the callee's static
// link, the stack pointer. A callee's frame pointer is its caller's stack pointer.
type Record struct {
	None     bool  // a leaf that needs no frame; all other fields are zero
	Locals   int64 // bytes
	Spills   int   // words
	Saves    int   // words, besides the caller's frame pointer
	Outgoing int   // words, with the callee's static link
}

// StackArg returns the offset of argument i from the callee's frame pointer,
// unless the argument travels in a register.
func (o Options) StackArg(i int) (offset int64, onStack bool) {
	return LinkOffset + word*int64(1+i-o.ArgRegs), i >= o.ArgRegs
}

// ReturnAddress returns the offset of the return address from the frame pointer.
func (r Record) ReturnAddress() int64 { return -(r.Locals+word-1)/word*word - word }

// Spill returns the offset of spilled temp i.
func (r Record) Spill(i int) int64 { return r.ReturnAddress() - word*int64(1+i) }

// CallerFP returns the offset of the caller's frame pointer.
func (r Record) CallerFP() int64 { return r.Spill(r.Spills) }

// Size returns the bytes between the frame pointer and the stack pointer.
func (r Record) Size() int64 {
	if r.None {
		return 0
	}
	return -r.CallerFP() + word*int64(r.Saves+r.Outgoing)
}
