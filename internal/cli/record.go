package cli

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tracesched/tracesched/internal/record"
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
		outcome, err := record.Run(ctx, r)
		if err != nil {
			return err
		}
		app.warn(outcome.Warnings...)
		kept := fmt.Sprintf("recorded %s: %d instructions in %d ranges, over %d KiB of code", outcome.Program, outcome.Instructions, outcome.Ranges, (outcome.Footprint+1023)>>10)
		if outcome.Processes > 1 {
			kept += fmt.Sprintf("; %.1f%% of the work of %d processes", 100*outcome.Share, outcome.Processes)
		}
		app.warn(kept)
		return exitStatus(outcome.ExitStatus)
	}
}
