package sched

import "github.com/tracesched/tracesched/cfg"

// Greedy returns the scheduler of Appel's book: start a trace at the first
// unmarked block, and follow unmarked successors, the false one first.
func Greedy() Scheduler {
	return Scheduler{Name: "greedy", Doc: "Appel's traces: follow any free successor, the false one first", NoProfile: true, Func: greedy}
}

func greedy(in *FuncInput) ([]cfg.Trace, error) {
	g := in.Graph
	marked := make([]bool, len(g.Blocks))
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
	return traces, nil
}
