package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Loop returns the profile-guided, loop-aware scheduler. From the innermost
// loop outward it makes each loop's hot body one contiguous piece, rotated when
// that saves taken transfers. Blocks that are cold for a loop move out of it,
// and code that never ran comes last.
func Loop() Scheduler {
	return Scheduler{
		Name: "loop", Aliases: []string{"loop-aware"},
		Doc:  "inner loops first: hot bodies contiguous and rotated, cold blocks moved out",
		Func: loop,
	}
}

func loop(in *FuncInput) ([]cfg.Trace, error) {
	w := weigh(in)
	nest := newLoopNest(w)
	s := &loopScheduler{
		weighted: w, table: w.arcs(nest.mayAdjoin), chains: chains(nil).reset(len(w.Blocks)),
		unitOf: slices.Repeat([]int{cfg.None}, len(w.Blocks)),
	}
	arcs := s.table.sorted(nil)
	s.indexEntries(arcs)
	tails := make([]int, len(w.Blocks)) // by header: the last block of its finished loop
	for l, loop := range nest.Loops {
		s.units = s.units[:0]
		if h := loop.Header; nest.home[h] == l {
			s.units = append(s.units, unit{head: h, tail: h, rank: w.rank[h]})
		}
		for b := nest.firstMember[l]; b != cfg.None; b = nest.nextMember[b] {
			u := unit{head: b, tail: b, rank: w.rank[b]}
			if nest.IsHeader(b) && nest.home[b] == nest.Innermost[b] {
				u.head, u.tail = s.chains.head(b), tails[b]
			}
			s.units = append(s.units, u)
		}
		if len(s.units) > 0 {
			tails[loop.Header] = s.placeBody()
		}
	}
	s.chains.join(arcs)
	s.chains.inlineArms(s.table, arcs, 0)
	return w.arrange(s.chains), nil
}

// A loopScheduler turns one loop after another into a sealed chain of blocks.
type loopScheduler struct {
	*weighted
	table   arcTable
	chains  chains
	entries [][likeliestEntries]int32 // by block: the sources of its heaviest arcs, then None

	loopBody       // the loop in hand
	unitOf   []int // by block: the unit of the loop in hand that it heads, or None
}

// likeliestEntries bounds the arcs examined at a block, which may have
// thousands of predecessors and stand on top of thousands of nested loops.
const likeliestEntries = 4

func (s *loopScheduler) indexEntries(arcs []arc) {
	s.entries = slices.Repeat([][likeliestEntries]int32{{cfg.None, cfg.None, cfg.None, cfg.None}}, len(s.Blocks))
	for _, a := range arcs {
		if free := slices.Index(s.entries[a.to][:], cfg.None); free >= 0 {
			s.entries[a.to][free] = int32(a.from)
		}
	}
}

// placeBody links the units into one chain, and returns its last block.
func (s *loopScheduler) placeBody() int {
	slices.SortFunc(s.units, func(a, b unit) int { return a.rank - b.rank })
	for i, u := range s.units {
		s.unitOf[u.head] = i
	}
	s.between = slices.Grow(s.between[:0], len(s.units))[:len(s.units)]
	clear(s.between)
	for i := range s.units {
		s.connect(i)
	}
	last := cfg.None
	for _, i := range s.bestOrder() {
		u := s.units[i]
		s.unitOf[u.head] = cfg.None
		if last != cfg.None {
			s.chains.link(last, u.head)
			s.chains[u.head].sealed = true
		}
		last = u.tail
	}
	return last
}

func (s *loopScheduler) inBody(b int) bool { return s.unitOf[s.chains.head(b)] != cfg.None }

// connect finds the arcs from unit i to the others, and what it would gain
// from standing first or last.
func (s *loopScheduler) connect(i int) {
	u := &s.units[i]
	for _, a := range s.table[u.tail] {
		switch {
		case a.count == 0 || s.chains[a.to].prev != cfg.None || a.to == u.head:
		case s.inBody(a.to):
			a.from, a.to = i, s.unitOf[a.to]
			s.between.add(a)
		default:
			u.exit = u.exit.max(s.netSaving(a))
		}
	}
	for _, from := range s.entries[u.head] {
		if from := int(from); s.freeOutside(from) {
			u.entry = u.entry.max(s.netSaving(s.table.between(from, u.head)))
		}
	}
}

// freeOutside reports whether b is outside the loop in hand and can still fall through.
func (s *loopScheduler) freeOutside(b int) bool {
	return b != cfg.None && s.chains[b].next == cfg.None && !s.inBody(b)
}

// netSaving estimates the worth of an arc into or out of the loop. Its outer
// end is not placed yet, and could serve a rival arc instead.
func (s *loopScheduler) netSaving(a arc) saving {
	var rival int64
	if s.inBody(a.from) {
		for _, from := range s.entries[a.to] {
			if from := int(from); s.freeOutside(from) && s.table[from][0].to == a.to {
				rival = max(rival, s.table[from][0].count-s.table[from][1].count)
			}
		}
	} else {
		for _, other := range s.table[a.from] {
			if other.count > 0 && !s.inBody(other.to) && int(s.entries[other.to][0]) == a.from {
				rival = other.count
			}
		}
	}
	a.count = max(a.count-rival, 0)
	return a.saving()
}
