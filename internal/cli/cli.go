// Package cli is the experiment command.
package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"time"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/clock/standin"
	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/sched"
)

// Exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// An App is the command with its schedulers and its streams.
type App struct {
	Schedulers     []sched.Scheduler
	Models         []cost.Model
	Methods        source.Methods
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	args    []string
	catalog request.Catalog
	columns result.Schema
}

var usage = request.Usage

// An exitStatus ends the command with nothing more to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// A form is one of the command's forms.
type form struct {
	name, synopsis, about string
	// define adds the form's flags, and returns what runs once they are parsed.
	define func(app *App, flags *flag.FlagSet) action
}

type action func(ctx context.Context, files []string) error

func forms() []form {
	return []form{
		{"", "[flags] FILE...", "compare schedulers on programs and profiles", defineCompare},
		{"run", "run [flags] FILE", "run one program on standard input", defineRun},
		{"dump", "dump [flags] FILE", "print a stage of one program", defineDump},
		{"profile", "profile [flags] FILE", "print one program's weighted graphs as .jsonl, or its counts for BOLT", defineProfile},
		{"export", "export [flags] BINARY|F.rec", "write a scheduler's layout of a native binary, for clang and lld", defineExport},
		{"record", "record -o F.rec -- COMMAND", "record any Linux program under valgrind, as a benchmark", defineRecord},
		{"optimize", "optimize -o FILE -- COMMAND", "make an installed program faster, with no rebuild", defineOptimize},
		{"native", "native -out=FOLDER [flags]", "time layouts of any program on this processor, beside BOLT's", defineNative},
		{"cpu", "cpu NAME", "print a processor's file, to copy and change", defineCPU},
		{"calibrate", "calibrate [flags] RESULTS.csv...", "fit a processor's costs to timed builds, for -cpu=host", defineCalibrate},
		{"report", "report [flags] RESULTS.csv...", "merge saved results into tables and figures", defineReport},
		{"help", "help [TOPIC]", "explain a form, or one of the topics below", defineHelp},
	}
}

// Run runs the command on its arguments, and returns the exit status.
func (app *App) Run(ctx context.Context, args []string) int {
	if len(args) > 1 && args[0] == standin.HelperWord {
		if err := standin.Help(args[1:]); err != nil {
			app.warn(err.Error())
			return exitFailed
		}
		return 0
	}
	app.args = args
	chosen := forms()[0]
	for _, f := range forms()[1:] {
		if len(args) > 0 && args[0] == f.name {
			chosen, args = f, args[1:]
			break
		}
	}
	err := app.runForm(ctx, chosen, args)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	if ctx.Err() != nil {
		app.warn("interrupted")
		return exitInterrupted
	}
	app.warn(err.Error())
	if _, ok := errors.AsType[request.UsageError](err); ok {
		fmt.Fprintln(app.Stderr, "See: experiment help", cmp.Or(chosen.name, compareTopic))
		return exitUsage
	}
	return exitFailed
}

func (app *App) runForm(ctx context.Context, f form, args []string) (err error) {
	if app.catalog, err = request.NewCatalog(app.Schedulers); err != nil {
		return err
	}
	if app.columns, err = result.WithModels(app.Models); err != nil {
		return err
	}
	flags := flag.NewFlagSet(f.name, flag.ContinueOnError)
	run := f.define(app, flags)
	files, err := parseAnywhere(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		return app.help(f.name)
	} else if err != nil {
		return request.UsageError{Err: err}
	}
	if f.name == "record" || f.name == "optimize" { // an interrupt may be meant for the recorded command
		return run(ctx, files)
	}
	return interruptible(ctx, func() error { return run(ctx, files) })
}

// interruptible returns soon after an interrupt, since neither a scheduler nor a read of
// the terminal can be cancelled. The work gets a moment to finish what it is writing.
func interruptible(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(500 * time.Millisecond):
		return ctx.Err()
	}
}

func (app *App) warn(messages ...string) {
	for _, message := range messages {
		fmt.Fprintln(app.Stderr, "experiment:", message)
	}
}

// output writes to standard output, or makes a file whole or not at all.
func (app *App) output(ctx context.Context, path string, write func(io.Writer) error) error {
	var all bytes.Buffer
	if err := write(&all); err != nil {
		return err
	}
	return app.outputBytes(ctx, path, all.Bytes())
}

func (app *App) outputBytes(ctx context.Context, path string, data []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if path == "" || path == "-" {
		_, err := app.Stdout.Write(data)
		return err
	}
	return atomicfile.Write(path, data)
}

// counted writes a number of things whose plural ends in s.
func counted(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
