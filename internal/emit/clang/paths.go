package clang

import (
	"errors"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Copyable tells which blocks clang can copy: none with a call that may throw, and none whose address may be taken.
func Copyable(g *cfg.Graph) []bool {
	can := make([]bool, len(g.Blocks))
	for b, block := range g.Blocks {
		can[b] = !block.Pad && !block.Pinned
	}
	for _, e := range g.Unwinds {
		can[e.From] = false
	}
	for _, e := range g.Edges {
		can[e.To] = can[e.To] && !g.Blocks[e.From].Indirect
	}
	return can
}

// copyPath does as clang does with a path of original blocks: each but the first
// is copied, and the one before is sent to the copy. It reports whether that is a path.
func copyPath(x *cfg.Expansion, path []int) bool {
	from := path[0]
	for _, b := range path[1:] {
		nth := slices.IndexFunc(x.Out(from), func(e int) bool { return x.Edge(e).To == b })
		if nth < 0 {
			return false
		}
		made := x.Copy(b)
		x.Redirect(x.Out(from)[nth], made)
		from = made
	}
	return true
}

var errNoPaths = errors.New("clang cannot make these copies: it copies paths of original blocks that cannot throw, each block once in a path")

// PathsOf returns the paths from which [copyPath] makes a graph's copies, in their order.
func PathsOf(g *cfg.Graph) (paths [][]int, err error) {
	can, originals := Copyable(g), g.Originals()
	for nth, origin := range g.Origins {
		made, last := originals+nth, len(paths)-1
		switch in := g.In(made); {
		case len(in) == 0 || !can[origin]:
			return nil, errNoPaths
		case g.Edges[in[0]].From < originals:
			paths = append(paths, []int{g.Edges[in[0]].From, origin})
		case last < 0 || slices.Contains(paths[last][1:], origin):
			return nil, errNoPaths
		default:
			paths[last] = append(paths[last], origin)
		}
	}
	x := cfg.NewExpansion(withoutCopies(g))
	for _, path := range paths {
		if !copyPath(x, path) {
			return nil, errNoPaths
		}
	}
	for e, edge := range g.Edges {
		if x.Edge(e) != edge {
			return nil, errNoPaths
		}
	}
	return paths, nil
}

func withoutCopies(g *cfg.Graph) *cfg.Graph {
	var edges []cfg.Edge
	for _, e := range g.Edges {
		if e.From < g.Originals() {
			edges = append(edges, cfg.Edge{From: e.From, To: g.Origin(e.To)})
		}
	}
	plain, _ := cfg.NewGraph(g.Name, slices.Clone(g.Blocks[:g.Originals()]), edges) // it was such a graph
	return plain
}
