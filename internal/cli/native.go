package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tracesched/tracesched/internal/native"
	"github.com/tracesched/tracesched/internal/optimize"
	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

const (
	defaultRounds    = 30
	defaultPrecision = 0.5
	defaultMaxRounds = 400
)

// nativeFlags are those of the native round.
type nativeFlags struct {
	app *App
	native.Options
	program     native.Program
	specText    *string // nil unless it is given
	suite       bool
	trainStdins []string
	trainArgs   [][]string
	isAuto      bool
	maxRounds   int
	outputs     *outputFlags
}

func defineNative(app *App, flags *flag.FlagSet) action {
	f := &nativeFlags{app: app, outputs: defineOutputs(flags)}
	f.Models, f.Log, f.Clock.MaxRounds = app.Models, func(message string) { app.warn(message) }, defaultRounds
	p := &f.program
	flags.StringVar(&f.Out, "out", "", "the `FOLDER` for the builds and their recordings: new, empty or an earlier round's (required)")
	flags.StringVar(&f.Clang, "clang", "", "the `COMPILER` for a build, of C and C++ alike (default clang-22, or else clang-19 or clang)")
	flags.StringVar(&p.Build, "build", "", "the shell `COMMAND` that builds the program with $CC and $CXX (default none: -exe is installed)")
	flags.StringVar(&p.Exe, "exe", "", "the `PROGRAM` to run: an installed one, or the executable that -build makes")
	flags.StringVar(&p.Before, "before", "", "a shell `COMMAND` to run before each run, untimed; $INPUT is train or ref")
	flags.BoolVar(&f.suite, "suite", false, "take the named programs of bench/real, or all")
	listFlag(flags, "train", "`FILE` is standard input for a training run; give the flag again for another run", func(text string) error {
		f.trainStdins = append(f.trainStdins, text)
		return nil
	})
	listFlag(flags, "train-args", "the `ARGUMENTS` of a training run, quoted as in a shell; give the flag again for another run", func(text string) error {
		args, err := source.ParseArguments(text)
		if err == nil {
			f.trainArgs = append(f.trainArgs, *args)
		}
		return err
	})
	p.Ref.Name = "ref"
	flags.StringVar(&p.Ref.Stdin, "ref", "", "`FILE` is standard input for the ref run")
	flags.Func("ref-args", "the `ARGUMENTS` of the ref run, quoted as in a shell", func(text string) error {
		args, err := source.ParseArguments(text)
		if err == nil {
			p.Ref.Args = *args
		}
		return err
	})
	flags.Func("sched", "the `SCHEDULERS` whose layouts are timed"+defaultLayouts, func(text string) error {
		f.specText = &text
		return nil
	})
	flags.StringVar(&f.Objects, "objects", "", "lay out the files with these `PATTERNS`, such as main,libLLVM* (default what -build makes, or the busiest other than the C library)")
	rivals := strings.Join(append(native.BoltRivals(), native.ClangExtTSP), ", ")
	flags.Func("rivals", "other `BUILDS`: "+rivals+", or bolt+OPTION=VALUE (default bolt and clang-exttsp, where they suit)", func(text string) error {
		f.Rivals = append([]string{}, strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })...)
		return nil
	})
	flags.StringVar(&f.Baseline, "baseline", "", "the `BUILD` that times are paired with, and percentages are against (default installed, or with a build clang-pgo)")
	flags.Func("rounds", fmt.Sprintf("time each build `N|auto` times; 0 for not at all, auto until -precision (default %d)", defaultRounds), func(text string) (err error) {
		if f.isAuto = text == "auto"; !f.isAuto {
			f.Clock.MaxRounds, err = setting.Between(0, 1_000_000)(text)
		}
		return err
	})
	f.Clock.Precision = defaultPrecision
	flags.Func("precision", fmt.Sprintf("-rounds=auto ends when every 95%% interval is within ±`POINTS` (default %g)", defaultPrecision), func(text string) (err error) {
		if f.Clock.Precision, err = strconv.ParseFloat(text, 64); err != nil || !(f.Clock.Precision > 0) {
			return errors.New("want a number above 0")
		}
		return nil
	})
	flags.IntVar(&f.maxRounds, "max-rounds", defaultMaxRounds, "-rounds=auto gives up after `N`")
	flags.DurationVar(&f.Clock.Turn, "turn", 0, "on a noisy machine, run a round's builds side by side, in turns of `DURATION`, such as 10ms")
	flags.BoolVar(&f.MeasureTraining, "measure-train", false, "also measure every build on the training input")
	flags.BoolVar(&f.Resume, "resume", false, "keep the finished steps in -out that still hold, and the timed runs of an unfinished round")
	flags.BoolVar(&f.Retime, "retime", false, "as -resume, but keep no timed run")
	for _, s := range setting.Table {
		if s.Stage == setting.Measuring || s.Column == result.Seed {
			flags.Var(settingFlag{s, &f.Sweep}, s.Flag(), s.Usage)
		}
	}
	flags.Lookup(result.CPU.Name).Usage += "; layouts aim at the first, or else at host"
	return f.run
}

// trainings pairs each -train with its -train-args. One that is given once serves every run.
func (f *nativeFlags) trainings() []native.Input {
	runs := make([]native.Input, max(1, len(f.trainStdins), len(f.trainArgs)))
	for i := range runs {
		runs[i] = native.Input{Name: "train", Index: i}
		if len(f.trainStdins) > 0 {
			runs[i].Stdin = f.trainStdins[i%len(f.trainStdins)]
		}
		if len(f.trainArgs) > 0 {
			runs[i].Args = f.trainArgs[i%len(f.trainArgs)]
		}
	}
	return runs
}

