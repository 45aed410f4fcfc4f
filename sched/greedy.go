package sched

import "github.com/tracesched/tracesched/cfg"

// Greedy returns the default baseline: start a trace at the first unmarked
// block, and follow unmarked successors, the false one first. It is [Appel],
// except that a trace may run into the epilogue.
func Greedy() Scheduler {
	return Scheduler{Name: "greedy", Doc: "follow any free successor, the false one first", NoProfile: true, Func: greedy}
}

// Appel returns the scheduler of chapter 8 of "Modern Compiler Implementation",
// where the epilogue follows all traces. The epilogue is a function's last
// block, if that has no successor.
//
// Unlike the book's, a trace ends at a table jump, which cannot fall through.
func Appel() Scheduler {
	return Scheduler{Name: "appel", Doc: "the book's traces: as greedy, but with the epilogue last", NoProfile: true, Func: appel}
}

func greedy(in *FuncInput) ([]cfg.Trace, error) {
	return followUnmarked(in.Graph, make([]bool, len(in.Graph.Blocks))), nil
}

func appel(in *FuncInput) ([]cfg.Trace, error) {
	g := in.Graph
	epilogue := g.Originals() - 1
	if len(g.Out(epilogue)) > 0 {
		return greedy(in)
	}
	marked := make([]bool, len(g.Blocks))
	marked[epilogue] = true
	return append(followUnmarked(g, marked), cfg.Trace{epilogue}), nil
}

// followUnmarked covers the unmarked blocks with traces.
func followUnmarked(g *cfg.Graph, marked []bool) []cfg.Trace {
	unmarkedSuccessor := func(b int) int {
		for _, e := range g.Out(b) {
			if to := g.Edges[e].To; g.CanFallThrough(e) && !marked[to] {
				return to
			}
		}
		return cfg.None
	}
	traces := make([]cfg.Trace, 0, len(g.Blocks))
	order := make([]int, 0, len(g.Blocks))
	for seed := range g.Blocks {
		if marked[seed] {
			continue
		}
		start := len(order)
		for b := seed; b != cfg.None; b = unmarkedSuccessor(b) {
			marked[b] = true
			order = append(order, b)
		}
		traces = append(traces, order[start:len(order):len(order)])
	}
	return traces
}
