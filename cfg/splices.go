package cfg

// A Joint is a transfer of machine code that no layout decides: a call, a return, a computed jump, or a jump or
// branch out of the function. A trace stops there, unless a [Splice] carries it on.
type Joint struct {
	Block, Offset, Size int      // its bytes, within the block
	Transfer            Transfer // a conditional branch is NotTaken
	Depth               int      // the bytes of its function's frame, below the return address
	Allows              Inlining // the most that a callee's blocks may need, to be inlined here
	// These are 0 unless it goes by a pointer that can be tested: its own, or that of the linker's stub which it leads to.
	Guard, Indirect   int // the bytes of that test, and of a transfer by the pointer
	GuardInstructions int
}

// End returns the offset after the joint.
func (j *Joint) End() int { return j.Offset + j.Size }

// IsCall reports whether control comes back to its end.
func (j *Joint) IsCall() bool { return j.Transfer.IsCall() }

// IsDirect reports whether it names its target.
func (j *Joint) IsDirect() bool { return !j.Transfer.IsIndirect() }

// SkipsStub reports whether it leads to a stub that only jumps by a pointer, and could use that itself.
func (j *Joint) SkipsStub() bool { return j.IsDirect() && j.Indirect > 0 }

// Inlining is how a block of machine code can run within a caller.
type Inlining uint8

// Each needs more of the caller than the one before.
const (
	NotInlinable Inlining = iota
	WithoutStack
	WithStack // so the return address's slot is kept, though nothing is stored there
)

// A Splice carries a trace through a joint, into the function that it mostly leads to. If the joint
// goes by a pointer, that is tested first, and may have several. A function's splices form a tree, since inlined blocks have joints too.
type Splice struct {
	Parent int    // the earlier splice whose blocks have the joint, or None for the function's own
	Joint  int    // an index into the Joints of that function
	Callee string // if it is empty, the joint only skips its stub, or is a computed jump
	Labels []int  // the blocks that a computed jump tests for, in order
	Blocks []int  // those of the callee that are inlined, in ascending order; none if it is only reached directly
	Bytes  int    // their size
}
