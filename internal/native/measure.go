package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/clock/process"
	"github.com/tracesched/tracesched/internal/emit/clang"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/source/record"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/internal/study/journal"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

func (l *layout) recording(in Input) string { return l.path(in.id() + ".rec") }

// record runs a build under the recorder, and holds what it prints to the first build's.
func (r *round) record(ctx context.Context, l *layout, in Input) error {
	printedPath := l.path(in.id() + ".out")
	err := r.runStep(ctx, l.recording(in), l, in, func() error {
		r.log(fmt.Sprintf("%s: recording the %s input", l, in.id()))
		stdin, err := r.prepare(ctx, l.binary, in)
		if err != nil {
			return err
		}
		defer stdin.Close()
		var stdout, stderr strings.Builder
		outcome, err := record.Run(ctx, record.Request{
			Command: append([]string{r.Exe}, in.Args...), Stdin: stdin, Stdout: &stdout, Stderr: &stderr,
			Exe: filepath.Base(r.Exe), Readobj: r.tools.readobj, SkipMap: l != r.layouts[0], Path: l.recording(in),
		})
		if err == nil && outcome.ExitStatus != 0 {
			err = fmt.Errorf("on the %s input it exited with status %d", in.id(), outcome.ExitStatus)
		}
		if err != nil {
			return fmt.Errorf("%w\n%s", err, process.Tail(stderr.String()))
		}
		for _, warning := range outcome.Warnings {
			r.log(l.String() + ": " + warning)
		}
		return os.WriteFile(printedPath, []byte(stdout.String()), 0o600)
	})
	if err != nil {
		return err
	}
	printed, err := os.ReadFile(printedPath)
	if want, known := r.printed[in.id()]; err == nil && known && want != string(printed) {
		return fmt.Errorf("on the %s input %w", in.id(), clock.ErrOutputDiffers)
	}
	r.printed[in.id()] = string(printed)
	return cmp.Or(err, r.checkFairness(l, in))
}

// measure adds a build's rows.
func (r *round) measure(ctx context.Context, l *layout, outcome *Outcome) error {
	inputs := []Input{r.Ref}
	if r.MeasureTraining {
		inputs = append(slices.Clone(r.Train), r.Ref)
	}
	recorded := inputs
	if l == r.layouts[0] {
		recorded = append(slices.Clone(r.Train), r.Ref)
	}
	for _, in := range recorded {
		if err := r.record(ctx, l, in); err != nil {
			return err
		}
		if l == r.layouts[0] && in.Name != r.Ref.Name {
			if err := r.checkClangProfile(in); err != nil {
				return err
			}
		}
	}
	for _, in := range inputs {
		rows, err := r.simulate(ctx, l, sched.Source(), l.recording(in))
		if err != nil {
			return err
		}
		var predicted []result.Row
		if l.kind != rival {
			if predicted, err = r.predict(ctx, l, in); err != nil {
				return err
			}
		}
		for i := range rows {
			row := r.relabel(&rows[i], l, in, outcome.Columns)
			for column, from := range map[*result.Column]*result.Column{result.PredictedTaken: result.Taken, result.PredictedMisses: result.ICacheMisses} {
				if predicted != nil {
					n, _ := predicted[i].Count(from)
					row.SetCount(column, n)
				}
			}
			if predicted != nil {
				row.Copy(result.CopiedBytes, &predicted[i])
			}
			outcome.Rows = append(outcome.Rows, row)
		}
		count, err := r.count(ctx, l, in, outcome.Rows[len(outcome.Rows)-len(rows)])
		if outcome.Counts = append(outcome.Counts, count); err != nil {
			return err
		}
	}
	return nil
}

// These depend on how a binary happens to be cut into blocks and functions, so builds cannot be compared by them.
var incomparable = []*result.Column{
	result.Transfers, result.Fallthroughs, result.Traces, result.TraceExits, result.CodeBytes, result.ExtTSP, result.TakenBound, result.Unmoved, result.Objects,
}

func (r *round) relabel(measured *result.Row, l *layout, in Input, columns result.Schema) (row result.Row) {
	for _, c := range columns {
		if !slices.Contains(incomparable, c) {
			row.Copy(c, measured)
		}
	}
	row.SetText(result.Program, r.Name)
	row.SetText(result.Sched, l.String())
	row.SetText(result.Train, r.trainLabel())
	row.SetText(result.Ref, in.label())
	if in.Name != r.Ref.Name { // so that no report averages it with the ref input
		row.SetText(result.TrainOn, setting.OnRef)
	}
	if l.kind != rival && l.spec.Scheduler().Temporal {
		row.SetText(result.AimedAt, l.spec.Target(r.values().Cache).String())
	}
	if l.kind != rival && l.spec.Scheduler().UsesCPU {
		row.SetText(result.AimedCPU, l.spec.TargetCPU(r.values().CPU).String())
	}
	return row
}

// simulate returns a row for each machine. The graphs have all functions that ran in the recording, or in the others.
func (r *round) simulate(ctx context.Context, l *layout, s sched.Scheduler, recording string, others ...string) ([]result.Row, error) {
	ledger := source.NewLedger()
	spec, err := s.With()
	plan := &study.Plan{Files: []source.File{{Name: recording, Ledger: ledger}}, Specs: []sched.Spec{spec}, Sweep: r.Sweep.With(result.Objects, "main")}
	for _, name := range append(others, recording) {
		plan.Inputs.Files = append(plan.Inputs.Files, source.File{Name: name, Ledger: ledger})
	}
	plan.Inputs.Files = source.Distinct(plan.Inputs.Files)
	plan.Inputs.Recordings, plan.Inputs.Key = plan.Inputs.Files, fmt.Sprint(l.pieces)
	if err := errors.Join(err, plan.SetModels(r.Models)); err != nil {
		return nil, err
	}
	if plan.Journal, err = journal.Open(l.path("journal"), r.Resume); err != nil {
		return nil, err
	}
	defer plan.Journal.Close()
	outcome, err := plan.Run(ctx, func(int, int) {})
	if err != nil {
		return nil, err
	}
	return outcome.Rows, errors.Join(outcome.Failures...)
}

// predict lays the pieces out as clang and lld will, from the recordings of clang's own build alone.
func (r *round) predict(ctx context.Context, l *layout, in Input) ([]result.Row, error) {
	base := r.layouts[0]
	run, err := source.File{Name: base.recording(in)}.Recording()
	if err != nil {
		return nil, err
	}
	// With no profile, a branch that needs a jump keeps its sense, as it does in clang.
	follow := sched.Scheduler{Name: "predicted", NoProfile: true, Program: func(in *sched.ProgramInput) (cfg.Layout, error) {
		return clang.Predict(l.pieces, run.Objects[0].Funcs, in.Program), nil
	}}
	follow.Copy = func(in *sched.ProgramInput) ([]*cfg.Expansion, error) {
		return clang.Copies(l.pieces, run.Objects[0].Funcs, in.Program)
	}
	var trainings []string
	for _, training := range r.Train {
		trainings = append(trainings, base.recording(training))
	}
	return r.simulate(ctx, l, follow, base.recording(in), trainings...)
}
