package cli

import (
	"cmp"
	"context"
	"debug/elf"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/emit/rewrite"
	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/optimize"
	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/source/record"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

const defaultLayouts = " (default " + optimize.Searched + " if -cpu is a Zen, or else " + optimize.LikeBolt + ")"

// An optimizer is the form optimize.
type optimizer struct {
	app    *App
	output string
	exe    string
	inputs request.Inputs
	shift  int
	sweep  setting.Sweep
	spec   sched.Spec
}

func defineOptimize(app *App, flags *flag.FlagSet) action {
	o := &optimizer{app: app, inputs: request.Inputs{Methods: app.Methods}}
	specText := flags.String("sched", "", "the `SCHEDULER` that lays the code out"+defaultLayouts)
	flags.StringVar(&o.output, "o", "", "write the new executable or library to `FILE`")
	flags.StringVar(&o.exe, "exe", "", "of a command's processes, take one of the program with this `NAME` (default the one that did the most work)")
	flags.BoolVar(&o.inputs.Crashed, "crashed", false, "take recordings of runs that a fault killed")
	pathsFlag(flags, &o.inputs.Train, "train", "rewrite a file from these `RECORDINGS`, and run nothing")
	pathsFlag(flags, &o.inputs.Profiles, "profile", "rewrite a file from these `PROFILES` of perf's or for BOLT, and run nothing")
	flags.BoolVar(&o.inputs.Stale, "stale", false, staleUsage)
	flags.Func("shift", "start the new code `LINES` cache lines past a page, to try another placement", func(text string) (err error) {
		o.shift, err = setting.Between(0, 1<<14)(text)
		return err
	})
	for _, s := range setting.Table {
		if optimize.Takes(s) || s.Column == result.Infer || s.Column == result.Match {
			flags.Var(settingFlag{s, &o.sweep}, s.Flag(), s.Usage)
		}
	}
	flags.Lookup(result.CPU.Name).Usage = "aim at the processor `NAME|FILE`, and predict for it (default host): " + strings.Join(cpu.Presets(), ", ")
	return func(ctx context.Context, operands []string) (err error) {
		isTrained := o.inputs.Train != nil || o.inputs.Profiles != nil
		switch {
		case o.output == "" || o.output == "-" || len(operands) == 0 || isTrained && len(operands) > 1 || o.inputs.Train != nil && o.inputs.Profiles != nil:
			return usage("want -o FILE, and then either -- and a command, or the file to rewrite with -train=RECORDINGS or -profile=PROFILES")
		case o.inputs.Stale && o.inputs.Train == nil:
			return usage("-stale needs the old build's code, which only a recording has: give one as -train")
		case !o.sweep.IsSingle():
			return usage("only a comparison takes several values of a flag")
		}
		if err := app.Methods.Check(&o.sweep); err != nil {
			return request.UsageError{Err: err}
		}
		if o.sweep, err = optimize.Aimed(o.sweep); err != nil {
			return err
		}
		if o.spec, err = app.catalog.ParseSpec("sched", cmp.Or(*specText, optimize.DefaultLayout(o.sweep))); err != nil {
			return err
		}
		if isTrained {
			return interruptible(ctx, func() error { return o.rewrite(ctx, operands[0]) })
		}
		return o.recordAndRewrite(ctx, operands)
	}
}

func (o *optimizer) checkOutput(inputs ...string) error {
	files := request.SpecFiles(unwatched, o.spec)
	for _, name := range slices.Concat(inputs, o.inputs.Train, o.inputs.Profiles) {
		files = append(files, source.File{Name: name})
	}
	isRewritten := func(f source.File) bool { return rewrite.IsRewritten(f.Name) }
	return checkOutputs(files, overwrite.Output{Path: o.output, IsEarlier: isRewritten})
}

func (o *optimizer) recordAndRewrite(ctx context.Context, command []string) error {
	if err := o.checkOutput(command...); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "tracesched")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	o.inputs.Train = []string{filepath.Join(scratch, "training.rec")}
	outcome, err := o.app.record(ctx, record.Request{
		Command: command, Stdin: o.app.Stdin, Stdout: o.app.Stdout, Stderr: o.app.Stderr, Exe: o.exe, SkipMap: true, Path: o.inputs.Train[0],
	})
	if err != nil {
		return err
	} else if outcome.Files == nil {
		return fmt.Errorf("%s ran no code from a file", outcome.Program)
	}
	var shares []string
	for _, file := range outcome.Files {
		if file.Share >= 0.001 {
			shares = append(shares, fmt.Sprintf("%.1f%% in %s", 100*file.Share, file.Path))
		}
	}
	o.app.warn(describeRecording(outcome), "its instructions ran "+strings.Join(shares, ", "))
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), os.Interrupt, syscall.SIGTERM) // an earlier one was for the command
	defer stop()
	return interruptible(ctx, func() error { return o.rewrite(ctx, outcome.Files[0].Path) })
}

