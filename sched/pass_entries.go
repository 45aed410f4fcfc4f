package sched

import (
	"github.com/tracesched/tracesched/cost"
)

// alignEntries aligns the entry of each function that ran, if that takes padding of at most half the
// alignment, and no more than the function's first fragment has bytes. That is BOLT's rule.
func alignEntries(st *passState) error {
	align, heat := st.Params.Int("entries"), st.heat()
	image, addr := cost.Place(st.Program, st.layout, st.spec.Training(st.Profile)), 0
	for _, fragment := range st.layout.Fragments() {
		first, g, size := &fragment[0], st.Program.Funcs[fragment[0].Func], 0
		for _, slot := range fragment {
			size += image.Blocks[slot.Func][slot.Block].Size
		}
		if first.Block == 0 {
			addr += -addr & (max(g.Align, 1) - 1)
		}
		if padding := -addr & (align - 1); first.Block == 0 && heat[first.Func][0] > 0 && padding <= min(align/2, size) {
			first.Align = max(first.Align, align)
		}
		for _, slot := range fragment {
			addr += -addr&(max(slot.Align, 1)-1) + image.Blocks[slot.Func][slot.Block].Size
		}
	}
	return nil
}
