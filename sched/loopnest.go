package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

const (
	// coldRatio is how many times less often than a loop's hot path a block
	// must run to leave the loop.
	coldRatio = 64
	// maxClimb is the number of loops that a block may be too cold for before it
	// leaves them all. It keeps deep nests linear.
	maxClimb = 8
)

// A loopNest is a loop forest in which each block and each inner loop is a
// member of the innermost loop that it is hot in, if any. A header is
// listed not in its own loop but in an outer one, where it stands for its loop.
type loopNest struct {
	*cfg.LoopForest
	home        []int // by block: the innermost loop that keeps it, or None
	firstMember []int // by loop
	nextMember  []int // by block
}

func newLoopNest(w *weighted) *loopNest {
	forest := w.Loops()
	n := &loopNest{
		LoopForest: forest, home: make([]int, len(w.Blocks)),
		firstMember: slices.Repeat([]int{cfg.None}, len(forest.Loops)),
		nextMember:  slices.Repeat([]int{cfg.None}, len(w.Blocks)),
	}
	hotPath := hotPathCounts(w, forest)
	// outward leads from a loop to the nearest one around it that is worth keeping together.
	outward := make([]int, len(forest.Loops))
	for l, loop := range slices.Backward(forest.Loops) {
		if outward[l] = loop.Parent; loop.Parent != cfg.None && hotPath[loop.Parent] == 0 {
			outward[l] = outward[loop.Parent]
		}
	}
	keeper := func(l, b int) int {
		// The entry must come first, so no loop may rotate it away.
		if b == 0 || w.heat[b] == 0 {
			return cfg.None
		}
		for climbed := 0; l != cfg.None && climbed < maxClimb; l, climbed = outward[l], climbed+1 {
			if hotPath[l] > 0 && w.heat[b] >= hotPath[l]/coldRatio {
				return l
			}
		}
		return cfg.None
	}
	enlist := func(l, b int) {
		if l != cfg.None {
			n.nextMember[b], n.firstMember[l] = n.firstMember[l], b
		}
	}
	for b, l := range forest.Innermost {
		n.home[b] = keeper(l, b)
		if forest.IsHeader(b) {
			l = forest.Loops[l].Parent
		}
		enlist(keeper(l, b), b)
	}
	return n
}

// hotPathCounts returns, by loop, how often its likeliest path runs. That is
// taken to be the header's count, unless a switch spreads it over many arms.
// It is 0 for a loop that is not worth keeping together.
func hotPathCounts(w *weighted, forest *cfg.LoopForest) []int64 {
	counts := make([]int64, len(forest.Loops))
	for l, loop := range forest.Loops {
		if goesRound(w, forest, l) {
			counts[l] = w.heat[loop.Header]
		}
	}
	for b, l := range forest.Innermost {
		if l != cfg.None && w.Blocks[b].Indirect && w.heat[b] >= w.heat[forest.Loops[l].Header]/2 {
			counts[l] = min(counts[l], w.heaviest(w.Out(b)))
		}
	}
	return counts
}

// goesRound reports whether loop l is repeated at least as often as it is
// entered. Otherwise the likeliest path leads through the loop, not round it.
func goesRound(w *weighted, forest *cfg.LoopForest, l int) bool {
	var entered, repeated int64
	for _, e := range w.In(forest.Loops[l].Header) {
		if forest.Contains(l, w.Edges[e].From) {
			repeated += w.counts.Edges[e]
		} else {
			entered += w.counts.Edges[e]
		}
	}
	return repeated >= entered
}

// mayAdjoin refuses an edge into a loop's body from a block that has left the
// loop, since falling through along it would put that block on top.
func (n *loopNest) mayAdjoin(e cfg.Edge) bool { return e.From == 0 || !n.left(e.From, n.home[e.To]) }

// left reports whether block b is in loop l, but too cold for it.
func (n *loopNest) left(b, l int) bool {
	return l != cfg.None && n.Contains(l, b) && (n.home[b] == cfg.None || n.home[b] > l)
}
