package locality_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// This program's main loop just fits the cache, and packing tends to spread it.
func TestALoopThatFitsStillFits(t *testing.T) {
	cache := cost.Geometry{Size: 1024, Ways: 2, Line: 32}
	values := setting.Defaults(0)
	loaded, err := source.Load(t.Context(), source.File{Name: "../../../bench/dijkstra.ir"}, values, source.Inputs{})
	require.NoError(t, err)
	aimed, err := sched.Locality().With()
	require.NoError(t, err)
	baseline, err := sched.ExtTSP().With("split", "funcs=cdsort")
	require.NoError(t, err)
	profiled, err := loaded.Train(t.Context(), setting.OnTrain, aimed)
	require.NoError(t, err)
	misses := func(spec sched.Spec, seed uint64) (sum int64) {
		values.Cache, values.Seed = cache, seed
		laid, err := loaded.Layout(spec, profiled, values)
		require.NoError(t, err)
		replay, err := cost.NewReplay(cost.Place(loaded.Graphs, laid.Layout, profiled.Profile), profiled.Timelines[0].Steps, cache)
		require.NoError(t, err)
		for _, stretch := range profiled.Timelines[0].Stretches {
			replay.Feed(stretch)
		}
		for _, n := range replay.Misses {
			sum += n
		}
		return sum
	}
	for seed := range uint64(4) {
		assert.Less(t, misses(aimed, seed), 2*misses(baseline, seed), "seed %d", seed)
	}
}
