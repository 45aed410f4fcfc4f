package native

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/clock/standin"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/journal"
	"golang.org/x/sync/errgroup"
)

// The same layout can be several points slower at one address than at another. So every few rounds each build is
// placed anew, and its interval covers that luck. The control is one layout again, at other placements.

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

// A field is the builds that are being timed, each at its present placement.
type field struct {
	*round
	builds    []*build
	placed    []standin.Files
	placement int
}

// mostLines bounds a shift: 64 KiB, so that it changes pages as well as sets.
const mostLines = 1024

// placeAll writes new files for all at once, so that no such work comes between two runs of a round.
// A build whose code cannot move still gets a fresh copy, and so other physical pages.
func (f *field) placeAll(ctx context.Context, placement int) error {
	f.placed, f.placement = make([]standin.Files, len(f.builds)), placement
	var workers errgroup.Group
	workers.SetLimit(mostAtOnce())
	for i, b := range f.builds {
		workers.Go(func() error {
			if f.placed[i], b.err = f.place(ctx, i); b.err != nil {
				return &clock.Failure{Name: b.name, Err: b.err}
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	debug.FreeOSMemory()
	return flushFiles(f.path("placed"))
}

func (f *field) place(ctx context.Context, i int) (_ standin.Files, err error) {
	var moved standin.Files
	b, folder, seed := f.builds[i], f.path(fmt.Sprintf("placed/%03d", i)), fnv.New32a() // all paths are equally long
	if fmt.Fprint(seed, f.placement, b.name, f.values().Seed, f.placement); b.place != nil {
		moved, err = b.place(ctx, folder, int(seed.Sum32()>>8%mostLines))
	}
	placed := f.filesOf(b.files)
	for target, file := range placed {
		if placed[target] = filepath.Join(folder, filepath.Base(target)); moved[target] == "" && err == nil {
			err = copyFile(file, placed[target])
		}
	}
	return placed, err
}

// contender runs a build on the ref input. Runs that take turns each have their own folder for -before.
func (f *field) contender(i int) clock.Contender {
	return clock.Contender{Name: f.builds[i].name, Prepare: func(ctx context.Context, round, place int) (clock.Command, error) {
		if place == 0 { // no run is under way
			reapOrphans()
		}
		if placement := f.Clock.Placement(round); f.placed == nil || placement != f.placement {
			if err := f.placeAll(ctx, placement); err != nil {
				return clock.Command{}, err
			}
		}
		folder := ""
		if f.Clock.Turn > 0 && f.Before != "" {
			folder = f.path(fmt.Sprintf("turns/%03d", place))
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return clock.Command{}, err
			}
		}
		return f.command(ctx, f.placed[i], f.Ref, folder)
	}}
}

// addControl repeats the baseline if its code can be moved, and else the first build whose code can.
func (r *round) addControl() (original, control *build) {
	original = r.find(r.Baseline)
	if i := slices.IndexFunc(r.builds, func(b *build) bool { return b.place != nil && b.err == nil }); original.place == nil && i >= 0 {
		original = r.builds[i]
	}
	control = &build{name: original.name + "-copy", files: original.files, place: original.place}
	for _, row := range original.rows {
		if row.Text(result.Ref) == r.Ref.label() {
			control.rows = append(control.rows, row.Clone())
			control.rows[len(control.rows)-1].SetText(result.Sched, control.name)
		}
	}
	r.builds = append(r.builds, control)
	return original, control
}

// time races the builds, and fills in their rows. A rival that fails drops out, and the others start again.
func (r *round) time(ctx context.Context, timed *journal.Journal, outcome *Outcome) (err error) {
	r.log("timing")
	defer os.RemoveAll(r.path("placed"))
	original, control := r.addControl()
	f := &field{round: r, builds: slices.DeleteFunc(slices.Clone(r.builds), func(b *build) bool { return b.err != nil })}
	race := clock.Race{Baseline: slices.Index(f.builds, r.find(r.Baseline)), Output: r.recorded[r.Ref.id()].Printed, Journal: timed, Log: r.log}
	files := r.standsFor(r.Ref)
	for i, b := range f.builds {
		race.Contenders, files = append(race.Contenders, f.contender(i)), append(files, slices.Sorted(maps.Values(b.files))...)
	}
	if race.Key, err = keyOf([]string{r.Name, r.Before, r.Ref.label(), fmt.Sprint(r.values().Seed)}, files); err != nil {
		return err
	}
	timings, err := r.Clock.Time(ctx, race)
	if b := r.culprit(err); b != nil && b.spec == nil && ctx.Err() == nil {
		b.err, r.builds = err, r.builds[:len(r.builds)-1]
		if err := r.settle(ctx, b); err != nil {
			return err
		}
		return r.time(ctx, timed, outcome)
	}
	for i, t := range timings {
		outcome.Timings = append(outcome.Timings, Timing{r.Name, f.builds[i].name, f.builds[i].isExact(), t})
	}
	for i := 0; i < len(f.builds) && err == nil; i++ {
		err = f.fillRows(ctx, i, timings[i], timings[race.Baseline])
	}
	if err == nil {
		f.conclude(timings, slices.Index(f.builds, original), slices.Index(f.builds, control), outcome)
	}
	return err
}

// culprit returns the build whose run or placement failed, or nil.
func (r *round) culprit(err error) (b *build) {
	for failure, ok := errors.AsType[*clock.Failure](err); ok; failure, ok = errors.AsType[*clock.Failure](failure.Err) {
		b = r.find(strings.TrimSuffix(failure.Name, "-copy"))
	}
	return b
}

var counterColumns = map[clock.Event]*result.Column{
	clock.Cycles: result.PerfCycles, clock.Instructions: result.PerfInstructions, clock.BranchMisses: result.PerfBranchMisses,
	clock.ICacheMisses: result.PerfICacheMisses, clock.PageWalks: result.PerfPageWalks,
}

// fillRows gives seconds as the baseline's median times the paired ratio, so that a table's changes are the paired ones.
func (f *field) fillRows(ctx context.Context, i int, t, baseline clock.Timing) error {
	counters, err := clock.Counters(ctx, f.contender(i), len(t.Seconds)-1)
	for r := range f.builds[i].rows {
		row := &f.builds[i].rows[r]
		if row.Text(result.Ref) != f.Ref.label() {
			continue
		}
		row.SetReal(result.Seconds, math.Round(clock.Quantile(baseline.Seconds, 0.5)*t.Ratio*1e7)/1e7)
		row.SetText(result.Margin, points(t.Margin))
		row.SetText(result.TimedAgainst, f.Baseline)
		row.SetText(result.Rounds, fmt.Sprint(len(t.Seconds)))
		row.SetText(result.Placements, fmt.Sprint(f.placements(i, t)))
		row.SetText(result.Processor, clock.Processor())
		if f.Clock.Turn > 0 {
			row.SetText(result.Turn, f.Clock.Turn.String())
		}
		for event, n := range counters {
			row.SetCount(counterColumns[event], n)
		}
	}
	return err
}

func (f *field) placements(i int, t clock.Timing) int {
	if f.builds[i].place == nil {
		return 1
	}
	return 1 + f.Clock.Placement(len(t.Seconds)-1)
}

// points writes a margin, or nothing if there is none.
func points(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(math.Round(100*x)/100, 'f', -1, 64)
}

func (f *field) conclude(timings []clock.Timing, original, control int, outcome *Outcome) {
	say := func(text string) { outcome.Findings = append(outcome.Findings, f.Name+": "+text) }
	gap := timings[control].Against(timings[original].Change)
	outcome.Controls = append(outcome.Controls, []string{f.Name, f.builds[original].name, fmt.Sprintf("%.4f", gap.Ratio), points(gap.Margin)})
	if say(fmt.Sprintf("the control, %s again at other placements, differs by %s", f.builds[original].name, gap)); math.Abs(100*(gap.Ratio-1)) > gap.Margin {
		say("that is outside its interval, as one control in twenty is; if it happens again, the machine is too noisy")
	}
	fastest := 0
	for i := range timings[:control] {
		if timings[i].Ratio < timings[fastest].Ratio {
			fastest = i
		}
	}
	b := f.builds[fastest]
	files := slices.Sorted(maps.Values(b.files))
	if files == nil {
		files = f.targets
	}
	lead := fmt.Sprintf("at %s against %s", timings[fastest].Change, f.Baseline)
	if b.name == f.Baseline {
		lead = "the baseline"
	}
	if say(fmt.Sprintf("the fastest is %s, %s: %s", b.name, lead, strings.Join(files, " and "))); b.remake != "" {
		say("to make it again: " + b.remake)
	}
}
