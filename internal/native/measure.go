package native

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/clock/process"
	"github.com/tracesched/tracesched/internal/emit/clang"
	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/source/record"
	"github.com/tracesched/tracesched/internal/study"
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

// measure adds a build's rows. The first build is recorded on every input, since the schedulers train on it.
func (r *round) measure(ctx context.Context, l *layout, outcome *Outcome) error {
	isFirst := l == r.layouts[0]
	for _, in := range r.Inputs() {
		if !isFirst && !r.isMeasured(in) {
			continue
		}
		if err := r.record(ctx, l, in); err != nil {
			return err
		}
		if isFirst && in.isTraining() {
			if err := r.checkClangProfile(in); err != nil {
				return err
			}
		}
	}
	for _, in := range r.Inputs() {
		if r.isMeasured(in) {
			if err := r.addRows(ctx, l, in, outcome); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *round) isMeasured(in Input) bool { return r.MeasureTraining || !in.isTraining() }

func (r *round) addRows(ctx context.Context, l *layout, in Input, outcome *Outcome) error {
	rows, err := r.simulate(ctx, l.path(in.id()+".measured"), "", l.recording(in), nil, func(s *source.Subject) (source.LaidOut, error) {
		laid, err := r.layOut(ctx, s, asBuilt())
		laid.Profile = nil // every branch keeps its sense
		return laid, err
	})
	var predicted []result.Row
	if err == nil && l.kind != rival {
		predicted, err = r.predict(ctx, l, in)
	}
	if err != nil {
		return err
	}
	for i := range rows {
		rows[i] = r.relabel(&rows[i], l, in, outcome.Columns)
	}
	for i := range predicted {
		taken, _ := predicted[i].Count(result.Taken)
		misses, _ := predicted[i].Count(result.ICacheMisses)
		rows[i].SetCount(result.PredictedTaken, taken)
		rows[i].SetCount(result.PredictedMisses, misses)
		rows[i].Copy(result.CopiedBytes, &predicted[i])
	}
	count, err := r.count(ctx, l, in, rows[0])
	outcome.Rows, outcome.Counts = append(outcome.Rows, rows...), append(outcome.Counts, count)
	return err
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
	if in.isTraining() { // so that no report averages it with the ref input
		row.SetText(result.TrainOn, setting.OnRef)
	}
	study.LabelAim(&row, l.spec, r.values())
	return row
}

// asBuilt keeps a binary's own order.
func asBuilt() sched.Spec {
	spec, _ := sched.Source().With() // it needs no parameter
	return spec
}

func (r *round) layOut(ctx context.Context, s *source.Subject, spec sched.Spec) (source.LaidOut, error) {
	profiled, err := s.Train(ctx, setting.OnTrain)
	if err != nil {
		return source.LaidOut{}, err
	}
	return s.Layout(spec, profiled, r.values())
}

// simulate returns a row for each machine. It keeps them in target for -resume, so layoutKey must tell
// layOut's answers apart. The graphs have all functions that ran in the recording, or in the others.
func (r *round) simulate(ctx context.Context, target, layoutKey, recording string, others []string,
	layOut func(*source.Subject) (source.LaidOut, error)) (rows []result.Row, _ error) {
	names := append(others, recording)
	machines := r.Sweep.Expand(r.values(), setting.Measuring, setting.Runs)
	err := r.step(target, []string{layoutKey, study.MeasuringKey(machines, r.Models)}, names, func() error {
		ledger := source.NewLedger()
		files := source.Distinct(filesOf(names, ledger))
		s, err := source.Load(ctx, source.File{Name: recording, Ledger: ledger}, r.values(), source.Inputs{Recordings: files})
		if err != nil {
			return err
		}
		laid, err := layOut(s)
		if err != nil {
			return err
		}
		measured, err := study.Measure(ctx, s, laid, r.Sweep, r.Models)
		var data bytes.Buffer
		if err := cmp.Or(err, source.CheckUnchanged(files), gob.NewEncoder(&data).Encode(measured)); err != nil {
			return err
		}
		return atomicfile.Write(target, data.Bytes())
	})
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(target)
	err = cmp.Or(err, gob.NewDecoder(bytes.NewReader(data)).Decode(&rows))
	return rows, err
}

// predict lays the pieces out as clang and lld will, from the recordings of clang's own build alone.
func (r *round) predict(ctx context.Context, l *layout, in Input) ([]result.Row, error) {
	recording := r.layouts[0].recording(in)
	return r.simulate(ctx, l.path(in.id()+".predicted"), fmt.Sprint(l.pieces), recording, r.trainingRecordings(), func(s *source.Subject) (laid source.LaidOut, _ error) {
		funcs := s.Parts[0].Sources // the executable's, which come first
		expansions, err := clang.Copies(l.pieces, funcs, s.Graphs)
		if err != nil {
			return laid, err
		}
		if laid.Graphs, err = s.Graphs.Expand(expansions); err != nil {
			return laid, err
		}
		laid.Layout = clang.Predict(l.pieces, funcs, laid.Graphs)
		for f := len(funcs); f < len(s.Graphs.Funcs); f++ { // the libraries' functions are one block each, and stay
			laid.Layout = append(laid.Layout, cfg.Slot{Func: f, Section: laid.Layout[len(laid.Layout)-1].Section})
		}
		return laid, nil // with no profile, a branch that needs a jump keeps its sense, as it does in clang
	})
}

func filesOf(names []string, ledger *source.Ledger) (files []source.File) {
	for _, name := range names {
		files = append(files, source.File{Name: name, Ledger: ledger})
	}
	return files
}

// trainingRecordings are those of clang's own build.
func (r *round) trainingRecordings() (names []string) {
	for _, in := range r.Train {
		names = append(names, r.layouts[0].recording(in))
	}
	return names
}
