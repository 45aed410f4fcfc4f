package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/result/saved"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/request"
)

func defineReport(app *App, flags *flag.FlagSet) action {
	outputs := defineOutputs(flags)
	baseline := flags.String("baseline", "", "percentages are against `SCHEDULER` (default the one that builds were timed against, or the first in the files)")
	only := map[*result.Column][]string{}
	listFlag(flags, "sched", "keep only these `SCHEDULERS`, as a comparison takes them or the files name them, and the baseline", func(text string) error {
		only[result.Sched] = append(only[result.Sched], text)
		return nil
	})
	listFlag(flags, "only", "keep only the rows with `SETTING=VALUES`, such as icache=8K:8:64", func(text string) error {
		name, values, _ := strings.Cut(text, "=")
		setting, err := app.columns.Setting(name)
		only[setting] = append(only[setting], values)
		return err
	})
	return func(ctx context.Context, names []string) error {
		files := source.Distinct(outputs.ledger().Files(names...))
		if len(files) == 0 {
			return usage("name some CSV files of results")
		}
		results, warnings, err := app.mergeResults(files...)
		if app.warn(warnings...); err != nil {
			return err
		}
		outputs.isEarlier = app.isEarlierMerge(files, results)
		if err := outputs.check(files); err != nil {
			return err
		}
		if *baseline == "" {
			*baseline = defaultBaseline(results)
		} else if !slices.Contains(report.Values(results, result.Sched), *baseline) {
			*baseline = app.respell(*baseline)
		}
		view, err := outputs.view(results.Columns, *baseline)
		if err != nil {
			return err
		}
		if _, err := report.Only(results, result.Sched, []string{*baseline}); err != nil {
			return request.UsageError{Err: fmt.Errorf("-baseline: %w", err)}
		}
		if only[result.Sched] != nil && view.By == result.Sched {
			only[result.Sched] = append(only[result.Sched], *baseline)
		}
		if results, err = app.keepOnly(results, only); err != nil {
			return request.UsageError{Err: err}
		}
		if err := outputs.write(ctx, app, results, view, nil, files); err != nil {
			return err
		}
		return shortcomings(results)
	}
}

func defaultBaseline(results result.Results) string {
	for i := range results.Rows {
		if row := &results.Rows[i]; row.Has(result.TimedAgainst) {
			return row.Text(result.TimedAgainst)
		}
	}
	return results.Rows[0].Text(result.Sched)
}

// keepOnly takes lists of values between commas.
func (app *App) keepOnly(results result.Results, only map[*result.Column][]string) (_ result.Results, err error) {
	for _, setting := range results.Columns.Where(func(c *result.Column) bool { return only[c] != nil }) {
		var wanted []string
		known := report.Values(results, setting)
		for pieces := strings.Split(strings.Join(only[setting], ","), ","); len(pieces) > 0; {
			values, n := firstValue(pieces, known)
			if setting == result.Sched && n == 1 {
				values, n = app.firstSweep(pieces, known)
			}
			wanted, pieces = append(wanted, values...), pieces[n:]
		}
		if results, err = report.Only(results, setting, wanted); err != nil {
			break
		}
	}
	return results, err
}

// firstValue returns the value that starts a list, and how many pieces it takes, since a known one may hold commas itself.
func firstValue(pieces, known []string) (value []string, n int) {
	n = len(pieces)
	for n > 1 && !slices.Contains(known, strings.Join(pieces[:n], ",")) {
		n--
	}
	return []string{strings.Join(pieces[:n], ",")}, n
}

// firstSweep is [firstValue] for schedulers, as a comparison reads them: exttsp+forward=512,1024,hot starts with two, in two pieces.
// Files may also name what is no scheduler of this command, such as a build by BOLT.
func (app *App) firstSweep(pieces, known []string) (names []string, n int) {
	startsAnother := func(piece string) bool {
		_, err := app.catalog.ParseSpecs(piece)
		return err == nil || slices.Contains(known, piece)
	}
	n = 1
	for n < len(pieces) && !startsAnother(pieces[n]) {
		n++
	}
	for ; n > 0; n-- {
		text := strings.Join(pieces[:n], ",")
		specs, err := app.catalog.ParseSpecs(text)
		if err != nil || slices.Contains(known, text) {
			continue
		}
		isAll := strings.Split(text, "+")[0] == "all" // which asks for no more than the files have
		for _, spec := range specs {
			if !isAll || slices.Contains(known, spec.String()) {
				names = append(names, spec.String())
			}
		}
		if names != nil {
			return names, n
		}
	}
	return pieces[:1], 1
}

func shortcomings(results result.Results) error {
	faults := slices.Clone(results.Notes)
	if failed := slices.IndexFunc(results.Rows, func(row result.Row) bool { return row.Failed() }); failed >= 0 {
		faults = append(faults, "some rows have no numbers, such as: "+results.Rows[failed].Text(result.Status))
	}
	if faults == nil {
		return nil
	}
	return errors.New(strings.Join(faults, "\n"))
}

func (app *App) mergeResults(files ...source.File) (_ result.Results, warnings []string, err error) {
	merger := saved.NewMerger(app.columns)
	for _, file := range files {
		r, err := file.Open()
		if err == nil {
			err = merger.Read(file.Name, r)
			r.Close()
		}
		if err != nil {
			return result.Results{}, nil, err
		}
	}
	results, err := merger.Merge()
	return results, merger.Warnings(), err
}
