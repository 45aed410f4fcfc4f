package page

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/result"
)

// copied is a function's graph in a layout that gives it other blocks or other counts, with what each part stands for in its own.
type copied struct {
	graph
	Origins     []int `json:"origins"`      // by block: the function's block that it is drawn and lit with
	EdgeOrigins []int `json:"edge_origins"` // None for an edge that a splice made
	// Sources has, by block, what it is a copy of, or "". It is text, since the script needs no more of the original than its name.
	Sources []string `json:"sources"`
	Copies  []int    `json:"copies"`          // by block: how many there are of it
	Hosts   []string `json:"hosts,omitempty"` // the functions that this one is inlined into

	// These are set if it has splices.
	Callees []string  `json:"callees,omitempty"` // by block: the function that it was inlined from, or ""
	Inlined int       `json:"inlined,omitempty"` // how many blocks were, kept or not, without their copies
	Code    []listing `json:"code,omitempty"`
}

// newCopied returns nil if layout l leaves the blocks of function f and their counts as they are.
// Even one with no splices runs less, if it is inlined elsewhere or is a stub that calls pass by.
func newCopied(d result.Detail, l, f int, original graph, in inlining) *copied {
	own, g, counts := d.Graphs.Funcs[f], d.Layouts[l].Image.Program.Funcs[f], d.Layouts[l].Measured[f]
	hosts := in.hosts[l][g.Name]
	if !g.HasCopies() && hosts == nil && slices.Equal(counts.Blocks, d.Measured[f].Blocks) && slices.Equal(counts.Edges, d.Measured[f].Edges) {
		return nil
	}
	blockOrigin, edgeOrigin := g.Origin, g.EdgeOrigin
	var s *spliced
	if len(g.Splices) > 0 {
		s = in.spliced(f, g)
		blockOrigin, edgeOrigin = s.blockOrigin, s.edgeOrigin
	}
	blocks, edges := indexOf(original.kept, len(own.Blocks)), indexOf(original.edges, len(own.Edges))
	kept := inReversePostorder(g, func(b int) bool { return blocks[blockOrigin(b)] != cfg.None })
	c := &copied{graph: newGraph(g, counts, kept), EdgeOrigins: []int{}, Sources: make([]string, len(kept)), Hosts: hosts}
	copies := make([]int, len(g.Blocks))
	for _, b := range g.Origins {
		copies[b]++
	}
	for i, b := range kept {
		c.Copies = append(c.Copies, copies[b])
		if c.Origins = append(c.Origins, blocks[blockOrigin(b)]); b != g.Origin(b) {
			c.Sources[i] = g.BlockName(g.Origin(b))
		}
	}
	for _, e := range c.edges {
		if e = edgeOrigin(e); e != cfg.None {
			e = edges[e]
		}
		c.EdgeOrigins = append(c.EdgeOrigins, e)
	}
	if s != nil {
		s.describe(c, counts, d.Listings)
	}
	return c
}
