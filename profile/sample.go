package profile

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tracesched/tracesched/cfg"
)

// Sample thins a profile as a profiler that samples branches would: it keeps
// each edge crossed, each call and each entry to a function with a chance of one
// in period. A block's count is then what is left of the edges into it, so rare
// code seems never to have run. Counts are not scaled up again.
func Sample(p *cfg.Program, counts cfg.Profile, period int64, seed uint64) cfg.Profile {
	sampled := counts.Clone()
	if period <= 1 {
		return sampled
	}
	source := rand.NewPCG(seed, uint64(period))
	for f, g := range p.Funcs {
		c := sampled[f]
		// What entered a block by none of its edges, such as a call, is thinned apart.
		others := slices.Clone(c.Blocks)
		clear(c.Blocks)
		thinEdges := func(edges []cfg.Edge, counts []int64) {
			for e, edge := range edges {
				others[edge.To] -= min(others[edge.To], counts[e])
				counts[e] = thin(counts[e], period, source)
				c.Blocks[edge.To] += counts[e]
			}
		}
		thinEdges(g.Edges, c.Edges)
		thinEdges(g.Unwinds, c.Unwinds)
		for b, count := range others {
			c.Blocks[b] += thin(count, period, source)
		}
		for i := range c.Calls {
			c.Calls[i].Count = thin(c.Calls[i].Count, period, source)
		}
		c.Calls = slices.DeleteFunc(c.Calls, func(call cfg.Call) bool { return call.Count == 0 })
	}
	return sampled
}

// Beyond this many events the binomial's logarithms lose their precision.
const maxBinomial = 1 << 40

func thin(count, period int64, source rand.Source) int64 {
	events := distuv.Binomial{N: float64(count), P: 1 / float64(period), Src: source}
	switch {
	case count == 0:
		return 0
	case count > maxBinomial:
		return int64(max(0, math.Round(events.Mean()+float64(events.StdDev()*rand.New(source).NormFloat64()))))
	}
	return int64(events.Rand())
}
