package cfg

import (
	"fmt"
	"slices"
)

// An Expansion is a function while copies of its blocks are being made. Blocks
// and edges keep their numbers, and those of the copies follow them.
//
// To give block A a tail of its own, where A and B both lead to C:
//
//	x := cfg.NewExpansion(g)
//	x.Redirect(g.FindEdge(a, c), x.Copy(c))
type Expansion struct {
	graph   *Graph
	origins []int
	edges   []Edge
	outs    [][]int // of the blocks that graph lacks
}

// NewExpansion starts from g, which it leaves as it is.
func NewExpansion(g *Graph) *Expansion {
	return &Expansion{graph: g, origins: slices.Clone(g.Origins), edges: slices.Clone(g.Edges)}
}

// Blocks returns how many there are, with the copies.
func (x *Expansion) Blocks() int { return x.graph.Originals() + len(x.origins) }

// Origin returns the block that b is a copy of, or b itself.
func (x *Expansion) Origin(b int) int {
	if nth := b - x.graph.Originals(); nth >= 0 {
		return x.origins[nth]
	}
	return b
}

// Out returns the edges that leave block b, in the order of its origin's.
func (x *Expansion) Out(b int) []int {
	if nth := b - len(x.graph.Blocks); nth >= 0 {
		return x.outs[nth]
	}
	return x.graph.Out(b)
}

// Edge returns the ends that edge e has now.
func (x *Expansion) Edge(e int) Edge { return x.edges[e] }

// Copy adds a block that leads where b leads now, and returns it. Nothing enters it yet.
func (x *Expansion) Copy(b int) int {
	added, out := x.Blocks(), slices.Clone(x.Out(b))
	for i, e := range out {
		out[i], x.edges = len(x.edges), append(x.edges, Edge{added, x.edges[e].To})
	}
	x.origins, x.outs = append(x.origins, x.Origin(b)), append(x.outs, out)
	return added
}

// Redirect sends edge e to another block, which must have the same origin as its target.
func (x *Expansion) Redirect(e, to int) { x.edges[e].To = to }

// Expand returns g with the copies, unless some path through them is no path through g.
// The edges of an indirect jump stay as they are, since its table is shared.
func (g *Graph) Expand(x *Expansion) (*Graph, error) {
	originals := g.Originals()
	if x.graph.Originals() != originals || !slices.Equal(x.graph.Origins, g.Origins) || !slices.Equal(x.graph.Edges, g.Edges) {
		return nil, fmt.Errorf("function %s: the copies were made from another graph", g.Name)
	}
	for e, edge := range x.edges {
		from := x.Origin(edge.From)
		nth := e - x.Out(edge.From)[0]
		if edge.From < originals {
			nth, _ = slices.BinarySearch(g.Out(from), e)
		}
		want := g.Origin(g.Edges[g.Out(from)[nth]].To)
		switch {
		case edge.To < 0 || edge.To >= x.Blocks():
			return nil, fmt.Errorf("function %s: edge %d -> %d: the blocks are 0 to %d", g.Name, edge.From, edge.To, x.Blocks()-1)
		case x.Origin(edge.To) != want:
			return nil, fmt.Errorf("function %s: edge %d -> %d breaks a path: it must lead to block %d or a copy of it", g.Name, edge.From, edge.To, want)
		case edge.To != want && g.Blocks[from].Indirect:
			return nil, fmt.Errorf("function %s: edge %d -> %d: an indirect jump cannot lead to a copy", g.Name, edge.From, edge.To)
		}
	}
	blocks, loaded, sites := slices.Clone(g.Blocks), slices.Clone(g.Loaded), slices.Clone(g.Sites)
	made := map[int]int{} // by origin
	for nth, origin := range x.origins {
		block := g.Blocks[origin]
		if made[origin]++; originals+nth < len(blocks) {
			continue
		} else if block.Pad {
			return nil, fmt.Errorf("function %s: block %d is a landing pad, which cannot be copied", g.Name, origin)
		}
		block.Label = fmt.Sprintf("%s.copy%d", g.BlockName(origin), made[origin])
		first, _ := slices.BinarySearchFunc(g.Sites, origin, func(s CallSite, b int) int { return s.Block - b })
		for _, site := range g.Sites[first:] {
			if site.Block != origin {
				break
			}
			site.Block = len(blocks)
			sites = append(sites, site)
		}
		if blocks = append(blocks, block); loaded != nil {
			loaded = append(loaded, loaded[origin])
		}
	}
	expanded, err := NewGraph(g.Name, blocks, slices.Clone(x.edges))
	if err == nil {
		expanded.Origins, expanded.Unwinds, expanded.Sites, expanded.Loaded = slices.Clone(x.origins), slices.Clone(g.Unwinds), sites, loaded
		expanded.Align, expanded.Joints, expanded.Splices = g.Align, g.Joints, g.Splices
	}
	return expanded, err
}

// Expand returns p with the copies: for each function an expansion, or nil. It shares the other graphs with p.
func (p *Program) Expand(expansions []*Expansion) (_ *Program, err error) {
	if len(expansions) != len(p.Funcs) {
		return nil, fmt.Errorf("there are %d expansions for %d functions", len(expansions), len(p.Funcs))
	}
	grown := &Program{Funcs: slices.Clone(p.Funcs), JumpSize: p.JumpSize, Objects: p.Objects}
	for f, x := range expansions {
		if x != nil {
			if grown.Funcs[f], err = p.Funcs[f].Expand(x); err != nil {
				return nil, err
			}
		}
	}
	return grown, nil
}

// Originals returns how many blocks are no copies. They are the first.
func (g *Graph) Originals() int { return len(g.Blocks) - len(g.Origins) }

// Origin returns the block that b is a copy of, or b itself.
func (g *Graph) Origin(b int) int {
	if nth := b - g.Originals(); nth >= 0 {
		return g.Origins[nth]
	}
	return b
}

// EdgeOrigin returns the edge that e is a copy of, or e itself.
func (g *Graph) EdgeOrigin(e int) int {
	if from := g.Edges[e].From; from >= g.Originals() {
		return g.Out(g.Origin(from))[e-g.Out(from)[0]]
	}
	return e
}

// CopiedBytes returns the size of the copies and the inlined blocks, before any jump is dropped or added.
func (g *Graph) CopiedBytes() (bytes int64) {
	for _, origin := range g.Origins {
		bytes += int64(g.Blocks[origin].Size)
	}
	for _, splice := range g.Splices {
		bytes += int64(splice.Bytes)
	}
	return bytes
}

// HasCopies reports whether it has copies of blocks, or splices.
func (g *Graph) HasCopies() bool { return len(g.Origins)+len(g.Splices) > 0 }

// HasCopies reports whether any function does.
func (p *Program) HasCopies() bool { return slices.ContainsFunc(p.Funcs, (*Graph).HasCopies) }

// HasSplices reports whether any function does.
func (p *Program) HasSplices() bool {
	return slices.ContainsFunc(p.Funcs, func(g *Graph) bool { return len(g.Splices) > 0 })
}
