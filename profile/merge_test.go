package profile_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
)

func line(count int64) (*cfg.Program, cfg.Profile) {
	p, counts := graphgen.Program(graphgen.New("f", 2, graphgen.Edge{0, 1, count}))
	counts[0].Calls = []cfg.Call{{Block: 1, Callee: "g", Count: count}}
	return p, counts
}

func TestMergeAddsUp(t *testing.T) {
	p, a := line(3)
	_, b := line(4)
	_, want := line(7)
	got, err := profile.Merge(p, a, b)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	_, huge := line(math.MaxInt64 / 4)
	_, err = profile.Merge(p, huge, huge, huge)
	assert.ErrorContains(t, err, "more than 2^63-1")
}

func TestSampleIsBinomial(t *testing.T) {
	for _, c := range []struct{ count, period int64 }{{10, 2}, {30, 100}, {500, 100}, {1e6, 1000}, {1e12, 1e9}, {1e18, 1000}} {
		p, counts := line(c.count)
		kept := make([]float64, 4000)
		for seed := range kept {
			sampled := profile.Sample(p, counts, c.period, uint64(seed))[0]
			require.Equal(t, sampled.Edges[0], sampled.Blocks[1])
			kept[seed] = float64(sampled.Edges[0])
		}
		mean, variance := stat.MeanVariance(kept, nil)
		want := float64(c.count) / float64(c.period)
		assert.InDelta(t, want, mean, 4*math.Sqrt(want/4000), c)
		assert.InEpsilon(t, want*(1-1/float64(c.period)), variance, 0.12, c)
		assert.Equal(t, profile.Sample(p, counts, c.period, 1), profile.Sample(p, counts, c.period, 1))
		assert.Equal(t, counts, profile.Sample(p, counts, 1, 1))
	}
}
