package infer_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/profile/infer"
)

const unknown = infer.Unknown

// An "if" whose arms join, in a loop.
func diamond(t *testing.T) *cfg.Graph {
	g, err := cfg.NewGraph("f", make([]cfg.Block, 6), []cfg.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 1, To: 3}, {From: 2, To: 4}, {From: 3, To: 4}, {From: 4, To: 5}, {From: 4, To: 1}})
	require.NoError(t, err)
	return g
}

func complete(t *testing.T, blocks []int64, weights ...float64) *cfg.Counts {
	counts, err := infer.Flow().Apply(diamond(t), &infer.Observed{Blocks: blocks, Edges: slices.Repeat([]int64{unknown}, 7), Weights: weights, Quality: infer.Thinned})
	require.NoError(t, err)
	return counts
}

func TestFlowFindsWhatFollowsFromTheRest(t *testing.T) {
	counts := complete(t, []int64{10, 1000, unknown, 300, unknown, unknown}, 9, 9, 9, 1, 9, 9)
	assert.Equal(t, []int64{10, 1000, 700, 300, 1000, 10}, counts.Blocks)
	assert.Equal(t, []int64{10, 700, 300, 700, 300, 10, 990}, counts.Edges)
}

func TestALightBlockGivesWayToHeavyOnes(t *testing.T) {
	counts := complete(t, []int64{10, 1000, 0, 600, 1000, 10}, 10, 10, 0.1, 10, 10, 10)
	assert.Equal(t, []int64{10, 1000, 400, 600, 1000, 10}, counts.Blocks)
	counts = complete(t, []int64{10, 1000, 0, 600, 1000, 10}, 10, 10, 50, 10, 10, 10)
	assert.Zero(t, counts.Blocks[2])
}

func TestACeilingHoldsAnEdgeDownAndNeverRaisesIt(t *testing.T) {
	elseRuns := func(then, ceiling int64) int64 {
		seen := &infer.Observed{
			Blocks: []int64{10, 1000, then, unknown, 1000, 10}, Weights: []float64{9, 9, 0.1, 9, 9, 9}, Quality: infer.Thinned,
			Edges: slices.Repeat([]int64{unknown}, 7), Ceilings: slices.Repeat([]int64{unknown}, 7),
		}
		seen.Ceilings[2] = ceiling
		counts, err := infer.Flow().Apply(diamond(t), seen)
		require.NoError(t, err)
		return counts.Edges[2]
	}
	assert.EqualValues(t, 1000, elseRuns(0, unknown))
	assert.InDelta(t, 200, elseRuns(0, 200), 70)
	assert.EqualValues(t, 100, elseRuns(900, 800))
}

func TestWhatMayHaveRunIsNotCold(t *testing.T) {
	counts := complete(t, []int64{0, 1000, unknown, unknown, 1000, 0}, 1, 1, 1, 1, 1, 1)
	assert.Equal(t, []int64{1, 1000, 1000, 1, 1000, 0}, counts.Blocks, "the way to the loop, and the arm of which nothing is known")
}

func TestCountedRunsStayAsTheyAre(t *testing.T) {
	// Nine in ten leave the loop's head by no edge, and its arms come back by none.
	seen := &infer.Observed{
		Blocks: []int64{9000, 10000, unknown, 0, 1500, 500}, Edges: []int64{unknown, 1000, 0, unknown, unknown, 500, 1000}, Weights: slices.Repeat([]float64{1}, 6),
	}
	counts, err := infer.Flow().Apply(diamond(t), seen)
	require.NoError(t, err)
	assert.Equal(t, []int64{9000, 10000, 1000, 0, 1500, 500}, counts.Blocks)
	assert.Equal(t, []int64{9000, 1000, 0, 1000, 0, 500, 1000}, counts.Edges)
}

func TestRestoringBeatsScaling(t *testing.T) {
	const period = 200
	var scaledError, restoredError float64
	for seed := range uint64(30) {
		r := graphgen.Rand(seed)
		f := graphgen.RandomShape(r, "f", 30)
		f.Walk(r, 20000)
		p, exact := graphgen.Program(f)
		sampled := profile.Sample(p, exact, period, seed)
		restored, err := infer.Flow().Restore(p, sampled, period)
		require.NoError(t, err)
		for e, count := range exact[0].Edges {
			scaledError += math.Abs(float64(sampled[0].Edges[e]*period - count))
			restoredError += math.Abs(float64(restored[0].Edges[e] - count))
		}
	}
	assert.Less(t, restoredError, 0.8*scaledError)
}

func TestAWrongAnswerIsAnError(t *testing.T) {
	for want, answer := range map[string]func(*cfg.Graph) (*cfg.Counts, error){
		"panic: oops":              func(*cfg.Graph) (*cfg.Counts, error) { panic("oops") },
		"no idea":                  func(*cfg.Graph) (*cfg.Counts, error) { return nil, errors.New("no idea") },
		"want counts for 6 blocks": func(*cfg.Graph) (*cfg.Counts, error) { return &cfg.Counts{}, nil },
		"a count is negative":      func(g *cfg.Graph) (*cfg.Counts, error) { c := cfg.NewCounts(g); c.Edges[0] = unknown; return c, nil },
	} {
		mine := infer.Inference{Name: "mine", Complete: func(g *cfg.Graph, _ *infer.Observed) (*cfg.Counts, error) { return answer(g) }}
		_, err := mine.Apply(diamond(t), &infer.Observed{})
		assert.ErrorContains(t, err, "inference mine: function f: "+want)
	}
}

func BenchmarkFlow(b *testing.B) {
	for _, shape := range graphgen.Shapes() {
		p, exact := graphgen.Program(shape.Make(200_000))
		sampled := profile.Sample(p, exact, 10, 1)
		b.Run(shape.Name, func(b *testing.B) {
			for b.Loop() {
				_, err := infer.Flow().Restore(p, sampled, 10)
				require.NoError(b, err)
			}
		})
	}
}
