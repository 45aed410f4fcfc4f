package cli

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/sched"
)

// The stages of a program.
const (
	stageTree   = "tree"
	stageLinear = "linear"
	stageBlocks = "blocks"
	stageTraces = "traces"
	stageFrames = "frames"
)

// stageFlags choose a stage, and the scheduler for the traces.
type stageFlags struct{ stage, sched *string }

func defineStage(flags *flag.FlagSet, stages []string, byDefault string) stageFlags {
	return stageFlags{
		choiceFlag(flags, "stage", stages, "the stage (default "+byDefault+", or traces with -sched)"),
		flags.String("sched", "", "the `SCHEDULER` that makes the traces (default greedy)"),
	}
}

func (f stageFlags) resolve(app *App, byDefault string) (stage string, spec sched.Spec, err error) {
	if *f.sched != "" {
		byDefault = stageTraces
	}
	spec, err = app.catalog.ParseSpec("sched", cmp.Or(*f.sched, "greedy"))
	return cmp.Or(*f.stage, byDefault), spec, err
}

func defineRun(app *App, flags *flag.FlagSet) action {
	common := defineSingle(flags)
	stages := defineStage(flags, []string{stageTree, stageLinear, stageBlocks, stageTraces}, stageBlocks)
	stackAt := defineStackAt(flags)
	return func(ctx context.Context, names []string) error {
		stage, spec, err := stages.resolve(app, stageBlocks)
		if err != nil {
			return err
		}
		if stackAt.entry > 0 && stage != stageBlocks {
			return usage("-stack-at runs the blocks, and takes no other -stage and no -sched")
		}
		s, err := common.resolve(ctx, app, names)
		if err != nil {
			return err
		}
		if stackAt.entry > 0 {
			return s.drawStack(ctx, *stackAt)
		}
		code, err := s.run(ctx, stage, spec)
		if err != nil {
			return err
		}
		if status := uint8(code); status != 0 || code == 0 {
			return exitStatus(status)
		}
		return exitStatus(exitFailed) // a code of 256 must not pass for success
	}
}

func (s *single) config() interp.Config {
	config := interp.Config{
		Stdin: s.app.Stdin, Stdout: s.app.Stdout, Stderr: s.app.Stderr, SkipCounts: true,
		Env: s.inputs.Env, Folders: source.Folders(s.inputs.Mounts),
		MaxSteps: s.inputs.Limits.MaxSteps, MaxMemory: s.inputs.Limits.MaxMemory,
	}
	if s.inputs.Ref != nil {
		config.Stdin = bytes.NewReader(s.inputs.Ref.Stdin)
	}
	if s.inputs.Args != nil {
		config.Args = *s.inputs.Args
	}
	if file, isFile := config.Stdin.(*os.File); isFile {
		config.Interactive = term.IsTerminal(int(file.Fd()))
	}
	return config
}

func (s *single) run(ctx context.Context, stage string, spec sched.Spec) (exitCode int64, err error) {
	config := s.config()
	training := stage == stageTraces && spec.NeedsTraining()
	if training && s.trainsOnStdin() {
		// Standard input serves for both runs. It is read only as far as the program asks.
		var seen bytes.Buffer
		s.inputs.Train = []*source.Input{{Name: source.Stdin, Stream: io.TeeReader(config.Stdin, &seen)}}
		config.Stdin = io.MultiReader(&seen, config.Stdin)
	}
	var trees *ir.Program
	var loaded *source.Subject
	if stage != stageTree && s.file.Traits().Has(setting.Compiled) {
		loaded, err = source.Load(ctx, s.file, s.Values, s.inputs)
	} else if trees, err = s.file.Trees(s.Build); err == nil {
		loaded, err = source.Compile(s.file, trees, s.Build, s.inputs)
	}
	if err != nil {
		return 0, err
	}
	program := loaded.Program
	switch stage {
	case stageBlocks:
		result, err := program.Run(ctx, config)
		if err != nil {
			return 0, err
		}
		return result.ExitCode, nil
	case stageLinear:
		trees = program.Linear()
	case stageTraces:
		if trees, err = s.traces(ctx, loaded, spec); err != nil {
			return 0, err
		}
	}
	return program.Evaluate(ctx, trees, config)
}

func (s *single) traces(ctx context.Context, loaded *source.Subject, spec sched.Spec) (_ *ir.Program, err error) {
	var train source.Profiled
	if spec.NeedsTraining() {
		if train, err = s.train(ctx, loaded, spec); err != nil {
			return nil, err
		}
	}
	laid, err := loaded.Layout(spec, train, s.Values)
	if err != nil {
		return nil, err
	}
	return loaded.Program.TracesOf(laid.Graphs, laid.Layout, spec.Training(laid.Profile)), nil
}
