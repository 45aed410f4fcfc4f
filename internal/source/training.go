package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/profile"
	"github.com/tracesched/tracesched/profile/infer"
	"github.com/tracesched/tracesched/sched"
)

// A SavedProfile is a profile from a file, before it is fitted to a program.
type SavedProfile struct {
	name   string
	graphs *cfg.Program
	counts cfg.Profile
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

// Profiled is what schedulers may know of a program's behaviour.
type Profiled struct {
	Profile   cfg.Profile
	Timelines []*cfg.Timeline // by part, or one for the whole
	Source    string          // what was run or read
	Warnings  []string
}

// Sampled returns what a sampling profiler would have seen of p, and an inference then makes of that.
func (m Methods) Sampled(p Profiled, graphs *cfg.Program, t setting.Training) (Profiled, error) {
	if t.Sample <= 1 || p.Profile == nil {
		return p, nil
	}
	p.Profile, p.Timelines = profile.Sample(graphs, p.Profile, t.Sample, t.Seed), nil
	inference, err := m.inference(t.Infer)
	if err == nil && t.Infer != infer.NoneName {
		p.Profile, err = inference.Restore(graphs, p.Profile, t.Sample)
	}
	return p, err
}

// Train makes the training runs, if any are needed, with a timeline if one of
// the schedulers wants it. If a run fails, Train returns the error along with
// that run's counts up to there.
func (s *Subject) Train(ctx context.Context, on string, specs ...sched.Spec) (Profiled, error) {
	if on == setting.OnTrain && s.inputs.Profiles != nil {
		var names []string
		for _, saved := range s.inputs.Profiles {
			names = append(names, saved.name)
		}
		counts, err := s.inputs.FitProfiles(s.File, s.Graphs)
		return Profiled{Profile: counts, Source: strings.Join(names, " and ")}, err
	}
	return s.train(ctx, on, slices.ContainsFunc(specs, sched.Spec.NeedsTimeline))
}
