package cli

import (
	"cmp"
	"context"
	"flag"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/study"
	"github.com/tracesched/tracesched/sched"
)

// singleFlags are the flags of the forms that work on one file.
type singleFlags struct {
	build     buildFlags
	inputs    *inputFlags
	trainings func() []study.Training
}

func defineSingle(flags *flag.FlagSet) singleFlags {
	return singleFlags{defineBuild(flags), defineInputs(flags), defineTrainings(flags)}
}

// A single is one file with its settings.
type single struct {
	app      *App
	file     study.File
	build    study.Build
	inputs   study.Inputs
	training study.Training
}

// resolve checks the command line. The output path may be empty.
func (f singleFlags) resolve(app *App, names []string, output string) (s *single, err error) {
	builds, trainings := f.build.all(), f.trainings()
	if len(builds) > 1 || len(trainings) > 1 {
		return nil, usage("only a comparison takes several values of a flag")
	}
	s = &single{app: app, build: builds[0], training: trainings[0]}
	if s.file, err = oneFile(names); err != nil {
		return nil, err
	}
	files := []study.File{s.file}
	if err := cmp.Or(f.inputs.check(files, 1), checkOutput(output, fileNames(f.inputs.with(files, trainings)))); err != nil {
		return nil, err
	}
	s.inputs, err = f.inputs.read()
	return s, err
}

// train is for layouts that are run or shown, not measured: any order is a
// correct one, so a run that fails still gives its counts so far.
func (s *single) train(ctx context.Context, subject *study.Subject, specs ...sched.Spec) (study.Lessons, error) {
	lessons, err := s.learn(ctx, subject, specs...)
	if err != nil && lessons.Profile != nil && ctx.Err() == nil {
		s.app.warn("training stopped early, so the layout rests on partial counts: " + firstLine(err))
		return lessons, nil
	}
	return lessons, err
}

func (s *single) learn(ctx context.Context, subject *study.Subject, specs ...sched.Spec) (study.Lessons, error) {
	lessons, err := subject.Train(ctx, s.training.On, specs...)
	return lessons.Thinned(subject.Graphs, s.training), err
}

// trainsOnStdin reports whether there is nothing else to train on.
func (s *single) trainsOnStdin() bool {
	return s.training.On == study.OnTrain && !s.file.IsGraph() && !s.inputs.HasTraining(s.file)
}

func (s *single) layOut(spec sched.Spec, graphs *cfg.Program, lessons study.Lessons) (cfg.Layout, error) {
	return spec.Layout(lessons.Input(graphs, defaultCache, s.training))
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
