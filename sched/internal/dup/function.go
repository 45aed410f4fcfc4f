package dup

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/graph/pathcover"
	"github.com/tracesched/tracesched/sched/internal/window"
)

// A function is one that ran, with its copies so far.
type function struct {
	*cfg.Expansion
	index   int
	graph   *cfg.Graph
	canCopy []bool // by block of graph
	// pathsOnly keeps to the copies that some emitters can make: of originals, and each once in a path.
	pathsOnly bool
	sample    copies.Paths

	edges  []edge
	blocks []block

	spareEdges int // so that copies of a huge switch cannot square the work
	version    int
	isChanged  bool
}

type edge struct {
	count     int     // of its crossings in the sample
	crossings []int32 // those, and some that have gone to copies since
	events    float64 // of the training run, for each crossing
	windows   window.Set
}

type block struct {
	fallOut, fallIn int // edges, or None
	in              []int32
}

func newFunction(index int, g *cfg.Graph, counts *cfg.Counts, sample copies.Paths, caches []*pressure) *function {
	fn := &function{
		Expansion: cfg.NewExpansion(g), index: index, graph: g, canCopy: emit.For(g).Copyable(g), pathsOnly: emit.For(g).CopiesPathsOnly, sample: sample,
		edges: make([]edge, len(g.Edges)), blocks: make([]block, len(g.Blocks)), spareEdges: 4*len(g.Edges) + 1<<16, isChanged: true,
	}
	for _, e := range sample.Edges {
		fn.edges[e].count++
	}
	all := make([]int32, len(sample.Edges))
	for e := range fn.edges {
		if own := &fn.edges[e]; own.count > 0 {
			own.crossings, all = all[:0:own.count], all[own.count:]
			own.events, own.windows = float64(counts.Edges[e])/float64(own.count), windowsOf(caches, index, e)
			to := &fn.blocks[g.Edges[e].To]
			to.in = append(to.in, int32(e))
		}
	}
	for i, e := range sample.Edges {
		fn.edges[e].crossings = append(fn.edges[e].crossings, int32(i))
	}
	return fn
}

func (fn *function) original(b int) *cfg.Block { return &fn.graph.Blocks[fn.Origin(b)] }

func (fn *function) countOf(e int) int {
	if e == cfg.None {
		return 0
	}
	return fn.edges[e].count
}

func (fn *function) canFall(e int) bool {
	ends := fn.Edge(e)
	return ends.To != 0 && ends.To != ends.From && !fn.original(ends.From).Indirect
}

func (fn *function) falls(e int) bool { return fn.blocks[fn.Edge(e).From].fallOut == e }

// setFall makes an edge fall through, in the place of any that it conflicts with.
func (fn *function) setFall(e int) {
	ends := fn.Edge(e)
	fn.clearFall(fn.blocks[ends.From].fallOut)
	fn.clearFall(fn.blocks[ends.To].fallIn)
	fn.blocks[ends.From].fallOut, fn.blocks[ends.To].fallIn = e, e
}

func (fn *function) clearFall(e int) {
	if e != cfg.None && fn.falls(e) {
		fn.blocks[fn.Edge(e).From].fallOut, fn.blocks[fn.Edge(e).To].fallIn = cfg.None, cfg.None
	}
}

// The search for fall-throughs is repeated often, so it gets less work than the scheduler's own.
const coverWork = 16

func (fn *function) chooseFalls() {
	var arcs []pathcover.Arc
	for e := range fn.edges {
		if count := fn.edges[e].count; count > 0 && fn.canFall(e) {
			arcs = append(arcs, pathcover.Arc{From: fn.Edge(e).From, To: fn.Edge(e).To, Weight: pathcover.Weight{Count: int64(count)}})
		}
	}
	for b := range fn.blocks {
		fn.blocks[b].fallOut, fn.blocks[b].fallIn = cfg.None, cfg.None
	}
	chains, _ := pathcover.Solve(len(fn.blocks), arcs, coverWork)
	for _, chain := range chains {
		for i, to := range chain[1:] {
			out := fn.Out(chain[i])
			fn.setFall(out[slices.IndexFunc(out, func(e int) bool { return fn.Edge(e).To == to })])
		}
	}
	fn.version, fn.isChanged = fn.version+1, false
}

// crossingsOf returns those of an edge, of which at least half are still its own.
func (fn *function) crossingsOf(e int) []int32 {
	own := &fn.edges[e]
	if len(own.crossings) > 2*own.count {
		own.crossings = slices.DeleteFunc(own.crossings, func(at int32) bool { return int(fn.sample.Edges[at]) != e })
		if len(own.crossings) > own.count { // some have left and come back
			slices.Sort(own.crossings)
			own.crossings = slices.Compact(own.crossings)
		}
	}
	return own.crossings
}

// apply makes a move's copies, and gives them their crossings.
func (fn *function) apply(m move) {
	made := make([]int, len(m.path))
	for i, e := range m.path {
		made[i] = fn.copyBlock(fn.Edge(e).To, fn.edges[m.path[0]].windows)
	}
	entry := m.path[0]
	for _, at := range fn.crossingsOf(entry) {
		if int(fn.sample.Edges[at]) != entry {
			continue
		}
		for i := range made {
			if at = fn.sample.Next[at]; at == cfg.None {
				break
			}
			was := int(fn.sample.Edges[at])
			if fn.rename(at, was, fn.counterpart(was, made[i])); i+1 == len(made) || was != m.path[i+1] {
				break
			}
		}
	}
	fn.clearFall(entry)
	for i, e := range m.path {
		if i > 0 {
			e = fn.counterpart(e, made[i-1])
		}
		fn.Redirect(e, made[i])
		fn.setFall(e)
		fn.blocks[made[i]].in = []int32{int32(e)}
	}
	if m.exit != cfg.None {
		fn.setFall(fn.counterpart(m.exit, made[len(made)-1]))
	}
	fn.isChanged = true
}

// counterpart returns the edge that stands for e in another version of its source.
func (fn *function) counterpart(e, version int) int {
	nth, _ := slices.BinarySearch(fn.Out(fn.Edge(e).From), e)
	return fn.Out(version)[nth]
}

func (fn *function) rename(at int32, was, now int) {
	fn.edges[was].count, fn.edges[now].count = fn.edges[was].count-1, fn.edges[now].count+1
	fn.sample.Edges[at], fn.edges[now].crossings = int32(now), append(fn.edges[now].crossings, at)
}

func (fn *function) copyBlock(b int, during window.Set) int {
	made := fn.Copy(b)
	fn.blocks = append(fn.blocks, block{fallOut: cfg.None, fallIn: cfg.None})
	for _, e := range fn.Out(b) {
		to := &fn.blocks[fn.Edge(e).To]
		to.in = append(to.in, int32(len(fn.edges)))
		windows := slices.Clone(fn.edges[e].windows)
		windows.Keep(during)
		fn.edges = append(fn.edges, edge{events: fn.edges[e].events, windows: windows})
	}
	fn.spareEdges -= len(fn.Out(b))
	return made
}
