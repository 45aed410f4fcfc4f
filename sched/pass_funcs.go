package sched

import (
	"math"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/sched/internal/funcorder"
)

var funcOrders = map[string]func(funcorder.Graph) []int{"ph": funcorder.PettisHansen, "c3": funcorder.C3, "cdsort": funcorder.CDSort}

// orderFuncs orders the functions of each section by the calls between them.
func orderFuncs(st *passState) error {
	order := funcOrders[st.Params.Text("funcs")](callGraph(st))
	st.layout = arrangeFuncs(st.layout, order, len(order))
	return nil
}

// arrangeFuncs sorts a layout by section, and then by the order of functions.
func arrangeFuncs(layout cfg.Layout, order []int, funcs int) cfg.Layout {
	parts := make([][coldSection + 1]cfg.Layout, funcs)
	for _, slot := range layout {
		parts[slot.Func][slot.Section] = append(parts[slot.Func][slot.Section], slot)
	}
	layout = layout[:0]
	for section := range coldSection + 1 {
		for _, f := range order {
			layout = append(layout, parts[f][section]...)
		}
	}
	return layout
}

// callGraph describes the first section of the layout, with the sizes and offsets
// after jump fix-ups.
func callGraph(st *passState) funcorder.Graph {
	p, train, heat := st.Program, st.Profile, st.heat()
	image := cost.Place(p, st.layout, st.spec.Training(train))
	graph := funcorder.Graph{Funcs: make([]funcorder.Func, len(p.Funcs))}
	for _, slot := range st.layout {
		if slot.Section != coldSection {
			fn := &graph.Funcs[slot.Func]
			fn.Size += image.Blocks[slot.Func][slot.Block].Size
			fn.Count += min(heat[slot.Func][slot.Block], math.MaxInt64-fn.Count)
		}
	}
	index, byEntries := p.Index(), st.Params.Text("heat") == "entry"
	for f, blocks := range image.Blocks {
		if byEntries {
			graph.Funcs[f].Count = entries(p.Funcs[f], train[f], heat[f][0])
		}
		if len(train[f].Calls) == 0 {
			continue
		}
		sites := indexSites(p.Funcs[f])
		for _, call := range train[f].Calls {
			callee, ok := index[call.Callee]
			if !ok {
				continue
			}
			block := blocks[call.Block]
			// The sites of one block run equally often.
			offsets := sites.offsets(call, block.Size)
			for i, offset := range offsets {
				share := call.Count / int64(len(offsets)-i)
				call.Count -= share
				graph.Calls = append(graph.Calls, funcorder.Call{From: f, To: callee, Offset: block.Addr + offset - blocks[0].Addr, Count: share})
			}
		}
	}
	return graph
}

// entries leaves out the rounds of a loop that starts at the entry block.
func entries(g *cfg.Graph, counts *cfg.Counts, entryHeat int64) int64 {
	n := entryHeat
	for _, e := range g.In(0) {
		n -= counts.Edges[e]
	}
	return max(n, min(entryHeat, 1))
}

// A siteIndex holds the offsets of the calls from each block to each callee.
type siteIndex map[cfg.CallSite][]int

func indexSites(g *cfg.Graph) siteIndex {
	sites := siteIndex{}
	for _, site := range g.Sites {
		key := cfg.CallSite{Block: site.Block, Callee: site.Callee}
		sites[key] = append(sites[key], site.Offset)
	}
	return sites
}

// offsets returns the block's direct calls of the callee, or else its indirect
// calls, or else its middle.
func (s siteIndex) offsets(call cfg.Call, blockSize int) []int {
	for _, callee := range []string{call.Callee, ""} {
		if offsets := s[cfg.CallSite{Block: call.Block, Callee: callee}]; offsets != nil {
			return offsets
		}
	}
	return []int{blockSize / 2}
}
