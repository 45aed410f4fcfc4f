package native

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/clock/process"
	"github.com/tracesched/tracesched/internal/optimize"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/source/record"
	"github.com/tracesched/tracesched/internal/source/recording"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/internal/study/setting"
)

func (b *build) recording(in Input) source.File { return source.File{Name: b.path(in.id() + ".rec")} }

func (b *build) header(in Input) (*recording.Recording, error) { return b.recording(in).Recording() }

// recorded is what a recording does not hold of its run.
type recorded struct {
	Printed, Program string
	Files            []record.File
	Hashes           []string // of those, so that -resume sees one change
}

func (run recorded) hashes() (hashes []string) {
	for _, file := range run.Files {
		hash, _ := hashFile(file.Path) // one that is gone has none
		hashes = append(hashes, hash)
	}
	return hashes
}

// record runs a build under the recorder, and holds what it prints to the first build's.
func (r *round) record(ctx context.Context, b *build, in Input) error {
	r.running.Lock()
	defer r.running.Unlock()
	files, path := r.filesOf(b.files), b.path(in.id()+".run")
	command, err := r.command(ctx, files, in, "") // -before may be the one to write the input
	if err != nil {
		return err
	}
	defer command.Stdin.(io.Closer).Close()
	var run recorded
	if load(path, &run) != nil || !slices.Equal(run.Hashes, run.hashes()) {
		_ = os.Remove(b.recording(in).Name) // there may be none
	}
	inputs := slices.Concat(in.files(), slices.Sorted(maps.Values(files)), []string{r.Exe})
	err = r.step(b.recording(in).Name, append([]string{r.Before}, in.Args...), inputs, func() (err error) {
		r.log(fmt.Sprintf("%s: recording the %s input", b.name, in.id()))
		run, err = r.runRecorder(ctx, b, in, command)
		return cmp.Or(err, store(path, &run))
	})
	if b == r.builds[0] {
		r.recorded[in.id()] = run
	} else if err == nil && run.Printed != r.recorded[in.id()].Printed {
		return fmt.Errorf("on the %s input %w", in.id(), clock.ErrOutputDiffers)
	}
	return err
}

func (r *round) runRecorder(ctx context.Context, b *build, in Input, command clock.Command) (recorded, error) {
	var stdout, stderr strings.Builder
	request := record.Request{
		Command: append([]string{command.Path}, in.Args...), Env: command.Env, Stdin: command.Stdin, Stdout: &stdout, Stderr: &stderr,
		StandIns: command.StandIns, Exe: r.recorded[r.Train[0].id()].Program, SkipMap: true, Path: b.recording(in).Name,
	}
	if r.Build != "" {
		request.Exe = filepath.Base(r.Exe)
	}
	_ = os.Remove(request.Path) // a failed run would leave it
	outcome, err := record.Run(ctx, request)
	if err == nil && outcome.ExitStatus != 0 {
		err = fmt.Errorf("on the %s input it exited with status %d", in.id(), outcome.ExitStatus)
	}
	if err != nil {
		return recorded{}, fmt.Errorf("%w\n%s", err, process.Tail(stderr.String()))
	}
	for _, warning := range outcome.Warnings {
		r.log(b.name + ": " + warning)
	}
	run := recorded{Printed: stdout.String(), Program: outcome.Program, Files: outcome.Files}
	run.Hashes = run.hashes()
	for target, file := range b.files {
		if !slices.ContainsFunc(run.Files, func(ran record.File) bool { return ran.Path == file }) {
			return run, fmt.Errorf("its %s did not run: without a mount namespace, only -exe and the libraries that it finds by name can be replaced", filepath.Base(target))
		}
	}
	return run, nil
}

func (r *round) measuredInputs() []Input {
	return slices.DeleteFunc(r.Inputs(), func(in Input) bool { return in.isTraining() && !r.MeasureTraining })
}

// measure gives a build its rows. Predictions, if it has any, are by measured input and cache.
func (r *round) measure(ctx context.Context, b *build, predicted [][]result.Row) error {
	for i, in := range r.measuredInputs() {
		if b != r.builds[0] {
			if err := r.record(ctx, b, in); err != nil {
				return err
			}
		}
		rows, err := r.simulate(ctx, b.path(in.id()+".measured"), r.Sweep, []string{b.recording(in).Name}, func() (*source.Subject, source.LaidOut, error) {
			return source.LoadAsRecorded(b.recording(in))
		})
		if err != nil {
			return err
		}
		for m := range rows {
			if rows[m] = r.relabel(&rows[m], b, in); predicted != nil {
				foretold := &predicted[i][slices.IndexFunc(predicted[i], func(p result.Row) bool { return p.Text(result.ICache) == rows[m].Text(result.ICache) })]
				taken, _ := foretold.Count(result.Taken)
				misses, _ := foretold.Count(result.ICacheMisses)
				rows[m].SetCount(result.PredictedTaken, taken)
				rows[m].SetCount(result.PredictedMisses, misses)
				pages, _ := foretold.Count(result.PagesTouched)
				rows[m].SetCount(result.PredictedPages, pages)
				rows[m].Copy(result.CopiedBytes, foretold)
			}
		}
		run, err := b.header(in)
		if err != nil {
			return err
		}
		b.rows, b.counts = append(b.rows, rows...), append(b.counts, r.count(run, in, rows[0]))
	}
	return nil
}

// These depend on how a binary happens to be cut into blocks and functions, so builds cannot be compared by them.
var incomparable = []*result.Column{
	result.Transfers, result.Fallthroughs, result.Traces, result.TraceExits, result.CodeBytes, result.ExtTSP, result.TakenBound, result.Unmoved, result.Objects,
}

func (r *round) relabel(measured *result.Row, b *build, in Input) (row result.Row) {
	for _, c := range r.columns {
		if !slices.Contains(incomparable, c) {
			row.Copy(c, measured)
		}
	}
	row.SetText(result.Program, r.Name)
	row.SetText(result.Sched, b.name)
	row.SetText(result.Train, r.trainLabel())
	row.SetText(result.Ref, in.label())
	if in.isTraining() { // so that no report averages it with the ref input
		row.SetText(result.TrainOn, setting.OnRef)
	}
	if b.spec != nil {
		study.LabelAim(&row, *b.spec, r.values())
	}
	return row
}

// simulate returns a row for each machine. It keeps them in target for -resume, so the files must tell one layout and run from another.
func (r *round) simulate(ctx context.Context, target string, sweep setting.Sweep, files []string, layOut func() (*source.Subject, source.LaidOut, error)) (rows []result.Row, _ error) {
	machines := sweep.Expand(sweep.First(optimize.RecordedTraits), setting.Measuring, setting.Runs)
	err := r.step(target, []string{study.MeasuringKey(machines, r.Models)}, files, func() error {
		s, laid, err := layOut()
		if err == nil {
			rows, err = study.Measure(ctx, s, laid, sweep, r.Models)
		}
		return cmp.Or(err, store(target, &rows))
	})
	return rows, cmp.Or(err, load(target, &rows))
}
