package source

import (
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/emit"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// A LaidOut is a layout with the graphs that it places, and their training counts.
// Both are the subject's own unless blocks were copied.
type LaidOut struct {
	cfg.Layout
	Graphs  *cfg.Program
	Profile cfg.Profile
}

// Layout lets a scheduler copy blocks, and order them. It gets one part at a time, and other code stays as it is.
func (s *Subject) Layout(spec sched.Spec, p Profiled, v setting.Values) (LaidOut, error) {
	if !s.Graphs.IsMachineCode() {
		return p.LayOut(s.Graphs, spec, v)
	}
	graphs, profile := *s.Graphs, slices.Clone(p.Profile)
	graphs.Funcs = slices.Clone(graphs.Funcs)
	layout, next, section := make(cfg.Layout, 0, graphs.Blocks()), 0, 0
	keepUpTo := func(end int) {
		for ; next < end; next++ {
			layout = append(layout, cfg.Slot{Func: next, Section: section})
		}
	}
	for i, part := range s.Parts {
		keepUpTo(part.First)
		laid, err := p.layOut(i, part, spec, v)
		if err != nil {
			return LaidOut{}, fmt.Errorf("%s: %w", part.Objects[0].Name, err)
		}
		copy(graphs.Funcs[part.First:], laid.Graphs.Funcs)
		copy(profile[part.First:], laid.Profile)
		for _, slot := range laid.Layout {
			slot.Func, slot.Section = slot.Func+part.First, slot.Section-laid.Layout[0].Section+section
			layout = append(layout, slot)
		}
		next, section = part.First+len(part.Funcs), layout[len(layout)-1].Section
	}
	keepUpTo(len(graphs.Funcs))
	return LaidOut{layout, &graphs, profile}, nil
}

// LayOut gives a scheduler all the graphs at once.
func (p Profiled) LayOut(graphs *cfg.Program, spec sched.Spec, v setting.Values) (LaidOut, error) {
	return p.layOut(0, binary.Part{Program: graphs}, spec, v)
}

func (p Profiled) layOut(nth int, part binary.Part, spec sched.Spec, v setting.Values) (LaidOut, error) {
	in := sched.ProgramInput{Program: part.Program, Cache: v.Cache, CPU: v.CPU, Seed: v.Seed}
	if p.Profile != nil {
		in.Profile = p.Profile[part.First:][:len(part.Funcs)]
	}
	if p.Timelines != nil {
		in.Timeline = p.Timelines[nth]
	}
	in, err := spec.Expand(in)
	if err != nil {
		return LaidOut{}, err
	}
	layout, err := spec.Layout(in)
	return LaidOut{layout, in.Program, in.Profile}, err
}

// Emitter returns the first of some that can write a part, and that part. One that writes any code takes the executable, if that is among them.
func (s *Subject) Emitter(among []*emit.Emitter) (_ *emit.Emitter, part int, _ error) {
	for _, e := range among {
		isTaken := func(part binary.Part) bool { return e.CanWrite(part.Funcs) }
		i := slices.IndexFunc(s.Parts, isTaken)
		if i < 0 {
			continue
		} else if slices.ContainsFunc(s.Parts[i+1:], isTaken) && (e.Takes != nil || s.Parts[i].First > 0) {
			return nil, 0, fmt.Errorf("%s: several objects can be exported: choose one with -objects", s.File.Name)
		}
		return e, i, nil
	}
	return nil, 0, fmt.Errorf("%s: export needs %s", s.File.Name, among[0].Needs)
}

// LayoutFor lays out the one part that an emitter takes.
func (s *Subject) LayoutFor(i int, spec sched.Spec, p Profiled, v setting.Values) (emit.Input, error) {
	laid, err := p.layOut(i, s.Parts[i], spec, v)
	if err == nil && laid.Graphs.HasSplices() {
		err = fmt.Errorf("%s: export cannot carry +inline or +promote: use optimize", s.File.Name)
	}
	return emit.Input{Program: laid.Graphs, Funcs: s.Parts[i].Sources, Layout: laid.Layout, Train: laid.Profile}, err
}
