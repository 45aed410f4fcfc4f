package study

import (
	"cmp"
	"context"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// Measure returns a row for each machine of the sweep, for a layout that the caller has made.
//
// The rows name no scheduler and no training input. Their other settings are the sweep's first, so load
// the subject with those. laid.Profile decides which way of a branch pays for a jump, and may be nil.
func Measure(ctx context.Context, s *source.Subject, laid source.LaidOut, sweep setting.Sweep, models []cost.Model) ([]result.Row, error) {
	traits := s.File.Traits()
	j := &job{Plan: &Plan{Sweep: sweep}, file: s.File, traits: traits, values: sweep.First(traits)}
	if err := cmp.Or(j.SetModels(models), laid.Check(laid.Graphs)); err != nil {
		return nil, err
	}
	j.planMachines()
	b, c := newBatch(j, s), &candidate{values: j.values, ref: s.Ref, placed: place(s, laid)}
	if err := b.add(ctx, []*candidate{c}); err != nil {
		return nil, err
	}
	if err := b.measure(ctx); err != nil {
		return nil, err
	}
	return c.Rows, c.err
}
