package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/sched"
)

func defineCompare(app *App, flags *flag.FlagSet) action {
	var chosen []string
	flags.Func("sched", "the `SCHEDULERS` to compare, such as hot,loop (default all)", func(text string) error {
		chosen = append(chosen, text)
		return nil
	})
	var (
		baselineText = flags.String("baseline", "greedy", "percentages are against `SCHEDULER`, which is always measured")
		suite        = flags.Bool("suite", false, "add the embedded bench suite to the files")
		perFunction  = flags.Bool("per-function", false, "a row for each function, with its order of blocks")
		timePath     = flags.String("time", "", "write each scheduler's time on each function to `FILE`, as CSV")
		outputs      = defineOutputs(flags)
		caches       = defineCaches(flags)
		penalties    = definePenalties(flags)
		build        = defineBuild(flags)
		inputs       = defineInputs(flags)
		trainings    = defineTrainings(flags)
	)
	return func(ctx context.Context, names []string) error {
		plan := &study.Plan{
			Builds: build.all(), Caches: caches.values, Penalties: penalties(), Trainings: trainings(),
			PerFunction: *perFunction, Timed: *timePath != "", Detailed: *outputs.page != "",
		}
		baseline, err := app.parseSpec("baseline", *baselineText)
		if err != nil {
			return err
		}
		if plan.Specs, err = app.withBaseline(baseline, chosen); err != nil {
			return err
		}
		if plan.Files = namedFiles(names); *suite {
			plan.Files = append(plan.Files, study.Suite()...)
		}
		if plan.Files = distinct(plan.Files); len(plan.Files) == 0 {
			return usage("name some files, or try -suite")
		}
		sources := append(inputs.with(plan.Files, plan.Trainings), namedBy(plan.Specs)...)
		if err := cmp.Or(inputs.check(plan.Files, len(plan.Builds)), outputs.check(fileNames(sources), *timePath)); err != nil {
			return err
		}
		if plan.Inputs, err = inputs.read(); err != nil {
			return err
		}
		inputs.warnOfMissingCalls(app, plan.Files, plan.Specs)
		outcome, err := app.runPlan(ctx, plan)
		if err != nil {
			return err
		}
		for _, failure := range outcome.Failures {
			app.warn(failure.Error())
		}
		err = outputs.write(ctx, app, outcome.Results, baseline.String(), outcome.Details, sources)
		if err == nil && plan.Timed {
			err = app.output(ctx, *timePath, func(w io.Writer) error { return study.WriteTimings(w, outcome.Timings) })
		}
		if err == nil && len(outcome.Failures) > 0 {
			return exitStatus(exitFailed)
		}
		return err
	}
}

func (app *App) withBaseline(baseline sched.Spec, chosen []string) ([]sched.Spec, error) {
	if chosen == nil {
		chosen = []string{"all"}
	}
	others, err := app.parseSpecs(strings.Join(chosen, ","))
	if err != nil {
		return nil, fmt.Errorf("-sched: %w", err)
	}
	specs := []sched.Spec{baseline}
	for _, spec := range others {
		specs = addSpec(specs, spec)
	}
	return specs, nil
}

// runPlan shows progress if standard error is a terminal.
func (app *App) runPlan(ctx context.Context, plan *study.Plan) (*study.Outcome, error) {
	file, isFile := app.Stderr.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return plan.Run(ctx, func() {})
	}
	bar := progressbar.NewOptions(plan.Jobs(), progressbar.OptionSetWriter(file), progressbar.OptionSetDescription("programs"),
		progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetPredictTime(false))
	defer bar.Clear()
	return plan.Run(ctx, func() { _ = bar.Add(1) }) // progress that cannot be drawn is no failure
}
