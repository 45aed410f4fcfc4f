package study

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/sched"
)

// A Plan is an experiment. It has a row for each combination of its lists, so
// far as they apply to the file.
type Plan struct {
	Files       []File
	Builds      []Build
	Specs       []sched.Spec
	Caches      []cost.Geometry
	Penalties   []cost.Penalties
	Inputs      Inputs
	Trainings   []Training
	PerFunction bool
	// Timed runs one scheduler at a time, and notes how long each call takes.
	Timed bool
	// Detailed keeps each program's layouts.
	Detailed bool
}

// An Outcome is what came of a plan. Each failure is also the status of some rows.
type Outcome struct {
	report.Results
	Failures []error
	Timings  []Timing
	Details  []Detail
}

// jobs returns one job for each file under each build that makes a difference to it.
func (p *Plan) jobs() (jobs []*job) {
	for _, file := range p.Files {
		var seen []report.Row
		for _, build := range p.Builds {
			j := &job{Plan: p, file: file, build: build, detailed: p.Detailed && seen == nil}
			if settings := j.blankRow(); !slices.Contains(seen, settings) {
				seen, jobs = append(seen, settings), append(jobs, j)
			}
		}
	}
	return jobs
}

func (p *Plan) parallelism() int {
	if p.Timed {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}

// Jobs returns how often Run will report progress.
func (p *Plan) Jobs() int { return len(p.jobs()) }

// Run runs the programs in parallel, and returns their rows in the plan's
// order. It calls progress, concurrently, as each job ends.
func (p *Plan) Run(ctx context.Context, progress func()) (*Outcome, error) {
	jobs := p.jobs()
	var group errgroup.Group
	group.SetLimit(p.parallelism())
	for _, j := range jobs {
		group.Go(func() error {
			if ctx.Err() == nil {
				j.run(ctx)
				progress()
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	outcome := &Outcome{Results: report.Results{PerFunction: p.PerFunction}}
	told := map[string]bool{}
	for _, j := range jobs {
		outcome.Rows, outcome.Timings = append(outcome.Rows, j.rows...), append(outcome.Timings, j.timings...)
		if j.detail != nil {
			outcome.Details = append(outcome.Details, *j.detail)
		}
		for _, err := range j.failures {
			if !told[err.Error()] {
				told[err.Error()], outcome.Failures = true, append(outcome.Failures, err)
			}
		}
	}
	return outcome, nil
}
