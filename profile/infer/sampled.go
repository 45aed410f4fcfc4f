package infer

import (
	"errors"
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/profile"
)

// Restore estimates the profile that [profile.Sample] has thinned with a period.
func (i Inference) Restore(p *cfg.Program, sampled cfg.Profile, period int64) (cfg.Profile, error) {
	restored, overflows := sampled.Clone(), false
	scale := func(count *int64) {
		overflows = overflows || *count > math.MaxInt64/period
		*count *= period
	}
	for f, c := range restored {
		if g := p.Funcs[f]; slices.Max(c.Blocks) > 0 {
			seen := &Observed{Blocks: c.Blocks, Edges: c.Edges, Weights: make([]float64, len(g.Blocks)), Quality: Thinned}
			for b := range g.Blocks {
				if scale(&c.Blocks[b]); b == 0 || len(g.In(b)) == 0 { // any other's count is only the sum of its edges'
					seen.Weights[b] = 1
				}
			}
			for e := range c.Edges {
				scale(&c.Edges[e])
			}
			if overflows {
				break
			}
			counts, err := i.Apply(g, seen)
			if err != nil {
				return nil, err
			}
			c.Blocks, c.Edges = counts.Blocks, counts.Edges
		}
		for u := range c.Unwinds {
			scale(&c.Unwinds[u])
		}
		for k := range c.Calls {
			scale(&c.Calls[k].Count)
		}
	}
	if overflows {
		return nil, errors.New("an inferred count is more than 2^63-1")
	}
	return profile.Merge(p, restored) // which checks the totals
}
