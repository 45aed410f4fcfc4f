package real_test

import (
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/sched"
)

// BenchmarkLocality gives the scheduler's time over that of the training run, each the best of the rounds.
func BenchmarkLocality(b *testing.B) {
	modules, err := filepath.Glob("*.wasm")
	require.NoError(b, err)
	spec, err := sched.Locality().With()
	require.NoError(b, err)
	for _, module := range modules {
		subject, err := study.Load(study.File{Name: module}, study.Build{Frame: frame.Default()}, study.Inputs{})
		require.NoError(b, err)
		for _, size := range []int{8 << 10, 32 << 10} {
			cache := cost.Geometry{Size: size, Ways: 8, Line: 64}
			b.Run(module+"/"+cache.String(), func(b *testing.B) {
				training, scheduling := math.Inf(1), math.Inf(1)
				for b.Loop() {
					start := time.Now()
					lessons, err := subject.Train(b.Context(), study.OnTrain, spec)
					require.NoError(b, err)
					trained := time.Now()
					_, err = spec.Layout(lessons.Input(subject.Graphs, cache, study.Training{Seed: 1}))
					require.NoError(b, err)
					training, scheduling = min(training, trained.Sub(start).Seconds()), min(scheduling, time.Since(trained).Seconds())
				}
				b.ReportMetric(scheduling*1e9, "ns/op")
				b.ReportMetric(scheduling/training, "x-training")
			})
		}
	}
}
