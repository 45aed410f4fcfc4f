package exttsp

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// A problem has a node for each path that takes part. Node 0 holds the entry.
type problem struct {
	path  []int // by node
	idle  []int // the other paths, those that ran first
	size  []int // by node
	jumps []jump
	// The jumps at node n, out or in, are ends[firstEnd[n]:firstEnd[n+1]].
	ends     []end
	firstEnd []int32

	forward, backward slope
	reach             int // no longer jump scores
}

// A jump is a counted edge between two nodes.
type jump struct {
	from, to    int32
	bias        int     // its distance, less that from the start of one node to the start of the other
	count, fall float64 // the second is its score as a fall-through
}

type end struct{ jump, other int32 }

// A slope is the weight of a jump over no distance, and what each byte takes away.
type slope struct{ weight, perByte float64 }

func (p *problem) at(node int32) []end { return p.ends[p.firstEnd[node]:p.firstEnd[node+1]] }

// score returns the score of j when its target's node starts apart bytes after its source's.
func (p *problem) score(j *jump, apart int) float64 {
	distance := apart + j.bias
	if distance == 0 {
		return j.fall
	}
	weight := p.forward.weight - float64(p.forward.perByte*float64(distance))
	if distance < 0 {
		weight = p.backward.weight + float64(p.backward.perByte*float64(distance))
	}
	if weight <= 0 {
		return 0
	}
	return float64(j.count * weight)
}

func newProblem(g *cfg.Graph, counts *cfg.Counts, paths [][]int, x cost.ExtTSP) *problem {
	p := &problem{
		forward:  slope{x.ForwardWeight, x.ForwardWeight / float64(x.Forward)},
		backward: slope{x.BackwardWeight, x.BackwardWeight / float64(x.Backward)},
		reach:    max(x.Forward, x.Backward),
	}
	pathOf, offset, sizes := make([]int32, len(g.Blocks)), make([]int, len(g.Blocks)), make([]int, len(paths))
	for i, path := range paths {
		for _, b := range path {
			pathOf[b], offset[b] = int32(i), sizes[i]
			sizes[i] += g.Blocks[b].Size
		}
	}
	counted := func(e int) bool { return counts.Edges[e] > 0 && pathOf[g.Edges[e].From] != pathOf[g.Edges[e].To] }
	degree, ends := make([]int32, len(paths)), 0
	for e, edge := range g.Edges {
		if counted(e) {
			degree[pathOf[edge.From]]++
			degree[pathOf[edge.To]]++
			ends += 2
		}
	}
	most := min(len(paths), ends+1)
	p.path, p.size, p.firstEnd = make([]int, 0, most), sizes[:0], make([]int32, 1, most+1)
	p.jumps, p.ends = make([]jump, 0, ends/2), make([]end, ends)
	node, neverRan := make([]int32, len(paths)), make([]int, 0, len(paths))
	for i, path := range paths {
		switch {
		case i == 0 || degree[i] > 0:
			node[i] = int32(len(p.path))
			p.path, p.size, p.firstEnd = append(p.path, i), append(p.size, sizes[i]), append(p.firstEnd, p.firstEnd[node[i]]+degree[i])
		case slices.ContainsFunc(path, func(b int) bool { return counts.Blocks[b] > 0 }):
			p.idle = append(p.idle, i)
		default:
			neverRan = append(neverRan, i)
		}
	}
	p.idle = append(p.idle, neverRan...)
	free := append(degree[:0], p.firstEnd[:len(p.path)]...)
	for e, edge := range g.Edges {
		if !counted(e) {
			continue
		}
		j := jump{from: node[pathOf[edge.From]], to: node[pathOf[edge.To]], count: float64(counts.Edges[e])}
		j.bias, j.fall = offset[edge.To]-offset[edge.From]-g.Blocks[edge.From].Size, float64(j.count*x.Weight(0, len(g.Out(edge.From)) > 1))
		p.ends[free[j.from]], p.ends[free[j.to]] = end{int32(len(p.jumps)), j.to}, end{int32(len(p.jumps)), j.from}
		free[j.from]++
		free[j.to]++
		p.jumps = append(p.jumps, j)
	}
	return p
}

// fallBetween returns the score of the jump that falls through if node b follows node a.
func (p *problem) fallBetween(a, b int32) float64 {
	ends, other := p.at(a), b
	if len(ends) > len(p.at(b)) {
		ends, other = p.at(b), a
	}
	for _, e := range ends {
		if e.other == other {
			if j := &p.jumps[e.jump]; j.from == a && j.bias == -p.size[a] {
				return j.fall
			}
		}
	}
	return 0
}
