package frontend

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/emit"
)

// A piece may be padded by up to so many eighths of a line.
var paddings = []int{2, 4, 7}

// alignments returns the layout with hot pieces moved up to the start of a line, where that is near and they then span fewer lines.
func (s *search) alignments(layout cfg.Layout) (all []cfg.Layout) {
	line := min(s.CPU.LineBytes, cfg.MaxAlign)
	linked := emit.For(s.Program.Funcs...).Arrange(s.Program, layout)
	image := cost.Place(s.Program, linked, s.Profile)
	for _, eighths := range paddings {
		aligned, addr, at := slices.Clone(layout), 0, 0
		for _, piece := range aligned.Fragments() {
			bytes := 0
			for _, slot := range piece {
				bytes += image.Blocks[slot.Func][slot.Block].Size
			}
			addr += -addr & (max(linked[at].Align, 1) - 1)
			if room := -addr & (line - 1); room <= eighths*line/8 && (bytes-1)%line >= room && s.ran(piece[:1]) {
				piece[0].Align, addr = line, addr+room
			}
			addr, at = addr+bytes, at+len(piece)
		}
		all = append(all, aligned)
	}
	return all
}
