// Package clock times any set of executables against one of them.
//
// A round runs every contender once, on one core, in a shuffled order, so that a busy spell falls on
// all alike. The runs go in a row, or in turns (runs.go). Each contender's change and its interval
// are fitted to pairs of runs that met the same machine (changes.go).
package clock

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tracesched/tracesched/internal/study/journal"
)

// A Clock says how long to time.
type Clock struct {
	MaxRounds int
	// Precision, if not 0, ends the rounds once every interval's margin is at most this, in percentage points.
	Precision float64
	// Turn, if not 0, runs a round's contenders side by side, and is the length of a turn.
	Turn time.Duration
}

// An interval from few rounds may be narrow by chance, and looking often would favour such.
const leastRounds, roundsPerLook = 30, 15

// Placement numbers the stretch of rounds that a round is in. A contender may be another file in each, and
// its interval then covers their differences. There are five stretches or more, if there are as many rounds.
func (c Clock) Placement(round int) int { return round / min(max(c.MaxRounds/5, 1), 4) }

// A Contender is one executable to time.
type Contender struct {
	Name string
	// Prepare is not timed. It returns the command for one place in one round, both counted
	// from 0. Under turns all places are prepared before any runs.
	Prepare func(ctx context.Context, round, place int) (Command, error)
}

// A Failure is that of one contender.
type Failure struct {
	Name string
	Err  error
}

func (f *Failure) Error() string { return f.Name + ": " + f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// A Race is contenders that do the same work.
type Race struct {
	Contenders []Contender
	Baseline   int    // the index of the one that the others are compared with
	Output     string // what every run must print
	// Journal, unless it is nil, gets each round at once, and supplies those that it has under Key.
	// The key must differ whenever a contender or the input does.
	Journal *journal.Journal
	Key     string
	Log     func(message string)
}

// ErrOutputDiffers is the fault of a run that printed the wrong thing.
var ErrOutputDiffers = errors.New("it prints something else than the other builds: the program must be deterministic")

// A Timing is one contender's times. Each list has a value for each round.
type Timing struct {
	Change
	Seconds []float64
	Ratios  []float64 // to the baseline in the same round
	Places  []int     // how many ran before it
}

// Time returns a timing for each contender. With an error it returns the whole rounds so far, if any, without a Change.
func (c Clock) Time(ctx context.Context, race Race) ([]Timing, error) {
	rounds, err := c.runRounds(ctx, race)
	if len(rounds) == 0 {
		return nil, err
	}
	timings := timingsOf(rounds, race.Baseline)
	if err == nil {
		for i, change := range c.changesOf(rounds, race.Baseline) {
			timings[i].Change = change
		}
	}
	return timings, err
}

func (c Clock) runRounds(ctx context.Context, race Race) (rounds [][]timedRun, err error) {
	random := rand.New(rand.NewPCG(1, 1))
	for isWarm := false; !c.isSatisfied(rounds, race.Baseline); {
		round := len(rounds)
		if round == c.MaxRounds {
			if c.Precision > 0 {
				race.Log(fmt.Sprintf("after %d rounds some intervals are still wider than ±%g points", round, c.Precision))
			}
			break
		}
		order, key := random.Perm(len(race.Contenders)), c.roundKey(race, round)
		runs := findRound(race.Journal, key, order)
		if runs == nil && !isWarm { // one more round warms the file cache
			if _, err = c.runRound(ctx, race, round, order); err == nil && c.Turn > 0 {
				err = checkComputes(ctx, race.Contenders[race.Baseline], round)
			}
			isWarm = true
		}
		if runs == nil && err == nil {
			if runs, err = c.runRound(ctx, race, round, order); err == nil {
				err = keepRound(race.Journal, key, runs)
			}
		}
		if err != nil {
			return rounds, err
		}
		rounds = append(rounds, runs)
	}
	return rounds, nil
}

func (c Clock) runRound(ctx context.Context, race Race, round int, order []int) (runs []timedRun, _ error) {
	var shuffled []Contender
	for _, i := range order {
		shuffled = append(shuffled, race.Contenders[i])
	}
	together := 1
	if c.Turn > 0 {
		together = len(order)
	}
	for group := range slices.Chunk(shuffled, together) {
		racers, err := c.race(ctx, group, round, len(runs))
		if err != nil {
			return nil, err
		}
		for i, run := range racers {
			if run.printed != race.Output {
				return nil, &Failure{group[i].Name, ErrOutputDiffers}
			}
			runs = append(runs, timedRun{order[len(runs)], run.spent.Seconds()})
		}
	}
	return runs, nil
}

func (c Clock) isSatisfied(rounds [][]timedRun, baseline int) bool {
	return c.Precision > 0 && len(rounds) >= leastRounds && len(rounds)%roundsPerLook == 0 &&
		!slices.ContainsFunc(c.changesOf(rounds, baseline), func(change Change) bool { return change.Margin > c.Precision })
}

func timingsOf(rounds [][]timedRun, baseline int) []Timing {
	timings := make([]Timing, len(rounds[0]))
	for round, runs := range rounds {
		for place, run := range runs {
			t := &timings[run.contender]
			t.Seconds, t.Places = append(t.Seconds, run.seconds), append(t.Places, place)
		}
		for i := range timings {
			timings[i].Ratios = append(timings[i].Ratios, timings[i].Seconds[round]/timings[baseline].Seconds[round])
		}
	}
	return timings
}
