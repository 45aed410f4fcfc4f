package native

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/files/csvfile"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// The jumps in counts.csv are those of the files that are laid out.
var (
	countsHeader = []string{
		"program", "layout", "counts", "input", "predicted_taken", "taken", "cond_taken", "jumps", "indirect", "tail_calls",
		"instructions", "icache", "icache_misses", "left_percent",
	}
	timesHeader    = []string{"program", "layout", "counts", "rounds", "min_ms", "q1_ms", "median_ms", "q3_ms", "max_ms", "q1_ratio", "median_ratio", "q3_ratio"}
	runsHeader     = []string{"program", "layout", "counts", "round", "place", "ms"}
	controlsHeader = []string{"program", "layout", "ratio", "margin"}
)

func countsWord(isExact bool) string {
	if isExact {
		return "exact"
	}
	return "estimated"
}

func (r *round) isTarget(o binary.Object) bool {
	return slices.ContainsFunc(r.targets, func(target string) bool { return filepath.Base(target) == o.Name })
}

// A work is what one function did in a run.
type work struct{ instructions, jumps int64 }

// workIn returns that of each function of an object.
func workIn(run *recording.Recording, object int) []work {
	all := make([]work, len(run.Objects[object].Funcs))
	for _, ran := range run.Ranges {
		if ran.Start.Object == object {
			w := &all[run.Objects[object].FuncAt(ran.Start.Offset)]
			if w.instructions += ran.Count * int64(ran.Instructions); cfg.Taken <= ran.Transfer && ran.Transfer <= cfg.IndirectJump {
				w.jumps += ran.Count
			}
		}
	}
	return all
}

// A count sorts one run's taken jumps.
type count struct {
	input     Input
	row       result.Row    // for the whole process
	within    cost.Branches // the targets' functions
	tailCalls int64         // from one of those to another function, or from an old entry to new code
}

func (r *round) count(run *recording.Recording, in Input, row result.Row) count {
	c := count{input: in, row: row}
	counters := map[cfg.Transfer]*int64{cfg.Taken: &c.within.CondTaken, cfg.DirectJump: &c.within.Jumps, cfg.IndirectJump: &c.within.Indirect}
	for _, ran := range run.Ranges {
		switch counter, o := counters[ran.Transfer], &run.Objects[ran.Start.Object]; {
		case counter == nil || !r.isTarget(*o):
		case ran.Target.Object == ran.Start.Object && o.Funcs[o.FuncAt(ran.Start.Offset)].Main == o.Funcs[o.FuncAt(ran.Target.Offset)].Main:
			*counter += ran.Count
		default:
			c.tailCalls += ran.Count
		}
	}
	return c
}

// elsewhere returns the taken jumps of other files.
func (c count) elsewhere() int64 {
	whole, _ := c.row.Count(result.Taken)
	return whole - c.within.Taken() - c.tailCalls
}

// countLines returns a build's lines of counts.csv.
func (r *round) countLines(b *build) (lines [][]string) {
	for i, c := range b.counts {
		var predicted, left string
		if n, ok := c.row.Count(result.PredictedTaken); ok { // it replays the first build's run, in which the unwinder may do other work
			predicted = fmt.Sprint(n - r.builds[0].counts[i].elsewhere() - c.tailCalls)
		}
		if b.isExact() {
			left = points(100 * b.left)
		}
		lines = append(lines, []string{
			r.Name, b.name, countsWord(b.isExact()), c.input.id(), predicted,
			fmt.Sprint(c.within.Taken()), fmt.Sprint(c.within.CondTaken), fmt.Sprint(c.within.Jumps), fmt.Sprint(c.within.Indirect), fmt.Sprint(c.tailCalls),
			c.row.Text(result.Instructions), c.row.Text(result.ICache), c.row.Text(result.ICacheMisses), left,
		})
	}
	return lines
}

// DetailFiles are those that [Outcome.WriteDetails] writes.
var DetailFiles = []string{"counts.csv", "times.csv", "runs.csv", "controls.csv"}

// WriteDetails writes counts.csv, runs.csv with each timed run, times.csv with their quantiles, and controls.csv into a folder.
func (o *Outcome) WriteDetails(folder string) error {
	counts, times, runs := filepath.Join(folder, "counts.csv"), filepath.Join(folder, "times.csv"), filepath.Join(folder, "runs.csv")
	controls := filepath.Join(folder, "controls.csv")
	err := writeCSV(counts, countsHeader, o.Counts)
	if o.Timings == nil { // an earlier round's must not pass for this one's
		return errors.Join(err, os.RemoveAll(times), os.RemoveAll(runs), os.RemoveAll(controls))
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
	return errors.Join(err, writeCSV(times, timesHeader, timeLines), writeCSV(runs, runsHeader, runLines), writeCSV(controls, controlsHeader, o.Controls))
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
