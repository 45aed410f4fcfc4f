package sched

import "github.com/tracesched/tracesched/cfg"

// Hot returns the scheduler that chains blocks along the heaviest edges first,
// as [PH] does, but rotates a chain that closes into a ring, and keeps side
// blocks in line when that costs nothing. Code that never ran comes last.
//
// It shares these rules with [Loop]:
//
//   - A side block stays in line when that takes no more transfers, as in a triangle or an even diamond.
//   - A back edge under 1/16 of its header's heaviest edge never falls through, so a
//     rare latch is not pulled on top of its loop.
//   - After the entry's trace comes the one that the placed code enters most often, and so on.
//   - With all counts zero, the order is unchanged.
//
// On small loops, among the orders that keep these rules, both take the fewest transfers if only
// one side path runs, and are within 7% otherwise. Where they take the fewest, they also execute the fewest jumps.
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
