package sched

import (
	"cmp"
	"slices"
)

// A precedence is Pettis and Hansen's partial order of chains. A static
// predictor takes a forward branch to fail, so the chain of a conditional branch
// precedes that of its less likely target. The branches are taken in turn, the
// heaviest first, and one that would close a cycle is passed over.
//
// If chain X branches to Y 10 times in 1000, and Y to X 2 times in 10, then X
// precedes Y, and Y's branch goes backward.
//
// Chains go by their heads. The nil precedence is empty.
type precedence struct {
	after   [][]int32 // by chain: those that it precedes
	waiting []int32   // by chain: how many that precede it are not yet placed
}

// The search for cycles has a budget of steps, which keeps it linear. Once that
// is spent every branch is admitted, and placement breaks the cycles.
const cycleStepsAtLeast, cycleStepsPerEdge = 1 << 20, 16

func newPrecedence(w *weighted, c chains) *precedence {
	p := &precedence{after: make([][]int32, len(c)), waiting: make([]int32, len(c))}
	search := reachability{after: p.after, visited: make([]int, len(c)), steps: cycleStepsAtLeast + cycleStepsPerEdge*len(w.Edges)}
	for _, a := range unlikelySides(w) {
		from, to := c.head(a.from), c.head(a.to)
		if from != to && to != c.head(0) && (p.waiting[from] == 0 || !search.reaches(to, from)) {
			p.after[from] = append(p.after[from], int32(to))
			p.waiting[to]++
		}
	}
	return p
}

// unlikelySides returns the lighter edge of each uneven branch, with the count of
// the whole branch, the heaviest first. A target that never ran comes last anyway.
func unlikelySides(w *weighted) (sides []arc) {
	for b := range w.Blocks {
		if !w.Conditional(b) {
			continue
		}
		light, heavy := w.arc(w.Out(b)[0]), w.arc(w.Out(b)[1])
		if heavy.count < light.count {
			light, heavy = heavy, light
		}
		if light.count < heavy.count && w.heat[light.to] > 0 {
			light.count += heavy.count
			sides = append(sides, light)
		}
	}
	slices.SortFunc(sides, func(a, b arc) int { return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.from, b.from)) })
	return sides
}

func (p *precedence) holdsBack(chain int) bool { return p != nil && p.waiting[chain] > 0 }

// release notes that a chain is placed, and offers those that it precedes.
func (p *precedence) release(chain int, offer func(chain int)) {
	if p == nil {
		return
	}
	for _, next := range p.after[chain] {
		p.waiting[next]--
		offer(int(next))
	}
}

// A reachability is a depth-first search with a budget for all its uses.
type reachability struct {
	after   [][]int32
	visited []int // by chain: the last round that reached it
	round   int
	steps   int
	pending []int32
}

func (r *reachability) reaches(from, to int) bool {
	r.round++
	for r.pending = append(r.pending[:0], int32(from)); len(r.pending) > 0 && r.steps > 0; {
		chain := r.pending[len(r.pending)-1]
		r.pending = r.pending[:len(r.pending)-1]
		if int(chain) == to {
			return true
		}
		if r.visited[chain] != r.round {
			r.visited[chain], r.pending = r.round, append(r.pending, r.after[chain]...)
			r.steps -= len(r.after[chain])
		}
	}
	return false
}
