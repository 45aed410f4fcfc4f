package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/bytesize"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir/frame"
)

// buildFlags are the choices that turn a source file into blocks.
type buildFlags struct {
	commute       *list[canon.Commute]
	nonlocal      *list[frame.Nonlocal]
	argRegs, regs *list[int64]
	leafFrames    *list[bool]
	saves         *list[frame.Saves]
}

func defineBuild(flags *flag.FlagSet) buildFlags {
	byDefault, registers := frame.Default(), between(0, frame.MaxRegs)
	return buildFlags{
		commute:    listFlag(flags, "commute", canon.Precise, canon.ParseCommute, "`precise|book|never`: when a statement may be lifted over an operand"),
		nonlocal:   listFlag(flags, "nonlocal", byDefault.Nonlocal, frame.ParseNonlocal, "`static-link|display|lambda-lift`: how Tiger reaches outer variables"),
		argRegs:    listFlag(flags, "arg-regs", int64(byDefault.ArgRegs), registers, "the first `K` arguments travel in registers"),
		regs:       listFlag(flags, "regs", int64(byDefault.Regs), registers, "`N` registers can hold temps"),
		leafFrames: listFlag(flags, "leaf-frames", false, strconv.ParseBool, "give a frame even to a leaf that needs none"),
		saves:      listFlag(flags, "saves", byDefault.Saves, frame.ParseSaves, "`caller|callee|windows|interproc`: who preserves registers"),
	}
}

func (f buildFlags) all() []study.Build {
	builds := vary([]study.Build{{}}, f.commute, func(b *study.Build, c canon.Commute) { b.Commute = c })
	builds = vary(builds, f.nonlocal, func(b *study.Build, n frame.Nonlocal) { b.Frame.Nonlocal = n })
	builds = vary(builds, f.argRegs, func(b *study.Build, n int64) { b.Frame.ArgRegs = int(n) })
	builds = vary(builds, f.regs, func(b *study.Build, n int64) { b.Frame.Regs = int(n) })
	builds = vary(builds, f.leafFrames, func(b *study.Build, on bool) { b.Frame.LeafFrames = on })
	return vary(builds, f.saves, func(b *study.Build, s frame.Saves) { b.Frame.Saves = s })
}

func (f buildFlags) one() (study.Build, error) {
	builds := f.all()
	if len(builds) > 1 {
		return study.Build{}, usage("only a comparison takes several values of a flag")
	}
	return builds[0], nil
}

// inputFlags say what programs run on.
type inputFlags struct {
	train, ref, profile string
	args                *study.Arguments
	limits              study.Limits
}

func defineInputs(flags *flag.FlagSet) *inputFlags {
	f := &inputFlags{}
	flags.StringVar(&f.train, "train", "", "`FILE` is standard input for the training run (default DIR/inputs/NAME.train.in)")
	flags.StringVar(&f.ref, "ref", "", "`FILE` is standard input for the measured run (default DIR/inputs/NAME.ref.in)")
	flags.StringVar(&f.profile, "profile", "", "train on the saved profile in `FILE`")
	flags.Func("args", "the `WORDS`, quoted as in a shell, are a WASI program's arguments (default in DIR/inputs/NAME.train.args and NAME.ref.args)",
		func(text string) (err error) {
			f.args, err = study.ParseArguments(text)
			return err
		})
	flags.Func("max-steps", fmt.Sprintf("stop a run after `N` edges, calls and returns (default %.0e)", float64(interp.DefaultMaxSteps)),
		func(text string) (err error) {
			f.limits.MaxSteps, err = between(1, math.MaxInt64-1)(text)
			return err
		})
	flags.Func("max-memory", "stop a run that needs more than `SIZE` (default "+bytesize.Format(interp.DefaultMaxMemory)+")",
		func(text string) (err error) {
			if f.limits.MaxMemory, err = bytesize.Parse(text); err == nil && (f.limits.MaxMemory == 0 || f.limits.MaxMemory > 1<<40) {
				err = errors.New("want a size above 0, and at most 1024G")
			}
			return err
		})
	return f
}

// with returns the names of all that a command on these files may read.
func (f *inputFlags) with(files []study.File) []string {
	names := []string{f.train, f.ref, f.profile}
	for _, file := range files {
		names = append(names, file.Paths()...)
	}
	return names
}

// check refuses inputs that would be ignored, or found empty at a second reading.
func (f *inputFlags) check(files []study.File, builds int) error {
	if f.train != "" && f.profile != "" {
		return usage("give -train or -profile, not both")
	}
	if f.train+f.ref != "" && !slices.ContainsFunc(files, func(file study.File) bool { return !file.IsGraph() }) {
		return usage("-train and -ref are a program's standard input; to train a .jsonl on other counts, use -profile")
	}
	if f.args != nil && !slices.ContainsFunc(files, study.File.MayTakeArguments) {
		return usage("-args is for a WASI program: a .wasm, or its .ir")
	}
	readings := 0
	if slices.Contains(files, study.File{Name: study.Stdin}) {
		readings = builds
	}
	if f.train == study.Stdin || f.ref == study.Stdin {
		readings++
	}
	if f.profile == study.Stdin {
		readings++
	}
	if readings > 1 {
		return usage("standard input (-) can be read only once: name a file")
	}
	return nil
}

func (f *inputFlags) read() (in study.Inputs, err error) {
	in.Limits, in.Args = f.limits, f.args
	var trainErr, refErr, profileErr error
	if f.train != "" {
		in.Train, trainErr = study.ReadInput(study.File{Name: f.train})
	}
	if f.ref == f.train {
		in.Ref = in.Train // a pipe can be read only once
	} else if f.ref != "" {
		in.Ref, refErr = study.ReadInput(study.File{Name: f.ref})
	}
	if f.profile != "" {
		in.Profile, profileErr = study.ReadProfile(study.File{Name: f.profile})
	}
	return in, cmp.Or(trainErr, refErr, profileErr)
}

// The default cache is small enough for the bench suite to exercise.
var defaultCache = cost.Geometry{Size: 1 << 10, Ways: 2, Line: 32}

func defineCaches(flags *flag.FlagSet) *list[cost.Geometry] {
	return listFlag(flags, "icache", defaultCache, cost.ParseGeometry, "the instruction cache, as `SIZE:WAYS:LINE`")
}

func defineSeed(flags *flag.FlagSet) *uint64 {
	return flags.Uint64("seed", 1, "`N` seeds all that is random")
}

// The bound keeps cycles far from overflow.
const maxPenalty = 100_000

func definePenalties(flags *flag.FlagSet) func() []cost.Penalties {
	byDefault, cycles := cost.DefaultPenalties(), between(0, maxPenalty)
	taken := listFlag(flags, "taken-cost", byDefault.Taken, cycles, "`CYCLES` for each taken transfer")
	mispredict := listFlag(flags, "mispredict-cost", byDefault.Mispredict, cycles, "`CYCLES` for each mispredicted branch")
	miss := listFlag(flags, "miss-cost", byDefault.Miss, cycles, "`CYCLES` for each cache miss")
	return func() []cost.Penalties {
		all := vary([]cost.Penalties{{}}, taken, func(p *cost.Penalties, n int64) { p.Taken = n })
		all = vary(all, mispredict, func(p *cost.Penalties, n int64) { p.Mispredict = n })
		return vary(all, miss, func(p *cost.Penalties, n int64) { p.Miss = n })
	}
}
