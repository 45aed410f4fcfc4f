package llvm

import (
	"fmt"
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// maxEstimate bounds the sum of all block counts, with room for rounding.
const maxEstimate = 1 << 61

// Estimates returns the graphs with the counts that clang believed when it
// emitted the code: each block's frequency, scaled by its function's entry
// count. They have no calls. Counts too large for a profile are all scaled down alike.
func (b *Binary) Estimates() (*cfg.Program, cfg.Profile, error) {
	if i := slices.IndexFunc(b.funcs, func(f *function) bool { return !f.HasEstimates }); i >= 0 {
		return nil, nil, fmt.Errorf("%s: the map has no estimates for %s; give exact counts with -counts, or build with -fprofile-use and add\n  %s",
			b.path, b.funcs[i].name, pgoFlags)
	}
	var total float64
	for _, f := range b.funcs {
		for i := range f.Blocks {
			total += f.estimate(i)
		}
	}
	if total == 0 {
		return nil, nil, fmt.Errorf("%s: clang's estimates are all 0; build with -fprofile-use=FILE.profdata, or give exact counts with -counts", b.path)
	}
	scale := min(1, maxEstimate/total)
	program, profile := &cfg.Program{}, cfg.Profile{}
	for _, f := range b.funcs {
		g, err := f.graph(f.mappedSuccessors)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", b.path, err)
		}
		weights := map[cfg.Edge]int64{}
		counts := cfg.NewCounts(g)
		for i, from := range f.Blocks {
			count := float64(f.estimate(i) * scale)
			counts.Blocks[i] = int64(math.Round(count))
			var sum uint64
			for _, odds := range from.Odds {
				sum += odds
			}
			for nth, to := range from.Successors {
				weights[cfg.Edge{From: i, To: to}] = int64(math.Round(float64(count*float64(from.Odds[nth])) / float64(max(sum, 1<<31))))
			}
		}
		for e, edge := range g.Edges {
			counts.Edges[e] = weights[edge]
		}
		for e, edge := range g.Unwinds {
			counts.Unwinds[e] = weights[edge]
		}
		program.Funcs, profile = append(program.Funcs, g), append(profile, counts)
	}
	return program, profile, nil
}

// estimate is a float, since frequencies alone come close to 2^64.
func (f *function) estimate(b int) float64 {
	return float64(float64(f.Blocks[b].Frequency) / float64(max(f.Blocks[0].Frequency, 1)) * float64(f.EntryCount))
}
