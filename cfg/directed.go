package cfg

import (
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
)

// Directed presents g to gonum's graph algorithms. Node ids are block numbers,
// and iteration follows the order of the edges.
func (g *Graph) Directed() graph.Directed { return directed{g} }

type directed struct{ g *Graph }

func (d directed) Node(id int64) graph.Node {
	if id < 0 || id >= int64(len(d.g.Blocks)) {
		return nil
	}
	return simple.Node(id)
}

func (d directed) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, len(d.g.Blocks), func(id int) graph.Node { return simple.Node(id) })
}

func (d directed) From(id int64) graph.Nodes {
	return d.ends(id, d.g.Out, func(e Edge) int { return e.To })
}

func (d directed) To(id int64) graph.Nodes {
	return d.ends(id, d.g.In, func(e Edge) int { return e.From })
}

func (d directed) ends(id int64, edgesOf func(b int) []int, end func(Edge) int) graph.Nodes {
	if d.Node(id) == nil {
		return graph.Empty
	}
	edges := edgesOf(int(id))
	nodes := make([]graph.Node, len(edges))
	for i, e := range edges {
		nodes[i] = simple.Node(end(d.g.Edges[e]))
	}
	return iterator.NewOrderedNodes(nodes)
}

func (d directed) HasEdgeFromTo(from, to int64) bool {
	return d.Node(from) != nil && d.g.FindEdge(int(from), int(to)) != None
}

func (d directed) HasEdgeBetween(x, y int64) bool {
	return d.HasEdgeFromTo(x, y) || d.HasEdgeFromTo(y, x)
}

func (d directed) Edge(from, to int64) graph.Edge {
	if !d.HasEdgeFromTo(from, to) {
		return nil
	}
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}
