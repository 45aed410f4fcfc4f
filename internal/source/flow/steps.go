package flow

import (
	"maps"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// A Translator turns the ranges of one run into steps of the program. A range
// is a step for each block that it runs through, and none if it is only a jump
// that an earlier step has covered.
//
// With the blocks A: "cmp; jne C", B: "call f" and C, the range "cmp; jne" that
// goes on is A's step along its first edge. "call f" is B's step that ends in a
// call. The return from f is f's last step and then B's empty one along its
// edge, in which a layout may put a jump.
type Translator struct {
	Steps []cfg.Step

	*Program
	run Run
	// These are by range: its own steps, and those with the steps of any range that follows it outside the stream.
	own, expanded []expansion
	lists         []uint32
	numbers       map[cfg.Step]uint32
	pastStubs     map[recording.Address]recording.Address
}

// An expansion is the steps of a range: the first two, and where in lists all are.
type expansion struct {
	first, second uint32
	count, from   uint32
}

// Translator returns one for a run that the program was made from.
func (p *Program) Translator(run Run) *Translator {
	t := &Translator{Program: p, run: run, expanded: make([]expansion, len(run.Ranges)), numbers: make(map[cfg.Step]uint32, len(run.Ranges))}
	t.Steps = make([]cfg.Step, 0, 2*len(run.Ranges)) // there are seldom more
	t.findStubs()
	for i := range run.Ranges {
		from := len(t.lists)
		t.walk(&run.Ranges[i])
		t.expanded[i] = t.expansionFrom(from)
	}
	t.own, t.numbers = slices.Clone(t.expanded), nil
	for _, first := range slices.Sorted(maps.Keys(run.Then)) {
		from := len(t.lists)
		t.lists = append(append(t.lists, t.stepsOf(t.own[first])...), t.stepsOf(t.own[run.Then[first]])...)
		t.expanded[first] = t.expansionFrom(from)
	}
	return t
}

func (t *Translator) expansionFrom(from int) expansion {
	steps := append(t.lists[from:], 0, 0)
	return expansion{steps[0], steps[1], uint32(len(steps) - 2), uint32(from)}
}

func (t *Translator) stepsOf(e expansion) []uint32 { return t.lists[e.from:][:e.count] }

// Translate appends the steps of some ranges.
func (t *Translator) Translate(steps, ranges []uint32) []uint32 {
	expanded, n := t.expanded, len(steps)
	for i, r := range ranges {
		e := &expanded[r]
		if n+2 > len(steps) || e.count > 2 { // otherwise the length costs no mispredicted branch
			steps = append(steps[:n], t.stepsOf(*e)...)
			if n = len(steps); cap(steps) < n+2 {
				steps = append(steps, make([]uint32, 2*(len(ranges)-i))...)
			}
			steps = steps[:cap(steps)]
			continue
		}
		steps[n], steps[n+1] = e.first, e.second
		n += int(e.count)
	}
	return steps[:n]
}

func (t *Translator) emit(s cfg.Step) {
	number, known := t.numbers[s]
	if !known {
		number, t.numbers[s] = uint32(len(t.Steps)), uint32(len(t.Steps))
		t.Steps = append(t.Steps, s)
	}
	t.lists = append(t.lists, number)
}

// emitLast takes the step that ends a range, other than in an edge.
func (t *Translator) emitLast(r *recording.Range, s cfg.Step) {
	s.IsRound = s.End == cfg.EndOther && r.Transfer == cfg.NoTransfer && s.Size == int(s.Last) && r.Target != r.End()
	t.emit(s)
}

// ending says how a range ends, where that is no edge. A jump to another function is a tail call.
func (t *Translator) ending(r *recording.Range, f int) cfg.StepEnd {
	switch r.Transfer {
	case cfg.Return:
		return cfg.EndReturn
	case cfg.DirectCall, cfg.IndirectCall:
		return cfg.EndCall
	case cfg.Taken, cfg.DirectJump, cfg.IndirectJump:
		if r.Target.Object == cfg.None {
			return cfg.EndCall
		} else if r.Target.Object != r.Start.Object {
			if t.run.Objects[r.Target.Object].IsNew() && r.Target.Offset == r.Start.Offset && r.Transfer == cfg.DirectJump {
				return cfg.EndOther // from a function's old entry to its new one
			}
			return cfg.EndCall
		}
		to, offset := t.locate(t.run, r.Target)
		target := &t.fragments[to]
		// The start of a later fragment is only a label.
		isEntry := offset == 0 && target.IsWhole && target.Main == t.run.Objects[r.Target.Object].FuncAt(r.Target.Offset)
		if target.Main != t.fragments[f].Main || r.Transfer == cfg.IndirectJump && isEntry {
			return cfg.EndCall
		}
	}
	return cfg.EndOther
}

func (t *Translator) walk(r *recording.Range) {
	before := len(t.lists)
	f, offset := t.locate(t.run, r.Start)
	if fn := t.fragments[f].code; fn != nil && offset+r.Size <= t.fragments[f].Size {
		t.walkBlocks(r, f, offset)
	} else {
		b := 0
		if fn != nil {
			b = fn.Blocks.At(offset)
			offset -= fn.Blocks[b].Offset
		}
		t.emitLast(r, cfg.Step{
			Func: f, Block: b, Offset: offset, Size: r.Size, End: t.ending(r, f), Edge: cfg.None,
			Instructions: int32(r.Instructions), First: r.First, Last: r.Last, Transfer: r.Transfer, IsBackward: r.IsBackward, Callee: t.callee(r, f),
		})
	}
	if r.Transfer <= cfg.NotTaken || r.Target.Object == cfg.None || len(t.lists) == before || t.Steps[t.lists[len(t.lists)-1]].End == cfg.EndEdge {
		return
	}
	switch f, offset := t.locate(t.run, r.Target); {
	case t.fragments[f].code == nil:
	case r.Transfer != cfg.Return:
		t.dropIn(f, offset)
	case offset > 0:
		if b := t.fragments[f].code.Blocks.At(offset - 1); t.fragments[f].code.Blocks[b].EndsInCall {
			t.fallOut(f, b, offset)
		}
	}
}

// dropIn covers a block's second jump, or its padding, when control comes there by no edge, as from f.cold or a jump table.
func (t *Translator) dropIn(f, offset int) {
	fn := t.fragments[f].code
	b := fn.Blocks.At(offset)
	end, transfer := fn.Blocks[b].End(), cfg.DirectJump
	if offset >= end {
		end, transfer = t.fragments[f].Size, cfg.NoTransfer
		if next := slices.IndexFunc(fn.Blocks[b+1:], func(k binary.Block) bool { return k.Size > 0 }); next >= 0 {
			end = fn.Blocks[b+1+next].Offset
		}
	} else if offset <= fn.Blocks[b].BodyEnd() {
		return
	}
	if offset < end {
		s := t.stretch(f, b, offset, end)
		s.End, s.Transfer = cfg.EndOther, transfer
		t.emit(s)
	}
}

// fallOut crosses the edge of a block with no jumps, if control has just reached the end of its body.
func (t *Translator) fallOut(f, b, offset int) {
	if k := &t.fragments[f].code.Blocks[b]; offset == k.End() && k.BodyEnd() == k.End() && len(k.Successors) == 1 && !k.IsIndirect {
		t.cross(t.stretch(f, b, offset, offset), 0)
	}
}

// stretch returns the step for a part of a block's body, without its ending.
func (t *Translator) stretch(f, b, from, to int) cfg.Step {
	fn := t.fragments[f].code
	first, end := fn.Index(from), fn.Index(to)
	s := cfg.Step{Func: f, Block: b, Offset: fn.Grown(fn.Blocks[b].Offset, from), Size: fn.Grown(from, to), Edge: cfg.None, Instructions: int32(end - first), Callee: cfg.None}
	if first+1 < len(fn.Starts) {
		s.First = uint8(fn.Starts[first+1] - fn.Starts[first])
	}
	if end > first {
		s.Last = uint8(fn.Starts[end] - fn.Starts[end-1])
	}
	return s
}

// cross ends a step in its block's nth edge, and goes on through any empty blocks.
func (t *Translator) cross(s cfg.Step, nth int) {
	fn := t.fragments[s.Func].code
	for {
		s.End, s.Edge = cfg.EndEdge, t.Funcs[s.Func].Out(s.Block)[nth]
		t.emit(s)
		to := fn.Blocks[s.Block].Successors[nth]
		if k := &fn.Blocks[to]; k.Size > 0 || len(k.Successors) == 0 {
			return
		}
		s, nth = t.stretch(s.Func, to, fn.Blocks[to].Offset, fn.Blocks[to].Offset), 0
	}
}

func (t *Translator) walkBlocks(r *recording.Range, f, at int) {
	fn, end := t.fragments[f].code, at+r.Size
	goesOn := r.Target == r.End() && (r.Transfer == cfg.NoTransfer || r.Transfer == cfg.NotTaken)
	for b := fn.Blocks.At(at); b < len(fn.Blocks) && max(at, fn.Blocks[b].Offset) < end; b++ {
		k := &fn.Blocks[b]
		at = max(at, k.Offset)
		if at > k.BodyEnd() || at == k.End() { // in a jump or padding that an earlier step covers
			continue
		}
		s := t.stretch(f, b, at, min(end, k.BodyEnd()))
		switch nth := t.computedEdge(r, f, k); {
		case end > k.BodyEnd() && len(k.Successors) == 0: // the code runs on where the graph saw no way
			s.End = cfg.EndOther
			t.emit(s)
		case end > k.BodyEnd() && k.Branch > 0 && end == k.BodyEnd()+k.Branch && r.Transfer == cfg.Taken:
			t.cross(s, 1)
		case end > k.BodyEnd():
			t.cross(s, 0)
		case end == k.BodyEnd() && nth != cfg.None:
			s.Transfer = cfg.IndirectJump
			t.cross(s, nth)
		default:
			s.End, s.Transfer, s.IsBackward, s.Callee = t.ending(r, f), r.Transfer, r.IsBackward, t.callee(r, f)
			if t.emitLast(r, s); goesOn || t.run.IsEstimate && r.Transfer.IsCall() {
				t.fallOut(f, b, end)
			}
		}
	}
}

// computedEdge returns which of a block's edges a range's indirect jump takes, or None.
func (t *Translator) computedEdge(r *recording.Range, f int, k *binary.Block) int {
	for nth := 0; k.IsIndirect && nth < len(k.Successors); nth++ {
		if r.Target == (recording.Address{Object: r.Start.Object, Offset: t.fragments[f].Offset + t.fragments[f].code.Blocks[k.Successors[nth]].Offset}) {
			return nth
		}
	}
	return cfg.None
}
