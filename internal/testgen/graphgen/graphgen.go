// Package graphgen makes weighted graphs for tests and benchmarks: from a list
// of edges, at random, and in the shapes that are hard to lay out at scale.
package graphgen

import (
	"fmt"

	"github.com/tracesched/tracesched/cfg"
)

// A Func is a graph with its counts.
type Func struct {
	Graph  *cfg.Graph
	Counts *cfg.Counts
}

// An Edge is from, to and count.
type Edge = [3]int64

// BlockSize is the size of each block that [New] makes.
const BlockSize = 16

// New returns a function with the given edges, and panics if they are not a
// graph. A block's count is the larger of the sums that enter and leave it.
func New(name string, blocks int, edges ...Edge) Func {
	shape := make([]cfg.Edge, len(edges))
	for e, edge := range edges {
		shape[e] = cfg.Edge{From: int(edge[0]), To: int(edge[1])}
	}
	g, err := cfg.NewGraph(name, make([]cfg.Block, blocks), shape)
	if err != nil {
		panic(fmt.Sprint("graphgen: ", err))
	}
	counts, leaving := cfg.NewCounts(g), make([]int64, blocks)
	for e, edge := range edges {
		counts.Edges[e] = edge[2]
		leaving[edge[0]] += edge[2]
		counts.Blocks[edge[1]] += edge[2]
	}
	for b := range g.Blocks {
		g.Blocks[b].Size = BlockSize
		counts.Blocks[b] = max(counts.Blocks[b], leaving[b])
	}
	return Func{g, counts}
}

// Program puts functions with distinct names together. They are not copied.
func Program(funcs ...Func) (*cfg.Program, cfg.Profile) {
	p, profile := &cfg.Program{}, cfg.Profile{}
	for _, f := range funcs {
		p.Funcs, profile = append(p.Funcs, f.Graph), append(profile, f.Counts)
	}
	return p, profile
}
