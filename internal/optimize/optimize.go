// Package optimize lays out installed files from their recordings, and foretells the gain.
// The form optimize and the native round share it, so that both make the same bytes.
package optimize

import (
	"context"
	"slices"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// The layouts that can be the default.
const (
	Searched = "frontend"
	LikeBolt = "exttsp+split+funcs=cdsort+heat=entry+entries=64"
)

// DefaultLayout returns the best by the clock for the processor aimed at. The search's copies and inlined calls
// have won in the mean only on AMD's. On Intel's Ice Lake they lost up to five points, where the model foretold a gain.
func DefaultLayout(sweep setting.Sweep) string {
	if slices.ContainsFunc([]string{"zen3", "zen4", "zen5"}, Aim(sweep).CPU.CountsLike) {
		return Searched
	}
	return LikeBolt
}

// LineBytes is the unit by which a placement is shifted, so that the code keeps its cache lines.
const LineBytes = 64

// RecordedTraits are those of a recording.
const RecordedTraits = setting.Runs | setting.Native | setting.Recorded

// Aimed returns the sweep with this machine's processor, unless it names another. That fails if the calibrated file is damaged.
func Aimed(sweep setting.Sweep) (setting.Sweep, error) {
	if sweep.First(RecordedTraits).CPU != nil {
		return sweep, nil
	}
	return sweep.With(result.CPU, cpu.Host)
}

// Aim returns the first of each setting, for a sweep that [Aimed] accepts.
func Aim(sweep setting.Sweep) setting.Values {
	aimed, _ := Aimed(sweep)
	return aimed.First(RecordedTraits)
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
