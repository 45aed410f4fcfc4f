package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// PH returns Pettis and Hansen's bottom-up scheduler: each edge in turn, the
// heaviest first, joins two chains if it leads from the end of one to the start
// of another. The chains are ordered so that the less likely side of a branch
// goes forward.
//
// In a conflict, the branch that ran more often wins. Of the chains that may come next, it takes the
// one that the placed code enters most often. It departs from "Profile guided code positioning" (1990) so:
//
//   - Of equal edges, one that drops a jump joins first.
//   - A table jump joins nothing, and an even branch sets no precedence.
//   - The search for conflicts is bounded. Any cycle left is broken in the given order.
//   - Blocks that never ran come last; +split moves them away, as the paper does.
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
