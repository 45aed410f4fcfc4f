package rewrite

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// A computed goto that reads the shadow leaves a new address in its register, where the program could compare it with
// an old label. So it may read the shadow only if that register is dead at every label.

// A load is a table's address, with the register that is set from it.
type load struct{ table, register int }

// dropsTarget reports whether the register is dead at the table's labels: its entries in a function, and in the parts that were split off that.
func (p *Plan) dropsTarget(f *function, l load) bool {
	if drops, isKnown := f.drops[l]; isKnown {
		return drops
	}
	isPart := p.partsOf(f)
	var labels []int
	for target := range p.absoluteTable(l.table) {
		if to := p.funcAt(target); to != nil && isPart[to] {
			labels = append(labels, target)
		}
	}
	if f.drops == nil {
		f.drops = map[load]bool{}
	}
	f.drops[l] = p.isDead(l.register, labels)
	return f.drops[l]
}

// partsOf returns a function and all that may have been split off it.
func (p *Plan) partsOf(f *function) map[*function]bool {
	isPart := map[*function]bool{f: true}
	for at, in := range p.instructions(f.bytes, 0) {
		if in.IsDirect() && in.Transfer != cfg.DirectCall {
			isPart[p.funcAt(f.addr+at+in.Size+in.Displacement)] = true
		}
	}
	for _, r := range p.references.between(f.addr+1, f.addr+f.Size) {
		if r.use == jumps {
			isPart[r.from] = true
		}
	}
	for _, targets := range f.targets {
		for _, target := range targets {
			isPart[p.funcAt(target)] = true
		}
	}
	delete(isPart, nil)
	return isPart
}

// canTestLabels reports whether a guard may come before a function's computed jumps. It changes the flags,
// and unless the file has a fixed address, a word of the red zone.
func (p *Plan) canTestLabels(f *function) bool {
	if !p.container.isFixed() && f.code.MayUseRedZone {
		return false
	}
	var labels []int
	isPart, tables := p.partsOf(f), map[int]bool{}
	for _, d := range f.dispatches {
		if d.isRelative && !tables[d.table] {
			labels = append(labels, p.relativeTable(d.table)...)
		} else if !tables[d.table] {
			labels = slices.AppendSeq(labels, p.absoluteTable(d.table))
		}
		tables[d.table] = true
	}
	for part := range isPart {
		for _, r := range p.referencesTo(part) {
			if r.use == points && r.field != 0 {
				labels = append(labels, r.target)
			}
		}
	}
	for i, j := range f.code.Joints { // the labels of any other jump must all be among those
		if j.Transfer == cfg.IndirectJump && f.code.Blocks[j.Block].IsIndirect && f.dispatchOf(i) == nil && !f.movesLabels {
			return false
		}
	}
	return p.isDead(isa.Flags, slices.DeleteFunc(labels, func(label int) bool { return !isPart[p.funcAt(label)] }))
}

// isDead reports whether each way from some addresses overwrites the flags, or a register that carries no arguments, before anything can read it.
func (p *Plan) isDead(register int, waiting []int) bool {
	for seen := map[int]bool{}; len(waiting) > 0; waiting = waiting[1:] {
		addr := waiting[0]
		if seen[addr] {
			continue
		} else if seen[addr] = true; !p.Holds(addr - p.Origin) {
			return false
		}
		code := p.Text[addr-p.Origin:]
		in, _ := p.Set.Decode(code)
		next := addr + in.Size
		switch access := p.Set.Editor.Access(code, register); {
		case access == isa.Overwrites || in.Stops || in.Transfer == cfg.DirectCall && p.clobbers(next+in.Displacement, register, map[*function]bool{}):
		case access == isa.MayRead:
			return false
		case in.Transfer == cfg.NotTaken:
			waiting = append(waiting, next, next+in.Displacement)
		case in.Transfer == cfg.DirectJump:
			waiting = append(waiting, next+in.Displacement)
		default:
			waiting = append(waiting, next)
		}
	}
	return true
}

// clobbers reports whether a callee may change such a register, so that no compiler keeps a value there across the call.
func (p *Plan) clobbers(addr, register int, seen map[*function]bool) bool {
	f := p.funcAt(addr)
	if f == nil || seen[f] {
		return false
	}
	seen[f] = true
	for at, in := range p.instructions(f.bytes, 0) {
		if in.Transfer.IsIndirect() && in.Relative > 0 || p.Set.Editor.Access(f.bytes[at:], register) == isa.Overwrites ||
			in.IsDirect() && p.clobbers(f.addr+at+in.Size+in.Displacement, register, seen) {
			return true
		}
	}
	return false
}
