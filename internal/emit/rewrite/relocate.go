package rewrite

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// Relocate changes a run into the one that the new file would make. The moved functions are an object of their own,
// with the offsets that they had. Where control reaches one through its old entry, the jump there follows as a range.
func (p *Plan) Relocate(run *recording.Recording) {
	old := p.ObjectIn(run)
	if old == cfg.None {
		return
	}
	// Other objects may follow the old one closely, so the new one stands 1 TiB further on, which keeps every set of a cache.
	added := binary.Object{Name: run.Objects[old].Name, Hash: p.Hash + " (new)", Replaces: p.Hash}
	added.Addr = run.Objects[old].Addr - p.Origin + p.container.freeAddr() + (len(run.Objects)+1)<<40
	for _, f := range p.moved {
		added.Funcs = append(added.Funcs, binary.Func{Offset: f.Offset, Size: f.Size, Symbols: f.Symbols, Main: f.index, IsWhole: true, Code: f.bytes, Apart: f.code})
		if main := &p.funcs[f.Main]; main.moves() {
			added.Funcs[f.index].Main = main.index
		}
	}
	moveTo := func(a recording.Address) recording.Address {
		if p.at(a, old).moves() {
			a.Object = len(run.Objects)
		}
		return a
	}
	stubs, entryJumps := p.stubTargets(run, old), map[*function]int{}
	for i := range len(run.Ranges) {
		r := run.Ranges[i]
		if f := p.at(r.Target, old); f.moves() && r.Target.Offset == f.Offset && f.patch != cfg.None && p.entersOldCode(&r, old, f) {
			if _, known := entryJumps[f]; !known {
				entryJumps[f], run.Ranges = len(run.Ranges), append(run.Ranges, p.entryJump(f, r.Target, moveTo(r.Target)))
			}
			run.Follow(i, entryJumps[f])
		}
		if callee, isStub := stubs[r.Target]; isStub && (r.Transfer == cfg.DirectCall || r.Transfer == cfg.DirectJump) && p.at(r.Start, old) != p.at(callee, old) {
			r.Target = callee // so that the order of functions knows who calls it
		}
		run.Ranges[i].Start, run.Ranges[i].Target = moveTo(r.Start), moveTo(r.Target)
	}
	run.Objects = append(run.Objects, added)
}

func (p *Plan) entryJump(f *function, from, to recording.Address) recording.Range {
	r := recording.Range{Start: from, Size: f.patch + p.Set.LongJump, Instructions: 1, Last: uint8(p.Set.LongJump), Transfer: cfg.DirectJump, Target: to}
	r.First = r.Last // a mark before it runs in the place of the new one
	return r
}

// entersOldCode reports whether a transfer to a moved function's entry still leads to the old one.
func (p *Plan) entersOldCode(r *recording.Range, object int, to *function) bool {
	from := p.at(r.Start, object)
	switch {
	case r.Transfer <= cfg.NotTaken || r.Transfer == cfg.Return:
		return false
	case r.Transfer.IsIndirect():
		return !to.movesPointer && !(from.moves() && slices.ContainsFunc(from.dispatches, func(d dispatch) bool { return from.Offset+d.end == r.End().Offset }))
	}
	return from == nil || !from.moves() && (!from.leadsToNewCode() || int(r.Last) < p.Set.LongJump)
}

// stubTargets returns, for each of the linker's stubs that led to a moved function, that function's entry.
// Other code that is as short does not count: no guard can test where it leads, so its target would be inlined untested.
func (p *Plan) stubTargets(run *recording.Recording, object int) map[recording.Address]recording.Address {
	targets := map[recording.Address]recording.Address{}
	for _, r := range run.Ranges {
		if from, to := p.at(r.Start, object), p.at(r.Target, object); r.Transfer == cfg.IndirectJump && to.moves() && from != nil && from.stays == outsideText && r.Instructions <= 2 {
			if jump, _ := p.stubAt(p.Origin + r.Start.Offset); jump != nil {
				targets[r.Start] = r.Target
			}
		}
	}
	return targets
}
