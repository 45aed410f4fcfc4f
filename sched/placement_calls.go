package sched

import (
	"math"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/funcorder"
)

var funcOrders = map[string]func(funcorder.Graph) []int{"ph": funcorder.PettisHansen, "cdsort": funcorder.CDSort}

// callGraph describes the first section of a layout, with the sizes and offsets
// after jump fix-ups. A profile knows only the block of a call, so the call is
// taken to be in its middle.
func callGraph(p *cfg.Program, layout cfg.Layout, heat [][]int64, train, fixups cfg.Profile) funcorder.Graph {
	image := cost.Place(p, layout, fixups)
	graph := funcorder.Graph{Funcs: make([]funcorder.Func, len(p.Funcs))}
	for _, slot := range layout {
		if slot.Section != coldSection {
			fn := &graph.Funcs[slot.Func]
			fn.Size += image.Blocks[slot.Func][slot.Block].Size
			fn.Count += min(heat[slot.Func][slot.Block], math.MaxInt64-fn.Count)
		}
	}
	index := p.Index()
	for f, blocks := range image.Blocks {
		for _, call := range train[f].Calls {
			if callee, ok := index[call.Callee]; ok {
				site := blocks[call.Block]
				graph.Calls = append(graph.Calls, funcorder.Call{
					From: f, To: callee, Offset: site.Addr + site.Size/2 - blocks[0].Addr, Count: call.Count,
				})
			}
		}
	}
	return graph
}
