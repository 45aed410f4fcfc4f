package frontend

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/seq"
	"github.com/tracesched/tracesched/sched/internal/window"
)

// A cut moves a block away if its function's hottest runs in over ratio times as many
// windows. Fewer than leastBytes of such blocks in a row stay where they are.
type cut struct{ ratio, leastBytes int }

var cuts = []cut{{4, 24}, {16, 16}, {64, 16}}

// splits returns the layout with each function's lukewarm blocks in a section after the hot code, at several temperatures.
// Temperature is a block's windows, since going round a loop brings in no more lines.
func (s *search) splits(layout cfg.Layout) (all []cfg.Layout) {
	t, first := s.halves[searched], make([]int, len(s.Program.Funcs)+1)
	for f, g := range s.Program.Funcs {
		first[f+1] = first[f] + len(g.Blocks)
	}
	heat, lastWindow := make([]int, s.Program.Blocks()), make([]int, s.Program.Blocks())
	for w, steps := range window.Cut(s.Program, t, s.l1().bytes, 4*sampledWindows).Steps {
		for _, step := range steps {
			if b := first[t.Steps[step].Func] + t.Steps[step].Block; lastWindow[b] <= w {
				heat[b], lastWindow[b] = heat[b]+1, w+1
			}
		}
	}
	for _, c := range cuts {
		var hot, lukewarm, cold cfg.Layout
		for _, fragment := range layout.Fragments() {
			if f := fragment[0].Func; fragment[0].Section > 0 {
				cold = append(cold, fragment...)
			} else {
				hot, lukewarm = c.apply(s.Program.Funcs[f], fragment, heat[first[f]:first[f+1]], hot, lukewarm)
			}
		}
		all = append(all, inSections(hot, lukewarm, cold))
	}
	return all
}

// apply appends a function's blocks to the hot code or the lukewarm.
func (c cut) apply(g *cfg.Graph, fragment cfg.Layout, heat []int, hot, lukewarm cfg.Layout) (_, _ cfg.Layout) {
	hottest := slices.Max(heat)
	isLukewarm := func(slot cfg.Slot) bool { return slot.Block != 0 && heat[slot.Block]*c.ratio < hottest }
	for _, run := range seq.Runs(fragment, func(a, b cfg.Slot) bool { return isLukewarm(a) == isLukewarm(b) }) {
		if isLukewarm(run[0]) && seq.Sum(run, func(slot cfg.Slot) int { return g.Blocks[slot.Block].Size }) >= c.leastBytes {
			lukewarm = append(lukewarm, run...)
		} else {
			hot = append(hot, run...)
		}
	}
	return hot, lukewarm
}

func inSections(parts ...cfg.Layout) (layout cfg.Layout) {
	for section, part := range parts {
		for _, slot := range part {
			slot.Section = section
			layout = append(layout, slot)
		}
	}
	return layout
}
