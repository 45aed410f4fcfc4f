package interp_test

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir/frame"
)

func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// BenchmarkLongProcedure reports what parsing, compiling and running 100,000
// statements costs against 10,000. Ten runs of the short one are timed
// together, so that both sizes pay for collecting their garbage.
func BenchmarkLongProcedure(b *testing.B) {
	kinds := []struct {
		name string
		stm  func(i int) string
	}{
		{"plain", func(i int) string { return fmt.Sprintf("MOVE(a, BINOP(PLUS, a, %d))", i) }},
		{"temps", func(i int) string { return fmt.Sprintf("MOVE(v%d, BINOP(PLUS, v%d, 1))", i, i/2) }},
		{"labels", func(i int) string {
			if i%2 == 0 {
				return fmt.Sprintf("CJUMP(LT, a, 0, l%d, l%d)", i/4*2+1, i+1)
			}
			return fmt.Sprintf("LABEL l%d", i)
		}},
	}
	for _, kind := range kinds {
		for _, shape := range []struct{ name, open, between, close string }{{"flat", "", "\n", ""}, {"nested", "SEQ(", ",\n", ")"}} {
			measure := func(b *testing.B, statements, runs int) (seconds, bytes float64) {
				var text strings.Builder
				for i := range statements {
					text.WriteString(shape.open + kind.stm(i) + shape.between)
				}
				text.WriteString("RETURN" + strings.Repeat(shape.close, statements))
				runtime.GC()
				start := time.Now()
				bytes = allocated(func() {
					for range runs {
						_, err := compile(b, parse(b, text.String()), canon.Precise, frame.Default()).Run(b.Context(), interp.Config{})
						require.NoError(b, err)
					}
				})
				return time.Since(start).Seconds() / float64(runs), bytes / float64(runs)
			}
			b.Run(kind.name+"/"+shape.name, func(b *testing.B) {
				short, long, memory := math.Inf(1), math.Inf(1), 0.0
				for b.Loop() {
					shortTime, shortBytes := measure(b, 10_000, 10)
					longTime, longBytes := measure(b, 100_000, 1)
					short, long, memory = min(short, shortTime), min(long, longTime), longBytes/shortBytes
				}
				b.ReportMetric(long/short, "time-ratio")
				b.ReportMetric(memory, "memory-ratio")
			})
		}
	}
}
