package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/report/overwrite"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/request"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// singleFlags are the flags of the forms that work on one file.
type singleFlags struct {
	sweep  setting.Sweep
	inputs request.Inputs
}

func defineSingle(flags *flag.FlagSet) *singleFlags {
	f := &singleFlags{}
	defineSettings(flags, &f.sweep, setting.Learning)
	defineInputs(flags, &f.inputs)
	return f
}

// A single is one file with its settings.
type single struct {
	setting.Values
	app    *App
	file   source.File
	inputs source.Inputs
}

// resolve checks the command line.
func (f *singleFlags) resolve(ctx context.Context, app *App, names []string, outputs ...overwrite.Output) (s *single, err error) {
	if !f.sweep.IsSingle() {
		return nil, usage("only a comparison takes several values of a flag")
	}
	if len(names) != 1 {
		return nil, usage(fmt.Sprintf("want one file, not %d", len(names)))
	}
	s = &single{app: app, file: source.File{Name: names[0]}}
	s.Values, f.inputs.Methods = f.sweep.First(s.file.Traits()), app.Methods
	if err := f.inputs.Check([]source.File{s.file}, &f.sweep); err != nil {
		return nil, err
	}
	sources := slices.Concat(s.file.Sources([]string{s.On}), f.inputs.Files(unwatched), request.ProcessorFiles(unwatched, &f.sweep))
	if err := checkOutputs(sources, outputs...); err != nil {
		return nil, err
	}
	s.inputs, err = f.inputs.Read(ctx, unwatched)
	return s, err
}

// train is for layouts that are run or shown, not measured: any order is a
// correct one, so a run that fails still gives its counts so far.
func (s *single) train(ctx context.Context, loaded *source.Subject, specs ...sched.Spec) (source.Profiled, error) {
	profiled, err := s.learn(ctx, loaded, specs...)
	if err != nil && profiled.Profile != nil && ctx.Err() == nil {
		s.app.warn("training stopped early, so the layout rests on partial counts: " + firstLine(err))
		return profiled, nil
	}
	return profiled, err
}

func (s *single) learn(ctx context.Context, loaded *source.Subject, specs ...sched.Spec) (source.Profiled, error) {
	profiled, err := loaded.Train(ctx, s.On, specs...)
	s.app.warn(profiled.Warnings...)
	profiled, sampleErr := s.inputs.Sampled(profiled, loaded.Graphs, s.Training)
	return profiled, cmp.Or(err, sampleErr)
}

// trainsOnStdin reports whether there is nothing else to train on.
func (s *single) trainsOnStdin() bool {
	return s.On == setting.OnTrain && s.file.Traits().Has(setting.Compiled) && !s.inputs.HasTraining(s.file)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
