package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/seq"
)

const coldSection = 1

// splitCold moves the blocks that never ran to the cold section. Each section keeps the
// scheduler's order and traces, and nothing falls through from one to the other.
func splitCold(st *passState) error {
	heat := st.heat()
	for i, slot := range st.layout {
		if heat[slot.Func][slot.Block] == 0 {
			st.layout[i].Section = coldSection
		}
	}
	st.layout = arrangeFuncs(st.layout, seq.UpTo[int](len(heat)), len(heat))
	return nil
}

// programHeat returns, by function and block, the highest count of the block or
// of any edge or call at it, since counts need not be consistent. The entry of a
// function that ran at all has some heat, so it stays before the other blocks.
func programHeat(p *cfg.Program, train cfg.Profile) [][]int64 {
	heat := make([][]int64, len(p.Funcs))
	for f := range heat {
		heat[f] = slices.Clone(train[f].Blocks)
	}
	raise := func(f, b int, count int64) { heat[f][b] = max(heat[f][b], count) }
	raiseEnds := func(f int, edges []cfg.Edge, counts []int64) {
		for e, count := range counts {
			raise(f, edges[e].From, count)
			raise(f, edges[e].To, count)
		}
	}
	index := p.Index()
	for f, g := range p.Funcs {
		raiseEnds(f, g.Edges, train[f].Edges)
		raiseEnds(f, g.Unwinds, train[f].Unwinds)
		for _, call := range train[f].Calls {
			raise(f, call.Block, call.Count)
			if callee, ok := index[call.Callee]; ok {
				raise(callee, 0, call.Count)
			}
		}
		raise(f, 0, min(slices.Max(heat[f]), 1))
	}
	return heat
}
