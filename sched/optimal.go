package sched

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/pathcover"
	"github.com/tracesched/tracesched/sched/internal/exttsp"
)

// Optimal returns the scheduler that finds the fewest taken transfers for the
// training counts. If its work runs out, it gives the best layout that it has.
//
// The fall-throughs of an order form disjoint paths, and any such paths can be laid out. So it seeks
// the heaviest path cover, with no edge into the entry or out of an indirect block. Package
// internal/graph/pathcover finds that in time close to linear in the edges, but exponential in the
// graph's width. Real graphs are narrow; random ones use up the work from about a hundred blocks on.
//
// Of equal covers, it takes the one that drops the jumps that run most. The paths are then ordered
// for the Ext-TSP score, with blocks that never ran at the end.
func Optimal() Scheduler {
	return Scheduler{
		Name: "optimal", Doc: "the fewest taken transfers, exactly; then jumps and locality", Func: ifItRan(optimal),
		Params: []Param{IntParam("work", pathcover.DefaultWork, 0, 1_000_000, "steps of search for each edge")},
	}
}

func optimal(in *FuncInput) []cfg.Trace {
	g := in.Graph
	arcs := pathcover.Arcs(g, in.Counts)
	breakTies(weigh(in), arcs)
	paths, _ := pathcover.Solve(len(g.Blocks), arcs, in.Params.Int("work"))
	return Traces(g, exttsp.Arrange(g, in.Counts, paths))
}

// breakTies prefers to drop the jumps that run most, which moves a loop's test
// to its bottom. After that it prefers forward edges, which leaves a loop that
// ends in a test as it is, and then the given order.
func breakTies(w *weighted, arcs []pathcover.Arc) {
	for i := range arcs {
		a := &arcs[i]
		if len(w.Out(a.From)) == 1 {
			a.Tie = a.Count
		}
		if w.rank[a.From] < w.rank[a.To] {
			a.LastTie += 2
		}
		if a.To == a.From+1 {
			a.LastTie++
		}
	}
}
