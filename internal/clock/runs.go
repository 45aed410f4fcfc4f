package clock

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os/exec"
	"slices"
	"time"

	"github.com/tracesched/tracesched/internal/clock/process"
	"github.com/tracesched/tracesched/internal/clock/standin"
)

// A shared machine's speed changes within a second, so two runs in a row may differ by a tenth.
// Runs that take turns meet the same machine: A runs for 10 ms while B and C are stopped, then
// B, then C, then A again, until all have ended. A run's time is the sum of its turns.

// A Command is one run, made with a context. The clock closes its Stdin.
type Command struct {
	*exec.Cmd
	StandIns standin.Files // may be nil
}

// A racer is a run under way.
type racer struct {
	Command
	outcome func(error) (string, error)
	ended   chan error // nil until it has started
	isOver  bool
	printed string
	spent   time.Duration
}

const wholeRun = time.Duration(math.MaxInt64)

func newRacer(command Command) *racer {
	if inOwnGroup(command.Cmd); command.StandIns != nil {
		command.StandIns.Apply(command.Cmd, true)
	}
	return &racer{Command: command, outcome: process.Capture(command.Cmd)}
}

// Run runs a command once, on the core that is used for timing.
func Run(command Command) (printed string, err error) {
	run := newRacer(command)
	defer run.close()
	err = run.takeTurn(wholeRun)
	return run.printed, err
}

// race returns the ended runs of some contenders, which have the places from first on.
func (c Clock) race(ctx context.Context, contenders []Contender, round, first int) (racers []*racer, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for _, run := range racers {
			run.close()
		}
	}()
	for i, contender := range contenders {
		command, err := contender.Prepare(ctx, round, first+i)
		if err != nil {
			return racers, &Failure{contender.Name, err}
		}
		racers = append(racers, newRacer(command))
	}
	for slices.ContainsFunc(racers, func(run *racer) bool { return !run.isOver }) {
		for i, run := range racers {
			if err := run.takeTurn(cmp.Or(c.Turn, wholeRun)); err != nil {
				return racers, &Failure{contenders[i].Name, err}
			}
		}
	}
	return racers, nil
}

// start may leave the run paused.
func (run *racer) start() (began time.Time, _ error) {
	began = time.Now()
	if err := onOneCore(run.Start); err != nil {
		return began, err
	}
	if run.StandIns != nil { // putting those in place is not timed
		standin.AwaitPause(run.Cmd)
		began = time.Now()
	}
	run.ended = make(chan error, 1)
	go func() { run.ended <- run.Wait() }()
	return began, nil
}

// await returns once the run is over, or after some time.
func (run *racer) await(length time.Duration) (err error) {
	resume(run.Cmd)
	select {
	case exit := <-run.ended:
		run.isOver = true
		run.printed, err = run.outcome(exit)
	case <-time.After(length):
	}
	return err
}

func (run *racer) takeTurn(length time.Duration) (err error) {
	if run.isOver {
		return nil
	}
	began := time.Now()
	if run.ended == nil {
		if began, err = run.start(); err != nil {
			return err
		}
	}
	if err = run.await(length); !run.isOver {
		pause(run.Cmd)
	}
	run.spent += time.Since(began)
	return err
}

// close waits for a run whose context has been cancelled.
func (run *racer) close() {
	if run.ended != nil && !run.isOver {
		<-run.ended
	}
	if input, ok := run.Stdin.(io.Closer); ok {
		input.Close()
	}
}

// checkComputes refuses turns for a program that mostly waits, since it goes on waiting while it is stopped.
// It looks at one run again and again. Its processor time would not do, since a busy machine lowers that share too.
func checkComputes(ctx context.Context, contender Contender, round int) error {
	command, err := contender.Prepare(ctx, round, 0)
	if err != nil {
		return err
	}
	run := newRacer(command)
	defer run.close()
	const interval, fewLooks = 2 * time.Millisecond, 3
	looks, waits := 0, 0
	for _, err = run.start(); err == nil && !run.isOver; looks++ {
		if err = run.await(interval); !run.isOver && isWaiting(run.Cmd) {
			waits++
		}
	}
	if err == nil && waits > max(looks/2, fewLooks) {
		return ErrWaits
	}
	return err
}

// ErrWaits is the fault of turns for a program that mostly sleeps, or waits for a disk or a network.
var ErrWaits = errors.New("the program mostly waits, and would go on waiting between its turns, so leave -turn out")
