package sched

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/seq"
)

// A unit is a part of a loop's body that moves as one: a block, or a finished inner loop.
type unit struct {
	head, tail  int // blocks
	rank        int
	entry, exit saving // if it is the body's first, or its last
}

// A loopBody orders the units of one loop. Its memory serves one loop after another.
type loopBody struct {
	units   []unit // by rank, so the header comes first
	between arcTable

	arcs        []arc
	linked      chains
	order, best []int
}

// bestOrder tries two plans, each in its best rotation. One chains the units
// along forward edges alone, which suits a loop that is soon left. The other
// treats back edges like any other, which suits one that goes round often.
func (b *loopBody) bestOrder() []int {
	b.arcs = b.between.sorted(b.arcs)
	withBackEdges := b.plan()
	b.best, b.order = b.order, b.best
	b.arcs = slices.DeleteFunc(b.arcs, func(a arc) bool { return a.back })
	if withBackEdges.exceeds(b.plan()) {
		return b.best
	}
	return b.order
}

// plan sets order from arcs, and returns what it saves.
func (b *loopBody) plan() saving {
	b.linked = b.linked.reset(len(b.units))
	b.linked.joinRotating(b.between, indexEntries(len(b.units), b.arcs), b.arcs)
	b.linked.inlineArms(b.between, b.arcs, cfg.None)
	first := b.linked.head(0)
	b.order = b.linked.appendTo(slices.Grow(b.order[:0], len(b.units)), first)
	for u := range b.units {
		if u != first && b.linked[u].prev == cfg.None {
			b.order = b.linked.appendTo(b.order, u)
		}
	}
	return b.rotate()
}

// rotate reads order as a ring, and opens it where the fall-throughs into the
// new top and out of the new bottom best make up for the one that is cut. Of
// equal places it avoids that between the two arms of a branch.
func (b *loopBody) rotate() saving {
	n := len(b.order)
	above := func(i int) int { return b.order[(i+n-1)%n] }
	var ring, best saving
	for i, u := range b.order {
		ring = ring.plus(b.between.between(above(i), u).saving())
	}
	top := 0
	partsArms := func(i int) bool {
		upper, lower := b.between[above(i)][0], b.between[b.order[i]][0]
		return upper.count > 0 && lower.count > 0 && upper.to == lower.to && !upper.back
	}
	for i, u := range b.order {
		opened := ring.minus(b.between.between(above(i), u).saving()).plus(b.units[u].entry).plus(b.units[above(i)].exit)
		if opened.exceeds(best) || opened == best && partsArms(top) {
			top, best = i, opened
		}
	}
	seq.Rotate(b.order, top)
	return best
}
