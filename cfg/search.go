package cfg

import "slices"

// ReversePostorder returns the blocks that the entry reaches, each before its
// successors except along the back edges of [Graph.Loops].
func (g *Graph) ReversePostorder() []int {
	order := g.search().postorder
	slices.Reverse(order)
	return order
}

// A search is a depth-first search from the entry.
type search struct {
	preorder, postorder []int
	number              []int     // by block: its place in preorder, or None
	last                []int     // by block: the highest number among its descendants
	byAncestor          edgeLists // edges other than back edges, by the nearest common ancestor of their ends
}

// covers reports whether the block with that preorder number is b or a descendant of b.
func (s *search) covers(b, number int) bool { return s.number[b] <= number && number <= s.last[b] }

func (g *Graph) search() *search {
	n := len(g.Blocks)
	s := &search{
		preorder: make([]int, 1, n), postorder: make([]int, 0, n),
		number: slices.Repeat([]int{None}, n), last: make([]int, n), byAncestor: newEdgeLists(n, len(g.Edges)),
	}
	s.number[0] = 0
	open := newUnionFind(n) // leads from a block to its nearest ancestor that is still on the path
	tried := make([]int32, n)
	for path := make([]int, 1, n); len(path) > 0; {
		b := path[len(path)-1]
		out := g.Out(b)
		if int(tried[b]) == len(out) {
			s.last[b] = len(s.preorder) - 1
			s.postorder = append(s.postorder, b)
			if path = path[:len(path)-1]; len(path) > 0 {
				open[b] = path[len(path)-1]
			}
			continue
		}
		e := out[tried[b]]
		tried[b]++
		to := g.Edges[e].To
		if s.number[to] == None {
			s.number[to] = len(s.preorder)
			s.preorder = append(s.preorder, to)
			s.byAncestor.push(b, e)
			path = append(path, to)
		} else if ancestor := open.find(to); ancestor != to {
			s.byAncestor.push(ancestor, e)
		}
	}
	return s
}

// edgeLists are linked lists, one a block, in which an edge stands at most once.
type edgeLists struct{ head, next []int }

func newEdgeLists(blocks, edges int) edgeLists {
	return edgeLists{slices.Repeat([]int{None}, blocks), make([]int, edges)}
}

func (l edgeLists) push(b, e int) { l.next[e], l.head[b] = l.head[b], e }

// unionFind holds each element's parent; a root is its own.
type unionFind []int

func newUnionFind(n int) unionFind {
	u := make(unionFind, n)
	for i := range u {
		u[i] = i
	}
	return u
}

func (u unionFind) find(x int) int {
	for u[x] != x {
		u[x] = u[u[x]]
		x = u[x]
	}
	return x
}
