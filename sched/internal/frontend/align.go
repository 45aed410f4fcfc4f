package frontend

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/emit"
	"github.com/tracesched/tracesched/sched/internal/seq"
)

// paddings are the most that a fragment may be padded by, in eighths of a line. Each gives a candidate.
var paddings = []int{2, 4, 7}

// alignments returns the layout with hot fragments moved up to the start of a line, where that is near and they then span fewer lines.
func (s *search) alignments(layout cfg.Layout) (all []cfg.Layout) {
	line := min(s.CPU.LineBytes, cfg.MaxAlign)
	linked := emit.For(s.Program.Funcs...).Arrange(s.Program, layout)
	image := cost.Place(s.Program, linked, s.Profile)
	for _, eighths := range paddings {
		aligned, addr, at := slices.Clone(layout), 0, 0
		for _, fragment := range aligned.Fragments() {
			bytes := seq.Sum(fragment, func(slot cfg.Slot) int { return image.Blocks[slot.Func][slot.Block].Size })
			addr += -addr & (max(linked[at].Align, 1) - 1)
			if room := -addr & (line - 1); room <= eighths*line/8 && (bytes-1)%line >= room && s.ran(fragment[:1]) {
				fragment[0].Align, addr = line, addr+room
			}
			addr, at = addr+bytes, at+len(fragment)
		}
		all = append(all, aligned)
	}
	return all
}
