package binary

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
)

// A Part is one object, as a program of its own for a scheduler. It does not say where it was loaded.
type Part struct {
	*cfg.Program
	First   int // the index of its first function in the whole
	Sources []*Func
}

// Graph returns what a scheduler sees of the blocks. An edge to a landing pad is the unwinder's.
func (bs Blocks) Graph(name string, haveIDs bool) (*cfg.Graph, error) {
	blocks := make([]cfg.Block, len(bs))
	var edges, unwinds []cfg.Edge
	for b, k := range bs {
		before := len(edges)
		for _, to := range k.Successors {
			if bs[to].IsPad {
				unwinds = append(unwinds, cfg.Edge{From: b, To: to})
			} else {
				edges = append(edges, cfg.Edge{From: b, To: to})
			}
		}
		blocks[b] = cfg.Block{Size: k.Size, ID: k.ID, HasID: haveIDs, Pad: k.IsPad, Indirect: k.IsIndirect && len(edges) > before}
	}
	g, err := cfg.NewGraph(name, blocks, edges)
	if err == nil {
		g.Unwinds = unwinds
	}
	return g, err
}

// Graph returns that of a function which is at an offset in its object, with room bytes up to the next.
func (c *Code) Graph(name string, offset, room int) *cfg.Graph {
	g, _ := c.Blocks.Graph(name, c.mapped != nil) // the edges are distinct and in range
	g.Loaded, g.Align = make([]cfg.Loaded, len(c.Blocks)), c.Align
	for b, k := range c.Blocks {
		g.Blocks[b].Size = c.Grown(k.Offset, k.End())
		next := room
		if b+1 < len(c.Blocks) {
			next = c.Blocks[b+1].Offset
		}
		g.Loaded[b] = cfg.Loaded{
			Offset: offset + k.Offset, Branch: uint8(k.Branch), Jump: uint8(k.Jump),
			Padding: int32(next - k.End()), Nops: uint8(min(255, c.Index(next)-c.Index(k.End()))),
			Inlining: k.Inlining, Depth: int32(k.Depth),
		}
	}
	for _, j := range c.Joints {
		j.Offset, j.Size = c.Grown(c.Blocks[j.Block].Offset, j.Offset), c.Grown(j.Offset, j.End())
		g.Joints = append(g.Joints, j)
	}
	// A compiler copies no block that may throw, and none that an indirect jump may enter.
	for b, k := range c.mapped {
		isIndirect := c.Blocks[b].IsIndirect || len(c.Blocks[b].Successors) == 0 // one that training never ran has no edges
		for _, to := range k.Successors {
			if c.mapped[to].IsPad {
				g.Blocks[b].Pinned = true
			} else if isIndirect {
				g.Blocks[to].Pinned = true
			}
		}
	}
	return g
}

// Names gives each function one of its own. It counts how often each was asked for.
type Names map[string]int

// Take returns the name, or if that is taken, the name with #2, #3 and so on.
func (n Names) Take(name string) string {
	if n[name]++; n[name] == 1 {
		return name
	}
	return n.Take(fmt.Sprint(name, "#", n[name]))
}
