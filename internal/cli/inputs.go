package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/bytesize"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/interp"
)

// inputFlags say what programs run on.
type inputFlags struct {
	train, profiles []string
	ref             string
	args            *study.Arguments
	limits          study.Limits
	native          study.Native
}

// pathsFlag takes several files, between commas or by being repeated. A file's own name may hold a comma.
func pathsFlag(flags *flag.FlagSet, paths *[]string, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		items := strings.Split(text, ",")
		if _, err := os.Stat(text); err == nil {
			items = []string{text}
		}
		for _, file := range namedFiles(items) {
			if file.Name != "" && !slices.Contains(*paths, file.Name) {
				*paths = append(*paths, file.Name)
			}
		}
		return nil
	})
}

func defineInputs(flags *flag.FlagSet) *inputFlags {
	f := &inputFlags{}
	pathsFlag(flags, &f.train, "train", "each of the `FILES` is standard input for a training run (default DIR/inputs/NAME.train.in)")
	flags.StringVar(&f.ref, "ref", "", "`FILE` is standard input for the measured run (default DIR/inputs/NAME.ref.in)")
	pathsFlag(flags, &f.profiles, "profile", "train on the sum of the saved profiles in `FILES`")
	flags.StringVar(&f.native.Counts, "counts", "", "a binary's exact counts are in `FILE`, from callgrind with --dump-instr=yes --collect-jumps=yes (default clang's estimates)")
	flags.StringVar(&f.native.Readobj, "readobj", "", "read binaries with the llvm-readobj at `PATH` (default the newest that is installed)")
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

// with returns all that a command on these files may read.
func (f *inputFlags) with(files []study.File, trainings []study.Training) (all []study.File) {
	for _, file := range files {
		all = append(all, file.Sources(trainings)...)
	}
	for _, name := range slices.Concat(f.train, f.profiles, []string{f.ref, f.native.Counts}) {
		all = append(all, study.File{Name: name})
	}
	return all
}

// check refuses inputs that would be ignored, or found empty at a second reading.
func (f *inputFlags) check(files []study.File, builds int) error {
	if f.train != nil && f.profiles != nil {
		return usage("give -train or -profile, not both")
	}
	if (f.train != nil || f.ref != "") && !slices.ContainsFunc(files, func(file study.File) bool { return !file.IsGraph() }) {
		return usage("-train and -ref are a program's standard input; to train a .jsonl or a binary on other counts, use -profile")
	}
	if f.args != nil && !slices.ContainsFunc(files, study.File.MayTakeArguments) {
		return usage("-args is for a WASI program: a .wasm, or its .ir")
	}
	if binaries := slices.DeleteFunc(slices.Clone(files), func(file study.File) bool { return !file.IsBinary() }); f.native.Counts != "" && len(binaries) != 1 {
		return usage(fmt.Sprintf("-counts is for exactly one ELF binary, and the files include %d", len(binaries)))
	}
	readings := 0
	if slices.Contains(files, study.File{Name: study.Stdin}) {
		readings = builds
	}
	if slices.Contains(f.train, study.Stdin) || f.ref == study.Stdin {
		readings++
	}
	if slices.Contains(f.profiles, study.Stdin) {
		readings++
	}
	if f.native.Counts == study.Stdin {
		readings++
	}
	if readings > 1 {
		return usage("standard input (-) can be read only once: name a file")
	}
	return nil
}

func (f *inputFlags) read() (in study.Inputs, err error) {
	in.Limits, in.Args, in.Native = f.limits, f.args, f.native
	for _, name := range f.train {
		input, failure := study.ReadInput(study.File{Name: name})
		if in.Train, err = append(in.Train, input), cmp.Or(err, failure); name == f.ref {
			in.Ref = input // a pipe can be read only once
		}
	}
	for _, name := range f.profiles {
		saved, failure := f.native.ReadProfile(study.File{Name: name})
		in.Profiles, err = append(in.Profiles, saved), cmp.Or(err, failure)
	}
	if err == nil && f.ref != "" && in.Ref == nil {
		in.Ref, err = study.ReadInput(study.File{Name: f.ref})
	}
	return in, err
}

const maxSamplePeriod = 1_000_000_000

var inputWord = regexp.MustCompile(`^[\pL\d_-]+$`)

func defineTrainings(flags *flag.FlagSet) func() []study.Training {
	on := listFlag(flags, "train-on", study.OnTrain, func(word string) (string, error) {
		if !inputWord.MatchString(word) {
			return "", errors.New("want train, ref, or the WORD of DIR/inputs/NAME.WORD.in; -train takes a file")
		}
		return word, nil
	}, "`train|ref|WORD`: train on the training input, on the measured one, or on DIR/inputs/NAME.WORD.in")
	sample := listFlag(flags, "sample", 1, between(1, maxSamplePeriod), "keep one in `N` of the training run's events, as a sampling profiler would")
	seeds := listFlag(flags, "seed", 1, func(text string) (uint64, error) {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return 0, errors.New("want a whole number, 0 or more")
		}
		return seed, nil
	}, "`N` seeds all that is random")
	return func() []study.Training {
		all := vary([]study.Training{{}}, on, func(t *study.Training, word string) { t.On = word })
		all = vary(all, sample, func(t *study.Training, n int64) { t.Sample = n })
		return vary(all, seeds, func(t *study.Training, seed uint64) { t.Seed = seed })
	}
}
