package sched

import (
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/copies"
	"github.com/tracesched/tracesched/sched/internal/dup"
)

const dupParam, dupByParam = "dup", "dup-by"

// CopyParams returns the parameters that every scheduler takes, to have blocks
// copied before it orders them. One that declares either name takes neither.
func CopyParams() []Param {
	return []Param{
		FloatParam(dupParam, 0, 0, 1000, "copy blocks, up to this percentage of the bytes that ran in training"),
		ChoiceParam(dupByParam, []string{"paths", "edges"}, "what +dup knows: the paths that ran, or edge counts alone"),
	}
}

func (s Scheduler) takesCopyParams() bool { return !s.declares(dupParam) && !s.declares(dupByParam) }

func (s Spec) dupPercent() float64 {
	if !s.scheduler.takesCopyParams() {
		return 0
	}
	return s.params.Float(dupParam)
}

// NeedsTimeline reports whether the layout can depend on the order of the training run.
func (s Spec) NeedsTimeline() bool {
	return s.scheduler.Temporal || s.scheduler.UsesCPU || s.scheduler.UsesPaths || s.dupPercent() > 0 || s.scheduler.Copy != nil && !s.scheduler.NoProfile
}

// Expand makes the scheduler's own copies, and then those of +dup. It returns
// the input for [Spec.Layout]: the program with its copies, and the counts and
// timeline of the same training run through them. Without copies, those are as given.
func (s Spec) Expand(original ProgramInput) (ProgramInput, error) {
	in := original
	for _, choose := range []func(ProgramInput) ([]*cfg.Expansion, error){s.ownCopies, s.dupCopies} {
		err := guard(func() error {
			expansions, err := choose(in)
			if err == nil && slices.ContainsFunc(expansions, func(x *cfg.Expansion) bool { return x != nil }) {
				in, err = expanded(original, in.Program, expansions)
			}
			return err
		})
		if err != nil {
			return original, fmt.Errorf("scheduler %s: %w", s, err)
		}
	}
	in.isExpanded = true
	return in, nil
}

func (s Spec) ownCopies(in ProgramInput) ([]*cfg.Expansion, error) {
	if s.scheduler.Copy == nil {
		return nil, nil
	}
	return s.scheduler.Copy(s.view(in))
}

// A miss is priced at so many taken transfers for each byte of its line, and part of a cache is lost to conflicts.
const transfersPerMiss, usableSixteenths = 3.3, 14

func (s Spec) dupCopies(in ProgramInput) ([]*cfg.Expansion, error) {
	if s.dupPercent() == 0 {
		return nil, nil
	} else if in.Profile == nil {
		return nil, fmt.Errorf("+%s needs a training profile", dupParam)
	}
	problem := dupProblem(in, s.dupPercent(), s.params.Text(dupByParam) == "paths")
	if cache := s.Target(in.Cache); s.scheduler.Temporal {
		problem.Caches = []dup.Cache{{Bytes: max(1, cache.Size/16*usableSixteenths), PerByte: transfersPerMiss / float64(cache.Line)}}
	}
	return dup.Search(problem), nil
}

func dupProblem(in ProgramInput, percent float64, byPaths bool) dup.Problem {
	p := dup.Problem{Program: in.Program, Profile: in.Profile, Timeline: in.Timeline, Bytes: shareOfBytesRun(in, percent)}
	if byPaths && in.Timeline != nil {
		p.Paths = copies.SamplePaths(in.Program, in.Timeline)
	} else {
		p.Paths = copies.RandomPaths(in.Program, in.Profile)
	}
	return p
}

// shareOfBytesRun returns a percentage of the bytes that ran in training, copies left out.
func shareOfBytesRun(in ProgramInput, percent float64) int64 {
	var bytes int64
	for f, heat := range programHeat(in.Program, in.Profile) {
		g := in.Program.Funcs[f]
		for nth, origin := range g.Origins {
			heat[origin] = max(heat[origin], heat[g.Originals()+nth])
		}
		for b := range g.Originals() {
			bytes += int64(g.Blocks[b].Size) * min(heat[b], 1)
		}
	}
	return int64(min(float64(bytes)*percent/100, 1<<62))
}

// expanded applies expansions to p, which is the original's program, perhaps with copies already.
func expanded(original ProgramInput, p *cfg.Program, expansions []*cfg.Expansion) (_ ProgramInput, err error) {
	in := original
	if in.Program, err = p.Expand(expansions); err != nil {
		return original, err
	}
	var crossings [][]int64
	if original.Timeline != nil {
		in.Timeline, crossings = copies.TranslateTimeline(in.Program, original.Timeline)
	}
	in.Profile = copies.Split(in.Program, original.Profile, crossings)
	return in, nil
}
