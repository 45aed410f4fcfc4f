package clock

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/tracesched/tracesched/internal/clock/process"
)

// A shared machine's speed changes within a second, so two runs in a row may differ by a tenth.
// Runs that take turns meet the same machine: A runs for 10 ms while B and C are stopped, then
// B, then C, then A again, until all have ended. A run's time is the sum of its turns.

// A racer is a run that takes turns.
type racer struct {
	command *exec.Cmd
	outcome func(error) (string, error)
	ended   chan error // nil until it has started
	isOver  bool
	printed string
	spent   time.Duration
}

// inTurns runs the contenders side by side, and returns what each printed and its seconds.
func (c Clock) inTurns(ctx context.Context, contenders []Contender, round int) (printed []string, seconds []float64, err error) {
	ctx, cancel := context.WithCancel(ctx)
	var racers []*racer
	defer func() {
		cancel()
		for _, run := range racers {
			if run.ended != nil && !run.isOver {
				<-run.ended
			}
		}
	}()
	for place, contender := range contenders {
		command, err := contender.Prepare(ctx, round, place)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", contender.Name, err)
		}
		defer closeInput(command)
		racers = append(racers, &racer{command: inOwnGroup(command), outcome: process.Capture(command)})
	}
	for slices.ContainsFunc(racers, func(run *racer) bool { return !run.isOver }) {
		for place, run := range racers {
			if err := run.takeTurn(c.Turn); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", contenders[place].Name, err)
			}
		}
	}
	for _, run := range racers {
		printed, seconds = append(printed, run.printed), append(seconds, run.spent.Seconds())
	}
	return printed, seconds, nil
}

func (run *racer) takeTurn(length time.Duration) (err error) {
	if run.isOver {
		return nil
	}
	start := time.Now()
	if run.ended != nil {
		resume(run.command)
	} else {
		if _, err := onOneCore(run.command.Start); err != nil {
			return err
		}
		run.ended = make(chan error, 1)
		go func() { run.ended <- run.command.Wait() }()
	}
	select {
	case exit := <-run.ended:
		run.isOver = true
		run.printed, err = run.outcome(exit)
	case <-time.After(length):
		pause(run.command)
	}
	run.spent += time.Since(start)
	return err
}
