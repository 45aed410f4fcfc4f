//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

var schedulers = []string{"source", "greedy", "static", "ph", "hot", "loop", "exttsp", "optimal"}

// A program holds all that is measured on one member of the suite.
type program struct {
	name                                    string
	moduleBytes                             int64
	run, wazero, compare, cachegrind, ready job
}

func newProgram(tools, dir, name string) (*program, error) {
	module, native := filepath.Join(dir, name+".wasm"), filepath.Join(dir, "native", name)
	info, err := os.Stat(module)
	if err != nil {
		return nil, err
	}
	stem := filepath.Join(dir, "inputs", name+".ref")
	input, err := os.ReadFile(stem + ".in")
	if err != nil {
		return nil, err
	}
	want, err := os.ReadFile(stem + ".out")
	if err != nil {
		return nil, err
	}
	onRef := func(times int, args ...string) job {
		return job{args: args, times: times, input: input, wantOutput: want}
	}
	experiment := filepath.Join(tools, "experiment")
	return &program{
		name: name, moduleBytes: info.Size(),
		run:    onRef(1, experiment, "run", module),
		wazero: onRef(1, filepath.Join(tools, "wazero"), module),
		// The experiment finds both inputs, and checks the output, by itself.
		compare: job{times: 1, args: []string{experiment, "-sched=" + strings.Join(schedulers, ","), "-icache=32K:8:64", module}},
		// Cachegrind cannot simulate I1 without the data caches; all else is off.
		cachegrind: onRef(len(schedulers), "valgrind", "--tool=cachegrind", "--cache-sim=yes", "--branch-sim=no",
			"--I1=32768,8,64", "--vgdb=no", "--cachegrind-out-file="+os.DevNull, native),
		// A run that stops at its first step has done all the work of getting ready.
		ready: job{times: 1, args: []string{experiment, "run", "-max-steps=1", module}, wantError: "-max-steps"},
	}, nil
}

// A job is a command that is run some times in a row, with its best result so far.
type job struct {
	args       []string
	times      int
	input      []byte
	wantOutput []byte // unchecked if nil
	wantError  string // if set, the command must fail and say this

	best      time.Duration
	peakBytes int64 // the largest resident set of any run
}

func (j *job) measure() error {
	start := time.Now()
	for range j.times {
		if err := j.runOnce(); err != nil {
			return fmt.Errorf("%s: %w", strings.Join(j.args, " "), err)
		}
	}
	if took := time.Since(start); j.best == 0 || took < j.best {
		j.best = took
	}
	return nil
}

// runOnce refuses a wrong run, whose time would mean nothing.
func (j *job) runOnce() error {
	var stdout, stderr bytes.Buffer
	command := exec.Command(j.args[0], j.args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(j.input), &stdout, &stderr
	err := command.Run()
	switch {
	case j.wantError == "" && err != nil:
		return fmt.Errorf("%w\n%s", err, &stderr)
	case j.wantError != "" && (err == nil || !strings.Contains(stderr.String(), j.wantError)):
		return fmt.Errorf("want an error about %s, got %q", j.wantError, &stderr)
	case j.wantOutput != nil && !bytes.Equal(stdout.Bytes(), j.wantOutput):
		return fmt.Errorf("the output is not that of its .ref.out")
	}
	kibibytes := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	j.peakBytes = max(j.peakBytes, int64(kibibytes)<<10)
	return nil
}
