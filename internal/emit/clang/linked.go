package clang

import (
	"github.com/tracesched/tracesched/cfg"
)

// On x86-64, clang aligns a function's first piece so, whatever its flags, unless it was optimised for size.
const entryAlign = 16

// AsLinked returns what clang and lld make of a layout: each fragment is a section, so jumps between them are long.
func AsLinked(p *cfg.Program, layout cfg.Layout) cfg.Layout {
	if !p.IsMachineCode() { // bare graphs keep their sizes
		return layout
	}
	linked := make(cfg.Layout, 0, len(layout))
	for section, fragment := range layout.Fragments() {
		for _, slot := range fragment {
			if slot.Section = section; slot.Block == 0 && p.Funcs[slot.Func].Loaded[0].Offset%entryAlign == 0 {
				slot.Align = max(slot.Align, entryAlign)
			}
			linked = append(linked, slot)
		}
	}
	return linked
}
