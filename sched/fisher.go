package sched

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/seq"
)

// Fisher returns plain trace selection, after Fisher, and Hwu and Chang: seed a
// trace at the hottest free block, and grow it forward and then backward while
// the edge is the likeliest both out of its source and into its target, and
// carries enough of each. Traces are neither joined nor rotated.
//
// Fisher's traces, in "Trace scheduling" (1981), were for scheduling instructions, and may
// not cross a back edge. These may, but end at a table jump. They are ordered as by [Hot].
func Fisher() Scheduler {
	return Scheduler{
		Name: "fisher", Doc: "trace selection: grow from the hottest block along mutually likeliest edges", Func: ifItRan(selectTraces),
		Params: []Param{FloatParam("threshold", 0.7, 0, 1, "the least share of both its blocks' counts that an edge of a trace carries")},
	}
}

func selectTraces(in *FuncInput) []cfg.Trace {
	w := weigh(in)
	successor, predecessor := w.mutuallyLikeliest(in.Params.Float("threshold"))
	seeds := seq.UpTo[int](len(w.Blocks))
	slices.SortFunc(seeds, func(a, b int) int { return cmp.Or(cmp.Compare(w.heat[b], w.heat[a]), cmp.Compare(a, b)) })
	c, taken := chains(nil).reset(len(seeds)), make([]bool, len(seeds))
	free := func(b int) bool { return b != cfg.None && !taken[b] }
	for _, seed := range seeds {
		if !free(seed) {
			continue
		}
		taken[seed] = true
		for last := seed; free(successor[last]); last = successor[last] {
			c.link(last, successor[last])
			taken[successor[last]] = true
		}
		for first := seed; free(predecessor[first]); first = predecessor[first] {
			c.link(predecessor[first], first)
			taken[predecessor[first]] = true
		}
	}
	return seq.Runs(cfg.Trace(cfg.Order(w.arrange(c, nil))), func(a, b int) bool { return c[a].next == b })
}

// mutuallyLikeliest returns, by block, the neighbours that a trace may grow to, or None.
func (w *weighted) mutuallyLikeliest(threshold float64) (successor, predecessor []int) {
	likeliest := func(edges []int) int {
		return slices.MaxFunc(edges, func(e, f int) int { return cmp.Compare(w.counts.Edges[e], w.counts.Edges[f]) })
	}
	successor, predecessor = slices.Repeat([]int{cfg.None}, len(w.Blocks)), slices.Repeat([]int{cfg.None}, len(w.Blocks))
	for to := range w.Blocks {
		if len(w.In(to)) == 0 {
			continue
		}
		e := likeliest(w.In(to))
		from, count := w.Edges[e].From, w.counts.Edges[e]
		if count > 0 && w.CanFallThrough(e) && e == likeliest(w.Out(from)) && float64(count)/float64(max(w.heat[from], w.heat[to])) >= threshold {
			successor[from], predecessor[to] = to, from
		}
	}
	return successor, predecessor
}
