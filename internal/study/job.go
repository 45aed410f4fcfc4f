package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// A job is one file under one build. It runs once for each training input, and
// once to measure each batch of layouts.
type job struct {
	*Plan
	file       source.File
	traits     setting.Traits
	sources    []source.File // all that it may read
	values     setting.Values
	candidates []*candidate

	models    []model
	machines  []machine
	keys      keys
	trainings int // of the file, under all its builds
}

// A candidate is one scheduler's layout of the job's program, under one training.
type candidate struct {
	spec         sched.Spec
	values       setting.Values
	described    bool
	descriptions [][]byte // of its training, if it is the first of that
	finished
	reused bool
	err    error

	train, ref string
	placed     *placed
}

// finished is what the journal keeps of a candidate.
type finished struct {
	Rows     []result.Row
	Timing   result.Timing
	Warnings []string
}

// run returns only the errors that end the study. Any other fails rows.
func (j *job) run(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j.planMachines()
	for _, file := range j.SpecFiles {
		file.Reread()
	}
	j.keys = j.newKeys()
	err := j.compare(ctx, j.resume())
	if _, fatal := errors.AsType[journalError](err); fatal {
		return err
	}
	if err != nil {
		for _, c := range j.candidates {
			*c = candidate{spec: c.spec, values: c.values, err: err}
			c.Rows = j.failedRows(c, err)
		}
	}
	j.models, j.machines = nil, nil
	return ctx.Err()
}

func (j *job) compare(ctx context.Context, missing []*candidate) error {
	if len(missing) == 0 {
		return nil
	}
	var b *batch
	var whole source.Profiled
	for _, group := range byTraining(missing) {
		values := group[0].values
		from := setting.Training{On: values.On}
		if j.Inputs.Estimates(j.file) {
			from.Infer, from.Match = values.Infer, values.Match
		}
		if b == nil || from != b.trainedFrom {
			var err error
			if b, err = j.batchFor(ctx, values, b); err != nil {
				return err
			}
			if whole, err = b.subject.Train(ctx, values.On, j.Specs...); err != nil {
				return err
			}
			b.trainedFrom = from
		}
		sampled, err := j.Inputs.Sampled(whole, b.subject.Graphs, values.Training)
		if err != nil {
			return fmt.Errorf("%s: %w", j.file.Name, err)
		}
		if err := j.layOutAll(ctx, b, sampled, group); err != nil {
			return err
		}
	}
	return b.measure(ctx)
}

// batchFor loads the subject at first, and again for each training if its graphs depend on that.
func (j *job) batchFor(ctx context.Context, values setting.Values, b *batch) (*batch, error) {
	if b != nil && !j.traits.Has(setting.Recorded) && !j.Inputs.Estimates(j.file) {
		return b, nil
	} else if b != nil {
		if err := b.measure(ctx); err != nil {
			return nil, err
		}
	}
	s, err := source.Load(ctx, j.file, values, j.Inputs)
	return newBatch(j, s), err
}

func byTraining(candidates []*candidate) (groups [][]*candidate) {
	for i, c := range candidates {
		if i == 0 || c.values.Training != candidates[i-1].values.Training {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], c)
	}
	return groups
}

// layOutAll works in parallel, on no more layouts at once than a batch may hold.
func (j *job) layOutAll(ctx context.Context, b *batch, profiled source.Profiled, group []*candidate) error {
	for len(group) > 0 {
		var workers errgroup.Group
		workers.SetLimit(j.parallelism())
		started := 0
		for ; started < min(len(group), b.room()) && (started == 0 || !b.overdue()); started++ {
			c := group[started]
			workers.Go(func() error {
				if ctx.Err() == nil {
					c.train, c.ref, c.Warnings = profiled.Source, b.subject.Ref, slices.Concat(b.subject.Warnings, profiled.Warnings)
					c.err = j.layOut(c, b.subject, profiled)
				}
				return ctx.Err()
			})
		}
		if err := workers.Wait(); err != nil {
			return err
		}
		if err := b.add(ctx, group[:started]); err != nil {
			return err
		}
		group = group[started:]
	}
	return nil
}

func (j *job) layOut(c *candidate, s *source.Subject, profiled source.Profiled) error {
	spec := c.spec
	if j.Timed {
		c.Timing.Settings = j.rowOf(c)
		spec = timed(spec, &c.Timing.Calls)
	}
	laid, err := s.Layout(spec, profiled, c.values)
	if err != nil {
		return err
	}
	laid.Profile = spec.Training(laid.Profile)
	c.placed = place(s, laid)
	return nil
}

// finish gives a candidate its rows, and lets go of its layout.
func (j *job) finish(c *candidate, m *measurement) {
	if c.err == nil {
		c.err = c.placed.err
	}
	if c.err == nil {
		c.placed.count(m.run)
		c.Rows = j.measuredRows(c, m)
	} else {
		c.Rows, c.err = j.failedRows(c, c.err), fmt.Errorf("%s: %w", j.file.Name, c.err)
	}
	if !c.described {
		c.placed = nil
	}
}
