// Package study runs an experiment: it trains on one input, lets each scheduler
// lay the code out, and measures the layouts on another input. Nothing that
// shapes a layout sees the measured run.
//
// A plan has a job for each file and build. A job has a candidate for each
// training and scheduler, and a candidate has a row for each machine.
package study

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/journal"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// A Plan is an experiment. It has a row for each combination of its lists, so
// far as they apply to the file.
type Plan struct {
	Files  []source.File
	Specs  []sched.Spec
	Sweep  setting.Sweep
	Inputs source.Inputs
	// SpecFiles are those that schedulers read for themselves.
	SpecFiles []source.File
	// ProcessorFiles have been read already, and the rows carry their hashes.
	ProcessorFiles []source.File

	PerFunction bool
	MissKinds   bool // say why each cache misses
	// Timed runs one scheduler at a time, and notes how long each call takes.
	Timed bool
	// Describe, if set, sums up each program's layouts while they are in memory.
	Describe func(result.Detail) []byte

	Shard, Shards int // do only this part, counted from 1; with 0 shards, all
	Journal       *journal.Journal
	// LayoutMemory is the bytes of layouts and simulators after which a job
	// measures what it has. 0 is DefaultLayoutMemory.
	LayoutMemory int64

	own     []cost.Model // beside the cache
	columns result.Schema
}

// SetModels gives the plan a user's own models.
func (p *Plan) SetModels(models []cost.Model) (err error) {
	p.own = models
	p.columns, err = result.WithModels(models)
	return err
}

// Columns returns those of the plan's rows.
func (p *Plan) Columns() result.Schema {
	if p.columns == nil {
		return result.Builtin()
	}
	return p.columns
}

// TraitsOf tells which settings apply to a file.
func (p *Plan) TraitsOf(f source.File) setting.Traits { return p.Inputs.TraitsOf(f, &p.Sweep) }

// DefaultLayoutMemory holds all the layouts of most programs, which then run only twice.
const DefaultLayoutMemory = 512 << 20

// MaxCombinations is the most rows that a plan may have, before functions multiply them.
const MaxCombinations = 1_000_000

// An Outcome is what came of a plan. Each failure is also the status of some rows.
type Outcome struct {
	result.Results
	Failures     []error
	Warnings     []string
	Timings      []result.Timing
	Descriptions [][]byte
	Layouts      int
	Reused       int // those that came from the journal
}

// Check refuses a plan that cannot be run.
func (p *Plan) Check() error {
	var layouts, combinations float64
	for _, file := range p.Files {
		t := p.TraitsOf(file)
		n := p.Sweep.Count(setting.Building, t) * p.Sweep.Count(setting.Learning, t) * float64(len(p.Specs))
		layouts, combinations = layouts+n, combinations+n*p.Sweep.Count(setting.Measuring, t)
	}
	switch {
	case combinations > MaxCombinations:
		return fmt.Errorf("the sweep has %.0f combinations, more than the limit of %d", combinations, MaxCombinations)
	case p.Shards < 0 || p.Shard < min(p.Shards, 1) || p.Shard > p.Shards:
		return fmt.Errorf("there is no shard %d of %d", p.Shard, p.Shards)
	case float64(p.Shards) > layouts:
		return fmt.Errorf("the study has %.0f layouts, too few for %d shards", layouts, p.Shards)
	}
	return nil
}

// Sources returns all the files that the plan may read.
func (p *Plan) Sources() (all []source.File) {
	for _, file := range p.Files {
		all = append(all, file.Sources(p.trainingWords())...)
	}
	return slices.Concat(all, p.Inputs.Files, p.SpecFiles, p.ProcessorFiles)
}

func (p *Plan) trainingWords() (words []string) {
	for _, v := range p.Sweep.Expand(p.Sweep.First(0), setting.Learning, 0) {
		words = append(words, v.On)
	}
	return slices.Compact(words)
}

func (p *Plan) jobs() (jobs []*job) {
	words := p.trainingWords()
	for _, file := range p.Files {
		traits, sources := p.TraitsOf(file), slices.Concat(file.Sources(words), p.Inputs.Files, p.SpecFiles)
		trainings, nth := int(p.Sweep.Count(setting.Building, traits)*p.Sweep.Count(setting.Learning, traits)), 0
		for _, built := range p.Sweep.Expand(p.Sweep.First(traits), setting.Building, traits) {
			j := &job{Plan: p, file: file, traits: traits, sources: sources, values: built, trainings: trainings}
			for _, trained := range p.Sweep.Expand(built, setting.Learning, traits) {
				nth++
				for _, spec := range p.Specs {
					j.candidates = append(j.candidates, &candidate{spec: spec, values: trained, described: p.Describe != nil && nth <= maxDescribed})
				}
			}
			jobs = append(jobs, j)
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

// Run runs the jobs in parallel, and returns their rows in the plan's order.
// It calls progress, concurrently, at the start and as each job ends.
func (p *Plan) Run(ctx context.Context, progress func(ended, jobs int)) (*Outcome, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	jobs, shard := p.sharded(p.jobs())
	progress(0, len(jobs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(p.parallelism())
	for _, j := range jobs {
		group.Go(func() error {
			defer progress(1, len(jobs))
			return j.run(ctx)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	outcome := gather(jobs)
	outcome.Columns, outcome.PerFunction = p.Columns(), p.PerFunction
	outcome.FillCopiedBytes()
	for i := 0; i < len(outcome.Rows) && p.Shards > 0; i++ {
		outcome.Rows[i].SetText(result.Shard, shard.String())
	}
	return outcome, nil
}

func gather(jobs []*job) *Outcome {
	outcome, told := &Outcome{}, map[string]bool{}
	isNew := func(message string) bool {
		defer func() { told[message] = true }()
		return !told[message]
	}
	for _, j := range jobs {
		for _, c := range j.candidates {
			outcome.Descriptions = append(outcome.Descriptions, c.descriptions...)
			if outcome.Rows = append(outcome.Rows, c.Rows...); c.Timing.Calls != nil {
				outcome.Timings = append(outcome.Timings, c.Timing)
			}
			if outcome.Layouts++; c.reused {
				outcome.Reused++
			}
			for _, warning := range c.Warnings {
				if isNew(warning) {
					outcome.Warnings = append(outcome.Warnings, warning)
				}
			}
			if c.err != nil && isNew(c.err.Error()) {
				outcome.Failures = append(outcome.Failures, c.err)
			}
		}
	}
	return outcome
}
