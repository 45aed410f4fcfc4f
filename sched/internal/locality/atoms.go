package locality

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/sched/internal/window"
)

// lineInWindow is the unit of cost: one line that is touched in one window.
const lineInWindow = 256

// What other events cost, in misses. A taken transfer is dearer than its cycles,
// because an edge that training saw seldom may well be common in another run.
const takenCost, mispredictCost = 0.3, 0.25

// Blocks whose windows differ in at most one in sameWindows are not worth parting.
const sameWindows = 50

// An atom is the blocks from first up to end.
type atom struct {
	first, end int
	fn         int
	windows    int
	// Its size depends on whether one of its successors comes next.
	size, sizeFalling int
	next              [2]successor
	leanings          []leaning
	near              []int32 // the atoms to try it beside
	place
}

// A place orders atoms: by group, and then within it.
type place struct{ group, index int32 }

func (p place) before(q place) bool {
	return p.group < q.group || p.group == q.group && p.index < q.index
}

// A successor is an atom to fall through to, with what that saves: at least 1.
type successor struct {
	atom  int32
	saves int64
}

// A leaning is what it costs to stand after another atom, since a backward branch is predicted taken.
type leaning struct {
	other int32
	cost  int64
}

// An entry is a function's first atom, which must stay before its others.
type entry struct {
	atom   int32
	others []int32
}

func (s *solver) formAtoms(blocks []window.Set) {
	s.entries = make([]entry, len(s.Program.Funcs))
	atomOf := make([]int32, s.hot)
	for b, slot := range s.Start[:s.hot] {
		own, last := slices.Clone(s.noWindows), int32(len(s.atoms)-1)
		own.Add(blocks[b])
		if b == 0 || s.placed(s.Start[b-1]).Fall == cfg.None || sameWindows*own.Distance(s.sets[last]) > own.Len() {
			s.atoms, s.sets = append(s.atoms, atom{first: b, fn: slot.Func}), append(s.sets, own)
			if last++; slot.Block == 0 {
				s.entries[slot.Func].atom = last
			} else {
				s.entries[slot.Func].others = append(s.entries[slot.Func].others, last)
			}
		}
		s.sets[last].Add(own)
		s.atoms[last].end, atomOf[b] = b+1, last
	}
	for a := range int32(len(s.atoms)) {
		s.atoms[a].windows = s.sets[a].Len()
		s.addLeanings(a, atomOf)
		s.addEnding(&s.atoms[a], atomOf)
	}
}

// price keeps sums of costs far from overflow.
func (s *solver) price(events int64, misses float64) int64 {
	const most = 1 << 36
	return int64(max(-most, min(most, float64(events)*misses*s.perMiss)))
}

// target returns the number of the block that an edge leads to.
func (s *solver) target(fn, edge int) int {
	return s.start.Blocks[fn][s.Program.Funcs[fn].Edges[edge].To].Position
}

// addLeanings takes each branch as it is at the start: only light edges lose their fall-through later.
func (s *solver) addLeanings(a int32, atomOf []int32) {
	from := &s.atoms[a]
	counts := s.Profile[from.fn].Edges
	for _, slot := range s.Start[from.first:from.end] {
		ending := s.placed(slot).Ending
		if ending.Branch == cfg.None {
			continue
		}
		if b := s.target(from.fn, ending.Branch); b < s.hot && atomOf[b] != a {
			cost := s.price(counts[max(ending.Fall, ending.Jump)]-counts[ending.Branch], mispredictCost)
			to := &s.atoms[atomOf[b]]
			from.leanings, to.leanings = append(from.leanings, leaning{atomOf[b], cost}), append(to.leanings, leaning{a, -cost})
		}
	}
}

func (s *solver) addEnding(a *atom, atomOf []int32) {
	g, last := s.Program.Funcs[a.fn], s.Start[a.end-1]
	before := s.placed(last).Addr - s.placed(s.Start[a.first]).Addr
	falling, jumping := cost.EndingBytes(s.Program, g, last.Block) // a jump to another group is likely to be long
	a.size, a.sizeFalling, a.next = before+jumping, before+falling, [2]successor{{atom: cfg.None}, {atom: cfg.None}}
	if g.Blocks[last.Block].Indirect {
		return
	}
	for i, e := range g.Out(last.Block) {
		if b := s.target(a.fn, e); b < s.hot && s.atoms[atomOf[b]].first == b {
			a.next[i] = successor{atomOf[b], 1 + s.price(s.Profile[a.fn].Edges[e], takenCost)}
		}
	}
}

// fall returns what is saved if atom b follows atom a.
func (s *solver) fall(a, b int32) int64 {
	for _, next := range &s.atoms[a].next {
		if next.atom == b {
			return next.saves
		}
	}
	return 0
}

// sizeIn returns the size of the atom with that index in a group.
func (s *solver) sizeIn(atoms []int32, i int) int {
	a := &s.atoms[atoms[i]]
	if i+1 < len(atoms) && (a.next[0].atom == atoms[i+1] || a.next[1].atom == atoms[i+1]) {
		return a.sizeFalling
	}
	return a.size
}

// leaningCost returns what the atoms' places cost in mispredicts, and whether
// they leave each entry first. It takes its work from the budget.
func (s *solver) leaningCost(atoms []int32, work *int) (cost int64, legal bool) {
	legal = true
	for _, i := range atoms {
		a := &s.atoms[i]
		for _, l := range a.leanings {
			if s.atoms[l.other].before(a.place) {
				cost += l.cost
			}
		}
		if e := &s.entries[a.fn]; e.atom != i {
			legal = legal && s.atoms[e.atom].before(a.place)
		} else {
			legal = legal && !slices.ContainsFunc(e.others, func(other int32) bool { return s.atoms[other].before(a.place) })
			*work -= len(e.others) / 4
		}
		*work -= len(a.leanings) / 4
	}
	return cost, legal
}
