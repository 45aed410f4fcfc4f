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
	build  buildFlags
	inputs *inputFlags
	seed   *uint64
}

func defineSingle(flags *flag.FlagSet) singleFlags {
	return singleFlags{defineBuild(flags), defineInputs(flags), defineSeed(flags)}
}

// A single is one file with its settings.
type single struct {
	app    *App
	file   study.File
	build  study.Build
	inputs study.Inputs
	seed   uint64
}

// resolve checks the command line. The output path may be empty.
func (f singleFlags) resolve(app *App, names []string, output string) (s *single, err error) {
	s = &single{app: app, seed: *f.seed}
	if s.file, err = oneFile(names); err != nil {
		return nil, err
	}
	if s.build, err = f.build.one(); err != nil {
		return nil, err
	}
	files := []study.File{s.file}
	if err := cmp.Or(f.inputs.check(files, 1), checkOutput(output, f.inputs.with(files))); err != nil {
		return nil, err
	}
	s.inputs, err = f.inputs.read()
	return s, err
}

// needsTraining reports whether the layout can depend on counts.
func needsTraining(spec sched.Spec) bool { return spec.NeedsTraining() }

// train is for layouts that are run or shown, not measured: any order is a
// correct one, so a run that fails still gives its counts so far.
func (s *single) train(ctx context.Context, subject *study.Subject) (cfg.Profile, error) {
	counts, err := subject.Train(ctx)
	if err != nil && counts != nil && ctx.Err() == nil {
		s.app.warn("training stopped early, so the layout rests on partial counts: " + firstLine(err))
		return counts, nil
	}
	return counts, err
}

func (s *single) layOut(spec sched.Spec, graphs *cfg.Program, train cfg.Profile) (cfg.Layout, error) {
	return spec.Layout(sched.ProgramInput{Program: graphs, Profile: train, Seed: s.seed})
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
