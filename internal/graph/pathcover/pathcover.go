// Package pathcover chooses the heaviest set of arcs that forms disjoint paths,
// which is the choice of a function's fall-throughs.
//
// The problem is NP-hard, but control-flow graphs are narrow: a few blocks cut
// any part off from the rest. So the solver starts with one piece for each arc
// and joins pieces until none is left, keeping for each piece only its best
// choice for every way of meeting the rest of the graph.
//
// A piece that outgrows the work allowed is relaxed: some of its constraints
// are forgotten. The total is then a bound, and the choice is repaired greedily.
package pathcover

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// DefaultWork is the work for each arc that bounds are computed with.
const DefaultWork = 256

// A Weight is a count, then two numbers that break ties in turn. None may be
// negative, and over all arcs each must add up to at most 2^63-1.
type Weight struct{ Count, Tie, LastTie int64 }

func (w Weight) plus(x Weight) Weight {
	return Weight{w.Count + x.Count, w.Tie + x.Tie, w.LastTie + x.LastTie}
}

func (w Weight) minus(x Weight) Weight {
	return Weight{w.Count - x.Count, w.Tie - x.Tie, w.LastTie - x.LastTie}
}

func (w Weight) compare(x Weight) int {
	if w.Count != x.Count {
		return cmp.Compare(w.Count, x.Count)
	}
	return cmp.Or(cmp.Compare(w.Tie, x.Tie), cmp.Compare(w.LastTie, x.LastTie))
}

// An Arc leads from one node to another, never to itself.
type Arc struct {
	From, To int
	Weight
}

// Arcs returns the edges of g that ran and can fall through.
func Arcs(g *cfg.Graph, counts *cfg.Counts) (arcs []Arc) {
	arcs = make([]Arc, 0, len(g.Edges))
	for e, edge := range g.Edges {
		if counts.Edges[e] > 0 && g.CanFallThrough(e) {
			arcs = append(arcs, Arc{edge.From, edge.To, Weight{Count: counts.Edges[e]}})
		}
	}
	return arcs
}

// TakenBound returns a number of taken transfers that no layout of g is below.
func TakenBound(g *cfg.Graph, counts *cfg.Counts) int64 {
	var transfers int64
	for _, count := range counts.Edges {
		transfers += count
	}
	_, bound := Solve(len(g.Blocks), Arcs(g, counts), DefaultWork)
	return transfers - bound
}

// Solve returns paths that hold each node once, and a bound that the counts
// along no such paths exceed. Unless the work runs out, the paths are the
// heaviest and reach the bound. Work is in pairs of choices tried for each arc.
func Solve(nodes int, arcs []Arc, work int) (paths [][]int, bound int64) {
	if len(arcs) == 0 {
		return newCover(nodes).paths(), 0
	}
	s := newSolver(nodes, arcs, work)
	best := s.solve()
	chosen := s.arcsOf(best.trail)
	c := newCover(nodes)
	if c.add(chosen); c.count == best.Count && !s.relaxed {
		return c.paths(), best.Count
	}
	sorted := heaviestFirst(slices.Clone(arcs))
	repaired, greedy := newCover(nodes), newCover(nodes)
	repaired.add(heaviestFirst(chosen))
	repaired.add(sorted)
	if greedy.add(sorted); greedy.count > repaired.count {
		repaired = greedy
	}
	return repaired.paths(), min(best.Count, degreeBound(nodes, arcs))
}

func heaviestFirst(arcs []Arc) []Arc {
	slices.SortFunc(arcs, func(a, b Arc) int { return cmp.Or(b.compare(a.Weight), a.From-b.From, a.To-b.To) })
	return arcs
}

// degreeBound lets each node have its heaviest arc out, or else its heaviest arc in.
func degreeBound(nodes int, arcs []Arc) int64 {
	out, in := make([]int64, nodes), make([]int64, nodes)
	for _, a := range arcs {
		out[a.From], in[a.To] = max(out[a.From], a.Count), max(in[a.To], a.Count)
	}
	var outs, ins int64
	for n := range nodes {
		outs, ins = outs+out[n], ins+in[n]
	}
	return min(outs, ins)
}

// A cover is a set of disjoint paths.
type cover struct {
	next     []int
	entered  []bool
	otherEnd []int // valid at the ends of a path
	arcs     int
	count    int64
}

func newCover(nodes int) *cover {
	c := &cover{next: make([]int, nodes), entered: make([]bool, nodes), otherEnd: make([]int, nodes)}
	for n := range nodes {
		c.next[n], c.otherEnd[n] = cfg.None, n
	}
	return c
}

// add takes each arc in turn that still fits.
func (c *cover) add(arcs []Arc) {
	for _, a := range arcs {
		if head, tail := c.otherEnd[a.From], c.otherEnd[a.To]; c.next[a.From] == cfg.None && !c.entered[a.To] && head != a.To {
			c.next[a.From], c.entered[a.To] = a.To, true
			c.otherEnd[head], c.otherEnd[tail] = tail, head
			c.arcs, c.count = c.arcs+1, c.count+a.Count
		}
	}
}

func (c *cover) paths() [][]int {
	paths := make([][]int, 0, len(c.next)-c.arcs)
	order := make([]int, 0, len(c.next))
	for head, entered := range c.entered {
		if entered {
			continue
		}
		start := len(order)
		for n := head; n != cfg.None; n = c.next[n] {
			order = append(order, n)
		}
		paths = append(paths, slices.Clip(order[start:]))
	}
	return paths
}
