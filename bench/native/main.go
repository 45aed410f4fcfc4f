// Command native tries schedulers on the real machine. It builds a C or C++ program with clang's profile-guided layout,
// with LLVM's Ext-TSP and with each scheduler's order, checks that all print the same, and measures them.
//
//	go run ./bench/native [flags] -train=FILE -ref=FILE -- SOURCES AND CLANG'S FLAGS
//	go run ./bench/native [flags] -suite [NAME...]
//
// docs/native.md explains the steps and the columns.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/tracesched/tracesched/internal/atomicfile"
)

type options struct {
	clang, experiment, out string
	exact, estimated       string
	icache                 string
	rounds                 int
	suite, resume, retime  bool
	train, ref             string
	trainArgs, refArgs     string
	operands               []string
}

func main() {
	o, err := parseOptions(os.Args[1:], os.Stderr)
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, o, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "native:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string, stderr io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("native", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&o.clang, "clang", "clang-19", "the `COMPILER`, for C and C++ alike")
	flags.StringVar(&o.experiment, "experiment", "", "your own experiment `COMMAND` (default: build this checkout's)")
	flags.StringVar(&o.out, "out", "", "the `FOLDER` for the builds and the results (required)")
	flags.StringVar(&o.exact, "sched", "exttsp,optimal,exttsp+split+funcs=cdsort", "`SCHEDULERS` that get callgrind's exact counts")
	flags.StringVar(&o.estimated, "estimated", "exttsp", "`SCHEDULERS` that get clang's estimates")
	flags.StringVar(&o.icache, "icache", "32K:8:64", "cachegrind's I1 cache, as `SIZE:WAYS:LINE`")
	flags.IntVar(&o.rounds, "rounds", 41, "time each build `N` times; 0 for no timing")
	flags.BoolVar(&o.suite, "suite", false, "take the named programs of bench/real, or all")
	flags.BoolVar(&o.resume, "resume", false, "keep the finished steps in -out; changes to sources and tools are not noticed")
	flags.BoolVar(&o.retime, "retime", false, "only time the builds that are in -out")
	flags.StringVar(&o.train, "train", "", "standard input for training, a `FILE`")
	flags.StringVar(&o.ref, "ref", "", "standard input for measuring, a `FILE`")
	flags.StringVar(&o.trainArgs, "train-args", "", "the program's `ARGUMENTS` for training, quoted as in a shell")
	flags.StringVar(&o.refArgs, "ref-args", "", "the program's `ARGUMENTS` for measuring")
	flags.Usage = func() {
		fmt.Fprint(stderr, "usage: native -out=FOLDER [flags] -train=FILE -ref=FILE -- SOURCES AND CLANG'S FLAGS\n",
			"       native -out=FOLDER [flags] -suite [NAME...]\n")
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.operands = flags.Args()
	err := o.check()
	if err != nil {
		fmt.Fprintf(stderr, "native: %v; see -help\n", err)
	}
	return o, err
}

func (o options) check() error {
	switch {
	case o.out == "":
		return errors.New("name a folder with -out")
	case o.rounds < 0 || o.retime && o.rounds == 0:
		return fmt.Errorf("-rounds is %d; want at least 1", o.rounds)
	case o.suite && o.train+o.ref+o.trainArgs+o.refArgs != "":
		return errors.New("the suite has its own inputs")
	case !o.suite && len(o.operands) == 0:
		return errors.New("give the sources, or -suite")
	case !o.suite && (o.train+o.trainArgs == "" || o.ref+o.refArgs == ""):
		return errors.New("give -train or -train-args, and -ref or -ref-args")
	}
	_, err := cachegrindShape(o.icache)
	return err
}

func run(ctx context.Context, o options, stdout, stderr io.Writer) (err error) {
	if o.out, err = filepath.Abs(o.out); err != nil {
		return err
	}
	programs, err := choosePrograms(ctx, o)
	if err != nil {
		return err
	}
	layouts, err := chooseLayouts(o)
	if err != nil {
		return err
	}
	// save writes a result, and shows it if it is a table.
	save := func(name, text string) error {
		if strings.HasSuffix(name, ".md") {
			fmt.Fprintln(stdout, text)
		}
		return atomicfile.Write(filepath.Join(o.out, name), []byte(text))
	}
	if !o.retime {
		tools, err := findTools(ctx, o)
		if err != nil {
			return err
		}
		// Results of an earlier round must not pass for this one's.
		for _, name := range []string{"counts.csv", "train.md", "ref.md", "means.md", "times.csv", "times.md"} {
			if err := os.RemoveAll(filepath.Join(o.out, name)); err != nil {
				return err
			}
		}
		var rows []row
		for _, p := range programs {
			r := round{program: p, tools: tools, options: o, log: stderr}
			measured, err := r.run(ctx, layouts)
			if err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			rows = append(rows, measured...)
		}
		if err := errors.Join(save("counts.csv", countsCSV(rows, o.icache)), save("train.md", countsTable(rows, "train")),
			save("ref.md", countsTable(rows, "ref")), save("means.md", meansTable(rows, layouts))); err != nil {
			return err
		}
	}
	if o.rounds == 0 {
		return nil
	}
	var timings []timing
	for _, p := range programs {
		fmt.Fprintf(stderr, "%s: timing\n", p.name)
		timed, err := timeBuilds(ctx, p, layouts, o.rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		timings = append(timings, timed...)
	}
	return errors.Join(save("times.csv", timesCSV(timings)), save("times.md", timesTable(timings)))
}
