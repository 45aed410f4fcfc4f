// Package record runs a command under valgrind, and writes a recording of one of its processes.
//
// A small tool, tool/recorder.c, is built on first use. Under it each process
// streams the exits that it takes. Each stream is numbered and compressed as it
// comes, and that of the chosen process is then joined with its objects' code.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tracesched/tracesched/internal/clock/standin"
	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// A Request says what to record.
type Request struct {
	Command        []string
	Dir            string   // to run in; by default the current one
	Env            []string // beside the current environment
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Signals are passed on to the command, which ends in its own way. Cancelling the context kills it instead.
	Signals <-chan os.Signal

	StandIns standin.Files // if set, the command runs with these in place

	Exe     string // keep a process of this program; by default any
	Readobj string // for address maps, or "" to look on PATH
	SkipMap bool
	Path    string // of the recording; a run that fails does not replace one
}

// An Outcome tells of a recording that was written.
type Outcome struct {
	ExitStatus           int // the command's, as a shell gives it
	Program              string
	Processes            int
	Ranges, Instructions int64
	Footprint            int     // bytes
	Share                float64 // of all processes' instructions
	Warnings             []string
	Files                []File // with code that ran, the busiest first
}

// A File is an executable or a library, with its share of the process's instructions.
type File struct {
	Path  string
	Share float64
}

// stragglerWait is how long processes that outlive the command may still run.
const stragglerWait = 10 * time.Second

// Run records the process that executed the most instructions.
func Run(ctx context.Context, r Request) (*Outcome, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil, errors.New("recording needs Linux on x86-64; a recording can be replayed anywhere")
	}
	valgrind, err := findValgrind()
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(r.Command[0]); err != nil && r.Dir == "" {
		return nil, fmt.Errorf("%s: %w", r.Command[0], errors.Unwrap(err))
	}
	scratch, err := os.MkdirTemp("", "tracesched")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	tool, err := valgrind.tool(ctx, scratch)
	if err != nil {
		return nil, err
	}
	l, err := listen(scratch, r)
	if err != nil {
		return nil, err
	}
	family := family{"--recorder=" + scratch}
	options := []string{
		"--tool=" + toolName, family.option, "--command-line-only=yes", "-q", "--trace-children=yes", "--vgdb=no", "--max-threads=2000",
		"--smc-check=all", fmt.Sprint("--main-stacksize=", stackLimit()), "--",
	}
	command := exec.CommandContext(ctx, valgrind.command, append(options, r.Command...)...)
	command.Dir, command.Env = r.Dir, slices.Concat(os.Environ(), r.Env, []string{"VALGRIND_LIB=" + tool})
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = r.Stdin, r.Stdout, r.Stderr, stragglerWait
	command.Cancel = func() error { return family.signal(os.Kill) }
	if r.StandIns != nil {
		r.StandIns.Apply(command, false)
	}
	stopRelay := family.relay(r.Signals)
	runErr := command.Run()
	kept, outcome, err := l.finish(ctx)
	wasSignalled := stopRelay()
	if wasSignalled || ctx.Err() != nil {
		_ = family.signal(os.Kill) // they may all have ended
	}
	if kept != nil {
		defer kept.release()
	}
	switch {
	case command.ProcessState == nil:
		return nil, runErr
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(l.starts) == 0:
		return nil, cannotStart(r.Command[0])
	case err != nil:
		return nil, err
	}
	ending := endingOf(command.ProcessState, kept)
	if outcome.ExitStatus = ending.Status; ending.IsCut {
		outcome.Warnings = append(outcome.Warnings, kept.names()[0]+" was killed outright, or outlived the command, so the end of its run is missing")
	}
	if _, err := os.Stat(r.Path); err == nil && (ending.Fault() != "" || ending.Status != 0 && !wasSignalled) {
		return outcome, fmt.Errorf("the run %s, so %s stays as it is: to keep such a run, remove that file first", ending, r.Path)
	}
	return outcome, r.write(ctx, kept, ending, outcome)
}

func endingOf(command *os.ProcessState, kept *process) recording.Ending {
	ending := recording.Ending{Status: command.ExitCode(), Signal: kept.signal, IsCut: !kept.isWhole}
	if status := command.Sys().(syscall.WaitStatus); status.Signaled() {
		ending.Status, ending.Signal = 128+int(status.Signal()), cmp.Or(ending.Signal, int(status.Signal()))
	}
	return ending
}

func cannotStart(program string) error {
	return fmt.Errorf("valgrind cannot start %s, and says why above: it runs only x86-64 programs that are not setuid", program)
}

func (r Request) write(ctx context.Context, p *process, ending recording.Ending, outcome *Outcome) error {
	header := p.describe(ctx, r)
	header.Ending, outcome.Files = ending, header.shares()
	outcome.Program, outcome.Warnings = header.Objects[0].Name, append(outcome.Warnings, header.warnings...)
	outcome.Ranges, outcome.Instructions = header.Totals()
	outcome.Footprint = header.Footprint()
	draft, err := atomicfile.CreatePrivate(r.Path) // the order of branches can give the input away
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := cmp.Or(header.Write(draft, p.stream), ctx.Err()); err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	return draft.Commit()
}

// isNamed reports whether the process is of a program, by the name that started it or that of its file.
func (p *process) isNamed(exe string) bool {
	return exe == "" || slices.Contains(p.names(), filepath.Base(exe))
}

func (p *process) names() []string {
	names := []string{filepath.Base(p.started)}
	if main := p.executable(); main != nil {
		names = append(names, filepath.Base(main.path))
	}
	return slices.Compact(names)
}

func noProcess(exe string, seen []string) error {
	if exe == "" || seen == nil {
		return errors.New("no process ran under valgrind")
	}
	slices.Sort(seen)
	return fmt.Errorf("-exe=%s: no such process ran; there were %s", exe, strings.Join(slices.Compact(seen), ", "))
}
