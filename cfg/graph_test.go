package cfg_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
)

// build makes a graph from pairs of block numbers.
func build(t testing.TB, blocks int, ends ...int) *cfg.Graph {
	t.Helper()
	var edges []cfg.Edge
	for i := 0; i < len(ends); i += 2 {
		edges = append(edges, cfg.Edge{From: ends[i], To: ends[i+1]})
	}
	g, err := cfg.NewGraph("f", make([]cfg.Block, blocks), edges)
	require.NoError(t, err)
	return g
}

func TestNewGraphRefusesBadShapes(t *testing.T) {
	_, err := cfg.NewGraph("f", nil, nil)
	assert.EqualError(t, err, `function "f" has no blocks`)
	for want, edges := range map[string][]cfg.Edge{
		"edge 0 -> 2: the blocks are 0 to 1":  {{0, 2}},
		"edge -1 -> 0: the blocks are 0 to 1": {{-1, 0}},
		"edge 0 -> 1 is given twice":          {{0, 1}, {1, 1}, {0, 1}},
	} {
		_, err := cfg.NewGraph("f", make([]cfg.Block, 2), edges)
		assert.ErrorContains(t, err, want)
	}
}

func TestGraphQueries(t *testing.T) {
	g := build(t, 4, 0, 3, 1, 1, 0, 1, 2, 3, 0, 2, 1, 0)
	assert.Equal(t, []int{0, 2, 4}, g.Out(0))
	assert.Equal(t, []int{1, 2}, g.In(1))
	assert.Empty(t, g.Out(3))
	assert.Equal(t, 4, g.FindEdge(0, 2))
	assert.Equal(t, cfg.None, g.FindEdge(2, 0))
	for b := range g.Blocks {
		assert.Equal(t, b == 0, g.Blocks[b].Indirect, "block %d", b)
		assert.Equal(t, b == 1, g.Conditional(b), "block %d", b)
	}
	for e := range g.Edges {
		assert.Equal(t, e == 3, g.CanFallThrough(e), "edge %d", e)
	}
	g.Blocks[1].Label = "top"
	assert.Equal(t, "top 2", g.BlockName(1)+" "+g.BlockName(2))
}

func TestClonesShareNothing(t *testing.T) {
	fresh := func() (*cfg.Program, cfg.Profile) {
		p := &cfg.Program{Funcs: []*cfg.Graph{build(t, 3, 0, 1)}, JumpSize: 4}
		p.Funcs[0].Unwinds = []cfg.Edge{{0, 2}}
		counts := cfg.NewProfile(p)
		counts[0].Calls = []cfg.Call{{Callee: "g"}}
		return p, counts
	}
	p, counts := fresh()
	clone, clonedCounts := p.Clone(), counts.Clone()
	g, c := p.Funcs[0], counts.Of(0)
	g.Blocks[0].Size, g.Edges[0].To, g.Unwinds[0].To, g.Out(0)[0], g.In(1)[0] = 9, 9, 9, 9, 9
	c.Blocks[0], c.Edges[0], c.Unwinds[0], c.Calls[0].Count = 9, 9, 9, 9
	p, counts = fresh()
	assert.Equal(t, p, clone)
	assert.Equal(t, counts, clonedCounts)
	assert.Nil(t, cfg.Profile(nil).Clone().Of(0))
}
