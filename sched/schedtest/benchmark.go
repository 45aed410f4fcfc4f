package schedtest

import (
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/tracesched/tracesched/internal/testgen/graphgen"
	"github.com/tracesched/tracesched/sched"
)

// Benchmark shows how s scales on six shapes that have made production
// compilers slow: a block with very many predecessors, loops in a row, deeply
// nested loops, a huge switch in a loop, a chain of even diamonds, and all-zero
// counts.
//
// For each shape, ns/op and B/op are those of one function of 200,000 blocks,
// and time-ratio and mem-ratio are those over the figures for 20,000 blocks. A
// linear scheduler has ratios near 10, a quadratic one near 100. Times are the
// best of the rounds. Memory is all bytes allocated. Copying the input and
// checking the answer are not counted.
func Benchmark(b *testing.B, s sched.Scheduler, settings ...string) {
	b.Helper()
	sizes := [2]int{20_000, 200_000}
	var used usage
	spec, err := metered(s, &used).With(settings...)
	if err != nil {
		b.Fatal(err)
	}
	for _, shape := range graphgen.Shapes() {
		b.Run(shape.Name, func(b *testing.B) {
			var inputs [2]sched.ProgramInput
			var best [2]usage
			for i, blocks := range sizes {
				inputs[i].Program, inputs[i].Profile = graphgen.Program(shape.Make(blocks))
				best[i] = usage{math.MaxInt64, math.MaxUint64}
			}
			for b.Loop() {
				for i, input := range inputs {
					// Both sizes are timed over as many blocks in all. One short call
					// would escape the collections and interruptions that a long one cannot.
					calls := sizes[1] / sizes[i]
					used = usage{}
					runtime.GC()
					for range calls {
						if _, err := answerOf(spec, input); err != nil {
							b.Fatal(err)
						}
					}
					best[i] = usage{min(best[i].time, used.time/time.Duration(calls)), min(best[i].bytes, used.bytes/uint64(calls))}
				}
			}
			small, large := best[0], best[1]
			b.ReportMetric(float64(large.time), "ns/op")
			b.ReportMetric(float64(large.bytes), "B/op")
			b.ReportMetric(float64(large.time)/float64(max(small.time, 1)), "time-ratio")
			b.ReportMetric(float64(large.bytes)/float64(max(small.bytes, 1)), "mem-ratio")
		})
	}
}

type usage struct {
	time  time.Duration
	bytes uint64
}

// metered makes each call of s add to used.
func metered(s sched.Scheduler, used *usage) sched.Scheduler {
	s.Func, s.Program, s.Copy = meter(s.Func, used), meter(s.Program, used), meter(s.Copy, used)
	return s
}

func meter[Input, Answer any](schedule func(*Input) (Answer, error), used *usage) func(*Input) (Answer, error) {
	if schedule == nil {
		return nil
	}
	return func(in *Input) (Answer, error) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		answer, err := schedule(in)
		elapsed := time.Since(start)
		runtime.ReadMemStats(&after)
		used.time += elapsed
		used.bytes += after.TotalAlloc - before.TotalAlloc
		return answer, err
	}
}
