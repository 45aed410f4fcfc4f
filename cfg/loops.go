package cfg

import "slices"

// A Loop is a header with the blocks that lie on a cycle through it, among its
// descendants in a depth-first search from the entry.
type Loop struct {
	Header int
	Parent int // the enclosing loop, or None
	Depth  int // 1 for an outermost loop
	// Irreducible loops can be entered at a block other than the header.
	Irreducible bool

	first, last int // the numbers that this loop and those inside it have in a walk of the forest
}

// A LoopForest tells how a function's loops nest. A block that the entry
// cannot reach is in no loop.
type LoopForest struct {
	Loops     []Loop // an inner loop comes before the one that encloses it
	Innermost []int  // by block: its innermost loop, or None
}

// Depth returns the number of loops around block b.
func (f *LoopForest) Depth(b int) int {
	if l := f.Innermost[b]; l != None {
		return f.Loops[l].Depth
	}
	return 0
}

// Contains reports, in constant time, whether block b is in loop l or in a loop inside it.
func (f *LoopForest) Contains(l, b int) bool {
	inner := f.Innermost[b]
	return inner != None && f.Loops[l].first <= f.Loops[inner].first && f.Loops[inner].first <= f.Loops[l].last
}

// IsHeader reports whether block b heads a loop.
func (f *LoopForest) IsHeader(b int) bool {
	l := f.Innermost[b]
	return l != None && f.Loops[l].Header == b
}

// Loops finds the loop forest in almost linear time. It is Havlak's method with
// Ramalingam's repair: an edge that is not a back edge stays hidden until the
// search for headers has climbed to the common ancestor of its ends.
func (g *Graph) Loops() *LoopForest {
	n := len(g.Blocks)
	s := g.search()
	forest := &LoopForest{Innermost: slices.Repeat([]int{None}, n)}
	collapsed := newUnionFind(n)
	visible := newEdgeLists(n, len(g.Edges)) // by collapsed block: the edges that enter it
	// By collapsed block: the range of preorder numbers from which it is entered.
	low, high := slices.Clone(s.number), slices.Clone(s.number)
	backEdges := 0
	for _, e := range g.Edges {
		if from := s.number[e.From]; from != None {
			low[e.To], high[e.To] = min(low[e.To], from), max(high[e.To], from)
			if s.covers(e.To, from) {
				backEdges++
			}
		}
	}
	forest.Loops = make([]Loop, 0, min(backEdges, n))

	var pending []int
	for _, header := range slices.Backward(s.preorder) {
		for e := s.byAncestor.head[header]; e != None; e = s.byAncestor.next[e] {
			visible.push(collapsed.find(g.Edges[e].To), e)
		}
		for _, e := range g.In(header) {
			if from := g.Edges[e].From; s.covers(header, s.number[from]) {
				pending = append(pending, from)
			}
		}
		if len(pending) == 0 {
			continue
		}
		id, loop := len(forest.Loops), Loop{Header: header, Parent: None}
		forest.Innermost[header] = id
		for len(pending) > 0 {
			b := collapsed.find(pending[len(pending)-1])
			pending = pending[:len(pending)-1]
			if b == header {
				continue
			}
			collapsed[b] = header
			if inner := forest.Innermost[b]; inner != None {
				forest.Loops[inner].Parent = id
			} else {
				forest.Innermost[b] = id
			}
			if !s.covers(header, low[b]) || !s.covers(header, high[b]) {
				loop.Irreducible = true
			}
			low[header], high[header] = min(low[header], low[b]), max(high[header], high[b])
			for e := visible.head[b]; e != None; e = visible.next[e] {
				pending = append(pending, g.Edges[e].From)
			}
		}
		forest.Loops = append(forest.Loops, loop)
	}
	forest.number()
	return forest
}

// number sets each loop's depth and its interval in a walk of the forest.
func (f *LoopForest) number() {
	inside := make([]int, len(f.Loops))
	for l, loop := range f.Loops {
		if loop.Parent != None {
			inside[loop.Parent] += inside[l] + 1
		}
	}
	outermost := Loop{last: -1}
	for l := len(f.Loops) - 1; l >= 0; l-- {
		loop, parent := &f.Loops[l], &outermost
		if loop.Parent != None {
			parent = &f.Loops[loop.Parent]
		}
		loop.Depth, loop.first, loop.last = parent.Depth+1, parent.last+1, parent.last+1
		parent.last += inside[l] + 1
	}
}
