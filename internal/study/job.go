package study

import (
	"context"
	"fmt"
	"runtime"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/sched"
)

// A job is one file under one build. It runs once to train and once to
// measure, however many schedulers and caches there are.
type job struct {
	*Plan
	file  File
	build Build

	rows     []report.Row
	failures []error
}

// A candidate is one scheduler's layout of the job's program.
type candidate struct {
	spec    sched.Spec
	orders  [][]int // by function
	image   *cost.Image
	replays []*cost.Replay // by cache
	err     error
}

func (j *job) run(ctx context.Context) {
	if err := j.compare(ctx); err != nil {
		j.rows, j.failures = nil, append(j.failures, err)
		for _, spec := range j.Specs {
			j.addFailedRows(j.blankRow(), spec, err)
		}
	}
}

func (j *job) compare(ctx context.Context) error {
	subject, err := Load(j.file, j.build, j.Inputs)
	if err != nil {
		return err
	}
	train, err := subject.Train(ctx)
	if err != nil {
		return err
	}
	candidates := make([]candidate, len(j.Specs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, spec := range j.Specs {
		group.Go(func() error {
			candidates[i].spec = spec
			candidates[i].err = j.layOut(&candidates[i], subject, train)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var replays []*cost.Replay
	for _, c := range candidates {
		replays = append(replays, c.replays...)
	}
	simulators := newBroadcast(replays)
	result, err := subject.measure(ctx, simulators.send)
	if simulators.close(); err != nil {
		return err
	}

	row := j.blankRow()
	row[report.Train], row[report.Ref] = subject.trainName(), subject.runs.ref.label()
	m := newMeasurement(subject, result)
	for i := range candidates {
		if c := &candidates[i]; c.err == nil {
			j.addRows(row, m, c)
		} else {
			j.failures = append(j.failures, fmt.Errorf("%s: %w", j.file.Name, c.err))
			j.addFailedRows(row, c.spec, c.err)
		}
	}
	return nil
}

func (j *job) layOut(c *candidate, subject *Subject, train cfg.Profile) error {
	layout, err := c.spec.Layout(sched.ProgramInput{Program: subject.Graphs, Profile: train, Seed: j.Seed})
	if err != nil {
		return err
	}
	c.orders, c.image = layout.Orders(subject.Graphs), cost.Place(subject.Graphs, layout, c.spec.Training(train))
	if subject.Program == nil {
		return nil
	}
	for _, cache := range j.Caches {
		replay, err := cost.NewReplay(c.image, subject.Program.Steps(), cache)
		if err != nil {
			return err
		}
		c.replays = append(c.replays, replay)
	}
	return nil
}

// blankRow has the file's name and the settings that apply to it.
func (j *job) blankRow() (row report.Row) {
	row[report.Program], row[report.Seed] = j.file.Name, strconv.FormatUint(j.Seed, 10)
	if j.file.IsGraph() {
		return row
	}
	options := j.build.Frame
	row[report.Commute], row[report.Saves] = j.build.Commute.String(), options.Saves.String()
	if j.file.hasNestedFunctions() {
		row[report.Nonlocal] = options.Nonlocal.String()
	}
	row[report.LeafFrames] = strconv.FormatBool(options.LeafFrames)
	row.SetInt(report.ArgRegs, int64(options.ArgRegs))
	row.SetInt(report.Regs, int64(options.Regs))
	return row
}

// eachMachine gives row the settings of each cache and set of penalties in
// turn. A graph has no use for either, and gets one call with no cache.
func (j *job) eachMachine(row report.Row, do func(row report.Row, cache int, penalties cost.Penalties)) {
	if j.file.IsGraph() {
		do(row, cfg.None, cost.Penalties{})
		return
	}
	for i, cache := range j.Caches {
		for _, penalties := range j.Penalties {
			row[report.ICache] = cache.String()
			row.SetInt(report.TakenCost, penalties.Taken)
			row.SetInt(report.MispredictCost, penalties.Mispredict)
			row.SetInt(report.MissCost, penalties.Miss)
			do(row, i, penalties)
		}
	}
}

func (j *job) addFailedRows(row report.Row, spec sched.Spec, err error) {
	row[report.Sched] = spec.String()
	row.Fail(err)
	j.eachMachine(row, func(row report.Row, _ int, _ cost.Penalties) { j.rows = append(j.rows, row) })
}

func (j *job) addRows(row report.Row, m measurement, c *candidate) {
	row[report.Sched], row[report.Status] = c.spec.String(), report.OK
	tallies := m.tally(c)
	j.eachMachine(row, func(row report.Row, cache int, penalties cost.Penalties) {
		if !j.PerFunction {
			sum(tallies).write(&row, cache, penalties)
			if cache != cfg.None {
				row.SetInt(report.MaxStackBytes, m.result.MaxStackBytes)
			}
			j.rows = append(j.rows, row)
			return
		}
		for f, t := range tallies {
			row[report.Function], row[report.Order] = m.Graphs.Funcs[f].Name, spaced(c.orders[f])
			t.write(&row, cache, penalties)
			j.rows = append(j.rows, row)
		}
	})
}

func spaced(numbers []int) string {
	var text []byte
	for _, n := range numbers {
		text = append(strconv.AppendInt(text, int64(n), 10), ' ')
	}
	return string(text[:len(text)-1])
}
