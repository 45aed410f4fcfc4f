package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// PH returns Pettis and Hansen's bottom-up scheduler: each edge in turn, the
// heaviest first, joins two chains if it leads from the end of one to the start
// of another. The chains are ordered so that the less likely side of a branch
// goes forward.
func PH() Scheduler {
	return Scheduler{Name: "ph", Doc: "Pettis and Hansen's chains, joined along the heaviest edges first", Func: ifItRan(bottomUp)}
}

func bottomUp(in *FuncInput) []cfg.Trace {
	w := weigh(in)
	arcs := make([]arc, 0, len(w.Edges))
	for e, count := range w.counts.Edges {
		if count > 0 && w.CanFallThrough(e) {
			arcs = append(arcs, w.arc(e))
		}
	}
	slices.SortFunc(arcs, heavierFirst)
	c := chains(nil).reset(len(w.Blocks))
	c.join(arcs)
	return w.arrange(c, newPrecedence(w, c))
}
