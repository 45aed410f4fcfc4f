package sched_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched"
)

func TestPHJoinsTheHeaviestEdgesFirst(t *testing.T) {
	assert.Equal(t, []int{0, 2, 3, 1}, order(t, sched.PH(), graph(edges{{0, 1, 10}, {0, 2, 90}, {1, 3, 10}, {2, 3, 90}})))
	// Its known loss: 0 1 2 would take 60 transfers, and this takes 80.
	assert.Equal(t, []int{0, 2, 1}, order(t, sched.PH(), graph(edges{{0, 1, 40}, {0, 2, 60}, {1, 2, 40}})))
}

func TestStaticRotatesLoopsWhateverTheCounts(t *testing.T) {
	assert.Equal(t, []int{0, 2, 1, 3}, order(t, sched.Static(), graph(edges{{0, 1, 9}, {1, 3, 9}, {1, 2, 0}, {2, 1, 0}})))
}

func TestStaticDoesNotDriftAlongManyLoops(t *testing.T) {
	got := order(t, sched.Static(), graphgen.Shapes()[1].Make(2000))
	assert.False(t, slices.IsSorted(got))
	for i := 1; i < 1990; i++ {
		require.Equal(t, got[i]+4, got[i+4], "the order repeats after two loops")
	}
}

func TestRandomIsUniformOverSeeds(t *testing.T) {
	spec, err := sched.Random().With()
	require.NoError(t, err)
	seen := map[string]int{}
	for seed := range uint64(6000) {
		traces, err := spec.Traces(sched.FuncInput{Graph: graphgen.New("f", 4).Graph, Seed: seed})
		require.NoError(t, err)
		seen[fmt.Sprint(cfg.Order(traces))]++
	}
	assert.Len(t, seen, 6)
	for order, n := range seen {
		assert.InDelta(t, 1000, n, 120, order)
	}
}
