package sched

import "github.com/tracesched/tracesched/cfg"

// Static returns the scheduler that estimates counts from the graph alone, and
// lays them out as [Loop] does. Beside that, it shows what a profile is worth.
//
// The heuristics are from Ball and Larus, "Branch prediction for free" (1993), and the odds from
// Wu and Larus, "Static branch frequency and program profile analysis" (1994). It departs from both:
//
//   - Any edge that stays in a loop, beside one that leaves, is taken 88% of the time. They
//     give that to back edges only, and 80% to the others.
//   - An edge into a deeper loop has 75%, but pre-headers are not seen.
//   - An edge to any block with no successor has 28%.
//   - Those two rules hold even if the target post-dominates the branch.
//   - The first rule that applies decides; they combine the evidence.
//   - Their five heuristics that need instructions are left out.
//   - Each loop goes round 8 times, and its exits share alike.
func Static() Scheduler {
	return Scheduler{
		Name: "static", Doc: "no profile: counts estimated from the graph, then as loop", NoProfile: true,
		Func: func(in *FuncInput) ([]cfg.Trace, error) {
			return loop(&FuncInput{Graph: in.Graph, Counts: estimate(in.Graph)}), nil
		},
	}
}

// The odds of an edge against a plain one, by heuristics in the manner of Ball and Larus.
const (
	loopOdds   = 88.0 / 12 // it stays in its loop
	headerOdds = 75.0 / 25 // it enters a loop
	returnOdds = 28.0 / 72 // it leads to a block with no successor
)

// A loop is taken to go round 8 times. Depths and shares are clamped, so that
// counts neither overflow nor vanish.
const (
	tripBits, maxCountedDepth = 3, 7
	entryCount, leastShare    = 1 << 14, 1.0 / (1 << 10)
)

// estimate passes each block's share of its function's runs on to its
// successors. A loop's exits divide the share that entered it, so that one pass
// in reverse postorder conserves flow.
func estimate(g *cfg.Graph) *cfg.Counts {
	loops, counts := g.Loops(), cfg.NewCounts(g)
	leaves := func(e int) bool {
		l := loops.Innermost[g.Edges[e].From]
		return l != cfg.None && !loops.Contains(l, g.Edges[e].To)
	}
	odds := func(e int) float64 {
		switch edge := g.Edges[e]; {
		case leaves(e):
			return 1 / loopOdds
		case loops.Depth(edge.To) > loops.Depth(edge.From):
			return headerOdds
		case len(g.Out(edge.To)) == 0:
			return returnOdds
		}
		return 1
	}
	count := func(share float64, depth int) int64 {
		return 1 + int64(share*float64(int64(entryCount)<<(tripBits*min(depth, maxCountedDepth))))
	}
	exits := make([]float64, len(loops.Loops))
	for e, edge := range g.Edges {
		if leaves(e) {
			exits[loops.Innermost[edge.From]]++
		}
	}
	share, done := make([]float64, len(g.Blocks)), make([]bool, len(g.Blocks))
	share[0] = 1
	for _, b := range g.ReversePostorder() {
		share[b], done[b] = min(1, max(leastShare, share[b])), true
		counts.Blocks[b] = count(share[b], loops.Depth(b))
		var all float64
		for _, e := range g.Out(b) {
			all += odds(e)
		}
		for _, e := range g.Out(b) {
			passed, depth := share[b]*odds(e)/all, loops.Depth(b)
			if l := loops.Innermost[b]; leaves(e) {
				passed, depth = share[loops.Loops[l].Header]/exits[l], depth-1
			}
			counts.Edges[e] = count(passed, depth)
			if to := g.Edges[e].To; !done[to] {
				share[to] += passed
			}
		}
	}
	return counts
}
