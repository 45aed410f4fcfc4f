package schedtest

import (
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/tracesched/tracesched/internal/graphgen"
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
	var last usage
	spec, err := metered(s, &last).With(settings...)
	if err != nil {
		b.Fatal(err)
	}
	for _, shape := range graphgen.Shapes() {
		b.Run(shape.Name, func(b *testing.B) {
			var inputs [2]sched.ProgramInput
			var best [2]usage
			for i, blocks := range []int{20_000, 200_000} {
				inputs[i].Program, inputs[i].Profile = graphgen.Program(shape.Make(blocks))
				best[i] = usage{math.MaxInt64, math.MaxUint64}
			}
			for b.Loop() {
				for i, input := range inputs {
					if _, err := spec.Layout(input); err != nil {
						b.Fatal(err)
					}
					best[i] = usage{min(best[i].time, last.time), min(best[i].bytes, last.bytes)}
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

// metered makes each call of s leave what it used in last.
func metered(s sched.Scheduler, last *usage) sched.Scheduler {
	s.Func, s.Program = meter(s.Func, last), meter(s.Program, last)
	return s
}

func meter[Input, Answer any](schedule func(*Input) (Answer, error), last *usage) func(*Input) (Answer, error) {
	if schedule == nil {
		return nil
	}
	return func(in *Input) (Answer, error) {
		var before, after runtime.MemStats
		runtime.GC() // so that the call does not pay for earlier garbage
		runtime.ReadMemStats(&before)
		start := time.Now()
		answer, err := schedule(in)
		elapsed := time.Since(start)
		runtime.ReadMemStats(&after)
		*last = usage{elapsed, after.TotalAlloc - before.TotalAlloc}
		return answer, err
	}
}
