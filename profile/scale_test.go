package profile

import (
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/tracesched/tracesched/internal/testgen/graphgen"
)

// BenchmarkRead reports the cost of reading 200,000 blocks, and its ratio to that of 20,000.
func BenchmarkRead(b *testing.B) {
	for _, shape := range graphgen.Shapes() {
		b.Run(shape.Name, func(b *testing.B) {
			small, large := newReading(b, shape.Make(20_000)), newReading(b, shape.Make(200_000))
			for b.Loop() {
				small.measure(b, 10) // as long as one large reading, so that noise hits both alike
				large.measure(b, 1)
			}
			b.ReportMetric(large.nanoseconds, "ns/op")
			b.ReportMetric(large.nanoseconds/small.nanoseconds, "time-ratio")
			b.ReportMetric(large.bytes/small.bytes, "mem-ratio")
		})
	}
}

// A reading is a file with the best time, and the bytes allocated, for reading it once.
type reading struct {
	text               string
	nanoseconds, bytes float64
}

func newReading(b *testing.B, f graphgen.Func) *reading {
	p, counts := graphgen.Program(f)
	return &reading{text: written(b, p, counts), nanoseconds: math.Inf(1)}
}

func (r *reading) measure(b *testing.B, repeats int) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	for range repeats {
		mustRead(b, r.text)
	}
	r.nanoseconds = min(r.nanoseconds, float64(time.Since(start))/float64(repeats))
	runtime.ReadMemStats(&after)
	r.bytes = float64(after.TotalAlloc-before.TotalAlloc) / float64(repeats)
}
