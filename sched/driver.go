package sched

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tracesched/tracesched/cfg"
)

// A passState is what one pass hands to the next.
type passState struct {
	ProgramInput // the program so far with its training run, and the spec's Params
	spec         Spec
	original     ProgramInput     // as the stage received it
	layout       cfg.Layout       // nil until the blocks are ordered
	heat         func() [][]int64 // the [programHeat] of original, worked out once
}

// Expand makes the scheduler's own copies, and then those of +dup. It returns
// the input for [Spec.Layout]: the program with its copies, and the counts and
// timeline of the same training run through them. Without copies, those are as given.
func (s Spec) Expand(in ProgramInput) (ProgramInput, error) {
	st, err := s.run(growing, in)
	if err != nil {
		return in, err
	}
	in.Program, in.Profile, in.Timeline, in.isExpanded = st.Program, st.Profile, st.Timeline, true
	return in, nil
}

// Layout runs a scheduler of either kind on a program, with the same care as [Spec.Traces].
// The traces of a per-function scheduler are placed as its [PlacementParams] say.
// It lays out the program that it is given: for a scheduler's copies, take the input
// from [Spec.Expand]. With +dup, any other input is refused.
func (s Spec) Layout(in ProgramInput) (cfg.Layout, error) {
	for _, p := range s.passes {
		if p.stage == growing && p.isOn != nil && !in.isExpanded {
			return nil, fmt.Errorf("scheduler %s copies blocks, so Layout needs the input that Expand returns", s)
		}
	}
	st, err := s.run(placing, in)
	if err != nil {
		return nil, err
	}
	return st.layout, nil
}

// layOut gives a whole-program scheduler a layout to start from, by another's passes.
func layOut(p *cfg.Program, profile cfg.Profile, s Scheduler, settings ...string) (cfg.Layout, error) {
	spec, err := s.With(settings...)
	if err != nil {
		return nil, err
	}
	return spec.Layout(ProgramInput{Program: p, Profile: profile})
}

// run runs the passes of one stage.
func (s Spec) run(stage stage, in ProgramInput) (*passState, error) {
	in.Params = s.params
	st := &passState{ProgramInput: in, spec: s, original: in}
	st.heat = sync.OnceValue(func() [][]int64 { return programHeat(in.Program, in.Profile) })
	for _, p := range s.passes {
		if p.stage != stage {
			continue
		}
		if err := guard(func() error { return p.runChecked(st) }); err != nil {
			return nil, fmt.Errorf("scheduler %s: %w", s, err)
		}
	}
	return st, nil
}

func (p pass) runChecked(st *passState) error {
	if p.needs&needsProfile != 0 && st.Profile == nil {
		return fmt.Errorf("+%s needs a training profile", p.name)
	}
	// The scheduler's own passes check its answers as they come.
	if err := p.run(st); err != nil || p.stage == growing || p.isOn == nil {
		return err
	}
	return st.layout.Check(st.Program)
}

func guard(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return run()
}

func (p pass) suits(s Scheduler) bool { return p.needs&needsFunc == 0 || s.Func != nil }

// passParams returns the parameters of the passes of one stage that suit a scheduler.
func (s Scheduler) passParams(stage stage) (params []Param) {
	for _, p := range passes {
		if p.stage == stage && p.suits(s) {
			params = append(params, p.params...)
		}
	}
	return params
}

// PlacementParams returns the parameters that every per-function scheduler
// takes beside its own. They place its traces in the whole program.
func PlacementParams() []Param { return Source().passParams(placing) }

// CopyParams returns the parameters that every scheduler takes, to have blocks
// copied before it orders them.
func CopyParams() []Param { return Source().passParams(growing) }

// NeedsTraining reports whether the layout can depend on counts. Placement and +dup use
// them even for a scheduler that sees none.
func (s Spec) NeedsTraining() bool { return !s.scheduler.NoProfile || s.aPassHas(needsProfile) }

// NeedsTimeline reports whether the layout can depend on the order of the training run.
func (s Spec) NeedsTimeline() bool {
	own := s.scheduler
	return own.Temporal || own.UsesCPU || own.UsesPaths || own.Copy != nil && !own.NoProfile || s.aPassHas(needsTimeline)
}

func (s Spec) aPassHas(n needs) bool {
	return slices.ContainsFunc(s.passes, func(p pass) bool { return p.needs&n != 0 })
}
