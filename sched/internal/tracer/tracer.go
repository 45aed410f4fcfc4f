// Package tracer forms superblocks by the rules of GCC's tracer pass.
//
// The hottest block that is in no trace seeds one. It grows both ways along each
// edge that is the best way out of its source and the best way into its target.
// Then each later block with a side entrance is copied. In "if c {A} else {B}; J"
// with A likely, the trace is c, A, J, so A gets a J of its own, and B keeps the old one.
// A copy is taken to branch as its origin does, since only edge counts are known.
package tracer

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit"
	"github.com/tracesched/tracesched/internal/graph/pqueue"
)

// GCC's defaults with a profile.
const (
	leastShareOut = 0.8  // tracer-min-branch-probability-feedback
	leastShareIn  = 0.1  // tracer-min-branch-ratio
	coverage      = 0.95 // tracer-dynamic-coverage-feedback
)

// A function is given up after looking at each edge about workPerEdge times, which only a huge join or switch causes.
const workPerEdge = 64

type function struct {
	*cfg.Expansion
	graph    *cfg.Graph
	copyable []bool // by origin; no loop's header is
	isBack   []bool // by edge
	crossed  []float64
	blocks   []block

	untraced   float64 // executed bytes that traces are still to cover
	spareBytes int64   // until it has doubled
	work       int
}

type block struct {
	count  float64
	in     []int // some may have been redirected since
	isSeen bool
}

// Form returns the copies of each function, or nil where there are none. Their sizes add up to at most bytes.
func Form(p *cfg.Program, profile cfg.Profile, bytes int64) []*cfg.Expansion {
	var waiting seeds
	waiting.Before = func(a, b seed) bool { return a.count > b.count }
	funcs := make([]*function, len(p.Funcs))
	for f, g := range p.Funcs {
		if slices.ContainsFunc(profile[f].Edges, func(n int64) bool { return n > 0 }) {
			funcs[f] = newFunction(g, profile[f])
			for b := range g.Blocks {
				waiting.offer(funcs[f], b)
			}
		}
	}
	for len(waiting.Items) > 0 {
		s := waiting.Pop()
		if fn := s.fn; fn.untraced > 0 && fn.work > 0 && !fn.blocks[s.block].isSeen && s.count == fn.blocks[s.block].count {
			fn.copyTail(fn.trace(s.block), &bytes, &waiting)
		}
	}
	expansions := make([]*cfg.Expansion, len(funcs))
	for f, fn := range funcs {
		if fn != nil && fn.Blocks() > len(fn.graph.Blocks) {
			expansions[f] = fn.Expansion
		}
	}
	return expansions
}

func newFunction(g *cfg.Graph, counts *cfg.Counts) *function {
	fn := &function{Expansion: cfg.NewExpansion(g), graph: g, copyable: emit.For(g).Copyable(g), work: workPerEdge * len(g.Edges)}
	rank := make([]int, len(g.Blocks))
	for i, b := range g.ReversePostorder() {
		rank[b] = i
	}
	for e, edge := range g.Edges {
		isBack := rank[edge.To] <= rank[edge.From]
		fn.isBack, fn.crossed = append(fn.isBack, isBack), append(fn.crossed, float64(counts.Edges[e]))
		fn.copyable[edge.To] = fn.copyable[edge.To] && !isBack
	}
	for b, own := range g.Blocks {
		fn.blocks = append(fn.blocks, block{count: float64(counts.Blocks[b]), in: slices.Clone(g.In(b))})
		fn.untraced, fn.spareBytes = fn.untraced+float64(coverage*fn.executed(b)), fn.spareBytes+int64(own.Size)
	}
	return fn
}

func (fn *function) original(b int) *cfg.Block { return &fn.graph.Blocks[fn.Origin(b)] }

func (fn *function) executed(b int) float64 {
	return float64(fn.blocks[b].count * float64(fn.original(b).Size))
}

