package sched

import (
	"math"
	"sync"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/copies"
)

// Paths is the path profile of one function in the training run. A path is
// followed within one call of the function, across the calls that it makes and round its loops.
type Paths struct {
	graph  *cfg.Graph
	counts *cfg.Counts
	sample copies.Paths

	once      sync.Once
	crossings [][]int32 // by edge
}

func newPaths(in ProgramInput) []*Paths {
	samples := make([]copies.Paths, len(in.Program.Funcs))
	if in.Timeline != nil {
		samples = copies.SamplePaths(in.Program, in.Timeline)
	}
	paths := make([]*Paths, len(samples))
	for f, g := range in.Program.Funcs {
		paths[f] = &Paths{graph: g, counts: in.Profile.Of(f), sample: samples[f]}
	}
	return paths
}

// Count returns how often these blocks ran one right after the other.
//
// It is exact for a run of up to four million steps, and is scaled from a sample
// of that size for a longer one. If the sample lacks the first edge, as it does
// with a saved profile, each branch is taken to ignore those before it.
func (p *Paths) Count(blocks ...int) int64 {
	if len(blocks) == 0 || p.counts == nil {
		return 0
	} else if len(blocks) == 1 {
		return p.counts.Blocks[blocks[0]]
	}
	edges := make([]int, len(blocks)-1)
	for i := range edges {
		if edges[i] = p.graph.FindEdge(blocks[i], blocks[i+1]); edges[i] == cfg.None {
			return 0
		}
	}
	whole, share := p.counts.Edges[edges[0]], p.shareFollowing(edges[0], edges[1:])
	if share == 1 {
		return whole
	}
	return int64(math.Round(float64(whole) * share))
}

// shareFollowing returns the part of an edge's crossings that go on along the rest.
func (p *Paths) shareFollowing(first int, rest []int) float64 {
	p.once.Do(func() {
		p.crossings = make([][]int32, len(p.graph.Edges))
		for at, e := range p.sample.Edges {
			p.crossings[e] = append(p.crossings[e], int32(at))
		}
	})
	if len(p.crossings[first]) == 0 {
		share := 1.0
		for _, e := range rest {
			share *= float64(p.counts.Edges[e]) / float64(max(1, p.counts.Edges[e], p.counts.Blocks[p.graph.Edges[e].From]))
		}
		return share
	}
	followed := 0
	for _, at := range p.crossings[first] {
		n := 0
		for at = p.sample.Next[at]; n < len(rest) && at != cfg.None && int(p.sample.Edges[at]) == rest[n]; at = p.sample.Next[at] {
			n++
		}
		if n == len(rest) {
			followed++
		}
	}
	return float64(followed) / float64(len(p.crossings[first]))
}
