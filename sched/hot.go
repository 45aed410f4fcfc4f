package sched

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Hot returns the profile-guided trace scheduler after Fisher, and Hwu and
// Chang: seed a trace at the hottest free block, and grow it both ways along
// mutually most likely edges. Traces are then joined end to start where an edge
// allows it, and code that never ran comes last.
func Hot() Scheduler {
	return Scheduler{
		Name: "hot", Aliases: []string{"hot-path"},
		Doc:  "traces from the hottest blocks along the heaviest edges, cold code last",
		Func: hot,
	}
}

func hot(in *FuncInput) ([]cfg.Trace, error) {
	if neverRan(in.Counts) {
		return givenOrder(in)
	}
	w := weigh(in)
	anyEdge := func(cfg.Edge) bool { return true }
	table := w.arcs(anyEdge)
	arcs := table.sorted(nil)
	c := growTraces(w.heat, table, arcs)
	c.joinRotating(table, indexEntries(len(c), arcs), arcs)
	c.inlineArms(table, arcs, 0)
	return w.arrange(c, anyEdge), nil
}

// growTraces always extends the end with the heavier arc. A trace that runs
// round a loop thus stops at a light edge, not always at the back edge.
func growTraces(heat []int64, table arcTable, arcs []arc) chains {
	likeliestFrom := make([]int, len(heat))
	for _, a := range slices.Backward(arcs) {
		likeliestFrom[a.to] = a.from
	}
	c := chains(nil).reset(len(heat))
	// mutual returns the heaviest arc out of a block, if it is also the heaviest into its target.
	mutual := func(from int) arc {
		if a := table[from][0]; a.count > 0 && likeliestFrom[a.to] == from && c.canLink(from, a.to) {
			return a
		}
		return arc{}
	}
	seeds := make([]int, len(heat))
	for b := range seeds {
		seeds[b] = b
	}
	slices.SortFunc(seeds, func(a, b int) int { return cmp.Or(cmp.Compare(heat[b], heat[a]), cmp.Compare(a, b)) })
	for _, seed := range seeds {
		for first, last := seed, seed; ; {
			forward, backward := mutual(last), mutual(likeliestFrom[first])
			if backward.count > 0 && backward.to == first && heavierFirst(backward, forward) < 0 {
				c.link(backward.from, first)
				first = backward.from
			} else if forward.count > 0 {
				c.link(last, forward.to)
				last = forward.to
			} else {
				break
			}
		}
	}
	return c
}
