package sched

import "github.com/tracesched/tracesched/cfg"

// Hot returns the scheduler that chains blocks along the heaviest edges first,
// as [PH] does, but rotates a chain that closes into a ring, and keeps side
// blocks in line when that costs nothing. Code that never ran comes last.
func Hot() Scheduler {
	return Scheduler{
		Name: "hot", Aliases: []string{"hot-path"},
		Doc:  "chains along the heaviest edges, loops rotated, cold code last",
		Func: ifItRan(hot),
	}
}

func hot(in *FuncInput) []cfg.Trace {
	w := weigh(in)
	table := w.arcs(func(cfg.Edge) bool { return true })
	arcs := table.sorted(nil)
	c := chains(nil).reset(len(w.Blocks))
	c.joinRotating(table, indexEntries(len(c), arcs), arcs)
	c.inlineArms(table, arcs, 0)
	return w.arrange(c, nil)
}
