package sched

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// orderBlocks runs the scheduler itself, and checks its answer.
func orderBlocks(st *passState) error {
	s, p := st.spec, st.Program
	if s.scheduler.Program != nil {
		layout, err := s.scheduler.Program(s.view(st.ProgramInput))
		if err != nil {
			return err
		}
		st.layout = slices.Clone(layout)
		return layout.Check(p)
	}
	paths := make([]*Paths, len(p.Funcs))
	if s.scheduler.UsesPaths {
		paths = newPaths(st.ProgramInput)
	}
	st.layout = make(cfg.Layout, 0, p.Blocks())
	for f, g := range p.Funcs {
		traces, err := s.traces(FuncInput{Graph: g, Counts: st.Profile.Of(f), Paths: paths[f], Seed: st.Seed})
		if err != nil {
			return err
		}
		st.layout = st.layout.Append(f, traces)
	}
	return nil
}

// Traces runs a per-function scheduler on one function, and checks its answer.
// A panic comes back as an error. The scheduler works on a copy of the input,
// so a faulty one cannot change another's numbers.
func (s Spec) Traces(in FuncInput) ([]cfg.Trace, error) {
	traces, err := s.traces(in)
	if err != nil {
		return nil, fmt.Errorf("scheduler %s: %w", s, err)
	}
	return traces, nil
}

func (s Spec) traces(in FuncInput) (traces []cfg.Trace, err error) {
	g := in.Graph
	if s.scheduler.UsesPaths && in.Paths == nil {
		in.Paths = &Paths{graph: g, counts: in.Counts}
	}
	in.Graph, in.Params = g.Clone(), maps.Clone(s.params)
	if s.scheduler.NoProfile {
		in.Counts = nil
	} else if in.Counts != nil {
		in.Counts = in.Counts.Clone()
	}
	err = guard(func() (err error) {
		if traces, err = s.scheduler.Func(&in); err != nil {
			return err
		}
		return g.CheckTraces(traces)
	})
	if err != nil {
		return nil, fmt.Errorf("function %s: %w", g.Name, err)
	}
	return traces, nil
}

// view returns a copy of what the scheduler may know of a whole program.
func (s Spec) view(in ProgramInput) *ProgramInput {
	own := &ProgramInput{
		Program: in.Program.Clone(), Profile: s.Training(in.Profile).Clone(), Cache: s.Target(in.Cache), Params: maps.Clone(s.params), Seed: in.Seed,
	}
	if own.CPU = s.TargetCPU(in.CPU); s.scheduler.Temporal || s.scheduler.UsesCPU {
		own.Timeline = in.Timeline.Clone()
	}
	if s.scheduler.UsesPaths {
		own.Paths = newPaths(in)
	}
	return own
}
