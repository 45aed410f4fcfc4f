package estimate

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/profile/infer"
)

// translate returns the new place of an old address, or nowhere.
func (c *carrying) translate(a recording.Address) recording.Address {
	if a == nowhere || c.partners[c.old.objects[a.Object]] == nil {
		return nowhere
	} else if o := c.partners[c.old.objects[a.Object]]; o.Hash == c.old.objects[a.Object].Hash {
		return o.address(a.Offset)
	}
	f, i := c.old.at(a)
	m := c.matches[f]
	if m == nil || i == cfg.None {
		return nowhere
	} else if i == 0 {
		return m.address(0)
	}
	before := f.code.Blocks.At(a.Offset - f.Offset)
	if m.newBlocks[before] == cfg.None {
		return nowhere
	}
	was, is := &f.code.Blocks[before], &m.code.Blocks[m.newBlocks[before]]
	if f.Offset+was.Offset == a.Offset {
		return m.address(m.code.Index(is.Offset))
	}
	old, new := f.significant(was), m.significant(is)
	if nth := slices.Index(old, i); nth >= 0 && len(old) == len(new) {
		return m.address(new[nth])
	}
	return nowhere
}

func (c *carrying) carryTargets(from *function, i int, to *function, j int) {
	for target, count := range from.targets[i] {
		to.addExit(j, false, c.translate(target), count)
	}
}

func (c *carrying) carryUnchanged(f *function) {
	to, _ := c.new.at(c.translate(f.object.address(f.Offset)))
	if to == nil || to.Size != f.Size {
		return
	}
	to.undecoded += f.undecoded
	for i := range f.ran {
		to.addRun(i, i, f.ran[i])
		add(&to.taken[i], f.taken[i])
		c.carryTargets(f, i, to, i)
	}
}

// carry gives a function's counts to its match. It returns the runs of the instructions in matched blocks.
func (c *carrying) carry(f *function) (matched int64) {
	m := c.matches[f]
	if m == nil {
		return 0
	}
	m.startCounts(infer.Unknown)
	for b, before := range m.oldBlocks {
		if before == cfg.None {
			continue
		}
		was, is := &f.code.Blocks[before], &m.code.Blocks[b]
		if m.newBlocks[before] == b {
			matched += sum(f.ran[f.code.Index(was.Offset):f.code.Index(was.End())])
		}
		first, branch := m.body(is)
		old, new := f.significant(was), m.significant(is)
		for nth := 0; len(old) == len(new) && nth < len(old); nth++ { // a computed jump may enter in the middle
			if new[nth] != first && (new[nth] != branch || is.Branch == 0) {
				add(&m.ran[new[nth]], f.ran[old[nth]])
			}
		}
		if !c.carryBranch(f, was, m, is) || first != branch {
			add(&m.ran[first], f.ran[f.code.Index(was.Offset)])
		}
		c.carryCalls(f, old, m.function, new)
		carryExits(f, was, m.function, is)
	}
	return matched
}

// carryBranch tells the two ways apart by the blocks that they lead to, or else by the condition. It reports whether it could.
func (c *carrying) carryBranch(f *function, was *binary.Block, m *match, is *binary.Block) bool {
	if was.Branch == 0 || is.Branch == 0 {
		return false
	}
	_, i := f.body(was)
	_, j := m.body(is)
	leadsAlike := func(old, new int) bool { return m.oldBlocks[is.Successors[new]] == was.Successors[old] }
	isSame, isOpposite := leadsAlike(0, 0) || leadsAlike(1, 1), leadsAlike(0, 1) || leadsAlike(1, 0)
	if isSame == isOpposite {
		old, new := f.set.Essence(f.bytes(i)), m.set.Essence(m.bytes(j))
		if isOpposite = old.IsNegated != new.IsNegated; old.Operation != new.Operation {
			return false
		}
	}
	taken := f.taken[i]
	if isOpposite {
		taken = f.ran[i] - taken
	}
	add(&m.ran[j], f.ran[i])
	add(&m.taken[j], taken)
	return true
}

// carryExits carries the conditional jumps out of the function, as to f.cold. They end no block.
func carryExits(from *function, was *binary.Block, to *function, is *binary.Block) {
	exits := func(f *function, k *binary.Block) (all []int) {
		for i, end := f.body(k); i < end; i++ {
			if f.decode(i).Transfer == cfg.NotTaken {
				all = append(all, i)
			}
		}
		return all
	}
	old, new := exits(from, was), exits(to, is)
	for nth := 0; len(old) == len(new) && nth < len(old); nth++ {
		i, j := old[nth], new[nth]
		if a, b := from.set.Essence(from.bytes(i)), to.set.Essence(to.bytes(j)); a.Operation == b.Operation && a.IsNegated == b.IsNegated {
			add(&to.taken[j], from.taken[i])
		}
	}
}

// carryCalls carries what the graph does not have: the targets of pointers, and of the linker's stubs.
func (c *carrying) carryCalls(from *function, old []int, to *function, new []int) {
	leaving := func(f *function, block []int) []int {
		return slices.DeleteFunc(slices.Clone(block), func(i int) bool { return f.decode(i).Transfer <= cfg.NotTaken })
	}
	old, new = leaving(from, old), leaving(to, new)
	for nth := 0; len(old) == len(new) && nth < len(old); nth++ {
		i, j := old[nth], new[nth]
		if in := from.decode(i); in.Transfer != to.decode(j).Transfer || from.ran[i] == 0 {
			continue
		} else if in.IsDirect() {
			c.carryStub(from.target(i), to.target(j))
		} else {
			c.carryTargets(from, i, to, j)
		}
	}
}

func (c *carrying) carryStub(old, new recording.Address) {
	jumpOf := func(e *Evidence, a recording.Address) (f *function, first, jump int) {
		if f, first = e.at(a); first != cfg.None && f.isStubs() {
			if code, at := f.object.StubAt(f.set, a.Offset); code != nil {
				return f, first, f.code.Index(at - f.Offset)
			}
		}
		return nil, cfg.None, cfg.None
	}
	if c.stubs[new] {
		return
	}
	from, _, i := jumpOf(c.old, old)
	to, first, j := jumpOf(c.new, new)
	if c.stubs[new] = true; from != nil && to != nil && from.ran != nil {
		to.addRun(first, j, from.ran[i])
		c.carryTargets(from, i, to, j)
	}
}
