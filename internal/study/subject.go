package study

import (
	"context"
	"fmt"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/profile/llvm"
)

// A Subject is a file that is ready to be laid out.
type Subject struct {
	File   File
	Graphs *cfg.Program
	// Program is nil for graphs, which come with their counts instead.
	Program *interp.Program
	Binary  *llvm.Binary // nil unless the file is one
	counts  cfg.Profile

	inputs Inputs
	runs   runs
}

// Load reads and compiles a file.
func Load(f File, build Build, inputs Inputs) (*Subject, error) {
	if f.IsBinary() {
		return loadBinary(f, inputs)
	}
	if f.IsGraph() {
		graphs, counts, err := f.Graphs()
		own := &Input{Name: f.Name}
		return &Subject{File: f, Graphs: graphs, counts: counts, inputs: inputs, runs: runs{ref: own}}, err
	}
	trees, err := f.Trees(build)
	if err != nil {
		return nil, err
	}
	return Compile(f, trees, build, inputs)
}

// Compile is [Load] for trees that have been read.
func Compile(f File, trees *ir.Program, build Build, inputs Inputs) (*Subject, error) {
	program, err := interp.Compile(trees, build.Commute, build.Frame)
	if err != nil {
		return nil, err
	}
	s := &Subject{File: f, Graphs: program.CFG(), Program: program, inputs: inputs}
	// Arguments can reach a program only through a MEMORY.
	if s.runs, err = inputs.runsOf(f); err == nil && len(trees.Memories) > 0 {
		s.runs, err = inputs.addArguments(f, s.runs)
	}
	return s, err
}

// run is a run that must end with exit code 0. A failure names the input,
// and shows the end of standard error.
func (s *Subject) run(ctx context.Context, input *Input, config interp.Config, check *outputCheck) (*interp.Result, error) {
	var stderr tail
	config.Stderr = &stderr
	if check != nil {
		config.Stdout = check
	}
	result, err := s.Program.Run(ctx, config)
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("%s: the program exited with code %d", s.File.Name, result.ExitCode)
	}
	switch label := input.label(); {
	case err == nil && check != nil:
		if wrong := check.verdict(); wrong != nil {
			err = fmt.Errorf("%s: %w", s.File.Name, wrong)
		}
	case err == nil || label == report.NoInput || label == Stdin:
	case input.Name == report.NoInput:
		err = fmt.Errorf("%w\n  with %s", err, label)
	default:
		err = fmt.Errorf("%w\n  on the input %s", err, label)
	}
	return result, stderr.explain(err)
}

// measure makes the measured run, and checks its output.
func (s *Subject) measure(ctx context.Context, onSteps func([]uint32)) (*interp.Result, error) {
	if s.Program == nil {
		return &interp.Result{Profile: s.counts}, nil
	}
	config := s.runs.ref.Config(s.inputs.Limits)
	config.OnSteps = onSteps
	if s.runs.expected == nil {
		return s.run(ctx, s.runs.ref, config, nil)
	}
	check, err := newOutputCheck(s.runs.expected)
	if err != nil {
		return nil, err
	}
	return s.run(ctx, s.runs.ref, config, check)
}
