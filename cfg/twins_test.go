package cfg_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph/flow"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
)

// forTangledGraphs checks graphs in which any edge may occur: to the entry, to
// its own block, into the middle of a loop, or from an unreachable block.
func forTangledGraphs(t *testing.T, check func(g *cfg.Graph)) {
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n := 1 + rng.IntN(24)
		reach := 1 + rng.IntN(n) // short edges make loops that stand side by side
		var edges []cfg.Edge
		for i := range n + rng.IntN(2*n) {
			e := cfg.Edge{From: i % n, To: min(max(i%n+rng.IntN(2*reach+1)-reach, 0), n-1)}
			if i+1 < n && rng.IntN(10) > 0 {
				e.To = i + 1
			}
			if !slices.Contains(edges, e) {
				edges = append(edges, e)
			}
		}
		rng.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
		g, err := cfg.NewGraph("f", make([]cfg.Block, n), edges)
		require.NoError(t, err)
		check(g)
	}
}

// flood returns the blocks that start reaches through allowed blocks alone.
func flood(g *cfg.Graph, start int, allowed func(b int) bool) []bool {
	reached := make([]bool, len(g.Blocks))
	var visit func(b int)
	visit = func(b int) {
		if !reached[b] && allowed(b) {
			reached[b] = true
			for _, e := range g.Out(b) {
				visit(g.Edges[e].To)
			}
		}
	}
	visit(start)
	return reached
}

// slowSearch returns the postorder, and for each block its path from the entry in the search tree.
func slowSearch(g *cfg.Graph) (postorder []int, paths [][]int) {
	paths = make([][]int, len(g.Blocks))
	var visit func(b int, path []int)
	visit = func(b int, path []int) {
		if paths[b] == nil {
			paths[b] = append(slices.Clone(path), b)
			for _, e := range g.Out(b) {
				visit(g.Edges[e].To, paths[b])
			}
			postorder = append(postorder, b)
		}
	}
	visit(0, nil)
	return postorder, paths
}

func TestReversePostorder(t *testing.T) {
	forTangledGraphs(t, func(g *cfg.Graph) {
		want, _ := slowSearch(g)
		slices.Reverse(want)
		order, forest := g.ReversePostorder(), g.Loops()
		require.Equal(t, want, order, "%v", g.Edges)
		for _, e := range g.Edges {
			back := forest.IsHeader(e.To) && forest.Contains(forest.Innermost[e.To], e.From)
			require.Equal(t, back, slices.Index(order, e.From) >= max(0, slices.Index(order, e.To)), "%v in %v", e, g.Edges)
		}
	})
}

func TestDominators(t *testing.T) {
	forTangledGraphs(t, func(g *cfg.Graph) {
		// A dominator cuts a block off when it is removed, and the nearest is the deepest in the search tree.
		_, paths := slowSearch(g)
		want := slices.Repeat([]int{cfg.None}, len(g.Blocks))
		for b, path := range paths {
			for _, d := range path {
				if d != b && !flood(g, 0, func(x int) bool { return x != d })[b] {
					want[b] = d
				}
			}
		}
		require.Equal(t, want, g.Dominators(), "%v", g.Edges)
	})
}

func TestDominatorsOfLargerGraphsAgreeWithGonum(t *testing.T) {
	graphs := []*cfg.Graph{mixedSwitch(500)}
	for _, shape := range graphgen.Shapes() {
		graphs = append(graphs, shape.Make(500).Graph)
	}
	for seed := range uint64(100) {
		graphs = append(graphs, graphgen.RandomShape(graphgen.Rand(seed), "f", 500).Graph)
	}
	for i, g := range graphs {
		d := simple.NewDirectedGraph()
		d.AddNode(simple.Node(0))
		for _, e := range g.Edges {
			if e.From != e.To {
				d.SetEdge(simple.Edge{F: simple.Node(e.From), T: simple.Node(e.To)})
			}
		}
		tree, want := flow.Dominators(simple.Node(0), d), slices.Repeat([]int{cfg.None}, len(g.Blocks))
		for b := range want {
			if d := tree.DominatorOf(int64(b)); d != nil {
				want[b] = int(d.ID())
			}
		}
		require.Equal(t, want, g.Dominators(), "graph %d", i)
	}
}

// A loopView describes a loop without the forest's own numbering.
type loopView struct {
	blocks              []int
	parentHeader, depth int
	irreducible         bool
}

// slowLoops follows the definition in [cfg.Loop]. It returns the loops by
// header, and the headers of the loops around each block, outermost first.
func slowLoops(g *cfg.Graph) (loops map[int]loopView, around [][]int) {
	postorder, paths := slowSearch(g)
	loops, around = map[int]loopView{}, make([][]int, len(g.Blocks))
	for _, header := range slices.Backward(postorder) {
		descendant := func(b int) bool { return slices.Contains(paths[b], header) }
		loop := loopView{parentHeader: cfg.None, depth: len(around[header]) + 1}
		if loop.depth > 1 {
			loop.parentHeader = around[header][loop.depth-2]
		}
		for b := range g.Blocks {
			if descendant(b) && slices.ContainsFunc(g.Out(b), func(e int) bool { return flood(g, g.Edges[e].To, descendant)[header] }) {
				loop.blocks, around[b] = append(loop.blocks, b), append(around[b], header)
			}
		}
		loop.irreducible = slices.ContainsFunc(g.Edges, func(e cfg.Edge) bool {
			return paths[e.From] != nil && e.To != header && slices.Contains(loop.blocks, e.To) && !slices.Contains(loop.blocks, e.From)
		})
		if loop.blocks != nil {
			loops[header] = loop
		}
	}
	return loops, around
}

func TestLoops(t *testing.T) {
	seen := map[bool]int{}
	forTangledGraphs(t, func(g *cfg.Graph) {
		forest, got := g.Loops(), map[int]loopView{}
		for l, loop := range forest.Loops {
			view := loopView{parentHeader: cfg.None, depth: loop.Depth, irreducible: loop.Irreducible}
			if loop.Parent != cfg.None {
				require.Greater(t, loop.Parent, l)
				view.parentHeader = forest.Loops[loop.Parent].Header
			}
			for b := range g.Blocks {
				if forest.Contains(l, b) {
					view.blocks = append(view.blocks, b)
				}
			}
			got[loop.Header] = view
			seen[loop.Irreducible]++
		}
		want, around := slowLoops(g)
		require.Equal(t, want, got, "%v", g.Edges)
		require.Len(t, forest.Loops, len(want))
		for b, headers := range around {
			require.Equal(t, len(headers), forest.Depth(b))
			require.Equal(t, slices.Contains(headers, b), forest.IsHeader(b))
			if len(headers) > 0 {
				require.Equal(t, headers[len(headers)-1], forest.Loops[forest.Innermost[b]].Header)
			}
		}
	})
	assert.Greater(t, min(seen[true], seen[false]), 1000, "both kinds of loop are exercised")
}
