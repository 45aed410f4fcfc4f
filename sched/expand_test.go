package sched_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit/clang"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched"
	"github.com/tracesched/tracesched/sched/schedtest"
)

func expandedBy(t testing.TB, s sched.Scheduler, in sched.ProgramInput, settings ...string) *cfg.Program {
	spec, err := s.With(settings...)
	require.NoError(t, err)
	in, err = spec.Expand(in)
	require.NoError(t, err)
	return in.Program
}

func inputOf(f graphgen.Func) (in sched.ProgramInput) {
	in.Program, in.Profile = graphgen.Program(f)
	return in
}

func TestDupKeepsTheContract(t *testing.T) {
	schedtest.Run(t, sched.Hot(), "dup=30")
	schedtest.Run(t, sched.Superblock(), "dup=30", "split")
}

func TestSuperblocksFollowGCC(t *testing.T) {
	diamond := func(likely int64) sched.ProgramInput {
		return inputOf(graphgen.New("f", 4, []graphgen.Edge{
			{0, 1, likely}, {0, 2, 100 - likely}, {1, 3, likely}, {2, 3, 100 - likely},
		}...))
	}
	assert.Equal(t, "4=3 1>4", copies.Format(expandedBy(t, sched.Superblock(), diamond(90)).Funcs[0]))
	assert.False(t, expandedBy(t, sched.Superblock(), diamond(90), "bytes=1").HasCopies())

	loop := inputOf(graphgen.New("f", 3, []graphgen.Edge{{0, 1, 100}, {1, 1, 50}, {1, 2, 100}}...))
	assert.False(t, expandedBy(t, sched.Superblock(), loop).HasCopies(), "a loop's header is never copied")
}

func TestCopiesKeepToTheirBytesAndToClangsRules(t *testing.T) {
	copied := 0
	for seed := range uint64(150) {
		in := inputOf(graphgen.Random(graphgen.Rand(seed), "f", 30))
		var bytes int64
		for b := range in.Program.Funcs[0].Blocks {
			block := &in.Program.Funcs[0].Blocks[b]
			block.ID, block.HasID, block.Pinned, bytes = b, true, b%7 == 3, bytes+int64(block.Size)
		}
		for _, p := range []*cfg.Program{expandedBy(t, sched.Hot(), in, "dup=40"), expandedBy(t, sched.Superblock(), in, "bytes=40")} {
			_, err := clang.PathsOf(p.Funcs[0])
			require.NoError(t, err, "seed %d", seed)
			require.LessOrEqual(t, 100*p.Funcs[0].CopiedBytes(), 40*bytes)
			copied += len(p.Funcs[0].Origins)
		}
	}
	assert.Greater(t, copied, 200)
}

func BenchmarkSuperblock(b *testing.B) { schedtest.Benchmark(b, sched.Superblock()) }

// BenchmarkDup gives the time of choosing copies for 200,000 blocks over that for 20,000, and over exttsp's.
func BenchmarkDup(b *testing.B) {
	order, err := sched.ExtTSP().With()
	require.NoError(b, err)
	seconds := func(work func()) float64 {
		start := time.Now()
		work()
		return time.Since(start).Seconds()
	}
	for _, shape := range graphgen.Shapes() {
		b.Run(shape.Name, func(b *testing.B) {
			small, large := inputOf(shape.Make(20_000)), inputOf(shape.Make(200_000))
			var oneSmall, oneLarge, ordering float64
			for b.Loop() {
				oneSmall += seconds(func() { expandedBy(b, sched.Hot(), small, "dup=5") })
				oneLarge += seconds(func() { expandedBy(b, sched.Hot(), large, "dup=5") })
				ordering += seconds(func() { _, err = order.Layout(large) })
				require.NoError(b, err)
			}
			b.ReportMetric(oneLarge/oneSmall, "time-ratio")
			b.ReportMetric(oneLarge/float64(b.N), "s/large")
			b.ReportMetric(oneLarge/ordering, "of-exttsp")
		})
	}
}

func TestLayoutAloneMakesNoCopies(t *testing.T) {
	in := inputOf(graph(edges{{0, 1, 90}, {0, 2, 10}, {1, 3, 90}, {2, 3, 10}}))
	require.True(t, expandedBy(t, sched.Superblock(), in).HasCopies())
	spec, err := sched.Superblock().With()
	require.NoError(t, err)
	layout, err := spec.Layout(in)
	require.NoError(t, err)
	assert.Len(t, layout, in.Program.Blocks())

	spec, err = sched.Source().With("dup=5")
	require.NoError(t, err)
	_, err = spec.Layout(in)
	assert.ErrorContains(t, err, "the input that Expand returns")
}
