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
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/graph/pqueue"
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

// The bytes are spent in rounds, and fall-throughs are chosen anew before each.
const rounds = 10

// A move is made without going back into the queue if it is worth nearlyBest times the next.
const nearlyBest = 0.9

// The most crossings on which an edge is priced.
const (
	crossingsToQueue = 64   // for its place in the queue
	crossingsToMove  = 1024 // before its move is made
	crossingsToReuse = 192  // to choose among copies
)

// Search returns the copies of each function, or nil where there are none.
func Search(p Problem) []*cfg.Expansion {
	s := &search{left: p.Bytes}
	if p.Timeline != nil {
		for _, c := range p.Caches {
			s.caches = append(s.caches, newPressure(p.Program, p.Timeline, c))
		}
	}
	s.queue.Before = func(a, b offer) bool { return a.worth > b.worth }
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
	queue  pqueue.Queue[offer]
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
		if m := s.bestMove(fn, e, crossingsToQueue); m.worth > 0 {
			s.queue.Push(offer{fn, e, m.worth, fn.version})
		}
	}
}

// spend makes the best moves until they have used up bytes, and reports whether it made any.
func (s *search) spend(bytes int64) (moved bool) {
	for until := s.left - bytes; s.left > until && len(s.queue.Items) > 0; {
		o := s.queue.Pop()
		if o.version != o.fn.version {
			continue
		}
		m := s.bestMove(o.fn, o.edge, crossingsToMove)
		if o.worth = m.worth; m.worth <= 0 {
			continue
		}
		if len(s.queue.Items) > 0 && m.worth < float64(nearlyBest*s.queue.Items[0].worth) {
			s.queue.Push(o)
			continue
		}
		known := len(o.fn.edges)
		o.fn.apply(m)
		s.left, moved = s.left-m.bytes, true
		s.queue.Push(o) // a loop may be worth unrolling again
		s.offerFrom(o.fn, known)
	}
	return moved
}
