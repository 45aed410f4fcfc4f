package cli

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/tracesched/tracesched/internal/source/record"
)

func defineRecord(app *App, flags *flag.FlagSet) action {
	r := record.Request{Stdin: app.Stdin, Stdout: app.Stdout, Stderr: app.Stderr}
	flags.StringVar(&r.Path, "o", "", "write the recording to `FILE`, which ends in .rec")
	flags.StringVar(&r.Exe, "exe", "", "keep a process of the program with this `NAME` (default the one that did the most work)")
	flags.StringVar(&r.Readobj, "readobj", "", "read address maps with the llvm-readobj at `PATH` (default the newest that is installed)")
	return func(ctx context.Context, command []string) error {
		if r.Command = command; len(command) == 0 || !strings.EqualFold(filepath.Ext(r.Path), ".rec") {
			return usage("want -o FILE.rec, and then -- and a command")
		}
		if err := checkRecording(r.Path, command); err != nil {
			return err
		}
		outcome, err := app.record(ctx, r)
		if err != nil {
			return err
		}
		app.warn(describeRecording(outcome))
		return exitStatus(outcome.ExitStatus)
	}
}

func describeRecording(outcome *record.Outcome) string {
	kept := fmt.Sprintf("recorded %s: %d instructions in %d ranges, over %d KiB of code", outcome.Program, outcome.Instructions, outcome.Ranges, (outcome.Footprint+1023)>>10)
	if outcome.Processes > 1 {
		kept += fmt.Sprintf("; %.1f%% of the work of %d processes", 100*outcome.Share, outcome.Processes)
	}
	return kept
}

// record runs a command that gets the user's signals, so an interrupt ends the command and not the recording.
func (app *App) record(ctx context.Context, r record.Request) (*record.Outcome, error) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	r.Signals = signals
	outcome, err := record.Run(context.WithoutCancel(ctx), r)
	if outcome != nil {
		app.warn(outcome.Warnings...)
	}
	return outcome, err
}
