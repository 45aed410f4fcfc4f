// Package cfg holds what a scheduler sees and what it answers: control-flow
// graphs, their execution counts, and layouts. It knows nothing of trees.
//
// Functions, blocks and edges are numbered densely from 0, so any fact about
// them is a slice. Block 0 is a function's entry. Counts stand apart from the
// graph, because one graph is counted twice: to train and to measure.
package cfg

import (
	"fmt"
	"slices"
	"strconv"
)

// None stands for a missing block, edge or loop.
const None = -1

// A Block is a basic block.
type Block struct {
	Size     int    // bytes, before any jump is dropped or added
	Label    string // optional
	ID       int    // the compiler's own number, if HasID
	HasID    bool
	Indirect bool // ends in a table or computed jump, so it never falls through
	Pad      bool // a landing pad, which the unwinder enters
	Pinned   bool // its compiler cannot copy it
}

// An Edge leads from one block to another of the same function.
type Edge struct{ From, To int }

// A CallSite is a call instruction.
type CallSite struct {
	Block  int
	Offset int    // bytes from the start of the block
	Callee string // empty for an indirect call
}

// A Graph is the shape of one function. Make it with [NewGraph], and leave its
// edges as they are.
type Graph struct {
	Name   string
	Blocks []Block
	// Edges are distinct. Of a conditional block's two, the false one comes first.
	Edges []Edge
	// Unwinds lead to landing pads. They are neither successors nor transfers.
	Unwinds []Edge
	// Sites are the calls whose places are known, in the order of blocks.
	Sites []CallSite
	// Loaded is by block, and nil unless the program has Objects.
	Loaded []Loaded
	// Align, if over 1, is an alignment that the entry gets under any layout. Only machine code has one.
	Align int
	// Origins has, for each of the last blocks, the one that it is a copy of. See [Graph.Expand].
	Origins []int
	// Joints are set for machine code that was taken apart, in the order of blocks.
	Joints []Joint
	// Splices, if there are any, have made this graph from the function's own. It then has other blocks, and no joints.
	Splices []Splice

	out, in adjacency
}

// NewGraph indexes the edges, and marks each block with more than two
// successors as indirect. The graph keeps both slices.
func NewGraph(name string, blocks []Block, edges []Edge) (*Graph, error) {
	if len(blocks) == 0 {
		return nil, fmt.Errorf("function %q has no blocks", name)
	}
	for _, e := range edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= len(blocks) {
			return nil, fmt.Errorf("function %q: edge %d -> %d: the blocks are 0 to %d", name, e.From, e.To, len(blocks)-1)
		}
	}
	g := &Graph{Name: name, Blocks: blocks, Edges: edges}
	g.out = newAdjacency(len(blocks), len(edges), func(e int) int { return edges[e].From })
	g.in = newAdjacency(len(blocks), len(edges), func(e int) int { return edges[e].To })
	lastSource := slices.Repeat([]int{None}, len(blocks))
	for b := range blocks {
		for _, e := range g.Out(b) {
			to := edges[e].To
			if lastSource[to] == b {
				return nil, fmt.Errorf("function %q: edge %d -> %d is given twice", name, b, to)
			}
			lastSource[to] = b
		}
		if len(g.Out(b)) > 2 {
			blocks[b].Indirect = true
		}
	}
	return g, nil
}

// Out returns the numbers of the edges that leave block b, in ascending order.
func (g *Graph) Out(b int) []int { return g.out.of(b) }

// In returns the numbers of the edges that enter block b, in ascending order.
func (g *Graph) In(b int) []int { return g.in.of(b) }

// FindEdge returns the number of the edge from one block to another, or None.
func (g *Graph) FindEdge(from, to int) int {
	for _, e := range g.Out(from) {
		if g.Edges[e].To == to {
			return e
		}
	}
	return None
}

// Conditional reports whether block b ends in a two-way branch.
func (g *Graph) Conditional(b int) bool { return len(g.Out(b)) == 2 && !g.Blocks[b].Indirect }

// CanFallThrough reports whether some layout makes edge e a fall-through.
func (g *Graph) CanFallThrough(e int) bool {
	edge := g.Edges[e]
	return edge.To != 0 && edge.To != edge.From && !g.Blocks[edge.From].Indirect
}

// BlockName returns the label of block b, or else its number.
func (g *Graph) BlockName(b int) string {
	if label := g.Blocks[b].Label; label != "" {
		return label
	}
	return strconv.Itoa(b)
}

// Clone returns a copy that shares nothing with g.
func (g *Graph) Clone() *Graph {
	splices := slices.Clone(g.Splices)
	for i := range splices {
		splices[i].Blocks, splices[i].Labels = slices.Clone(splices[i].Blocks), slices.Clone(splices[i].Labels)
	}
	return &Graph{
		Name: g.Name, Blocks: slices.Clone(g.Blocks), Edges: slices.Clone(g.Edges), Unwinds: slices.Clone(g.Unwinds),
		Sites: slices.Clone(g.Sites), Loaded: slices.Clone(g.Loaded), Origins: slices.Clone(g.Origins), Align: g.Align,
		Joints: slices.Clone(g.Joints), Splices: splices, out: g.out.clone(), in: g.in.clone(),
	}
}

// A Program is a list of functions with distinct names.
type Program struct {
	Funcs []*Graph
	// JumpSize is the bytes that a block gains or loses with a jump. It is 0
	// for another compiler's graphs, whose sizes are taken as given.
	JumpSize int
	// Objects are set for machine code, whose jumps are as long as their distances need.
	Objects []Object
}

// Blocks returns the number of blocks in all functions.
func (p *Program) Blocks() (n int) {
	for _, g := range p.Funcs {
		n += len(g.Blocks)
	}
	return n
}

// Index maps each function's name to its number.
func (p *Program) Index() map[string]int {
	index := make(map[string]int, len(p.Funcs))
	for f, g := range p.Funcs {
		index[g.Name] = f
	}
	return index
}

// Clone returns a copy that shares nothing with p.
func (p *Program) Clone() *Program {
	c := &Program{Funcs: make([]*Graph, len(p.Funcs)), JumpSize: p.JumpSize, Objects: slices.Clone(p.Objects)}
	for f, g := range p.Funcs {
		c.Funcs[f] = g.Clone()
	}
	return c
}

// adjacency groups edge numbers by block in two flat slices.
type adjacency struct{ start, edges []int }

func newAdjacency(blocks, edges int, blockOf func(edge int) int) adjacency {
	a := adjacency{start: make([]int, blocks+1), edges: make([]int, edges)}
	for e := range edges {
		a.start[blockOf(e)]++
	}
	for b := range blocks {
		a.start[b+1] += a.start[b]
	}
	for e := edges - 1; e >= 0; e-- {
		b := blockOf(e)
		a.start[b]--
		a.edges[a.start[b]] = e
	}
	return a
}

func (a adjacency) of(b int) []int { return a.edges[a.start[b]:a.start[b+1]:a.start[b+1]] }

func (a adjacency) clone() adjacency { return adjacency{slices.Clone(a.start), slices.Clone(a.edges)} }
