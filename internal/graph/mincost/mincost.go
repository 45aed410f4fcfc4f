// Package mincost finds a circulation of minimum cost, where each arc's cost is convex.
//
// Each arc starts with the flow that is cheapest for it alone. Then each node with too much
// sends that along a shortest path to one with too little, and potentials keep the lengths from
// being negative: these are successive shortest paths (Ahuja, Magnanti and Orlin, "Network Flows", chapters 9 and 14).
//
// Say arcs that want 10 and 6 stand in a row. The node between them has 4 too many, and
// the cheaper way to be rid of them either lowers the first arc or raises the second.
//
// A search stops at the first node that can take the flow, so it mostly stays near its start.
package mincost

import (
	"math"

	"github.com/tracesched/tracesched/internal/graph/pqueue"
)

// Outside is a node that always can, and so is never searched through. It balances once all others do.
const Outside = 0

// An Arc carries a flow of 0 or more.
type Arc struct {
	From, To int
	Cost     Cost
}

// A Cost is segments with rising slopes. The last has no end, and its slope is not negative.
type Cost []Segment

// A Segment prices each unit of flow up to some amount.
type Segment struct{ UpTo, Slope int64 }

// next returns the price of a change of flow by one unit, up or down, and for how many units that holds.
func (c Cost) next(flow int64, isUp bool) (price, units int64) {
	from := int64(0)
	for i, s := range c {
		if i == len(c)-1 {
			s.UpTo = math.MaxInt64
		}
		if isUp && flow < s.UpTo {
			return s.Slope, s.UpTo - flow
		} else if !isUp && flow <= s.UpTo {
			return -s.Slope, flow - from
		}
		from = s.UpTo
	}
	return 0, 0
}

// A search may look at so many arcs for each that there is, and some more. Only a node with very many arcs can use that up.
const looksPerArc, spareLooks = 100, 1 << 25

type node struct {
	arcs                        []int32
	excess, potential, distance int64
	reachedIn                   int // the last search
	reachedBy                   int32
}

type visit struct {
	node     int
	distance int64
}

type network struct {
	nodes    []node
	arcs     []Arc
	flows    []int64
	searches int
	looks    int // that are left
	queue    pqueue.Queue[visit]
	settled  []int
}

// Circulate returns each arc's flow. Every node needs a way from Outside and a way to it.
// If the bound on its work is reached, some nodes stay out of balance.
func Circulate(nodes int, arcs []Arc) []int64 {
	n := &network{nodes: make([]node, nodes), arcs: arcs, flows: make([]int64, len(arcs)), looks: looksPerArc*len(arcs) + spareLooks}
	n.queue.Before = func(a, b visit) bool { return a.distance < b.distance }
	for a, arc := range arcs {
		n.nodes[arc.From].arcs, n.nodes[arc.To].arcs = append(n.nodes[arc.From].arcs, int32(a)), append(n.nodes[arc.To].arcs, int32(a))
		for i := 0; arc.Cost[i].Slope < 0; i++ {
			n.flows[a] = arc.Cost[i].UpTo
		}
		n.nodes[arc.From].excess -= n.flows[a]
		n.nodes[arc.To].excess += n.flows[a]
	}
	for _, sign := range []int64{1, -1} {
		for v := Outside + 1; v < nodes; v++ {
			for sign*n.nodes[v].excess > 0 && n.looks > 0 {
				n.augment(v, n.search(v, sign), sign)
			}
		}
	}
	return n.flows
}

// cross returns the other end of an arc, and whether passing there from v raises the arc's flow.
// With a sign of 1 a search follows the flow that it sends, and with -1 it goes against that which it fetches.
func (n *network) cross(a int32, v int, sign int64) (other int, isUp bool) {
	arc := &n.arcs[a]
	return arc.From + arc.To - v, (arc.From == v) == (sign > 0)
}

// search is Dijkstra's. It returns the nearest node that can even out the start.
func (n *network) search(start int, sign int64) (end int) {
	n.searches++
	n.nodes[start].distance, n.nodes[start].reachedIn = 0, n.searches
	n.queue.Items, n.settled = append(n.queue.Items[:0], visit{start, 0}), n.settled[:0]
	for {
		at := n.queue.Pop()
		v := &n.nodes[at.node]
		if at.distance > v.distance {
			continue
		} else if at.node == Outside || sign*v.excess < 0 {
			for _, u := range n.settled {
				n.nodes[u].potential += sign * (n.nodes[u].distance - at.distance)
			}
			return at.node
		}
		n.settled, n.looks = append(n.settled, at.node), n.looks-len(v.arcs)
		for _, a := range v.arcs {
			other, isUp := n.cross(a, at.node, sign)
			price, units := n.arcs[a].Cost.next(n.flows[a], isUp)
			w := &n.nodes[other]
			if d := at.distance + price + sign*(v.potential-w.potential); units > 0 && (w.reachedIn != n.searches || d < w.distance) {
				w.distance, w.reachedIn, w.reachedBy = d, n.searches, a
				n.queue.Push(visit{other, d})
			}
		}
	}
}

// augment moves as much as the last search's path takes at its present price.
func (n *network) augment(start, end int, sign int64) {
	amount := sign * n.nodes[start].excess
	if end != Outside {
		amount = min(amount, -sign*n.nodes[end].excess)
	}
	path := func(yield func(a int32, isUp bool) bool) {
		for v := end; v != start; {
			a := n.nodes[v].reachedBy
			before, isDown := n.cross(a, v, sign)
			if v = before; !yield(a, !isDown) {
				return
			}
		}
	}
	for a, isUp := range path {
		_, units := n.arcs[a].Cost.next(n.flows[a], isUp)
		amount = min(amount, units)
	}
	for a, isUp := range path {
		if isUp {
			n.flows[a] += amount
		} else {
			n.flows[a] -= amount
		}
	}
	n.nodes[start].excess -= sign * amount
	n.nodes[end].excess += sign * amount
}
