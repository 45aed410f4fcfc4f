package copies

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/splice"
)

// A SpliceTable is the steps of a program whose calls are inlined or promoted.
//
// An activation's mark says in which context it runs. So the step that ends in an inlined call becomes the code
// before the call and the taking of the slot, and it marks the callee's activation, whose steps are then the caller's.
type SpliceTable struct {
	Steps []cfg.Step

	before, program *cfg.Program
	choiceOf        []uint32 // by original step: 0 if no splice bears on it
	choices         []choice
	routes          []route // by choice and context
	lists           []uint32
	states          []state // by mark
	isStub          []bool  // by original step
	// Only the blocks of functions that splices bear on carry marks. Any other function's first is 0.
	firstBlock []uint32
	blocks     int
}

// A state is the nth context of some function. If it waits in a call that a splice made, that call's block ends on its return.
type state struct{ nth, onReturn uint32 }

// A route is what an original step becomes in one context.
type route struct {
	from, count uint32 // in lists
	mark        uint32
	// It may mark the activation of an inlined callee, or after a late call that of the waiting caller. Block 0 stands for neither.
	callee, caller marking
	// The recorded run's next steps may be stubs that the new code passes by: at most skips of them, until it is in the function to.
	skips, to int32
}

type marking struct{ block, mark uint32 }

// A router works out the routes.
type router struct {
	*SpliceTable
	contexts [][]*splice.Context
	hosts    map[*splice.Context]int
	nths     map[*splice.Context]uint32
	marks    map[state]uint32
	numbers  map[cfg.Step]uint32
}

// NewSpliceTable takes the steps of the program as it was before. The one after may have copies too, which are left to a [Table].
func NewSpliceTable(before, after *cfg.Program, steps []cfg.Step) *SpliceTable {
	t := &SpliceTable{
		Steps: slices.Clone(steps), before: before, program: after, choiceOf: make([]uint32, len(steps)), choices: make([]choice, 1),
		states: make([]state, 1), isStub: make([]bool, len(steps)), blocks: 1,
	}
	r := &router{SpliceTable: t, marks: map[state]uint32{{}: 0}, numbers: map[cfg.Step]uint32{}}
	r.findContexts()
	moves, firstBlock := movesOf(before, steps)
	for i, s := range steps {
		m := moves[i]
		t.isStub[i] = s.End != cfg.EndEdge && s.Instructions <= 2 && !m.resumes && (s.Transfer == cfg.DirectJump || s.Transfer == cfg.IndirectJump)
		if r.contexts[s.Func] == nil {
			continue
		}
		if m.block += r.firstBlock[s.Func] - firstBlock[s.Func]; m.target != nowhere {
			m.target += r.firstBlock[s.Func] - firstBlock[s.Func]
		}
		t.choiceOf[i], t.choices = uint32(len(t.choices)), append(t.choices, choice{m, uint32(len(t.routes))})
		for nth, c := range r.contexts[s.Func] {
			if c.Blocks[s.Block] == nil {
				t.routes = append(t.routes, t.routes[len(t.routes)-nth])
			} else {
				t.routes = append(t.routes, r.route(c, s, i))
			}
		}
	}
	return t
}

// findContexts lists those of each function that has splices or is inlined, its own first.
func (r *router) findContexts() {
	p, n := splice.Of(r.before), len(r.before.Funcs)
	r.contexts, r.firstBlock, r.hosts, r.nths = make([][]*splice.Context, n), make([]uint32, n), map[*splice.Context]int{}, map[*splice.Context]uint32{}
	var include func(f int)
	include = func(f int) {
		if r.contexts[f] != nil {
			return
		}
		r.firstBlock[f], r.blocks = uint32(r.blocks), r.blocks+len(r.before.Funcs[f].Blocks)
		for i, c := range p.Function(f, r.program.Funcs[f].Splices).Contexts {
			if i > 0 {
				include(c.Func)
			}
			r.hosts[c], r.nths[c], r.contexts[c.Func] = f, uint32(len(r.contexts[c.Func])), append(r.contexts[c.Func], c)
		}
	}
	for f, g := range r.program.Funcs {
		if g.Splices != nil {
			include(f)
		}
	}
}

func (r *router) markOf(c *splice.Context, onReturn uint32) uint32 {
	s := state{r.nths[c], onReturn}
	if _, known := r.marks[s]; !known {
		r.marks[s], r.states = uint32(len(r.states)), append(r.states, s)
	}
	return r.marks[s]
}

func (r *router) number(s cfg.Step) uint32 {
	if _, known := r.numbers[s]; !known {
		r.numbers[s], r.Steps = uint32(len(r.Steps)), append(r.Steps, s)
	}
	return r.numbers[s]
}

// crossing ends a step in the nth edge of its block.
func (r *router) crossing(s cfg.Step, nth int) cfg.Step {
	s.End, s.Edge = cfg.EndEdge, r.program.Funcs[s.Func].Out(s.Block)[nth]
	return s
}

