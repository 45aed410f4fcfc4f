package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tracesched/tracesched/internal/files/bytesize"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/figure"
	"github.com/tracesched/tracesched/internal/report/page"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/internal/study/journal"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
)

const journalEnding = ".journal"

// A comparison is the command's main form.
type comparison struct {
	app *App
	request.Study
	outputs  *outputFlags
	timePath string
	resume   bool
}

func defineCompare(app *App, flags *flag.FlagSet) action {
	c := &comparison{app: app, Study: request.Study{Catalog: app.catalog, Models: app.Models, Inputs: request.Inputs{Methods: app.Methods}}, outputs: defineOutputs(flags)}
	var chosen []string
	listFlag(flags, "sched", "the `SCHEDULERS` to compare, such as hot,loop (default all)", func(text string) error {
		if chosen = append(chosen, text); strings.TrimSpace(text) == "" {
			return errors.New("want all, or some schedulers")
		}
		return nil
	})
	flags.StringVar(&c.Baseline, "baseline", "greedy", "percentages are against `SCHEDULER`, which is always measured")
	flags.BoolVar(&c.Suite, "suite", false, "add the embedded bench suite to the files")
	flags.BoolVar(&c.PerFunction, "per-function", false, "a row for each function, with its order of blocks")
	flags.BoolVar(&c.MissKinds, "miss-kinds", false, "also count first-touch, capacity, conflict and Belady's misses; naming one in -metrics does too")
	flags.StringVar(&c.timePath, "time", "", "write each scheduler's time on each function to `FILE`, as CSV")
	flags.BoolVar(&c.resume, "resume", false, "do only what an interrupted run with the same -o left undone")
	flags.Func("shard", "do only part `K/N` of the study, for report to merge", c.setShard)
	flags.Func("layout-memory", "measure a program's layouts in batches of about `SIZE` (default "+bytesize.Format(study.DefaultLayoutMemory)+")",
		func(text string) (err error) {
			c.LayoutMemory, err = parseSize(text)
			return err
		})
	defineSettings(flags, &c.Sweep, setting.Measuring)
	defineInputs(flags, &c.Inputs)
	return func(ctx context.Context, names []string) error {
		c.Files, c.Compare, c.Timed = names, strings.Join(chosen, ","), c.timePath != ""
		return c.run(ctx)
	}
}

func (c *comparison) setShard(text string) error {
	k, n, _ := strings.Cut(text, "/")
	c.Shard, _ = strconv.Atoi(k)
	if c.Shards, _ = strconv.Atoi(n); c.Shard < 1 || c.Shard > c.Shards || c.Shards > result.MaxShards {
		return errors.New("want K/N, where K is from 1 to N")
	}
	return nil
}

func (c *comparison) journalPath() string {
	if c.outputs.toFile() {
		return *c.outputs.path + journalEnding
	}
	return ""
}

func (c *comparison) run(ctx context.Context) error {
	plan, view, err := c.prepare(ctx)
	if err != nil {
		return err
	}
	defer plan.Journal.Close()
	c.app.warn(c.Warnings(plan)...)
	outcome, err := c.app.runPlan(ctx, plan)
	if err != nil {
		return err
	}
	if c.app.warn(outcome.Warnings...); c.resume {
		c.app.warn(fmt.Sprintf("resumed: %d of %d layouts were finished already", outcome.Reused, outcome.Layouts))
	}
	for _, failure := range outcome.Failures {
		c.app.warn(failure.Error())
	}
	if err := c.checkWorthKeeping(outcome); err != nil {
		return err
	}
	err = c.outputs.write(ctx, c.app, outcome.Results, view, outcome.Descriptions, plan.Sources())
	if err == nil && plan.Timed {
		err = c.app.output(ctx, c.timePath, func(w io.Writer) error { return report.WriteTimings(w, outcome.Timings) })
	}
	switch {
	case err != nil:
		return err
	case len(outcome.Failures) > 0: // the journal stays, for a run that mends them
		return exitStatus(exitFailed)
	}
	return plan.Journal.Remove()
}

// prepare finds every fault that can be found before the work.
func (c *comparison) prepare(ctx context.Context) (plan *study.Plan, view report.View, err error) {
	if c.resume && !c.outputs.toFile() {
		return nil, view, usage("-resume needs -o FILE, beside which finished work is kept")
	}
	if plan, err = c.Plan(ctx, c.outputs.ledger()); err != nil {
		return nil, view, err
	}
	if view, err = c.outputs.view(plan.Columns(), plan.Specs[0].String()); err != nil {
		return nil, view, err
	}
	if err := c.outputs.checkLabels(c.app, plan, view); err != nil {
		return nil, view, err
	}
	named := func(columns result.Schema) bool {
		return slices.ContainsFunc(view.Metrics, func(metric *result.Column) bool { return slices.Contains(columns, metric.Stored()) })
	}
	if plan.MissKinds = plan.MissKinds || named(result.OfMissKinds); named(result.OfCPU) && c.Sweep.First(setting.Runs).CPU == nil {
		return nil, view, usage("those metrics are a processor's: name one, as with -cpu=host")
	}
	if err := c.outputs.check(plan.Sources(), c.timePath, c.journalPath()); err != nil {
		return nil, view, err
	}
	if missing := slices.IndexFunc(plan.Files, func(f source.File) bool { return !f.Exists() }); missing >= 0 {
		if err := checkSpares(plan.Files[missing].Name+": no such file", c.paths()...); err != nil {
			return nil, view, err
		}
	}
	if *c.outputs.page != "" {
		plan.Describe = page.Describe
	}
	if c.journalPath() != "" {
		plan.Journal, err = journal.Open(c.journalPath(), c.resume)
	}
	return plan, view, err
}

func (c *comparison) paths() []string {
	paths := []string{*c.outputs.path, *c.outputs.page, c.timePath}
	if *c.outputs.figures != "" {
		paths = append(paths, figure.CaptionsIn(*c.outputs.figures))
	}
	return paths
}

// checkWorthKeeping spares earlier results from the rows of a mistyped input.
func (c *comparison) checkWorthKeeping(outcome *study.Outcome) error {
	switch {
	case !slices.ContainsFunc(outcome.Rows, func(row result.Row) bool { return !row.Failed() }):
		return checkSpares("every row failed", c.paths()...)
	case errors.Is(errors.Join(outcome.Failures...), fs.ErrNotExist):
		return checkSpares("an input is missing", c.paths()...)
	}
	return nil
}

// runPlan shows progress if standard error is a terminal.
func (app *App) runPlan(ctx context.Context, plan *study.Plan) (*study.Outcome, error) {
	file, isFile := app.Stderr.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return plan.Run(ctx, func(int, int) {})
	}
	var bar *progressbar.ProgressBar
	var start sync.Once
	defer func() {
		if bar != nil {
			_ = bar.Clear() // progress that cannot be drawn is no failure
		}
	}()
	return plan.Run(ctx, func(ended, jobs int) {
		start.Do(func() {
			bar = progressbar.NewOptions(jobs, progressbar.OptionSetWriter(file), progressbar.OptionSetDescription("programs"),
				progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true),
				progressbar.OptionSetPredictTime(false))
		})
		_ = bar.Add(ended)
	})
}
