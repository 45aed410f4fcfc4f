package native

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/files/csvfile"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// The jumps in counts.csv are the executable's alone.
var (
	countsHeader = []string{
		"program", "layout", "counts", "input", "estimated_taken", "predicted_taken", "taken", "cond_taken", "jumps", "indirect", "tail_calls",
		"instructions", "icache", "icache_misses",
	}
	timesHeader = []string{"program", "layout", "counts", "rounds", "min_ms", "q1_ms", "median_ms", "q3_ms", "max_ms", "q1_ratio", "median_ratio", "q3_ratio"}
	runsHeader  = []string{"program", "layout", "counts", "round", "place", "ms"}
)

func countsWord(isExact bool) string {
	if isExact {
		return "exact"
	}
	return "estimated"
}

// jumpsOf counts the taken jumps within the executable's functions, and those from one to another.
func jumpsOf(r *recording.Recording) (within cost.Branches, tailCalls int64) {
	exe := &r.Objects[0]
	for _, ran := range r.Ranges {
		counter := map[cfg.Transfer]*int64{cfg.Taken: &within.CondTaken, cfg.DirectJump: &within.Jumps, cfg.IndirectJump: &within.Indirect}[ran.Transfer]
		switch {
		case counter == nil || ran.Start.Object != 0:
		case exe.Funcs[exe.FuncAt(ran.Start.Offset)].Symbols == nil: // one of the linker's stubs
		case ran.Target.Object == 0 && exe.Funcs[exe.FuncAt(ran.Start.Offset)].Main == exe.Funcs[exe.FuncAt(ran.Target.Offset)].Main:
			*counter += ran.Count
		default:
			tailCalls += ran.Count
		}
	}
	return within, tailCalls
}

// count returns a line of counts.csv.
func (r *round) count(ctx context.Context, l *layout, in Input, row result.Row) ([]string, error) {
	recorded, err := source.File{Name: l.recording(in)}.Recording()
	if err != nil {
		return nil, err
	}
	within, tailCalls := jumpsOf(recorded)
	var predicted, estimate string
	if n, _ := row.Count(result.Taken); l == r.layouts[0] {
		r.takenOutside[in.id()] = n - within.Taken()
	}
	if n, ok := row.Count(result.PredictedTaken); ok {
		// A prediction replays the first build's run. In this build's, the unwinder may do other work.
		predicted = fmt.Sprint(n - r.takenOutside[in.id()])
	}
	// The estimates are of all training runs together.
	if in.isTraining() && len(r.Train) == 1 && !l.isExact() {
		if estimate, err = r.estimateTaken(ctx, l); err != nil {
			return nil, err
		}
	}
	return []string{
		r.Name, l.name, countsWord(l.isExact()), in.id(), estimate, predicted,
		fmt.Sprint(within.Taken()), fmt.Sprint(within.CondTaken), fmt.Sprint(within.Jumps), fmt.Sprint(within.Indirect), fmt.Sprint(tailCalls),
		row.Text(result.Instructions), row.Text(result.ICache), row.Text(result.ICacheMisses),
	}, nil
}

// estimateTaken scores a layout on the estimates that it was made from.
func (r *round) estimateTaken(ctx context.Context, l *layout) (string, error) {
	built, spec := r.layouts[0], l.spec
	if l.kind == rival {
		built, spec = l, asBuilt()
	}
	s, err := r.loadEstimates(ctx, built)
	if err != nil {
		return "", err
	}
	laid, err := r.layOut(ctx, s, spec)
	if err != nil {
		return "", err
	}
	image, taken := cost.Place(laid.Graphs, laid.Layout, spec.Training(laid.Profile)), int64(0)
	for f, counts := range laid.Profile {
		taken += image.Branches(f, counts).Taken()
	}
	return fmt.Sprint(taken), nil
}

// DetailFiles are those that [Outcome.WriteDetails] writes.
var DetailFiles = []string{"counts.csv", "times.csv", "runs.csv"}

// WriteDetails writes counts.csv, runs.csv with each timed run, and times.csv with their quantiles, into a folder.
func (o *Outcome) WriteDetails(folder string) error {
	counts, times, runs := filepath.Join(folder, "counts.csv"), filepath.Join(folder, "times.csv"), filepath.Join(folder, "runs.csv")
	err := writeCSV(counts, countsHeader, o.Counts)
	if o.Timings == nil { // an earlier round's must not pass for this one's
		return errors.Join(err, os.RemoveAll(times), os.RemoveAll(runs))
	}
	var timeLines, runLines [][]string
	for _, t := range o.Timings {
		build := []string{t.Program, t.Layout, countsWord(t.IsExact)}
		line := append(build, fmt.Sprint(len(t.Ratios)))
		for _, q := range []float64{0, 0.25, 0.5, 0.75, 1} {
			line = append(line, milliseconds(clock.Quantile(t.Seconds, q)))
		}
		for _, q := range []float64{0.25, 0.5, 0.75} {
			line = append(line, fmt.Sprintf("%.4f", clock.Quantile(t.Ratios, q)))
		}
		timeLines = append(timeLines, line)
		for round, seconds := range t.Seconds {
			runLines = append(runLines, append(build, fmt.Sprint(round+1), fmt.Sprint(t.Places[round]+1), milliseconds(seconds)))
		}
	}
	return errors.Join(err, writeCSV(times, timesHeader, timeLines), writeCSV(runs, runsHeader, runLines))
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.3f", 1000*seconds) }

func writeCSV(path string, header []string, lines [][]string) error {
	var text bytes.Buffer
	out := csvfile.NewWriter(&text)
	out.Write(header...)
	for _, line := range lines {
		out.Write(line...)
	}
	return errors.Join(out.Close(), atomicfile.Write(path, text.Bytes()))
}
