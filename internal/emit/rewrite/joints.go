package rewrite

import (
	"slices"
	"sort"
	"sync"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/unwind"
)

// findJoints finds how a function can be inlined, and what can be inlined into it. Beside its code, its tables must allow that.
func (p *Plan) findJoints(f *function) {
	f.code.FindJoints(p.Set, f.bytes, binary.Surroundings{
		IsFixed: p.container.isFixed(),
		StubAt: func(offset int) []byte {
			jump, _ := p.stubAt(f.addr + offset)
			return jump
		},
		Agrees: func(offset, depth int) bool {
			tabled, isPlain := f.depthAt(offset)
			return isPlain && tabled == depth
		},
	})
	// A label leads to the shared code, which has no return address while its function runs inlined.
	hasLabels := slices.ContainsFunc(p.referencesTo(f), func(r reference) bool { return r.use == points && r.origin == inCode && r.target > f.addr })
	jumpsWithin := hasLabels || slices.ContainsFunc(p.referencesTo(f), func(r reference) bool {
		return r.use == points && r.target > f.addr && f.code.IsBoundary(r.target-f.addr)
	})
	for b := range f.code.Blocks {
		if block := &f.code.Blocks[b]; hasLabels || f.catches(block.Offset, block.End()) {
			block.Inlining = cfg.NotInlinable
		}
	}
	canTestLabels := sync.OnceValue(func() bool { return p.canTestLabels(f) })
	for i := range f.code.Joints {
		j := &f.code.Joints[i]
		block := &f.code.Blocks[j.Block]
		site, isListed := f.siteAt(j.Offset)
		switch {
		case block.IsIndirect && !j.IsDirect() && !j.IsCall() && canTestLabels():
			if d := f.dispatchOf(i); d != nil && d.load == j.Offset && j.Guard > 0 {
				if d.indexes = p.indexesOf(f, d); d.indexes != nil {
					j.Guard = len(p.Set.Editor.AppendIndexGuard(nil, f.bytes[j.Offset:], 0))
				}
			}
		case f.rows == nil, j.Transfer == cfg.IndirectJump && (f.dispatchOf(i) != nil || jumpsWithin || block.IsIndirect): // it may be no tail call
			j.Allows, j.Guard, j.Indirect, block.Inlining = cfg.NotInlinable, 0, 0, cfg.NotInlinable
		case j.IsCall() && f.lsda != nil && (!isListed || site.Pad != 0): // a landing pad expects this function's own frame
			j.Allows, block.Inlining = min(j.Allows, cfg.WithoutStack), cfg.NotInlinable
		}
	}
}

// dispatchOf returns the dispatch that ends in a joint, or nil.
func (f *function) dispatchOf(joint int) *dispatch {
	if i := slices.IndexFunc(f.dispatches, func(d dispatch) bool { return d.end == f.code.Joints[joint].End() }); i >= 0 {
		return &f.dispatches[i]
	}
	return nil
}

// stubAt returns the jump by a pointer that is all of the code at an address, and the jump's own address, or nil.
func (p *Plan) stubAt(addr int) (jump []byte, at int) {
	if !p.Holds(addr - p.Origin) {
		return nil, 0
	}
	return binary.Stub(p.Set, p.Text[addr-p.Origin:], addr)
}

// stateAt returns how to unwind from an offset, or nil.
func (f *function) stateAt(offset int) *unwind.State {
	if f.rows == nil {
		return nil
	}
	return f.rows[sort.Search(len(f.rows), func(i int) bool { return f.rows[i].Addr > f.addr+offset })-1].State
}

func (f *function) depthAt(offset int) (depth int, isPlain bool) {
	if f.rows == nil {
		return 0, false
	}
	return f.fde.Depth(f.stateAt(offset))
}

// siteAt returns the entry of the exception table that covers an offset.
func (f *function) siteAt(offset int) (site unwind.CallSite, isListed bool) {
	if sites := f.sitesFrom(offset); len(sites) > 0 && sites[0].Start <= f.addr+offset {
		return sites[0], true
	}
	return site, false
}

func (f *function) sitesFrom(offset int) []unwind.CallSite {
	if f.lsda == nil {
		return nil
	}
	return f.lsda.Sites[sort.Search(len(f.lsda.Sites), func(i int) bool { return f.lsda.Sites[i].End > f.addr+offset }):]
}

// catches reports whether an exception from between two offsets can land in the function.
func (f *function) catches(from, to int) bool {
	for _, site := range f.sitesFrom(from) {
		if site.Start >= f.addr+to {
			break
		} else if site.Pad != 0 {
			return true
		}
	}
	return false
}
