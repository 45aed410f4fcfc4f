package cli

import (
	"context"
	"flag"
	"io"

	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/profile"
)

func defineProfile(app *App, flags *flag.FlagSet) action {
	common := defineSingle(flags)
	path := flags.String("o", "", "write to `FILE`")
	return func(ctx context.Context, names []string) error {
		s, err := common.resolve(app, names, *path)
		if err != nil {
			return err
		}
		if s.trainsOnStdin() {
			s.inputs.Train = []*study.Input{{Name: study.Stdin, Stream: app.Stdin}}
		}
		subject, err := study.Load(s.file, s.build, s.inputs)
		if err != nil {
			return err
		}
		lessons, err := s.learn(ctx, subject)
		if err != nil {
			return err
		}
		return app.output(ctx, *path, func(w io.Writer) error { return profile.Write(w, subject.Graphs, lessons.Profile) })
	}
}