func (fn *function) waysIn(b int) []int {
	fn.work -= len(fn.blocks[b].in)
	fn.blocks[b].in = slices.DeleteFunc(fn.blocks[b].in, func(e int) bool { return fn.Edge(e).To != b })
	return fn.blocks[b].in
}

func (fn *function) heaviest(edges []int) int {
	best := cfg.None
	for _, e := range edges {
		if best == cfg.None || fn.crossed[e] > fn.crossed[best] {
			best = e
		}
	}
	return best
}

// joins reports whether a trace may run along an edge.
func (fn *function) joins(e int) bool {
	if e == cfg.None || fn.isBack[e] {
		return false
	}
	ends := fn.Edge(e)
	from, to := &fn.blocks[ends.From], &fn.blocks[ends.To]
	return !from.isSeen && !to.isSeen && !fn.original(ends.From).Indirect &&
		fn.crossed[e] > float64(leastShareOut*from.count) && fn.crossed[e] >= float64(leastShareIn*to.count) &&
		fn.heaviest(fn.Out(ends.From)) == e && fn.heaviest(fn.waysIn(ends.To)) == e
}

// trace returns the blocks of a seed's trace.
func (fn *function) trace(b int) []int {
	for e := fn.heaviest(fn.waysIn(b)); fn.joins(e); e = fn.heaviest(fn.waysIn(b)) {
		b = fn.Edge(e).From
	}
	trace := []int{b}
	for e := fn.heaviest(fn.Out(b)); fn.joins(e); e = fn.heaviest(fn.Out(b)) {
		b = fn.Edge(e).To
		trace = append(trace, b)
	}
	return trace
}

// copyTail removes a trace's side entrances, so far as the bytes allow. Each original that is left behind is a seed again.
func (fn *function) copyTail(trace []int, bytes *int64, waiting *seeds) {
	previous := cfg.None
	for _, b := range trace {
		if size := int64(fn.original(b).Size); previous != cfg.None && len(fn.waysIn(b)) > 1 && fn.mayCopy(previous, b) && size <= min(*bytes, fn.spareBytes) {
			out, left := fn.Out(previous), b
			b = fn.split(out[slices.IndexFunc(out, func(e int) bool { return fn.Edge(e).To == left })])
			*bytes, fn.spareBytes = *bytes-size, fn.spareBytes-size
			waiting.offer(fn, left)
		}
		fn.blocks[b].isSeen, fn.untraced, previous = true, fn.untraced-fn.executed(b), b
	}
}

// mayCopy also keeps to paths, if the emitter copies only those: they start at an original, and go on from the last copy made.
func (fn *function) mayCopy(from, b int) bool {
	return fn.copyable[fn.Origin(b)] && (!emit.For(fn.graph).CopiesPathsOnly || b == fn.Origin(b) && (from == fn.Origin(from) || from == fn.Blocks()-1))
}

// split gives an edge its own copy of its target, with its share of the counts.
func (fn *function) split(e int) int {
	b := fn.Edge(e).To
	made, count := fn.Copy(b), min(fn.crossed[e], fn.blocks[b].count)
	share := count / max(fn.blocks[b].count, 1)
	fn.Redirect(e, made)
	fn.blocks[b].count, fn.blocks = fn.blocks[b].count-count, append(fn.blocks, block{count: count, in: []int{e}})
	for _, out := range fn.Out(b) {
		to, moved := &fn.blocks[fn.Edge(out).To], float64(share*fn.crossed[out])
		to.in, fn.crossed[out] = append(to.in, len(fn.crossed)), fn.crossed[out]-moved
		fn.crossed, fn.isBack = append(fn.crossed, moved), append(fn.isBack, fn.isBack[out])
	}
	fn.work -= len(fn.Out(b))
	return made
}

type seed struct {
	fn    *function
	block int
	count float64
}

type seeds struct{ pqueue.Queue[seed] }

func (s *seeds) offer(fn *function, b int) {
	if count := fn.blocks[b].count; count >= 1 {
		s.Push(seed{fn, b, count})
	}
}
