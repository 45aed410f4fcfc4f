package native

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/journal"
)

// A Clock says how long to time.
type Clock struct {
	MaxRounds int
	// Precision, if not 0, ends the rounds once every interval is within so many points.
	Precision float64
	// Turn, if not 0, runs a round's builds side by side, for so long at a time.
	Turn time.Duration
}

// An interval from few rounds may be narrow by chance, and looking often would favour such.
const leastRounds, roundsPerLook = 30, 10

// A Timing is one build's times on the ref input, a value for each round.
type Timing struct {
	Program, Layout string
	IsExact         bool
	Seconds         []float64
	Ratios          []float64 // to the baseline in the same round
	Places          []int     // how many builds ran before it in the round
}

// quantile interpolates between the two nearest values.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	at := q * float64(len(sorted)-1)
	low := int(at)
	return sorted[low] + (at-float64(low))*(sorted[min(low+1, len(sorted)-1)]-sorted[low])
}

// time runs every build once a round, in a shuffled order, so that a busy spell falls on all alike.
// The control is the baseline's bytes again: how far it seems to differ shows the noise.
func (r *round) time(ctx context.Context, timed *journal.Journal, outcome *Outcome) error {
	r.log("timing")
	baseline := r.find(r.Baseline)
	control := &layout{name: baseline.String() + "-copy", binary: baseline.binary}
	base := slices.Index(r.layouts, baseline)
	layouts := slices.Insert(slices.Clone(r.layouts), base+1, control)
	rounds, err := r.runRounds(ctx, timed, layouts, base)
	if len(rounds) == 0 {
		return err
	}
	timings := timingsOf(rounds, base)
	for i, l := range slices.Insert(slices.Clone(r.layouts), base+1, baseline) {
		timings[i].Program, timings[i].Layout, timings[i].IsExact = r.Name, layouts[i].name, l.isExact()
	}
	if outcome.Timings = append(outcome.Timings, timings...); err != nil {
		return err
	}
	changes := r.Clock.changesOf(rounds, base)
	r.addControl(outcome, baseline, control)
	for i, l := range layouts {
		counters, err := r.readCounters(ctx, l)
		if err != nil {
			return err
		}
		for _, row := range r.rowsOf(outcome, l) {
			changes[i].fill(row, quantile(timings[base].Seconds, 0.5), baseline.String(), len(rounds))
			if r.Clock.Turn > 0 {
				row.SetText(result.Turn, r.Clock.Turn.String())
			}
			for column, n := range counters {
				row.SetCount(column, n)
			}
		}
	}
	return nil
}

// runRounds goes on from the rounds in the journal. With an error it returns those that are whole.
func (r *round) runRounds(ctx context.Context, timed *journal.Journal, layouts []*layout, baseline int) (rounds [][]timedRun, _ error) {
	key, err := r.timingKey(layouts)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for isWarm := false; !r.Clock.isSatisfied(rounds, baseline); {
		if len(rounds) == r.Clock.MaxRounds {
			if r.Clock.Precision > 0 {
				r.log(fmt.Sprintf("after %d rounds some intervals are still wider than ±%g points", len(rounds), r.Clock.Precision))
			}
			break
		}
		order := random.Perm(len(layouts))
		runs := findRound(timed, key, len(rounds), order)
		if runs == nil && !isWarm { // one more round warms the file cache
			_, err = r.runRound(ctx, layouts, order)
			isWarm = true
		}
		if runs == nil && err == nil {
			if runs, err = r.runRound(ctx, layouts, order); err == nil {
				err = keepRound(timed, key, len(rounds), runs)
			}
		}
		if err != nil {
			return rounds, err
		}
		rounds = append(rounds, runs)
	}
	return rounds, nil
}

func (r *round) runRound(ctx context.Context, layouts []*layout, order []int) (runs []timedRun, _ error) {
	reapOrphans()
	var shuffled []*layout
	for _, i := range order {
		shuffled = append(shuffled, layouts[i])
	}
	runAll := r.inARow
	if r.Clock.Turn > 0 {
		runAll = r.inTurns
	}
	printed, seconds, err := runAll(ctx, shuffled)
	if err != nil {
		return nil, err
	}
	for place, i := range order {
		if printed[place] != r.printed[r.Ref.Name] {
			return nil, fmt.Errorf("%s: %w", layouts[i], errOutputDiffers)
		}
		runs = append(runs, timedRun{i, seconds[place]})
	}
	return runs, nil
}

func (r *round) inARow(ctx context.Context, layouts []*layout) (printed []string, seconds []float64, err error) {
	printed, seconds = make([]string, len(layouts)), make([]float64, len(layouts))
	for i, l := range layouts {
		if printed[i], seconds[i], err = r.execute(ctx, execution{binary: l.binary, input: r.Ref}); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", l, err)
		}
	}
	return printed, seconds, nil
}

func (c Clock) isSatisfied(rounds [][]timedRun, baseline int) bool {
	return c.Precision > 0 && len(rounds) >= leastRounds && len(rounds)%roundsPerLook == 0 &&
		!slices.ContainsFunc(c.changesOf(rounds, baseline), func(build change) bool { return build.margin > c.Precision })
}

func timingsOf(rounds [][]timedRun, baseline int) []Timing {
	timings := make([]Timing, len(rounds[0]))
	for round, runs := range rounds {
		for place, run := range runs {
			t := &timings[run.build]
			t.Seconds, t.Places = append(t.Seconds, run.seconds), append(t.Places, place)
		}
		for i := range timings {
			timings[i].Ratios = append(timings[i].Ratios, timings[i].Seconds[round]/timings[baseline].Seconds[round])
		}
	}
	return timings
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

// fill gives seconds as the baseline's median times the paired ratio, so that a table's changes are the paired ones.
func (c change) fill(row *result.Row, baselineSeconds float64, baseline string, rounds int) {
	row.SetReal(result.Seconds, math.Round(baselineSeconds*c.ratio*1e7)/1e7)
	if !math.IsNaN(c.margin) {
		row.SetText(result.Margin, strconv.FormatFloat(math.Round(100*c.margin)/100, 'f', -1, 64))
	}
	row.SetText(result.TimedAgainst, baseline)
	row.SetText(result.Rounds, fmt.Sprint(rounds))
	row.SetText(result.Processor, Processor())
}

var processorFields = regexp.MustCompile(`(?s)cpu family\s*: (\d+)\s*model\s*: (\d+)\s*model name\s*: ([^\n]*)`)

// Processor names this machine's. A virtual machine may give only the brand, so the family and the model follow.
func Processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if m := processorFields.FindSubmatch(info); m != nil {
		name := fmt.Sprintf("%s (family %s, model %s)", m[3], m[1], m[2])
		if timesOnSmallCore() {
			name += ", small core"
		}
		return name
	}
	return "unknown"
}
