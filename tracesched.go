// Package tracesched is a framework for experiments in profile-guided trace
// scheduling: choosing the order of basic blocks.
//
// A program that hands its own schedulers to [Main] is the whole experiment
// command, with those schedulers in it:
//
//	func main() { tracesched.Main(append(sched.Builtin(), mine)...) }
//
// Package sched says what a scheduler is, and package cfg what it sees.
package tracesched

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/sched"
)

// Main runs the experiment command with the given schedulers, on the process's
// arguments, and exits.
func Main(schedulers ...sched.Scheduler) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	app := cli.App{Schedulers: schedulers, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	status := app.Run(ctx, os.Args[1:])
	stop()
	os.Exit(status)
}
