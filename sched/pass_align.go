package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// alignRatio is how many times less often than the program's hottest block a
// loop may go round and still be aligned.
const alignRatio = 1000

// alignLoops aligns the head of each hot loop: the block that it most often
// branches back to, which in a rotated loop is not the header. A head that is
// more often fallen into, through the padding, is left alone.
func alignLoops(st *passState) error {
	p, heat, align := st.Program, st.heat(), st.Params.Int("align")
	var hottest int64
	position := make([][]int, len(p.Funcs))
	for f := range p.Funcs {
		position[f] = make([]int, len(heat[f]))
		hottest = max(hottest, slices.Max(heat[f]))
	}
	for i, slot := range st.layout {
		position[slot.Func][slot.Block] = i
	}
	for f, g := range p.Funcs {
		if heat[f][0] == 0 {
			continue
		}
		for _, head := range loopHeads(g, st.Profile[f], position[f]) {
			if head.back > 0 && head.back >= max(head.fallen, hottest/alignRatio) {
				st.layout[position[f][head.block]].Align = align
			}
		}
	}
	return nil
}

type loopHead struct {
	block        int
	back, fallen int64 // arrivals from further down the loop, and from the block before
}

func loopHeads(g *cfg.Graph, counts *cfg.Counts, position []int) []loopHead {
	forest := g.Loops()
	heads := make([]loopHead, len(forest.Loops))
	for b, l := range forest.Innermost {
		if l == cfg.None {
			continue
		}
		head := loopHead{block: b}
		for _, e := range g.In(b) {
			switch from := g.Edges[e].From; {
			case position[from] >= position[b] && forest.Contains(l, from):
				head.back += counts.Edges[e]
			case position[from] == position[b]-1 && g.CanFallThrough(e):
				head.fallen = counts.Edges[e]
			}
		}
		if head.back > heads[l].back {
			heads[l] = head
		}
	}
	return heads
}
