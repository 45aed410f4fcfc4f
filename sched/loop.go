package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Loop returns the profile-guided, loop-aware scheduler. From the innermost
// loop outward it makes each loop's hot body contiguous, rotated when
// that saves taken transfers. Blocks that are cold for a loop move out of it,
// and code that never ran comes last.
//
// A loop, even an irreducible one, is chained twice, with and without its back edges. The better
// rotation is kept, by taken transfers and then by jumps. A block is cold if it runs under 1/64 as often
// as the header, or as the hottest arm of a switch. A loop that is entered more often than it repeats
// is straight code. See [Hot] for the rules that both share.
func Loop() Scheduler {
	return Scheduler{
		Name: "loop", Aliases: []string{"loop-aware"},
		Doc:  "inner loops first: hot bodies contiguous and rotated, cold blocks moved out",
		Func: ifItRan(loop),
	}
}

func loop(in *FuncInput) []cfg.Trace {
	w := weigh(in)
	nest := newLoopNest(w)
	s := &loopScheduler{
		weighted: w, table: w.arcs(nest.mayAdjoin), chains: chains(nil).reset(len(w.Blocks)),
		unitOf: slices.Repeat([]int{cfg.None}, len(w.Blocks)),
	}
	arcs := s.table.sorted(nil)
	s.entries = indexEntries(len(w.Blocks), arcs)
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
	s.chains.joinRotating(s.table, s.entries, arcs)
	s.chains.inlineArms(s.table, arcs, 0)
	return w.arrange(s.chains, nil)
}

// A loopScheduler turns one loop after another into a sealed chain of blocks.
type loopScheduler struct {
	*weighted
	table   arcTable
	chains  chains
	entries entryIndex

	loopBody       // the loop in hand
	unitOf   []int // by block: the unit of the loop in hand that it heads, or None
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
			u.exit = u.exit.max(a.saving())
		}
	}
	for _, from := range s.entries[u.head] {
		if from := int(from); from != cfg.None && s.chains[from].next == cfg.None && !s.inBody(from) {
			u.entry = u.entry.max(s.table.between(from, u.head).saving())
		}
	}
}
