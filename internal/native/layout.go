package native

import (
	"context"

	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// BoltLike is the layout that BOLT is usually asked for, and DefaultLayout the best by the clock.
const (
	BoltLike      = "exttsp+split+funcs=cdsort+heat=entry"
	DefaultLayout = BoltLike
)

// LineBytes is the unit by which a placement is shifted, so that the code keeps its cache lines.
const LineBytes = 64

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
