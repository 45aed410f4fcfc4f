package copies_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit/clang"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
)

// diamond is 0 -> 1 or 2 -> 3 -> 4 or 5, where 3 has two ways in.
func diamond() graphgen.Func {
	return graphgen.New("f", 6, []graphgen.Edge{
		{0, 1, 30}, {0, 2, 10}, {1, 3, 30}, {2, 3, 10},
		{3, 4, 32}, {3, 5, 8},
	}...)
}

func expand(t *testing.T, g *cfg.Graph, text string) *cfg.Graph {
	x, err := copies.Parse(g, text)
	require.NoError(t, err)
	grown, err := g.Expand(x)
	require.NoError(t, err)
	return grown
}

func TestCountsAloneAreSplitInProportion(t *testing.T) {
	f := diamond()
	split := copies.Split(&cfg.Program{Funcs: []*cfg.Graph{expand(t, f.Graph, "6=3 2>6")}}, cfg.Profile{f.Counts}, nil)[0]
	assert.Equal(t, []int64{40, 30, 10, 30, 32, 8, 10}, split.Blocks)
	assert.InDeltaSlice(t, []int64{30, 10, 30, 10, 24, 6, 8, 2}, split.Edges, 1)
	assert.EqualValues(t, 32, split.Edges[4]+split.Edges[6])
}

func TestClangPaths(t *testing.T) {
	g := diamond().Graph
	paths, err := clang.PathsOf(expand(t, g, "6=3 7=4 8=3 2>6 6>7 1>8"))
	require.NoError(t, err)
	assert.Equal(t, [][]int{{2, 3, 4}, {1, 3}}, paths)
	for _, text := range []string{"6=3", "6=3 1>6 2>6", "6=3 7=4 8=5 2>6 6>7 6>8"} {
		_, err := clang.PathsOf(expand(t, g, text))
		assert.ErrorContains(t, err, "clang cannot", text)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"6=3 2>6", "6=3 7=4 2>6 6>7", "6=9", "7=1", "0>3", "=", "6=3 2>99", "6=-1"} {
		f.Add(seed)
	}
	g := diamond().Graph
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := copies.Parse(g, text); err == nil {
			written := copies.Format(expand(t, g, text))
			assert.Equal(t, written, copies.Format(expand(t, g, written)))
		}
	})
}