func (f *nativeFlags) check(operands []string) error {
	p := &f.program
	hasTrain, hasRef := p.Train[0].Stdin != "" || p.Train[0].Args != nil, p.Ref.Stdin != "" || p.Ref.Args != nil
	switch {
	case f.Out == "":
		return usage("name a folder with -out")
	case f.Sweep.Count(setting.Learning, 0) > 1:
		return usage("-seed takes one value here")
	case f.Retime && f.Clock.MaxRounds == 0:
		return usage("-rounds is 0; want at least 1")
	case min(len(f.trainStdins), len(f.trainArgs)) > 1 && len(f.trainStdins) != len(f.trainArgs):
		return usage("give -train and -train-args equally often, or one of them once")
	case f.maxRounds < 1:
		return usage("-max-rounds: want at least 1")
	case f.Clock.Turn != 0 && f.Clock.Turn < time.Millisecond:
		return usage("-turn is too short; want at least 1ms")
	case f.suite && (hasTrain || hasRef || p.Build+p.Exe+p.Before != ""):
		return usage("the suite has its own builds and inputs")
	case f.suite:
	case (p.Exe == "") == (len(operands) == 0) || p.Build != "" && p.Exe == "":
		return usage("give -exe, with or without -build; or the sources; or -suite")
	case (!hasTrain || !hasRef) && p.Before == "":
		return usage("give -train or -train-args, and -ref or -ref-args")
	}
	for _, in := range p.Inputs() {
		if _, err := os.Stat(in.Stdin); err != nil && in.Stdin != "" && p.Before == "" {
			return fmt.Errorf("-%s: %w", in.Name, err)
		}
	}
	return nil
}

func (f *nativeFlags) programs(ctx context.Context, operands []string) ([]native.Program, error) {
	p := f.program
	switch {
	case f.suite:
		return native.FromSuite(ctx, f.Out, operands)
	case p.Exe == "":
		p = p.FromSources(f.Out, operands)
	default:
		p.Name = filepath.Base(p.Exe)
	}
	return []native.Program{p}, nil
}

func (f *nativeFlags) specs() ([]sched.Spec, error) {
	switch {
	case f.specText == nil:
		return f.app.catalog.ParseSpecs(optimize.DefaultLayout(f.Sweep))
	case strings.TrimSpace(*f.specText) == "":
		return nil, nil
	}
	return f.app.catalog.ParseSpecs(*f.specText)
}

func (f *nativeFlags) run(ctx context.Context, operands []string) (err error) {
	f.program.Train = f.trainings()
	_, aimErr := optimize.Aimed(f.Sweep) // the rows get a processor only if one is named
	if err := cmp.Or(f.check(operands), aimErr); err != nil {
		return err
	}
	if f.Resume = f.Resume || f.Retime; f.isAuto {
		f.Clock.MaxRounds = f.maxRounds
	} else {
		f.Clock.Precision = 0
	}
	var specErr, outErr error
	f.Specs, specErr = f.specs()
	f.Out, outErr = filepath.Abs(f.Out)
	f.Out = overwrite.Resolved(f.Out) // the recorder names files without links
	programs, err := f.programs(ctx, operands)
	if err != nil {
		return err
	}
	f.Baseline = cmp.Or(f.Baseline, programs[0].First())
	view, viewErr := f.outputs.view(f.app.columns, f.Baseline)
	ledger := f.outputs.ledger()
	var inputs []source.File
	for _, in := range f.program.Inputs() {
		if in.Stdin != "" {
			inputs = append(inputs, source.File{Name: in.Stdin, Ledger: ledger})
		}
	}
	inputs = append(inputs, request.ProcessorFiles(ledger, &f.Sweep, f.Specs...)...)
	if err := cmp.Or(specErr, outErr, viewErr); err != nil {
		return err
	}
	if err := f.checkOutputs(programs, inputs); err != nil {
		return err
	}
	outcome, err := native.Run(ctx, programs, f.Options)
	if err != nil && outcome.Timings != nil {
		if err := outcome.WriteDetails(f.Out); err != nil {
			return err
		}
		f.app.warn("the timed runs so far are in " + filepath.Join(f.Out, "runs.csv") + ", and -resume goes on from them")
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(outcome.WriteDetails(f.Out), f.outputs.write(ctx, f.app, outcome.Results, view, nil, inputs)); err != nil {
		return err
	}
	if f.app.warn(outcome.Findings...); outcome.Timings != nil {
		err = native.FinishTiming(f.Out)
	}
	if err == nil && outcome.LayoutFailed {
		return exitStatus(exitFailed)
	}
	return err
}

func (f *nativeFlags) checkOutputs(programs []native.Program, inputs []source.File) error {
	if err := native.Claim(f.Out); err != nil {
		return usage("-out: " + err.Error())
	}
	for _, p := range programs {
		for _, name := range p.Files() {
			inputs = append(slices.Clip(inputs), source.File{Name: name})
		}
	}
	var details []string
	for _, name := range native.DetailFiles {
		details = append(details, filepath.Join(f.Out, name))
	}
	return f.outputs.check(inputs, details...)
}
