package cli

import (
	"context"
	"flag"
	"io"

	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/profile"
)

func defineProfile(app *App, flags *flag.FlagSet) action {
	common := defineSingle(flags)
	path := flags.String("o", "", "write to `FILE`")
	return func(ctx context.Context, names []string) error {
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
