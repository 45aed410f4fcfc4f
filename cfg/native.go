package cfg

// An Object is an executable or a library of a native program. Its code is laid out within it.
type Object struct {
	Name  string
	Funcs int // how many: they follow those of the object before
	Addr  int // where its code was loaded, rounded down to a page
	// Origin is the address that its file gives to Addr, as objdump shows it.
	Origin int
	// IsNew is set for the segment that a rewriter adds. It is put together under any layout, and has room to grow.
	IsNew bool
	// Architecture names its instruction set, as Go does. If it is empty, that is amd64.
	Architecture string
}

// IsMachineCode reports whether the program is a real processor's instructions, and not the model machine's or bare graphs.
func (p *Program) IsMachineCode() bool { return p.Objects != nil }

// Loaded is a block of machine code as it was loaded. Its Size is a body that no
// layout changes, and then these jumps.
type Loaded struct {
	Offset int // from its object's Addr
	// Branch is the bytes of a conditional branch along its second edge, and Jump
	// those of an unconditional jump along its first. Either may be 0.
	Branch, Jump uint8
	Nops         uint8 // instructions in Padding, if it is fallen through
	Padding      int32 // bytes up to the next block, which other layouts drop
	Inlining     Inlining
	Depth        int32 // at its start, as a [Joint] has it; known unless no inlinable block leads here
}

// A Transfer is what an instruction does to the flow of control.
type Transfer uint8

// The transfers.
const (
	NoTransfer Transfer = iota
	NotTaken            // a conditional branch
	Taken
	DirectJump
	IndirectJump
	DirectCall
	IndirectCall
	Return
)

// IsCall reports whether control comes back after it.
func (t Transfer) IsCall() bool { return t == DirectCall || t == IndirectCall }

// IsIndirect reports whether it is a call or a jump by a pointer.
func (t Transfer) IsIndirect() bool { return t == IndirectCall || t == IndirectJump }
