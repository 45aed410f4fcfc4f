package cost

import "github.com/tracesched/tracesched/cfg"

// An Exit is the branch instructions that end a step. One that is not there has no size.
type Exit struct {
	Passed   Span // a conditional branch that is not taken
	Taken    Span
	Transfer cfg.Transfer // of Taken
}

// Exit returns how a step ends under this layout.
func (im *Image) Exit(s cfg.Step) (e Exit) {
	b := &im.Blocks[s.Func][s.Block]
	last, branchSize, jumpSize, transfer := int(s.Last), int(b.BranchSize), int(b.JumpSize), s.Transfer
	if !im.Program.IsMachineCode() {
		last, branchSize, jumpSize = instructionSize, instructionSize*min(b.Branch+1, 1), instructionSize*min(b.Jump+1, 1)
	}
	switch {
	case s.End == cfg.EndReturn:
		transfer = cfg.Return
	case s.End != cfg.EndEdge:
	case im.Program.Funcs[s.Func].Blocks[s.Block].Indirect:
		transfer = cfg.IndirectJump
	default:
		jump := Span{b.Addr + b.Size - jumpSize, jumpSize}
		branch := Span{jump.Addr - branchSize, branchSize}
		switch s.Edge {
		case b.Branch:
			return Exit{Taken: branch, Transfer: cfg.Taken}
		case b.Jump:
			return Exit{Passed: branch, Taken: jump, Transfer: cfg.DirectJump}
		}
		return Exit{Passed: branch}
	}
	switch instruction := (Span{b.Addr + s.Offset + s.Size - last, last}); transfer {
	case cfg.NoTransfer:
	case cfg.NotTaken:
		e.Passed = instruction
	default:
		e.Taken, e.Transfer = instruction, transfer
	}
	return e
}
