// Package funcorder orders functions by a weighted call graph. Each method
// starts with a chain for each function, joins pairs of chains, and puts the
// densest chains first.
//
// Density is count over size, so functions that never ran come last. With +split, a size is that
// of the hot part. Calls of a function to itself, and calls that leave the program, are left out.
package funcorder

import (
	"cmp"
	"slices"
)

// A Graph is a weighted call graph. Functions are numbered from 0.
type Graph struct {
	Funcs []Func
	Calls []Call
}

// A Func is the code of one function that is to be placed.
type Func struct {
	Size  int   // bytes
	Count int64 // its entries, or all the blocks that it executed
}

// A Call is one call site. The counts of all add up to at most 2^63-1.
type Call struct {
	From, To int
	Offset   int // bytes from the start of the caller
	Count    int64
}

// A chain is a run of functions. It has coordinates of its own, so that it can
// grow at either end without moving its members.
type chain struct {
	members   []int // in no order; nil once the chain is absorbed
	first     int   // the lowest member, which breaks ties
	low, high int
	ends      [2]int // the members at low and at high
	count     float64
	links     []*link // dead ones too
}

func (c *chain) size() float64    { return float64(c.high - c.low) }
func (c *chain) density() float64 { return c.count / c.size() }

// chains is the state of a search.
type chains struct {
	all     []chain // by the function that each began with
	of      []int   // by function: its chain
	start   []int   // by function: its coordinate in that chain
	size    []int   // by function; at least 1
	between map[[2]int]*link
	queue   queue
}

func newChains(g Graph) *chains {
	n := len(g.Funcs)
	s := &chains{
		all: make([]chain, n), of: make([]int, n), start: make([]int, n), size: make([]int, n),
		between: make(map[[2]int]*link, len(g.Calls)), queue: newQueue(),
	}
	in, out := make([]int64, n), make([]int64, n)
	for i, call := range g.Calls {
		if call.From == call.To || call.Count == 0 {
			continue
		}
		out[call.From] += call.Count
		in[call.To] += call.Count
		s.connect(&link{ends: pair(call.From, call.To), calls: []Call{call}, count: call.Count, first: i, slot: unqueued})
	}
	for f, fn := range g.Funcs {
		s.of[f], s.size[f] = f, max(fn.Size, 1)
		c := &s.all[f]
		// Counts need not be consistent, but a function ran at least as often as its calls.
		c.ends = [2]int{f, f}
		c.members, c.first, c.high, c.count = []int{f}, f, s.size[f], float64(max(fn.Count, in[f], out[f]))
	}
	return s
}

// heavierEnd returns the ends of l, first the one that is more work to move.
// Always moving the other keeps the total at n log n, whatever the hubs.
func (s *chains) heavierEnd(l *link) (kept, moved int) {
	work := func(c int) int { return len(s.all[c].members) + len(s.all[c].links) }
	if work(l.ends[0]) < work(l.ends[1]) {
		return l.ends[1], l.ends[0]
	}
	return l.ends[0], l.ends[1]
}

// join makes one chain of the ends of l, with chain front first. It takes l out
// of the queue, and returns the links that gained calls.
func (s *chains) join(l *link, front int) (joined *chain, grown []*link) {
	kept, moved := s.heavierEnd(l)
	k, m := &s.all[kept], &s.all[moved]
	shift := k.high - m.low
	if front == moved {
		shift, k.ends[0] = k.low-m.high, m.ends[0]
	} else {
		k.ends[1] = m.ends[1]
	}
	for _, f := range m.members {
		s.of[f] = kept
		s.start[f] += shift
	}
	k.members = append(k.members, m.members...)
	k.low, k.high = min(k.low, m.low+shift), max(k.high, m.high+shift)
	k.first, k.count = min(k.first, m.first), k.count+m.count
	s.disconnect(l)
	for _, old := range m.links {
		if old.dead() {
			continue
		}
		other := old.ends[0] + old.ends[1] - moved
		renamed := &link{ends: pair(kept, other), calls: old.calls, count: old.count, first: old.first, slot: unqueued}
		s.disconnect(old)
		grown = append(grown, s.connect(renamed))
	}
	*m = chain{}
	return k, grown
}

// order lists the functions, the densest chain first.
func (s *chains) order() []int {
	var live []*chain
	for c := range s.all {
		if s.all[c].members != nil {
			live = append(live, &s.all[c])
		}
	}
	slices.SortFunc(live, func(a, b *chain) int {
		return cmp.Or(cmp.Compare(b.density(), a.density()), cmp.Compare(a.first, b.first))
	})
	order := make([]int, 0, len(s.of))
	for _, c := range live {
		slices.SortFunc(c.members, func(f, g int) int { return cmp.Compare(s.start[f], s.start[g]) })
		order = append(order, c.members...)
	}
	return order
}
