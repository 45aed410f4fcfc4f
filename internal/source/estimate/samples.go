package estimate

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/profile/infer"
)

const (
	// A block with as many samples as its chances add up to gets this count, which leaves room for fractions.
	perSample = 1024
	// A block with no sample says at least this much.
	leastSilence = 0.05
	// A call of a function with no sample adds this to what a block's own lack says.
	silentCallee = 3
	// Beyond this many samples for each instruction, more tell how slow a block is, and not how often it ran.
	enoughSamples = 2
)

// observeSamples is [function.observeCounts] for samples of time, which show no edge.
func (f *function) observeSamples(s *sampler, g *cfg.Graph) *infer.Observed {
	seen := &infer.Observed{
		Blocks: make([]int64, len(g.Blocks)), Weights: make([]float64, len(g.Blocks)),
		Edges: slices.Repeat([]int64{infer.Unknown}, len(g.Edges)), Quality: infer.Timed,
	}
	for b := range g.Blocks {
		seen.Blocks[b], seen.Weights[b] = f.sampledCount(s, g, b)
	}
	if s.showsJumps {
		seen.Ceilings = slices.Clone(seen.Edges)
		for e, edge := range g.Edges {
			if f.isJump(edge) && len(g.In(edge.To)) > 1 { // the count of a block with one way in says it already
				atTarget := f.samples[f.code.Index(f.code.Blocks[edge.To].Offset)]
				seen.Ceilings[e] = countOf(float64(atTarget), s.byPosition[jumpedTo].chance)
			}
		}
	}
	return seen
}

func countOf(samples, chances float64) int64 { return int64(math.Ceil(samples * perSample / chances)) }

// sampledCount returns how often a block seems to have run, and how much that says.
func (f *function) sampledCount(s *sampler, g *cfg.Graph, b int) (count int64, weight float64) {
	first, end := f.code.Index(f.code.Blocks[b].Offset), f.code.Index(f.code.Blocks[b].End())
	var samples, chances, silence float64
	for i := first; i < end; i++ {
		if f.decode(i).Transfer == cfg.DirectCall && f.object.isSilent(f.target(i).Offset) {
			silence += silentCallee
		}
		if i == 0 && end > 1 { // it is charged for the call, which may take any time
			continue
		}
		at := s.byPosition[f.position(g, b, i)]
		chance := float64(at.trust * at.chance)
		samples, chances = samples+float64(at.trust*float64(f.samples[i])), chances+chance
		if i > first || s.showsJumps { // otherwise a hot block's first often has no sample at all
			silence += chance
		}
	}
	if samples == 0 {
		if first == 0 { // a sample that is charged for the call still shows that the function ran
			count = min(f.samples[0], 1)
		}
		return count, max(silence, leastSilence)
	}
	return countOf(samples, chances), chances / (1 + samples/float64(enoughSamples*(end-first)))
}

// isSilent reports whether the function or the linker's stub at an offset has no sample.
func (o *object) isSilent(offset int) bool {
	if !o.Holds(offset) {
		return false
	}
	f := o.funcs[o.FuncAt(offset)]
	return f == nil || !f.hasEvidence() || f.samples != nil && f.Offset != offset && f.samples[min(f.code.Index(offset-f.Offset), len(f.samples)-1)] == 0
}

func (f *function) addSamples(i int, count int64) bool {
	if f.samples == nil {
		f.samples = make([]int64, f.instructions())
	}
	f.samples[i] += count
	return true
}
