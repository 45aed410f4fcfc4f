package pathcover

import "github.com/tracesched/tracesched/cfg"

// components labels the strongly connected components, by Tarjan's method with
// a stack of its own. A node that lies on no cycle gets None.
func components(nodes int, arcs []Arc) []int {
	nextArc, sibling := make([]int, nodes), make([]int, len(arcs)) // linked lists of arcs, numbered from 1
	for i, a := range arcs {
		sibling[i], nextArc[a.From] = nextArc[a.From], i+1
	}
	label, low := make([]int, nodes), make([]int, nodes) // low is a height of the open stack, or 0 before the visit
	type frame struct{ node, height int }
	var open []int
	var calls []frame
	visit := func(n int) {
		open = append(open, n)
		low[n], calls = len(open), append(calls, frame{n, len(open)})
	}
	for root := range nodes {
		if low[root] == 0 {
			visit(root)
		}
		for len(calls) > 0 {
			top := calls[len(calls)-1]
			if i := nextArc[top.node] - 1; i >= 0 {
				if to := arcs[i].To; low[to] == 0 {
					visit(to)
				} else {
					low[top.node], nextArc[top.node] = min(low[top.node], low[to]), sibling[i]
				}
				continue
			}
			if calls = calls[:len(calls)-1]; low[top.node] < top.height {
				continue
			}
			members := open[top.height-1:]
			for _, n := range members {
				label[n], low[n] = top.node, nodes+1
			}
			if len(members) == 1 {
				label[top.node] = cfg.None
			}
			open = open[:top.height-1]
		}
	}
	return label
}
