package cfg

import "slices"

// Dominators returns each block's immediate dominator: None for the entry, and
// for a block that the entry cannot reach.
//
// It is Lengauer and Tarjan's simple method. gonum has it too, but keeps each
// bucket in a map, which stays slow to walk once it has been large: that is
// quadratic on a big switch in which only some cases fall into the next.
func (g *Graph) Dominators() []int {
	s := g.search()
	// Until the last loop, blocks go by their preorder numbers.
	n := len(s.preorder)
	forest := newSemiForest(n)
	buckets := newEdgeLists(n, n) // by semidominator: the blocks that wait for it
	dominator := make([]int, n)
	for w := n - 1; w > 0; w-- {
		parent := 0 // the last predecessor that was numbered before w
		for _, e := range g.In(s.preorder[w]) {
			if v := s.number[g.Edges[e].From]; v != None {
				forest.semi[w] = min(forest.semi[w], forest.semi[forest.lowest(v)])
				if v < w {
					parent = max(parent, v)
				}
			}
		}
		buckets.push(forest.semi[w], w)
		forest.ancestor[w] = parent
		for v := buckets.head[parent]; v != None; v = buckets.next[v] {
			dominator[v] = parent
			if u := forest.lowest(v); forest.semi[u] < forest.semi[v] {
				dominator[v] = u // stands for u's dominator, which is not yet known
			}
		}
		buckets.head[parent] = None
	}
	byBlock := slices.Repeat([]int{None}, len(g.Blocks))
	for w := 1; w < n; w++ {
		if dominator[w] != forest.semi[w] {
			dominator[w] = dominator[dominator[w]]
		}
		byBlock[s.preorder[w]] = s.preorder[dominator[w]]
	}
	return byBlock
}

// A semiForest is the part of the search tree whose semidominators are known.
type semiForest struct {
	semi     []int
	ancestor []int // None for a root
	best     []int // the block with the lowest semi, from this one up to just below its ancestor
	path     []int // scratch for lowest
}

func newSemiForest(n int) *semiForest {
	f := &semiForest{semi: make([]int, n), ancestor: make([]int, n), best: make([]int, n)}
	for v := range n {
		f.semi[v], f.ancestor[v], f.best[v] = v, None, v
	}
	return f
}

// lowest returns the block with the lowest semi from v up to just below its
// root, or v if it is a root. It shortens the path for later calls.
func (f *semiForest) lowest(v int) int {
	f.path = f.path[:0]
	for u := v; f.ancestor[u] != None && f.ancestor[f.ancestor[u]] != None; u = f.ancestor[u] {
		f.path = append(f.path, u)
	}
	for _, u := range slices.Backward(f.path) {
		above := f.ancestor[u]
		if f.semi[f.best[above]] < f.semi[f.best[u]] {
			f.best[u] = f.best[above]
		}
		f.ancestor[u] = f.ancestor[above]
	}
	return f.best[v]
}
