package graphgen

// A Shape is a family of graphs that has made production compilers slow.
type Shape struct {
	Name  string
	edges func(last int64) []Edge // over the blocks 0 to last
}

// Make returns the shape with exactly that many blocks, at least 8.
func (s Shape) Make(blocks int) Func { return New(s.Name, blocks, s.edges(int64(blocks-1))...) }

// Shapes returns the six shapes. Their counts obey flow conservation.
func Shapes() []Shape {
	return []Shape{
		{"many-predecessors", manyPredecessors},
		{"loops-in-a-row", loopsInARow},
		{"nested-loops", nestedLoops},
		{"switch-in-loop", switchInLoop},
		{"even-diamonds", evenDiamonds},
		{"zero-counts", zeroCounts},
	}
}

// straight adds a straight line of blocks.
func straight(edges []Edge, from, to, count int64) []Edge {
	for b := from; b < to; b++ {
		edges = append(edges, Edge{b, b + 1, count})
	}
	return edges
}

// manyPredecessors is a row of tests that can each bail out to the last block.
func manyPredecessors(last int64) []Edge {
	var edges []Edge
	for b := range last - 1 {
		edges = append(edges, Edge{b, b + 1, last - 1 - b}, Edge{b, last, 1})
	}
	return straight(edges, last-1, last, 1)
}

// loopsInARow has top-tested loops of two blocks, with differing trip counts.
func loopsInARow(last int64) []Edge {
	edges, b := []Edge{{0, 1, 1}}, int64(1)
	for ; b+2 <= last; b += 2 {
		trips := 2 + b*7919%1000
		edges = append(edges, Edge{b, b + 1, trips}, Edge{b, b + 2, 1}, Edge{b + 1, b, trips})
	}
	return straight(edges, b, last, 1)
}

// nestedLoops nests half as deep as it has blocks: headers going in, latches
// coming out. Each loop is tested at the top, and goes round once.
func nestedLoops(last int64) []Edge {
	edges := []Edge{{0, 1, 1}}
	depth := (last - 1) / 2
	for d := range depth {
		header, latch := 1+d, 2*depth-d
		edges = append(edges, Edge{header, header + 1, 1}, Edge{header, latch + 1, 1}, Edge{latch, header, 1})
	}
	return straight(edges, 2*depth+1, last, 1)
}

// switchInLoop is an interpreter's loop: block 1 dispatches, and all arms meet at the latch.
func switchInLoop(last int64) []Edge {
	edges, latch, rounds := []Edge{{0, 1, 1}}, last-1, int64(0)
	for arm := int64(2); arm < latch; arm++ {
		count := 1 + arm*7919%1000
		edges = append(edges, Edge{1, arm, count}, Edge{arm, latch, count})
		rounds += count
	}
	return append(edges, Edge{latch, last, 1}, Edge{latch, 1, rounds - 1})
}

func evenDiamonds(last int64) []Edge {
	var edges []Edge
	b := int64(0)
	for ; b+3 <= last; b += 3 {
		edges = append(edges, Edge{b, b + 1, 50}, Edge{b, b + 2, 50}, Edge{b + 1, b + 3, 50}, Edge{b + 2, b + 3, 50})
	}
	return straight(edges, b, last, 100)
}

// zeroCounts is a row of loops around diamonds, none of which ran.
func zeroCounts(last int64) []Edge {
	edges, b := []Edge{{0, 1, 0}}, int64(1)
	for ; b+4 <= last; b += 4 {
		edges = append(edges, Edge{b, b + 1}, Edge{b, b + 2}, Edge{b + 1, b + 3}, Edge{b + 2, b + 3}, Edge{b + 3, b + 4}, Edge{b + 3, b})
	}
	return straight(edges, b, last, 0)
}
