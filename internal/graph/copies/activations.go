package copies

import "github.com/tracesched/tracesched/cfg"

// A move says how a step starts and ends within its function's activation.
type move struct {
	block    uint32 // numbered through the whole program
	target   uint32 // the block that its edge enters, or nowhere
	resumes  bool   // it starts where a call returns
	suspends bool   // it ends in a call that will return
	stays    bool   // the next step of the activation is in the same block
}

const nowhere = ^uint32(0)

// movesOf describes each step of a program, and returns where each function's blocks start in their numbering.
func movesOf(p *cfg.Program, steps []cfg.Step) (moves []move, firstBlock []uint32) {
	firstBlock = make([]uint32, len(p.Funcs)+1)
	for f, g := range p.Funcs {
		firstBlock[f+1] = firstBlock[f] + uint32(len(g.Blocks))
	}
	type place struct {
		block  uint32
		offset int
	}
	moves = make([]move, len(steps))
	afterCall := map[place]bool{}
	for i, s := range steps {
		m := move{block: firstBlock[s.Func] + uint32(s.Block), target: nowhere}
		m.stays = (s.End == cfg.EndOther || s.End == cfg.EndCall) && s.Transfer <= cfg.NotTaken // the call of a built-in makes no transfer
		if s.End == cfg.EndEdge {
			m.target = firstBlock[s.Func] + uint32(p.Funcs[s.Func].Edges[s.Edge].To)
		} else if m.suspends = s.End == cfg.EndCall && s.Transfer.IsCall(); m.suspends {
			afterCall[place{m.block, s.Offset + s.Size}] = true
		}
		moves[i] = m
	}
	for i, s := range steps {
		moves[i].resumes = s.Offset > 0 && afterCall[place{moves[i].block, s.Offset}]
	}
	return moves, firstBlock
}

// activations carry a mark along each activation of a function, from step to
// step and across its calls. One that starts, or arrives by no edge, has mark 0.
//
// The call stack is kept block by block. So a call that never returns, as under
// longjmp, can mislead only an outer activation that waits in the same block.
type activations struct {
	marks     []uint32
	isRunning []bool
	suspended [][]uint32
	deepest   int
}

// A native stack holds fewer frames than this, so older ones are those that were unwound.
const deepestNative = 1 << 20

func newActivations(p *cfg.Program, blocks int) *activations {
	a := &activations{marks: make([]uint32, blocks), isRunning: make([]bool, blocks), suspended: make([][]uint32, blocks)}
	if p.IsMachineCode() {
		a.deepest = deepestNative
	}
	return a
}

// restart forgets every activation.
func (a *activations) restart() {
	clear(a.marks)
	clear(a.isRunning)
	for b, stack := range a.suspended {
		if len(stack) > 0 {
			a.suspended[b] = stack[:0]
		}
	}
}

// begin returns the mark of the activation that takes a step.
func (a *activations) begin(m *move) uint32 {
	mark := a.marks[m.block]
	if m.resumes && !a.isRunning[m.block] {
		if stack := a.suspended[m.block]; len(stack) > 0 {
			mark, a.suspended[m.block] = stack[len(stack)-1], stack[:len(stack)-1]
		}
	}
	a.marks[m.block], a.isRunning[m.block] = 0, m.stays
	return mark
}

// end hands a mark on to the activation's next step.
func (a *activations) end(m *move, mark uint32) {
	switch {
	case m.target != nowhere:
		a.marks[m.target] = mark
	case m.stays:
		a.marks[m.block] = mark
	case m.suspends:
		stack := append(a.suspended[m.block], mark)
		if len(stack) == 2*a.deepest {
			stack = append(stack[:0], stack[a.deepest:]...)
		}
		a.suspended[m.block] = stack
	}
}
