package cli

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/study"
)

func defineReport(app *App, flags *flag.FlagSet) action {
	outputs := defineOutputs(flags)
	baseline := flags.String("baseline", "", "percentages are against `SCHEDULER` (default the first in the files)")
	only := map[report.Column][]string{}
	flags.Func("sched", "keep only these `SCHEDULERS`, as the files name them, and the baseline", func(text string) error {
		only[report.Sched] = append(only[report.Sched], strings.Split(text, ",")...)
		return nil
	})
	flags.Func("only", "keep only the rows with `SETTING=VALUES`, such as icache=8K:8:64", func(text string) error {
		name, values, _ := strings.Cut(text, "=")
		setting, err := report.ParseSetting(name)
		only[setting] = append(only[setting], strings.Split(values, ",")...)
		return err
	})
	return func(ctx context.Context, names []string) error {
		files := distinct(namedFiles(names))
		if len(files) == 0 {
			return usage("name some CSV files of results")
		}
		if err := outputs.check(fileNames(files)); err != nil {
			return err
		}
		results, err := mergeResults(files)
		if err != nil {
			return err
		}
		if *baseline == "" {
			*baseline = results.Rows[0][report.Sched]
		}
		if _, err := results.Only(report.Sched, []string{*baseline}); err != nil {
			return usageError{fmt.Errorf("-baseline: %w", err)}
		}
		if only[report.Sched] != nil && outputs.by == report.Sched {
			only[report.Sched] = append(only[report.Sched], *baseline)
		}
		for _, setting := range slices.Sorted(maps.Keys(only)) {
			if results, err = results.Only(setting, only[setting]); err != nil {
				return usageError{err}
			}
		}
		if err := outputs.write(ctx, app, results, *baseline, nil, files); err != nil {
			return err
		}
		if failed := slices.IndexFunc(results.Rows, func(row report.Row) bool { return row[report.Status] != report.OK }); failed >= 0 {
			return fmt.Errorf("some rows have no numbers, such as: %s", results.Rows[failed][report.Status])
		}
		return nil
	}
}

func mergeResults(files []study.File) (report.Results, error) {
	var merger report.Merger
	for _, file := range files {
		r, err := file.Open()
		if err == nil {
			err = merger.Read(file.Name, r)
			r.Close()
		}
		if err != nil {
			return report.Results{}, err
		}
	}
	return merger.Results, nil
}

func fileNames(files []study.File) (names []string) {
	for _, file := range files {
		names = append(names, file.Name)
	}
	return names
}
