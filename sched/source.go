package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/seq"
)

// Source returns the scheduler that keeps the given order. A trace ends
// wherever a block cannot fall through to the next.
func Source() Scheduler {
	return Scheduler{
		Name: "source", Doc: "the given order", NoProfile: true,
		Func: givenOrder,
	}
}

func givenOrder(in *FuncInput) ([]cfg.Trace, error) {
	return Traces(in.Graph, seq.UpTo[int](len(in.Graph.Blocks))), nil
}

// ifItRan returns a Func that keeps the given order of a function that never ran, and leaves any other to schedule.
func ifItRan(schedule func(*FuncInput) []cfg.Trace) func(*FuncInput) ([]cfg.Trace, error) {
	return func(in *FuncInput) ([]cfg.Trace, error) {
		if neverRan(in.Counts) {
			return givenOrder(in)
		}
		return schedule(in), nil
	}
}

// neverRan reports whether all counts are zero, as in most functions of a large program.
func neverRan(counts *cfg.Counts) bool {
	ran := func(count int64) bool { return count != 0 }
	return counts == nil || !slices.ContainsFunc(counts.Blocks, ran) && !slices.ContainsFunc(counts.Edges, ran)
}

// Traces cuts an order of g's blocks wherever one does not fall through to the
// next. It serves schedulers that think in orders. The traces share order's memory.
func Traces(g *cfg.Graph, order []int) []cfg.Trace {
	ends, count := make([]bool, len(order)), 0
	for i, b := range order {
		if i+1 == len(order) || g.Ending(b, order[i+1], nil).Fall == cfg.None {
			ends[i] = true
			count++
		}
	}
	traces := make([]cfg.Trace, 0, count)
	start := 0
	for i, isEnd := range ends {
		if isEnd {
			traces = append(traces, order[start:i+1:i+1])
			start = i + 1
		}
	}
	return traces
}
