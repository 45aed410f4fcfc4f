package cli

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tracesched/tracesched/internal/files/atomicfile"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/figure"
	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/report/page"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/internal/study/request"
)

// outputFlags say what a report compares, and where it goes.
type outputFlags struct {
	by, format, path, page, figures *string
	metrics, figureFormats          *[]string
	changes                         *bool
	labels                          []string
	isEarlier                       func(source.File) bool // for the report
}

func defineOutputs(flags *flag.FlagSet) *outputFlags {
	var names []string
	for _, f := range report.Formats {
		names = append(names, f.Name)
	}
	f := &outputFlags{
		isEarlier: isReport,
		by:        flags.String("by", "", "compare the values of `SETTING`, such as saves, against the first, instead of schedulers"),
		metrics:   wordsFlag(flags, "metrics", "the `COLUMNS` to show (default jumps,fallthroughs,taken,gap,icache_misses and, unless the code is native, cycles; in CSV and JSON, all)", nil),
		format:    choiceFlag(flags, "format", names, "the report's form (default by the ending of -o, else table)"),
		path:      flags.String("o", "", "write the report to `FILE`, and its origin to FILE"+manifestEnding),
		page:      flags.String("html", "", "also write one self-contained web page to `FILE`"),
		figures:   flags.String("figures", "", "also write figures into `FOLDER`, in place of those written there before"),
		figureFormats: wordsFlag(flags, "figure-format", "`svg|pdf|png`: the form of the figures (default svg)", func(text string) error {
			return checkChoice(text, figure.Formats)
		}),
		changes: flags.Bool("changes", false, "in LaTeX and Markdown, give each program's change in place of its counts"),
	}
	listFlag(flags, "label", "`NAME=TEXT`: tables and figures call that scheduler or program so", func(text string) error {
		f.labels = append(f.labels, text)
		return nil
	})
	return f
}

// respell gives a scheduler's name as the rows have it, and any other name as it is.
func (app *App) respell(name string) string {
	if spec, err := app.catalog.ParseSpec("label", name); err == nil {
		return spec.String()
	}
	return name
}

// checkLabels finds a mistyped name before the work.
func (f *outputFlags) checkLabels(app *App, plan *study.Plan, view report.View) error {
	var rivals, programs []string
	for _, spec := range plan.Specs {
		rivals = append(rivals, spec.String())
	}
	for _, file := range plan.Files {
		programs = append(programs, file.Name)
	}
	if _, err := report.ParseLabels(f.labels, rivals, programs, app.respell); err != nil && view.By == result.Sched {
		return request.UsageError{Err: err}
	}
	return nil
}

// toFile reports whether the report goes to a plain file, which has a manifest beside it.
func (f *outputFlags) toFile() bool {
	info, err := os.Lstat(*f.path)
	return *f.path != "" && *f.path != "-" && (err != nil || info.Mode().IsRegular())
}

// ledger returns one if a manifest will need it.
func (f *outputFlags) ledger() *source.Ledger {
	if f.toFile() {
		return source.NewLedger()
	}
	return unwatched
}

// check refuses, before any work, outputs that cannot or must not be written. The others may replace timings.
func (f *outputFlags) check(inputs []source.File, others ...string) error {
	if *f.figureFormats != nil && *f.figures == "" {
		return usage("-figure-format needs -figures FOLDER")
	}
	outputs := []overwrite.Output{{Path: cmp.Or(*f.path, "-"), IsEarlier: f.isEarlier}, {Path: *f.page}}
	if f.toFile() {
		outputs = append(outputs, overwrite.Output{Path: *f.path + manifestEnding, IsEarlier: isManifest, Unnamed: true})
	}
	for _, path := range others {
		outputs = append(outputs, overwrite.Output{Path: path, IsEarlier: isOfKind(overwrite.Timings)})
	}
	for _, o := range outputs {
		if *f.figures != "" && o.Path != "" && figure.Claims(overwrite.Resolved(*f.figures), overwrite.Resolved(o.Path)) {
			return usage(fmt.Sprintf("two outputs would both go to %s: -figures=%s writes there", o.Path, *f.figures))
		}
	}
	if err := checkOutputs(inputs, outputs...); err != nil || *f.figures == "" {
		return err
	}
	return refusedAsUsage(figure.CheckFolder(*f.figures, inputs...))
}

func (f *outputFlags) view(columns result.Schema, baseline string) (report.View, error) {
	view, err := report.NewView(columns, *f.by, baseline, *f.metrics, *f.changes)
	if err != nil {
		return view, request.UsageError{Err: err}
	}
	return view, nil
}

// write writes all outputs.
func (f *outputFlags) write(ctx context.Context, app *App, results result.Results, view report.View, descriptions [][]byte, inputs []source.File) error {
	c, err := report.Labelled(results, view, f.labels, app.respell)
	if err != nil {
		return request.UsageError{Err: err}
	}
	if err := f.writeReport(ctx, app, c, inputs); err != nil {
		return err
	}
	if *f.page != "" {
		if err := app.output(ctx, *f.page, func(w io.Writer) error { return page.Write(w, c, descriptions) }); err != nil {
			return err
		}
	}
	if *f.figures == "" {
		return nil
	}
	notes, err := figure.WriteFolder(ctx, *f.figures, c, *f.figureFormats)
	app.warn(notes...)
	return err
}

func (f *outputFlags) writeReport(ctx context.Context, app *App, c *report.Comparison, inputs []source.File) error {
	format, _ := report.FindFormat(*f.format, filepath.Ext(*f.path)) // the flag has checked the name
	var text, origin bytes.Buffer
	if err := format.Write(&text, c); err != nil {
		return err
	}
	writeText := func() error { return app.outputBytes(ctx, *f.path, text.Bytes()) }
	if !f.toFile() {
		return writeText()
	}
	if err := writeManifest(&origin, app.args, inputs, *f.path, text.Bytes()); err != nil {
		return err
	}
	return atomicfile.WriteAfter(*f.path+manifestEnding, origin.Bytes(), writeText)
}
