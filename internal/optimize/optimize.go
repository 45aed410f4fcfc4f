// Package optimize lays out installed files from their recordings, and foretells the gain.
// The form optimize and the native round share it, so that both make the same bytes.
package optimize

import (
	"context"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// DefaultLayout is the best by the clock.
const DefaultLayout = "frontend"

// LineBytes is the unit by which a placement is shifted, so that the code keeps its cache lines.
const LineBytes = 64

// RecordedTraits are those of a recording.
const RecordedTraits = setting.Runs | setting.Native | setting.Recorded

// Aim returns the first of each setting. A real file aims at this machine's processor, unless another is named.
func Aim(sweep setting.Sweep) setting.Values {
	if sweep.First(RecordedTraits).CPU == nil {
		sweep = sweep.With(result.CPU, cpu.Host)
	}
	return sweep.First(RecordedTraits)
}

// LayOut trains a scheduler, and lays out the new code.
func LayOut(ctx context.Context, r *source.Rewritten, spec sched.Spec, v setting.Values) (source.LaidOut, error) {
	profiled, err := r.Train(ctx, setting.OnTrain, spec)
	if err != nil {
		return source.LaidOut{}, err
	}
	laid, err := r.Layout(spec, profiled, v)
	laid.Profile = spec.Training(laid.Profile)
	return laid, err
}

// Takes reports whether a setting can shape a rewritten file.
func Takes(s *setting.Setting) bool {
	return s.Column == result.CPU || s.Column == result.ICache || s.Column == result.Seed
}