func (r *router) route(c *splice.Context, s cfg.Step, index int) route {
	g, piece := r.before.Funcs[s.Func], c.PieceAt(s.Block, s.Offset)
	way, own := route{from: uint32(len(r.lists)), mark: r.markOf(c, 0), to: s.Callee}, s
	own.Func, own.Block, own.Offset = r.hosts[c], piece.Index, s.Offset-piece.From
	nth := cfg.None
	if piece.Joint != cfg.None && s.Offset+s.Size == g.Joints[piece.Joint].End() {
		own.Size, own.Instructions, own.Transfer, own.Callee = piece.Size-own.Offset, s.Instructions-1, cfg.NoTransfer, cfg.None
		if nth = 0; s.Transfer == cfg.Taken {
			nth = 1
		}
	} else if s.End == cfg.EndEdge {
		if nth, _ = slices.BinarySearch(g.Out(s.Block), s.Edge); c.Blocks[g.Edges[s.Edge].To] == nil {
			way.mark = 0
		}
	}
	if nth != cfg.None {
		own = r.crossing(own, nth)
	}
	if r.nths[c] == 0 { // in its own context it replaces the original, whose block may be gone
		r.Steps[index], r.lists = own, append(r.lists, uint32(index))
	} else {
		r.lists = append(r.lists, r.number(own))
	}
	if nth != cfg.None {
		r.follow(&way, piece.Next[nth], s)
	}
	way.count = uint32(len(r.lists)) - way.from
	return way
}

// follow adds the pieces that run between the code of an original step and that of the next.
func (r *router) follow(way *route, piece *splice.Piece, s cfg.Step) {
	g, target := r.before.Funcs[s.Func], splice.Target{Func: int(s.Callee)}
	if s.End == cfg.EndEdge {
		target = splice.Target{Func: s.Func, Block: g.Edges[s.Edge].To}
	}
	for nth := 0; piece.Op != splice.Code; piece = piece.Next[nth] {
		own := r.stepOf(piece)
		switch nth = 0; {
		case piece.Op == splice.Jump && piece.Next != nil && s.End == cfg.EndEdge:
			nth, _ = slices.BinarySearch(g.Out(s.Block), s.Edge)
		case own.Transfer != cfg.NoTransfer:
			r.leave(way, piece, own, s)
			return
		case piece.Op == splice.Guard:
			if own.Instructions = int32(g.Joints[piece.Joint].GuardInstructions); piece.To != target {
				nth = 1
			} else if s.End == cfg.EndCall {
				way.skips = 2 // the linker's stub, and the jump at the callee's old entry
			}
		}
		r.lists = append(r.lists, r.number(r.crossing(own, nth)))
	}
	if s.End == cfg.EndCall && piece.IsInlined {
		way.callee = marking{r.firstBlock[piece.Func], r.markOf(piece.Context, 0)}
	}
}

func (r *router) stepOf(piece *splice.Piece) cfg.Step {
	size := uint8(piece.Size)
	return cfg.Step{
		Func: r.hosts[piece.Context], Block: piece.Index, Size: piece.Size, End: cfg.EndCall, Edge: cfg.None,
		Instructions: 1, First: size, Last: size, Transfer: piece.Transfer(), Callee: cfg.None,
	}
}

// leave ends a route in a call or a jump.
func (r *router) leave(way *route, piece *splice.Piece, own, s cfg.Step) {
	c, last := piece.Context, own
	if piece.To.Piece != nil {
		r.lists, last = append(r.lists, r.number(own)), r.stepOf(piece.To.Piece)
		last.Instructions, last.Last = 2, own.Last // the store, and a jump as long as the call
	}
	if piece.Op == splice.Jump && s.End == cfg.EndOther {
		last.End = cfg.EndOther
	}
	if last.Callee = s.Callee; piece.To.SkipsStub {
		way.skips = 1
	}
	if r.lists = append(r.lists, r.number(last)); piece.Op != splice.Call {
		return
	}
	onReturn := r.number(r.crossing(cfg.Step{Func: own.Func, Block: own.Block, Offset: own.Size, Callee: cfg.None}, 0))
	if s.Transfer.IsCall() {
		way.mark = r.markOf(c, onReturn)
	} else {
		waiting := r.firstBlock[c.Caller.Func] + uint32(r.before.Funcs[c.Caller.Func].Joints[c.Call].Block)
		way.caller = marking{waiting, r.markOf(c.Caller, onReturn)}
	}
}

// A SpliceTranslator follows one run, or one stretch of it.
type SpliceTranslator struct {
	table *SpliceTable
	*activations
	skips, to int32
}

// Translator returns one for a run that is in no inlined code yet.
func (t *SpliceTable) Translator() *SpliceTranslator {
	return &SpliceTranslator{table: t, activations: newActivations(t.program, t.blocks)}
}

func (t *SpliceTranslator) restart() {
	t.activations.restart()
	t.skips = 0
}

// Translate appends to into the run's next steps, as indexes into [SpliceTable.Steps].
func (t *SpliceTranslator) Translate(into, steps []uint32) []uint32 {
	table := t.table
	for _, step := range steps {
		if t.skips > 0 {
			if t.skips--; table.isStub[step] && int32(table.Steps[step].Func) != t.to {
				continue
			}
			t.skips = 0
		}
		nth := table.choiceOf[step]
		if nth == 0 {
			into = append(into, step)
			continue
		}
		c := &table.choices[nth]
		state := table.states[t.begin(&c.move)]
		if state.onReturn != 0 {
			into = append(into, state.onReturn)
		}
		way := &table.routes[c.first+state.nth]
		if into = append(into, table.lists[way.from]); way.count > 1 {
			into = append(into, table.lists[way.from+1:][:way.count-1]...)
		}
		t.end(&c.move, way.mark)
		t.marks[way.callee.block], t.skips, t.to = way.callee.mark, way.skips, way.to
		if way.caller.block != 0 {
			if waiting := t.suspended[way.caller.block]; len(waiting) > 0 {
				waiting[len(waiting)-1] = way.caller.mark
			}
		}
	}
	return into
}
