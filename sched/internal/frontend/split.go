package frontend

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/window"
)

// A cut moves the blocks that run in few of the windows of their function's hottest, in runs of at least some bytes.
type cut struct{ fewer, leastBytes int }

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
		for _, piece := range layout.Fragments() {
			if f := piece[0].Func; piece[0].Section > 0 {
				cold = append(cold, piece...)
			} else {
				hot, lukewarm = c.apply(s.Program.Funcs[f], piece, heat[first[f]:first[f+1]], hot, lukewarm)
			}
		}
		all = append(all, inSections(hot, lukewarm, cold))
	}
	return all
}

// apply appends a function's blocks to the hot code or the lukewarm.
func (c cut) apply(g *cfg.Graph, piece cfg.Layout, heat []int, hot, lukewarm cfg.Layout) (_, _ cfg.Layout) {
	hottest := slices.Max(heat)
	isLukewarm := func(slot cfg.Slot) bool { return slot.Block != 0 && heat[slot.Block]*c.fewer < hottest }
	for len(piece) > 0 {
		n, bytes := 0, 0
		for ; n < len(piece) && isLukewarm(piece[n]) == isLukewarm(piece[0]); n++ {
			bytes += g.Blocks[piece[n].Block].Size
		}
		if isLukewarm(piece[0]) && bytes >= c.leastBytes {
			lukewarm = append(lukewarm, piece[:n]...)
		} else {
			hot = append(hot, piece[:n]...)
		}
		piece = piece[n:]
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