func (o *optimizer) rewrite(ctx context.Context, path string) error {
	if err := o.checkOutput(path); err != nil {
		return err
	}
	const garbagePercent = 40 // a search keeps gigabytes of a large program, which Go would let double
	defer debug.SetGCPercent(debug.SetGCPercent(garbagePercent))
	inputs, v := source.Inputs{Recordings: unwatched.Files(o.inputs.Train...), Crashed: o.inputs.Crashed, Stale: o.inputs.Stale, Methods: o.inputs.Methods}, optimize.Aim(o.sweep)
	for _, f := range unwatched.Files(o.inputs.Profiles...) {
		if f.Exists() && !f.IsForeignProfile() {
			return fmt.Errorf("%s: want %s", f.Name, source.ForeignKinds)
		} else if err := inputs.AddProfile(ctx, f); err != nil {
			return err
		}
	}
	rewritten, err := source.LoadToRewrite(ctx, source.File{Name: path}, v, inputs)
	if err != nil {
		return err
	}
	o.app.warn(rewritten.Warnings...)
	laid, err := optimize.LayOut(ctx, rewritten, o.spec, v)
	if err != nil {
		return err
	}
	files, err := rewritten.Write(laid, o.shift*optimize.LineBytes)
	if err != nil {
		return err
	}
	outlook, err := o.outlook(ctx, rewritten, laid, v.CPU)
	info, statErr := os.Stat(path)
	if err := cmp.Or(err, statErr, ctx.Err()); err != nil {
		return err
	}
	if err := atomicfile.WriteWithMode(o.output, files[0], info.Mode().Perm()|0o200); err != nil {
		return err
	}
	o.explain(rewritten.Plans[0], outlook)
	return nil
}

// outlook says what to expect of the new file.
func (o *optimizer) outlook(ctx context.Context, r *source.Rewritten, laid source.LaidOut, processor *cpu.Processor) (string, error) {
	if r.IsEstimated() {
		return fmt.Sprintf("trained on %s; with no recording of this build, nothing is predicted, so time it", r.Ref), nil
	}
	before, after, err := optimize.Foretell(ctx, r, laid, o.sweep)
	change := func(from, to float64) string { return fmt.Sprintf("%+.1f%%", 100*(to/max(from, 1)-1)) }
	text := fmt.Sprintf("predicted for the training run, on %s: cycles %s, taken branches %s, cache misses %s",
		processor, change(before.Cycles, after.Cycles), change(before.Taken, after.Taken), change(before.Misses, after.Misses))
	const noise = 0.005
	if after.Cycles > before.Cycles*(1-noise) {
		text += "\nThat is no gain: keep the original, unless the clock says otherwise."
	}
	return text, err
}

func (o *optimizer) explain(plan *rewrite.Plan, outlook string) {
	say := func(line string) { fmt.Fprintln(o.app.Stderr, line) }
	summary := plan.Summary()
	share := func(s rewrite.Share) string {
		return fmt.Sprintf("%s (%.1f%% of its instructions)", counted(s.Funcs, "function"), 100*float64(s.Instructions)/float64(summary.Instructions()))
	}
	say(fmt.Sprintf("wrote %s: %s, laid out by %s", o.output, plan.Path, o.spec))
	say(fmt.Sprintf("moved %s, with %s", share(summary.Moved), counted(summary.Tables, "jump table")))
	say(fmt.Sprintf("  of those that pointers led to, %d are reached directly, and %d through their old entry", summary.Pointers, summary.Detours))
	say("left the code that training never saw run")
	for _, left := range summary.Left {
		say(fmt.Sprintf("left those that %s: %s", left.Reason, share(left)))
	}
	say(outlook)
	if names, _ := plan.ELF.DynString(elf.DT_SONAME); names != nil {
		say(fmt.Sprintf("It is a library: name it %s, and put its folder on LD_LIBRARY_PATH.", names[0]))
	}
	runPaths, _ := plan.ELF.DynString(elf.DT_RUNPATH)
	oldPaths, _ := plan.ELF.DynString(elf.DT_RPATH)
	if paths := strings.Join(append(runPaths, oldPaths...), ":"); strings.Contains(paths, "ORIGIN") {
		say(fmt.Sprintf("It finds libraries from its own folder, by %s: keep it beside the original.", paths))
	}
	if plan.ELF.Section(".debug_info") != nil {
		say("Its debug information is left out, since that describes the old code.")
	}
}
