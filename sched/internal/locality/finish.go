package locality

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/sched/internal/seq"
)

// Aligning cold code may bring the program's growth up to maxGrowth thousandths.
const maxGrowth = 40

func (s *solver) finish(row []chunk, cold cfg.Layout) cfg.Layout {
	layout := s.layoutOf(row, cold)
	image := cost.Place(s.Program, layout, s.Profile)
	if s.AlignCold {
		s.alignCold(layout[len(layout)-len(cold):], image, s.start.Size+s.start.Size*maxGrowth/1000-image.Size)
	}
	trace := 0
	for i, slot := range layout {
		if layout[i].Trace = trace; image.Blocks[slot.Func][slot.Block].Fall == cfg.None {
			trace++
		}
	}
	return layout
}

// alignCold serves the code that another input will run after all. A trace by
// which it is entered moves to the next line if it then takes one line fewer.
func (s *solver) alignCold(cold cfg.Layout, image *cost.Image, budget int) {
	line, offset := s.Cache.Line, 0
	placed := func(slot cfg.Slot) *cost.Placed { return &image.Blocks[slot.Func][slot.Block] }
	for _, trace := range seq.Runs(cold, func(a, _ cfg.Slot) bool { return placed(a).Fall != cfg.None }) {
		bytes := seq.Sum(trace, func(slot cfg.Slot) int { return placed(slot).Size })
		padding := line - offset
		if 2*padding <= line && padding <= budget && s.linesOf(offset+bytes) > s.linesOf(bytes) && s.isWayIn(trace[0]) {
			trace[0].Align, budget, offset = min(line, cfg.MaxAlign), budget-padding, 0
		}
		offset = (offset + bytes) % line
	}
}

// isWayIn reports whether a block is an entry, or follows one that ran.
func (s *solver) isWayIn(slot cfg.Slot) bool {
	g := s.Program.Funcs[slot.Func]
	return slot.Block == 0 || slices.ContainsFunc(g.In(slot.Block), func(e int) bool {
		return s.start.Blocks[slot.Func][g.Edges[e].From].Position < s.hot
	})
}
