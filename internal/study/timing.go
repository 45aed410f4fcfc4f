package study

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/csvfile"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/sched"
)

// A Timing is how long one call of a scheduler took, by the clock.
type Timing struct {
	settings *report.Row
	function string // empty for a scheduler of whole programs
	blocks   int
	took     time.Duration
}

// timed returns spec with each call noted. Copying its input, checking its answer and placement are left out.
func timed(spec sched.Spec, settings report.Row, timings *[]Timing) sched.Spec {
	note := func(function string, blocks int, start time.Time) {
		*timings = append(*timings, Timing{&settings, function, blocks, time.Since(start)})
	}
	plain, s := spec.Scheduler(), spec.Scheduler()
	if plain.Func != nil {
		s.Func = func(in *sched.FuncInput) ([]cfg.Trace, error) {
			defer note(in.Graph.Name, len(in.Graph.Blocks), time.Now())
			return plain.Func(in)
		}
	} else {
		s.Program = func(in *sched.ProgramInput) (cfg.Layout, error) {
			defer note("", in.Program.Blocks(), time.Now())
			return plain.Program(in)
		}
	}
	spec, _ = s.With(strings.Split(spec.String(), "+")[1:]...) // it has taken these before
	return spec
}

// WriteTimings writes a CSV with the settings that a scheduler's input depends on.
func WriteTimings(w io.Writer, timings []Timing) error {
	settings := []report.Column{
		report.Commute, report.Nonlocal, report.ArgRegs, report.Regs, report.LeafFrames, report.Saves, report.Seed, report.Sample, report.TrainOn,
	}
	records := [][]string{{"program", "sched", "function", "blocks", "seconds"}}
	for _, c := range settings {
		records[0] = append(records[0], c.String())
	}
	for _, t := range timings {
		record := []string{
			t.settings[report.Program], t.settings[report.Sched], t.function, strconv.Itoa(t.blocks), strconv.FormatFloat(t.took.Seconds(), 'f', 9, 64),
		}
		for _, c := range settings {
			record = append(record, t.settings[c])
		}
		for i := range record {
			record[i] = csvfile.Guard(record[i])
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}
