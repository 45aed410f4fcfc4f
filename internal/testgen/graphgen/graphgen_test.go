package graphgen

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShapesAreConnectedAndConserveFlow(t *testing.T) {
	for _, shape := range Shapes() {
		for blocks := 8; blocks < 20; blocks++ {
			f := shape.Make(blocks)
			require.Len(t, f.Graph.ReversePostorder(), blocks, shape.Name)
			surplus := make([]int64, blocks)
			for e, edge := range f.Graph.Edges {
				surplus[edge.From] -= f.Counts.Edges[e]
				surplus[edge.To] += f.Counts.Edges[e]
			}
			assert.Equal(t, make([]int64, blocks-2), surplus[1:blocks-1], shape.Name)
		}
	}
}

func TestNestedLoopsNest(t *testing.T) {
	assert.Equal(t, 100, Shape{edges: nestedLoops}.Make(202).Graph.Loops().Depth(100))
}

func TestRandomProgramsCoverTheHardCasesWithinTheLimits(t *testing.T) {
	seen := map[string]bool{}
	note := func(what string, happened bool) { seen[what] = seen[what] || happened }
	for seed := range uint64(100) {
		p, profile := RandomProgram(Rand(seed), 3, 12)
		room := int64(math.MaxInt64)
		for f, g := range p.Funcs {
			note("unreachable block", len(g.ReversePostorder()) < len(g.Blocks))
			note("edge into the entry", len(g.In(0)) > 0)
			note("call", len(profile[f].Calls) > 0)
			for _, l := range g.Loops().Loops {
				note("irreducible loop", l.Irreducible)
			}
			for e, edge := range g.Edges {
				note("self loop", edge.From == edge.To)
				note("huge count", profile[f].Edges[e] > 1<<53)
				room -= profile[f].Edges[e]
				require.GreaterOrEqual(t, room, int64(0))
			}
		}
	}
	for what, happened := range seen {
		assert.True(t, happened, what)
	}
}
