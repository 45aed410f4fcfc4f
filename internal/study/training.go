package study

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/sched"
)

// A SavedProfile is a profile from a file, before it is fitted to a program.
type SavedProfile struct {
	name   string
	graphs *cfg.Program
	counts cfg.Profile
}

// ReadProfile reads a saved profile.
func ReadProfile(f File) (*SavedProfile, error) {
	graphs, counts, err := f.Graphs()
	return &SavedProfile{f.Name, graphs, counts}, err
}

// FitProfiles returns the sum of the saved profiles, as they apply to the graphs of file f.
func (given Inputs) FitProfiles(f File, graphs *cfg.Program) (_ cfg.Profile, err error) {
	fitted := make([]cfg.Profile, len(given.Profiles))
	for i, saved := range given.Profiles {
		if fitted[i], err = profile.Fit(graphs, saved.graphs, saved.counts); err != nil {
			return nil, fmt.Errorf("%s does not fit %s: %w", saved.name, f.Name, err)
		}
	}
	return merged(f, graphs, fitted)
}

func merged(f File, graphs *cfg.Program, profiles []cfg.Profile) (cfg.Profile, error) {
	if len(profiles) == 1 {
		return profiles[0], nil
	}
	sum, err := profile.Merge(graphs, profiles...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return sum, nil
}

// What to train on. Any other word W means DIR/inputs/NAME.W.in.
const (
	OnTrain = "train" // the training inputs or saved profiles
	OnRef   = "ref"   // the measured input itself
)

// A Training is one way to get the counts that schedulers see.
type Training struct {
	On     string
	Sample int64 // one event in so many is kept
	Seed   uint64
}

// Lessons are what schedulers may learn of a program.
type Lessons struct {
	Profile  cfg.Profile
	Timeline *cfg.Timeline
	source   string
}

// Input returns what a scheduler is given.
func (l Lessons) Input(graphs *cfg.Program, cache cost.Geometry, t Training) sched.ProgramInput {
	return sched.ProgramInput{Program: graphs, Profile: l.Profile, Timeline: l.Timeline, Cache: cache, Seed: t.Seed}
}

// Thinned returns what a sampling profiler would have seen of l.
func (l Lessons) Thinned(graphs *cfg.Program, t Training) Lessons {
	if t.Sample <= 1 || l.Profile == nil {
		return l
	}
	return Lessons{Profile: profile.Sample(graphs, l.Profile, t.Sample, t.Seed), source: l.source}
}

// Train makes the training runs, if any are needed, with a timeline if one of
// the schedulers wants it. If a run fails, Train returns the error along with
// that run's counts up to there.
func (s *Subject) Train(ctx context.Context, on string, specs ...sched.Spec) (l Lessons, err error) {
	var names []string
	switch {
	case on == OnTrain && s.inputs.Profiles != nil:
		for _, saved := range s.inputs.Profiles {
			names = append(names, saved.name)
		}
		l.Profile, err = s.inputs.FitProfiles(s.File, s.Graphs)
		l.source = strings.Join(names, " and ")
		return l, err
	case s.Program == nil && (on == OnTrain || on == OnRef):
		return Lessons{Profile: s.counts, source: s.runs.ref.Name}, nil
	}
	inputs, err := s.trainingInputs(on)
	if err != nil {
		return l, err
	}
	var profiles []cfg.Profile
	if slices.ContainsFunc(specs, func(spec sched.Spec) bool { return spec.Scheduler().Temporal }) {
		l.Timeline = &cfg.Timeline{Steps: s.Program.Steps()}
	}
	for _, input := range inputs {
		config := input.Config(s.inputs.Limits)
		if l.Timeline != nil {
			config.OnSteps = l.Timeline.Record
		}
		result, err := s.run(ctx, input, config, nil)
		if err != nil && result != nil {
			return Lessons{Profile: result.Profile}, err
		} else if err != nil {
			return Lessons{}, err
		}
		profiles, names = append(profiles, result.Profile), append(names, input.label())
	}
	l.Profile, err = merged(s.File, s.Graphs, profiles)
	l.source = strings.Join(names, " and ")
	return l, err
}

func (s *Subject) trainingInputs(on string) ([]*Input, error) {
	switch {
	case on == OnTrain:
		return s.runs.train, nil
	case on == OnRef:
		return []*Input{s.runs.ref}, nil
	case s.Program == nil:
		return nil, fmt.Errorf("%s: -train-on=%s needs a program to run", s.File.Name, on)
	}
	input, err := ReadInput(s.File.companion(on + ".in"))
	if err != nil {
		return nil, err
	}
	args, err := optionalArguments(s.File.companion(on + ".args"))
	if args == nil || s.inputs.Args != nil {
		args = &s.runs.train[0].args
	}
	return []*Input{input.with(*args)}, err
}
