package sched_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/sched"
)

func saved(t *testing.T, name string) (funcs []graphgen.Func) {
	file, err := os.Open("testdata/" + name + ".jsonl")
	require.NoError(t, err)
	defer file.Close()
	p, counts, err := profile.Read(name, file)
	require.NoError(t, err)
	for f, g := range p.Funcs {
		funcs = append(funcs, graphgen.Func{Graph: g, Counts: counts[f]})
	}
	return funcs
}

func branches(t *testing.T, s sched.Scheduler, f graphgen.Func) cost.Branches {
	p, counts := graphgen.Program(f)
	return cost.Place(p, placed(t, s, nil, f), counts).Branches(0, f.Counts)
}

func TestABreakThatNeverFiresLeavesALoopRotated(t *testing.T) {
	for _, s := range profileGuided() {
		assert.EqualValues(t, 1, branches(t, s, saved(t, "side-exit")[0]).Jumps, s.Name)
	}
}

func TestALoopFallsIntoItsRareLatch(t *testing.T) {
	got := branches(t, sched.Loop(), saved(t, "rare-latch")[0])
	assert.Equal(t, [2]int64{100_100, 1000}, [2]int64{got.Taken(), got.Jumps})
}

func TestRotationKeepsAnEvenDiamondWhole(t *testing.T) {
	got := order(t, sched.Loop(), saved(t, "even-diamond")[0])
	assert.True(t, contiguous(got, []int{2, 3, 4}), got)
}

func TestTheChainEnteredMostOftenComesNext(t *testing.T) {
	assert.Equal(t, []int{0, 1, 2, 3, 4, 5}, order(t, sched.Hot(), saved(t, "chain-order")[0]))
}

func TestPHSendsUnlikelyBranchesForward(t *testing.T) {
	f := saved(t, "precedence")[0]
	assert.Equal(t, []int{0, 1, 2, 4, 5, 3}, order(t, sched.PH(), f))
	assert.EqualValues(t, 501, branches(t, sched.PH(), f).Mispredicts)
	assert.Equal(t, []int{0, 1, 2, 3, 4, 5}, order(t, sched.Hot(), f), "hot has no precedence")
}

func TestPHLetsTheHeavierBranchWin(t *testing.T) {
	// The chains 1 2 and 3 4 branch to each other, and the switch enters the second more often.
	f := graph(edges{{0, 1, 10}, {0, 3, 20}, {0, 5, 0}, {1, 2, 990}, {1, 3, 10}, {3, 4, 8}, {3, 1, 2}})
	assert.Equal(t, []int{0, 1, 2, 3, 4, 5}, order(t, sched.PH(), f))
	f.Counts.Edges[5] = 2000
	assert.Equal(t, []int{0, 3, 4, 1, 2, 5}, order(t, sched.PH(), f))
}

func TestPHTurnsChainsOfFunctionsByTheirEnds(t *testing.T) {
	funcs, got := saved(t, "chain-ends"), ""
	for _, slot := range placed(t, sched.Source(), []string{"funcs=ph"}, funcs...) {
		got += funcs[slot.Func].Graph.Name
	}
	assert.Equal(t, "CAB", got)
}

func TestAppelKeepsTheEpilogueLast(t *testing.T) {
	f := graph(edges{{0, 1}, {0, 2}, {1, 3}, {2, 3}})
	assert.Equal(t, []cfg.Trace{{0, 1}, {2}, {3}}, traces(t, sched.Appel(), f))
	assert.Equal(t, []cfg.Trace{{0, 1, 3}, {2}}, traces(t, sched.Greedy(), f))
	assert.Equal(t, []cfg.Trace{{0, 2, 1}}, traces(t, sched.Appel(), graph(edges{{0, 2}, {2, 1}})), "the last block is no epilogue")
}

func TestFisherStopsAtItsThreshold(t *testing.T) {
	f := graph(edges{{0, 1, 35}, {0, 2, 65}, {1, 3, 35}, {2, 3, 65}})
	assert.Equal(t, []cfg.Trace{{0}, {2}, {3}, {1}}, traces(t, sched.Fisher(), f))
	spec, err := sched.Fisher().With("threshold=0.65")
	require.NoError(t, err)
	got, err := spec.Traces(sched.FuncInput{Graph: f.Graph, Counts: f.Counts})
	require.NoError(t, err)
	assert.Equal(t, []cfg.Trace{{0, 2, 3}, {1}}, got)
}

func TestFisherNeitherRotatesNorJoins(t *testing.T) {
	while := graph(edges{{0, 1, 1}, {1, 2, 100}, {1, 3, 1}, {2, 1, 100}})
	assert.Equal(t, []cfg.Trace{{0}, {1, 2}, {3}}, traces(t, sched.Fisher(), while))
	assert.Equal(t, []int{0, 2, 1, 3}, order(t, sched.Hot(), while))
}
