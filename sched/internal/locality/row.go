package locality

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/seq"
)

// A chunk takes whole lines, and reordering moves it as one. It is a group,
// or a function that never ran and serves as a spacer. The row is all of them, in order.
type chunk struct {
	atoms []int32
	slots cfg.Layout
	lines int
}

// There is a spacer for every linesPerSpacer lines of code that ran, of at most maxSpacerLines.
const linesPerSpacer, maxSpacerLines = 4, 3

// takeSpacers parts the code that never ran into spacers and the rest. A spacer
// is a whole function that nearly fills its last line, so it adds little to the size.
func (s *solver) takeSpacers() (spacers []chunk, cold cfg.Layout) {
	wanted := s.linesOf(s.placed(s.Start[s.hot-1]).Addr) / linesPerSpacer
	for _, slots := range seq.Runs(s.Start[s.hot:], func(a, b cfg.Slot) bool { return a.Func == b.Func }) {
		bytes := s.bytesOf(slots)
		lines := s.linesOf(bytes)
		if s.Reorder && len(spacers) < wanted && slots[0].Block == 0 && lines > 0 && lines <= maxSpacerLines && 2*(lines*s.Cache.Line-bytes) <= s.Cache.Line {
			spacers = append(spacers, chunk{slots: slots, lines: lines})
		} else {
			cold = append(cold, slots...)
		}
	}
	return spacers, cold
}

// lineUp returns the groups in order, with the spacers spread evenly among them.
func (s *solver) lineUp(spacers []chunk) (row []chunk) {
	groups := slices.DeleteFunc(s.groups, func(g group) bool { return len(g.atoms) == 0 })
	for i, g := range groups {
		p, bytes := chunk{atoms: g.atoms}, 0
		for k, a := range g.atoms {
			p.slots, bytes = append(p.slots, s.Start[s.atoms[a].first:s.atoms[a].end]...), bytes+s.sizeIn(g.atoms, k)
		}
		p.lines = s.linesOf(bytes)
		s.setPlaces(int32(len(row)), g.atoms)
		row = append(append(row, p), spacers[i*len(spacers)/len(groups):(i+1)*len(spacers)/len(groups)]...)
	}
	return row
}

// layoutOf gives each chunk a section, so that no chance fall-through changes its size.
func (s *solver) layoutOf(row []chunk, cold cfg.Layout) cfg.Layout {
	layout := make(cfg.Layout, 0, len(s.Start))
	for section, p := range append(slices.Clip(row), chunk{slots: cold}) {
		for i, slot := range p.slots {
			if slot.Section = section; i == 0 {
				slot.Align = min(s.Cache.Line, cfg.MaxAlign)
			}
			layout = append(layout, slot)
		}
	}
	return layout
}
