package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
)

// A program is the runner of a source program, which the interpreter runs.
type program struct {
	*Subject
	runs runs
}

// Compile is [Load] for trees that have been read.
func Compile(f File, trees *ir.Program, build setting.Build, inputs Inputs) (*Subject, error) {
	compiled, err := interp.Compile(trees, build.Commute, build.Frame)
	if err != nil {
		return nil, err
	}
	return newProgram(f, compiled, trees, inputs)
}

func newProgram(f File, compiled *interp.Program, trees *ir.Program, inputs Inputs) (*Subject, error) {
	s := &Subject{File: f, Graphs: compiled.CFG(), Steps: compiled.Steps(), Program: compiled, inputs: inputs}
	if inputs.Recordings != nil {
		return nil, fmt.Errorf("%s: a program trains on its standard input, not on the recording %s", f.Name, inputs.Recordings[0].Name)
	}
	r, err := inputs.runsOf(f)
	if err == nil && len(trees.Memories) > 0 { // they can reach a program only through a MEMORY
		r, err = inputs.addSurroundings(f, r)
	}
	if err != nil {
		return nil, err
	}
	s.runner, s.Ref, s.Listings = program{s, r}, r.ref.label(), s.listTrees()
	for _, input := range append(slices.Clip(r.train), r.ref) {
		s.Warnings = append(s.Warnings, input.warnings()...)
	}
	return s, nil
}

// run is a run that must end with exit code 0. A failure names the input,
// and shows the end of standard error.
func (p program) run(ctx context.Context, input *Input, config interp.Config, check *outputCheck) (*interp.Result, error) {
	var stderr tail
	config.Stderr = &stderr
	if check != nil {
		config.Stdout = check
	}
	outcome, err := p.Program.Run(ctx, config)
	if err == nil && outcome.ExitCode != 0 {
		err = fmt.Errorf("%s: the program exited with code %d", p.File.Name, outcome.ExitCode)
	}
	switch label := input.label(); {
	case err == nil && check != nil:
		if wrong := check.verdict(); wrong != nil {
			err = fmt.Errorf("%s: %w", p.File.Name, wrong)
		}
	case err == nil || label == result.NoInput || label == Stdin:
	case input.Name == result.NoInput:
		err = fmt.Errorf("%w\n  with %s", err, label)
	default:
		err = fmt.Errorf("%w\n  on the input %s", err, label)
	}
	return outcome, stderr.explain(err)
}

// Measure also checks the run's output.
func (p program) Measure(ctx context.Context, onSteps func([]uint32)) (_ *Measured, err error) {
	config := p.runs.ref.Config(p.inputs.Limits)
	config.OnSteps = onSteps
	var check *outputCheck
	if p.runs.expected != nil {
		if check, err = newOutputCheck(p.runs.expected); err != nil {
			return nil, err
		}
	}
	outcome, err := p.run(ctx, p.runs.ref, config, check)
	if err != nil {
		return nil, err
	}
	return &Measured{Profile: outcome.Profile, Steps: outcome.Steps, MaxStackBytes: outcome.MaxStackBytes, Stack: outcome.Stack}, nil
}

func (p program) train(ctx context.Context, on string, wantsTimeline bool) (Profiled, error) {
	inputs, err := p.trainingInputs(on)
	if err != nil {
		return Profiled{}, err
	}
	var timelines []*cfg.Timeline
	if wantsTimeline {
		timelines = append(timelines, &cfg.Timeline{Steps: p.Steps})
	}
	var profiles []cfg.Profile
	var names, warnings []string
	for _, input := range inputs {
		config := input.Config(p.inputs.Limits)
		if wantsTimeline {
			timelines[0].StartRun()
			config.OnSteps = timelines[0].Record
		}
		outcome, err := p.run(ctx, input, config, nil)
		if err != nil && outcome != nil {
			return Profiled{Profile: outcome.Profile}, err
		} else if err != nil {
			return Profiled{}, err
		}
		profiles, names, warnings = append(profiles, outcome.Profile), append(names, input.label()), append(warnings, input.warnings()...)
	}
	sum, err := merged(p.File, p.Graphs, profiles)
	return Profiled{Profile: sum, Timelines: timelines, Source: strings.Join(names, " and "), Warnings: warnings}, err
}

func (p program) trainingInputs(on string) ([]*Input, error) {
	switch on {
	case setting.OnTrain:
		return p.runs.train, nil
	case setting.OnRef:
		return []*Input{p.runs.ref}, nil
	}
	mounts, err := optionalFolder(p.File.companion(on + ".dir"))
	input, inputErr := ReadInput(p.File.companion(on + ".in"))
	if mounts != nil && isMissing(inputErr) {
		input, inputErr = &Input{Name: result.NoInput}, nil
	}
	if err = cmp.Or(err, inputErr); err != nil {
		return nil, err
	}
	if input.env, input.mounts = p.runs.train[0].env, mounts; mounts == nil || p.inputs.Mounts != nil {
		input.mounts = p.runs.train[0].mounts
	}
	args, err := optionalArguments(p.File.companion(on + ".args"))
	if args == nil || p.inputs.Args != nil {
		args = &p.runs.train[0].args
	}
	return []*Input{input.with(*args)}, err
}
