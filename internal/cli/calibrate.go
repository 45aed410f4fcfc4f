package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cost/cpu"
	"github.com/tracesched/tracesched/internal/cli/calibrate"
	"github.com/tracesched/tracesched/internal/clock"
	"github.com/tracesched/tracesched/internal/report"
	"github.com/tracesched/tracesched/internal/report/figure"
	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/source"
)

func defineCPU(app *App, _ *flag.FlagSet) action {
	return func(_ context.Context, names []string) error {
		if len(names) != 1 {
			return usage("name one processor: host, " + strings.Join(cpu.Presets(), ", "))
		}
		text, err := cpu.Text(names[0])
		if err == nil {
			_, err = io.WriteString(app.Stdout, text)
		}
		return err
	}
}

func defineCalibrate(app *App, flags *flag.FlagSet) action {
	startName := flags.String("cpu", "", "the processor `NAME|FILE` to start from (default the preset with the builds' sizes, or host)")
	path := flags.String("o", "", "write the processor to `FILE` (default the one that -cpu=host reads)")
	plot := flags.String("plot", "", "also draw predicted against measured changes into `FILE`, an .svg, .pdf or .png")
	var commands []string
	listFlag(flags, "run", "first time layouts of this installed `COMMAND`; give the flag again for another", func(text string) error {
		commands = append(commands, text)
		return nil
	})
	out := flags.String("out", "", "the `FOLDER` for the builds of -run")
	rounds := flags.Int("rounds", 20, "time each of those `N` times")
	return func(ctx context.Context, names []string) (err error) {
		if len(names)+len(commands) == 0 || (commands == nil) != (*out == "") || *rounds < 1 {
			return usage("name the CSV files of experiment native -cpu=host, or give -run=COMMAND with -out=FOLDER and at least one round")
		}
		if *plot != "" && !slices.Contains(figure.Formats, strings.TrimPrefix(filepath.Ext(*plot), ".")) {
			return usage("-plot must end in .svg, .pdf or .png")
		}
		isForHost := *path == ""
		if isForHost {
			if *path, err = cpu.HostPath(); err != nil {
				return err
			}
			_ = os.MkdirAll(filepath.Dir(*path), 0o777) // the check below tells of a failure
		}
		if *path != "-" && filepath.Ext(*path) != ".toml" {
			return usage("-o must end in .toml")
		}
		if err := checkOutputs(unwatched.Files(names...), overwrite.Output{Path: *path, IsEarlier: isProcessor}, overwrite.Output{Path: *plot}); err != nil {
			return err
		}
		timed, err := app.timeBuilds(ctx, commands, *out, cmp.Or(*startName, cpu.Host), *rounds)
		if err != nil {
			return err
		}
		var files []result.Results
		for _, file := range source.Distinct(unwatched.Files(append(names, timed...)...)) {
			results, warnings, err := app.mergeResults(file)
			if app.warn(warnings...); err != nil {
				return err
			}
			files = append(files, results)
		}
		if timedOn := valuesIn(files, result.Processor); isForHost && len(timedOn) == 1 && timedOn[0] != clock.Processor() {
			return usage(fmt.Sprintf("the builds were timed on %s, and -cpu=host is for %s: give -o", timedOn[0], clock.Processor()))
		}
		if err = app.calibrate(ctx, files, *startName, *path, *plot); err == nil && isForHost {
			app.warn(fmt.Sprintf("wrote %s: -cpu=host, optimize and native read it until you remove it", *path))
		}
		return err
	}
}

func valuesIn(files []result.Results, column *result.Column) []string {
	var all result.Results
	for _, file := range files {
		all.Rows = append(all.Rows, file.Rows...)
	}
	return report.Values(all, column)
}

func (app *App) calibrate(ctx context.Context, files []result.Results, startName, path, plot string) error {
	machines, modelled := valuesIn(files, result.Processor), valuesIn(files, result.CPU)
	if len(machines) != 1 || len(modelled) == 0 {
		return fmt.Errorf("the results must be timed on one processor, and have -cpu: they have %q and %q", machines, modelled)
	}
	processor, err := startingProcessor(startName, modelled)
	if err != nil {
		return err
	}
	programs, leftOut, err := calibrate.Programs(files, processor)
	if err != nil {
		return err
	}
	if leftOut > 0 {
		app.warn(fmt.Sprintf("%d timed builds are left out, since they were not modelled with the sizes of %s", leftOut, processor))
	}
	models, err := calibrate.Models(programs, processor.Cycles)
	if err != nil {
		return err
	}
	if processor.Cycles, err = calibrate.Fit(programs, processor.Cycles); err != nil {
		return err
	}
	builds, distinct := calibrate.Count(programs)
	basis := counted(builds, "timed build") + " of " + counted(distinct, "program")
	processor.Checked = fmt.Sprintf("its costs were fitted to %s on %s", basis, machines[0])
	if err := cmp.Or(processor.Check(), app.output(ctx, path, processor.Write)); err != nil {
		return err
	}
	if plot != "" {
		image, err := agreementFigure(programs, models).Render(filepath.Ext(plot)[1:])
		if err := cmp.Or(err, app.outputBytes(ctx, plot, image)); err != nil {
			return err
		}
	}
	if path == "-" {
		return nil
	}
	fmt.Fprintf(app.Stdout, "%s, on %s.\n\n", basis, machines[0])
	fmt.Fprint(app.Stdout, "| model | pairs ordered as by the clock | mean error on builds within 8% |\n|---|--:|--:|\n")
	for _, m := range models {
		s := m.Score(programs)
		fmt.Fprintf(app.Stdout, "| %s | %d of %d (%.0f%%) | %.1f points |\n", m.Name, s.Agreed, s.Apart, 100*float64(s.Agreed)/float64(max(1, s.Apart)), s.MeanError)
	}
	return nil
}

// startingProcessor prefers a preset to the host's file, which may have been fitted to these very builds.
func startingProcessor(name string, modelled []string) (*cpu.Processor, error) {
	names := []string{name}
	if name == "" {
		names = append(cpu.Presets(), cpu.Host)
	}
	for _, used := range modelled {
		for _, name := range names {
			processor, err := cpu.Load(name)
			if err != nil {
				return nil, fmt.Errorf("-cpu: %w", err)
			}
			if processor.CountsLike(used) {
				return processor, nil
			}
		}
	}
	return nil, fmt.Errorf("the builds were modelled with %s: give that file as -cpu", strings.Join(modelled, " or "))
}

func agreementFigure(programs []calibrate.Program, models []calibrate.Model) figure.Figure {
	var panels []figure.ScatterPanel
	for _, m := range models {
		panel := figure.ScatterPanel{Title: m.Name}
		for p, program := range programs {
			series := figure.ScatterSeries{Name: program.Builds[0].Row.Text(result.Program)}
			for i, b := range program.Builds[1:] {
				series.Points = append(series.Points, [2]float64{100 * (b.Seconds/program.Builds[0].Seconds - 1), 100 * (m.Values[p][i+1]/max(1, m.Values[p][0]) - 1)})
			}
			panel.Series = append(panel.Series, series)
		}
		panels = append(panels, panel)
	}
	return figure.Scatter("Predicted change (%, upward) against the change by the clock (%)", panels)
}
