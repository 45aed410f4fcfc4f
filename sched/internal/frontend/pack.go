package frontend

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/sched/internal/locality"
)

// packings returns the layout with its lines packed for the L1 cache, or nothing if the processor has a TLB.
// Packing scatters a function over pages, and the model prices that lower than the clock does.
func (s *search) packings(layout cfg.Layout) ([]cfg.Layout, error) {
	if s.CPU.ITLB.Entries > 0 {
		return nil, nil
	}
	start, err := s.GuessCold(s.Program, s.Profile, slices.Clone(layout))
	if err != nil {
		return nil, err
	}
	l1 := cost.Geometry{Size: s.l1().bytes, Ways: s.CPU.L1.Ways, Line: s.CPU.LineBytes}
	return []cfg.Layout{locality.Solve(locality.Problem{
		Program: s.Program, Profile: s.Profile, Timeline: s.halves[searched], Start: start, Cache: l1, Seed: s.Seed,
		Effort: s.Effort, Pack: true, Reorder: true, AlignCold: true,
	})}, nil
}
