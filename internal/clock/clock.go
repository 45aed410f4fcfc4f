// Package clock times any set of executables against one of them.
//
// A round runs every contender once, on one core, in a shuffled order, so that a busy spell falls on
// all alike. The runs go in a row, or in turns (turns.go). Each contender's change and its interval
// are fitted to pairs of runs that met the same machine (changes.go).
package clock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"time"

	"github.com/tracesched/tracesched/internal/clock/process"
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
const leastRounds, roundsPerLook = 30, 10

// A Contender is one executable to time.
type Contender struct {
	Name string
	// Prepare is not timed. It returns the command, made with ctx, for one place in one round, both counted
	// from 0. Under turns all places are prepared before any runs. The clock closes the command's Stdin.
	Prepare func(ctx context.Context, round, place int) (*exec.Cmd, error)
}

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
			_, err = c.runRound(ctx, race, round, order)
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
	runAll := inARow
	if c.Turn > 0 {
		runAll = c.inTurns
	}
	printed, seconds, err := runAll(ctx, shuffled, round)
	if err != nil {
		return nil, err
	}
	for place, i := range order {
		if printed[place] != race.Output {
			return nil, fmt.Errorf("%s: %w", shuffled[place].Name, ErrOutputDiffers)
		}
		runs = append(runs, timedRun{i, seconds[place]})
	}
	return runs, nil
}

func inARow(ctx context.Context, contenders []Contender, round int) (printed []string, seconds []float64, _ error) {
	printed, seconds = make([]string, len(contenders)), make([]float64, len(contenders))
	for place, contender := range contenders {
		command, err := contender.Prepare(ctx, round, place)
		if err == nil {
			printed[place], seconds[place], err = Run(command)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", contender.Name, err)
		}
	}
	return printed, seconds, nil
}

// Run runs a command once, on the core that is used for timing, and closes its Stdin.
func Run(command *exec.Cmd) (printed string, seconds float64, err error) {
	defer closeInput(command)
	seconds, err = onOneCore(func() (err error) {
		printed, err = process.Run(command)
		return err
	})
	return printed, seconds, err
}

func closeInput(command *exec.Cmd) {
	if input, ok := command.Stdin.(io.Closer); ok {
		input.Close()
	}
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
