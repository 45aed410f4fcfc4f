package cli

import (
	"errors"
	"flag"
	"fmt"
	"math"

	"github.com/tracesched/tracesched/internal/files/bytesize"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/interp"
)

const envFlag = "env"

const staleUsage = "let recordings of an older build train this one, by matching their code"

// defineInputs adds the flags that say what programs run on.
func defineInputs(flags *flag.FlagSet, in *request.Inputs) {
	pathsFlag(flags, &in.Train, "train", "each of the `FILES` is standard input for a training run, or a .rec for a recording to train on (default DIR/inputs/NAME.train.in)")
	flags.StringVar(&in.Ref, "ref", "", "`FILE` is standard input for the measured run (default DIR/inputs/NAME.ref.in)")
	pathsFlag(flags, &in.Profiles, "profile", "train on the sum of the profiles in `FILES`: .jsonl, or for machine code .fdata, perf.data or the text of perf script")
	flags.BoolVar(&in.Stale, "stale", false, staleUsage)
	pathsFlag(flags, &in.Binaries, "binary", "a recording's executable and libraries are among these `FILES` (default where they were recorded)")
	pathsFlag(flags, &in.Counts, "counts", "a binary's exact counts are the sum of `FILES`, from callgrind with --dump-instr=yes --collect-jumps=yes (default clang's estimates)")
	flags.StringVar(&in.Readobj, "readobj", "", "read binaries with the llvm-readobj at `PATH` (default the newest that is installed)")
	flags.BoolVar(&in.Crashed, "crashed", false, "take recordings of runs that a fault killed")
	flags.Func("args", "the `WORDS`, quoted as in a shell, are a WASI program's arguments (default in DIR/inputs/NAME.train.args and NAME.ref.args)",
		func(text string) (err error) {
			in.Args, err = source.ParseArguments(text)
			return err
		})
	listFlag(flags, "dir", "a WASI program finds a copy of `FOLDER[:GUEST]` at the path GUEST, or else where it starts (default DIR/inputs/NAME.train.dir and NAME.ref.dir)", in.AddMount)
	listFlag(flags, envFlag, "give a WASI program the variable `NAME=VALUE`; outputs hold only a hash of the value", in.AddVariable)
	flags.Func("max-steps", fmt.Sprintf("stop a run after `N` edges, calls and returns (default %.0e)", float64(interp.DefaultMaxSteps)),
		func(text string) (err error) {
			in.Limits.MaxSteps, err = setting.Between[int64](1, math.MaxInt64-1)(text)
			return err
		})
	flags.Func("max-memory", "stop a run that needs more than `SIZE` (default "+bytesize.Format(interp.DefaultMaxMemory)+")",
		func(text string) (err error) {
			in.Limits.MaxMemory, err = parseSize(text)
			return err
		})
}

func parseSize(text string) (int64, error) {
	size, err := bytesize.Parse(text)
	if err == nil && (size == 0 || size > 1<<40) {
		err = errors.New("want a size above 0, and at most 1024G")
	}
	return size, err
}
