// Package dup chooses the blocks to copy, so that fewer transfers are taken.
//
// There is one move: give an edge its own copy of the path that most often
// follows it. In "if c {A} else {B}; J", only one of A and B can fall into J, and
// the move gives the other a J of its own. From a back edge it unrolls the loop;
// up to a switch it threads the dispatch; and past a branch that the edge
// foretells, it lets the copy fall through the other way than the original.
//
// The search keeps a sample of the run as the edges crossed, and a choice of
// fall-throughs. A move is priced by following the edge's crossings through the
// sample, and is made by renaming those crossings, so later moves see the copies'
// true paths. Moves are made in the order of their gain for each byte.
// Between rounds, an edge may be sent to a copy that is there already, for nothing.
package dup

import (
	"container/heap"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/copies"
)

// A Problem is a program with what is known of its training run.
type Problem struct {
	Program *cfg.Program
	Profile cfg.Profile
	Paths   []copies.Paths
	Bytes   int64 // the most that may be copied
	// Caches are those in which copies cost misses. They need the Timeline.
	Caches   []Cache
	Timeline *cfg.Timeline
}

// Fall-throughs are chosen anew each time that this part of the bytes is spent.
const rounds = 10

// A move is made without going back into the queue if it has kept this much of the next one's worth.
const nearlyBest = 0.9

// An edge is priced on so many of its crossings: for its place in the queue, before its move is made, and to choose among copies.
const roughly, closely, forReuse = 64, 1024, 192

// Search returns the copies of each function, or nil where there are none.
func Search(p Problem) []*cfg.Expansion {
	s := &search{left: p.Bytes, caches: newPressures(p)}
	var funcs []*function
	for f, g := range p.Program.Funcs {
		if len(p.Paths[f].Edges) >= leastGain {
			funcs = append(funcs, newFunction(f, g, p.Profile[f], p.Paths[f], s.caches))
		}
	}
	for range 2 * rounds {
		for _, fn := range funcs {
			if fn.isChanged {
				fn.chooseFalls()
				s.reuseCopies(fn)
				s.offerFrom(fn, 0)
			}
		}
		if !s.spend(p.Bytes/rounds + 1) {
			break
		}
	}
	expansions := make([]*cfg.Expansion, len(p.Program.Funcs))
	for _, fn := range funcs {
		if fn.Blocks() > len(fn.graph.Blocks) {
			expansions[fn.index] = fn.Expansion
		}
	}
	return expansions
}

type search struct {
	left   int64
	caches []*pressure
	queue  queue
	walker walker
}

// An offer is a move as it was last priced.
type offer struct {
	fn      *function
	edge    int
	worth   float64
	version int // of the function's fall-throughs
}

// offerFrom queues the moves of all edges from that number on.
func (s *search) offerFrom(fn *function, first int) {
	for e := first; e < len(fn.edges); e++ {
		if m := s.bestMove(fn, e, roughly); m.worth > 0 {
			heap.Push(&s.queue, offer{fn, e, m.worth, fn.version})
		}
	}
}

// spend makes the best moves until they have taken so many bytes, and reports whether it made any.
func (s *search) spend(bytes int64) (moved bool) {
	for until := s.left - bytes; s.left > until && len(s.queue) > 0; {
		o := heap.Pop(&s.queue).(offer)
		if o.version != o.fn.version {
			continue
		}
		m := s.bestMove(o.fn, o.edge, closely)
		if o.worth = m.worth; m.worth <= 0 {
			continue
		}
		if len(s.queue) > 0 && m.worth < float64(nearlyBest*s.queue[0].worth) {
			heap.Push(&s.queue, o)
			continue
		}
		known := len(o.fn.edges)
		o.fn.apply(m)
		s.left, moved = s.left-m.bytes, true
		heap.Push(&s.queue, o) // a loop may be worth unrolling again
		s.offerFrom(o.fn, known)
	}
	return moved
}

type queue []offer

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].worth > q[j].worth }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(offer)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
