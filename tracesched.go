// Package tracesched is a framework for experiments in profile-guided trace
// scheduling: choosing the order of basic blocks.
//
// A program that hands its own schedulers to [Main] is the whole experiment
// command, with those schedulers in it:
//
//	func main() { tracesched.Main(append(sched.Builtin(), mine)...) }
//
// A [Command] takes one's own metrics too. [Run] does the same work for a Go
// program, such as a benchmark, and returns the numbers.
//
// Package sched says what a scheduler is, package cfg what it sees, and package
// cost what a model is.
package tracesched

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/cli"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/profile/infer"
	"github.com/tracesched/tracesched/profile/stale"
	"github.com/tracesched/tracesched/sched"
)

// Main runs the experiment command with the given schedulers, on the process's
// arguments, and exits.
func Main(schedulers ...sched.Scheduler) { Command{Schedulers: schedulers}.Main() }

// A Command is the experiment command with a choice of schedulers, and with models beside the built-in ones.
type Command struct {
	Schedulers []sched.Scheduler
	Models     []cost.Model
	// These are for -infer and -match, beside the built-in ones.
	Inferences []infer.Inference
	Matchers   []stale.Matcher
}

// Main runs the command on the process's arguments, and exits.
func (c Command) Main() {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	app := cli.App{Schedulers: c.Schedulers, Models: c.Models, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	app.Methods = source.Methods{Inferences: c.Inferences, Matchers: c.Matchers}
	status := app.Run(ctx, os.Args[1:])
	stop()
	os.Exit(status)
}
