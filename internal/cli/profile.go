package cli

import (
	"context"
	"flag"
	"io"
	"path/filepath"
	"strings"

	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/profile"
)

func defineProfile(app *App, flags *flag.FlagSet) action {
	common := defineSingle(flags)
	path := flags.String("o", "", "write to `FILE`")
	format := choiceFlag(flags, "format", []string{"jsonl", "fdata"}, "graphs, or a recording's counts for BOLT (default by the ending of -o, or jsonl)")
	return func(ctx context.Context, names []string) error {
		if *format == "fdata" || *format == "" && strings.EqualFold(filepath.Ext(*path), ".fdata") {
			return app.profileForBolt(ctx, common, names, *path)
		}
		s, err := common.resolve(ctx, app, names, derivedFrom(names, *path, ".jsonl"))
		if err != nil {
			return err
		}
		if s.trainsOnStdin() {
			s.inputs.Train = []*source.Input{{Name: source.Stdin, Stream: app.Stdin}}
		}
		loaded, err := source.Load(ctx, s.file, s.Values, s.inputs)
		if err != nil {
			return err
		}
		profiled, err := s.learn(ctx, loaded)
		if err != nil {
			return err
		}
		return app.output(ctx, *path, func(w io.Writer) error { return profile.Write(w, loaded.Graphs, profiled.Profile) })
	}
}

func (app *App) profileForBolt(ctx context.Context, common *singleFlags, names []string, path string) error {
	s, err := common.resolve(ctx, app, names, overwrite.Output{Path: path, IsEarlier: func(f source.File) bool { return filepath.Ext(f.Name) == ".fdata" }})
	if err != nil {
		return err
	} else if !s.file.Traits().Has(setting.Recorded) || common.inputs.Profiles != nil || s.inputs.Stale || s.Sample > 1 {
		return usage("-format=fdata writes the exact counts of a recording: it takes no other input, and no -profile, -stale or -sample")
	}
	counts, warnings, err := source.ForBolt(s.file, s.Values, s.inputs)
	if app.warn(warnings...); err != nil {
		return err
	}
	return app.output(ctx, path, counts.WriteBolt)
}
