package cli_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/profile"
)

// BenchmarkGraphScale reports what the whole command costs on 200,000 blocks,
// as a multiple of its cost on 20,000. Both ratios should be at most 15.
func BenchmarkGraphScale(b *testing.B) {
	for _, shape := range graphgen.Shapes() {
		b.Run(shape.Name, func(b *testing.B) {
			small, large := newTrial(b, shape.Make(20_000)), newTrial(b, shape.Make(200_000))
			for b.Loop() {
				small.run(b)
				large.run(b)
			}
			b.ReportMetric(large.seconds/small.seconds, "time-ratio")
			b.ReportMetric(large.allocated/small.allocated, "memory-ratio")
		})
	}
}

// A trial keeps the least that the command has cost on one file.
type trial struct {
	path               string
	seconds, allocated float64
}

func newTrial(b *testing.B, f graphgen.Func) *trial {
	var text bytes.Buffer
	graphs, counts := graphgen.Program(f)
	require.NoError(b, profile.Write(&text, graphs, counts))
	path := filepath.Join(b.TempDir(), "shape.jsonl")
	require.NoError(b, os.WriteFile(path, text.Bytes(), 0o666))
	return &trial{path, math.Inf(1), math.Inf(1)}
}

func (t *trial) run(b *testing.B) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	succeed(b, "-sched=source,hot,loop", "-per-function", t.path)
	t.seconds = min(t.seconds, time.Since(start).Seconds())
	runtime.ReadMemStats(&after)
	t.allocated = min(t.allocated, float64(after.TotalAlloc-before.TotalAlloc))
}

// BenchmarkSweepScale reports the time for 10,000 combinations over that for 1,000.
func BenchmarkSweepScale(b *testing.B) {
	upTo := func(n int) (list string) {
		for i := range n {
			list += fmt.Sprint(",", i+1)
		}
		return list[1:]
	}
	for _, flags := range [][2]string{{"-miss-cost=", "-taken-cost="}, {"-seed=", "-sample="}} {
		b.Run(flags[0]+flags[1], func(b *testing.B) {
			var spent [2]time.Duration
			for b.Loop() {
				for i, n := range []int{10, 100} {
					start := time.Now()
					succeed(b, "-sched=hot", flags[0]+upTo(n), flags[1]+upTo(100), "../../docs/examples/sum.tig")
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "time-ratio")
		})
	}
}
