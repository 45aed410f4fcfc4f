package study

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/sched"
)

// A job is one file under one build. It runs once for each training input and
// once to measure, however many schedulers, samples, seeds and caches there are.
type job struct {
	*Plan
	file     File
	build    Build
	detailed bool

	rows     []report.Row
	failures []error
	timings  []Timing
	detail   *Detail
}

// A candidate is one scheduler's layout of the job's program, under one training.
type candidate struct {
	spec     sched.Spec
	training Training
	source   string  // of its counts
	orders   [][]int // by function
	image    *cost.Image
	replays  []*cost.Replay // by cache
	timings  []Timing
	err      error
}

func (j *job) candidates() (all []*candidate) {
	for _, training := range j.Trainings {
		for _, spec := range j.Specs {
			all = append(all, &candidate{spec: spec, training: training})
		}
	}
	return all
}

func (j *job) run(ctx context.Context) {
	if err := j.compare(ctx); err != nil {
		j.rows, j.failures = nil, append(j.failures, err)
		for _, c := range j.candidates() {
			j.addFailedRows(j.rowOf(c), err)
		}
	}
}

func (j *job) compare(ctx context.Context) error {
	subject, err := Load(j.file, j.build, j.Inputs)
	if err != nil {
		return err
	}
	candidates := j.candidates()
	if err := j.layOutAll(ctx, subject, candidates); err != nil {
		return err
	}
	simulators := newBroadcast(j.prepareReplays(subject, candidates))
	result, err := subject.measure(ctx, simulators.send)
	if simulators.close(); err != nil {
		return err
	}
	m := newMeasurement(subject, result)
	for _, c := range candidates {
		row := j.rowOf(c)
		row[report.Train], row[report.Ref] = c.source, subject.runs.ref.label()
		if j.timings = append(j.timings, c.timings...); c.err == nil {
			j.addRows(row, m, c)
		} else {
			j.failures = append(j.failures, fmt.Errorf("%s: %w", j.file.Name, c.err))
			j.addFailedRows(row, c.err)
		}
	}
	if j.detailed {
		j.detail = j.describe(m, candidates[:len(j.Specs)])
	}
	return nil
}

func (j *job) layOutAll(ctx context.Context, subject *Subject, candidates []*candidate) (err error) {
	whole := map[string]Lessons{}
	for group := range slices.Chunk(candidates, len(j.Specs)) {
		training := group[0].training
		if _, trained := whole[training.On]; !trained {
			if whole[training.On], err = subject.Train(ctx, training.On, j.Specs...); err != nil {
				return err
			}
		}
		lessons := whole[training.On].Thinned(subject.Graphs, training)
		var workers errgroup.Group
		workers.SetLimit(j.parallelism())
		for _, c := range group {
			workers.Go(func() error {
				if ctx.Err() == nil {
					c.source, c.err = lessons.source, j.layOut(c, subject.Graphs, lessons)
				}
				return ctx.Err()
			})
		}
		if err := workers.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) layOut(c *candidate, graphs *cfg.Program, lessons Lessons) error {
	spec := c.spec
	if j.Timed {
		spec = timed(spec, j.rowOf(c), &c.timings)
	}
	layout, err := spec.Layout(lessons.Input(graphs, j.Caches[0], c.training))
	if err == nil {
		c.orders, c.image = layout.Orders(graphs), cost.Place(graphs, layout, spec.Training(lessons.Profile))
	}
	return err
}

// prepareReplays returns all simulators. Candidates with the same layout share theirs.
func (j *job) prepareReplays(subject *Subject, candidates []*candidate) (all []*cost.Replay) {
	for i, c := range candidates {
		if c.err != nil || subject.Program == nil {
			continue
		}
		same := func(other *candidate) bool {
			return other.err == nil && slices.EqualFunc(other.image.Blocks, c.image.Blocks, slices.Equal)
		}
		if twin := slices.IndexFunc(candidates[:i], same); twin >= 0 {
			c.image, c.replays = candidates[twin].image, candidates[twin].replays
			continue
		}
		for _, cache := range j.Caches {
			var replay *cost.Replay
			if replay, c.err = cost.NewReplay(c.image, subject.Program.Steps(), cache); c.err != nil {
				break
			}
			c.replays, all = append(c.replays, replay), append(all, replay)
		}
	}
	return all
}
