package native

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/journal"
)

// A Timing is one build's times on the ref input.
type Timing struct {
	Program, Layout string
	IsExact         bool
	clock.Timing
}

// Each timed round goes to a journal at once, so that no end of the process loses it.
const timesJournal = "times.journal"

func openTimes(o Options) (*journal.Journal, error) {
	if o.Clock.MaxRounds > 0 && (!o.Resume || o.Retime) {
		if err := FinishTiming(o.Out); err != nil {
			return nil, err
		}
	}
	return journal.Open(filepath.Join(o.Out, timesJournal), true)
}

// FinishTiming drops the journal once the results are safe, so that the next round in the folder times anew.
func FinishTiming(folder string) error { return os.RemoveAll(filepath.Join(folder, timesJournal)) }

var counterColumns = map[clock.Event]*result.Column{
	clock.Cycles: result.PerfCycles, clock.Instructions: result.PerfInstructions, clock.BranchMisses: result.PerfBranchMisses,
	clock.ICacheMisses: result.PerfICacheMisses, clock.PageWalks: result.PerfPageWalks,
}

// time races the builds, and fills in their rows.
// The control is the baseline's bytes again: how far it seems to differ shows the noise.
func (r *round) time(ctx context.Context, timed *journal.Journal, outcome *Outcome) (err error) {
	r.log("timing")
	baseline := r.find(r.Baseline)
	control := &layout{name: baseline.String() + "-copy", binary: baseline.binary}
	race := clock.Race{Baseline: slices.Index(r.layouts, baseline), Output: r.printed[r.Ref.Name], Journal: timed, Log: r.log}
	layouts := slices.Insert(slices.Clone(r.layouts), race.Baseline+1, control)
	files := []string{r.layouts[0].recording(r.Ref)} // it stands for the input, which -before may be the one to write
	for place, l := range layouts {
		race.Contenders, files = append(race.Contenders, r.contender(l, r.Clock.Turn > 0)), append(files, l.binary)
		if r.Clock.Turn > 0 {
			defer os.Remove(r.turnExe(place))
		}
	}
	if race.Key, err = keyOf([]string{r.Name, r.Before, r.Ref.label()}, files); err != nil {
		return err
	}
	timings, err := r.Clock.Time(ctx, race)
	for i, t := range timings {
		isExact := layouts[i].isExact()
		if layouts[i] == control {
			isExact = baseline.isExact()
		}
		outcome.Timings = append(outcome.Timings, Timing{r.Name, layouts[i].name, isExact, t})
	}
	if err != nil {
		return err
	}
	r.addControl(outcome, baseline, control)
	for i, l := range layouts {
		counters, err := clock.Counters(ctx, r.contender(l, false))
		if err != nil {
			return err
		}
		for _, row := range r.rowsOf(outcome, l) {
			r.fillTime(row, timings[i], timings[race.Baseline])
			for event, n := range counters {
				row.SetCount(counterColumns[event], n)
			}
		}
	}
	return nil
}

// turnExe goes by place, and all are equally long, so that no build keeps a lucky path.
func (r *round) turnExe(place int) string { return fmt.Sprintf("%s.turn%03d", r.Exe, place) }

// contender runs a build on the ref input. Runs that take turns each get their own copy, and their own folder for -before.
func (r *round) contender(l *layout, takesTurns bool) clock.Contender {
	return clock.Contender{Name: l.String(), Prepare: func(ctx context.Context, _, place int) (*exec.Cmd, error) {
		if place == 0 { // no run is under way
			reapOrphans()
		}
		p := r.Program
		if takesTurns {
			p.Exe = r.turnExe(place)
		}
		if takesTurns && p.Before != "" {
			p.folder = r.path(fmt.Sprintf("turns/%03d", place))
			if err := os.MkdirAll(p.folder, 0o777); err != nil {
				return nil, err
			}
		}
		return p.command(ctx, l.binary, r.Ref)
	}}
}

func (r *round) rowsOf(outcome *Outcome, l *layout) (rows []*result.Row) {
	for i := range outcome.Rows {
		if row := &outcome.Rows[i]; row.Text(result.Program) == r.Name && row.Text(result.Sched) == l.String() && row.Text(result.Ref) == r.Ref.label() {
			rows = append(rows, row)
		}
	}
	return rows
}

func (r *round) addControl(outcome *Outcome, baseline, control *layout) {
	var copies []result.Row
	for _, row := range r.rowsOf(outcome, baseline) {
		copies = append(copies, row.Clone())
		copies[len(copies)-1].SetText(result.Sched, control.name)
	}
	after := len(outcome.Rows)
	for outcome.Rows[after-1].Text(result.Program) != r.Name {
		after--
	}
	outcome.Rows = slices.Insert(outcome.Rows, after, copies...)
}

// fillTime gives seconds as the baseline's median times the paired ratio, so that a table's changes are the paired ones.
func (r *round) fillTime(row *result.Row, t, baseline clock.Timing) {
	row.SetReal(result.Seconds, math.Round(clock.Quantile(baseline.Seconds, 0.5)*t.Ratio*1e7)/1e7)
	if !math.IsNaN(t.Margin) {
		row.SetText(result.Margin, strconv.FormatFloat(math.Round(100*t.Margin)/100, 'f', -1, 64))
	}
	row.SetText(result.TimedAgainst, r.Baseline)
	row.SetText(result.Rounds, fmt.Sprint(len(t.Seconds)))
	row.SetText(result.Processor, clock.Processor())
	if r.Clock.Turn > 0 {
		row.SetText(result.Turn, r.Clock.Turn.String())
	}
}
