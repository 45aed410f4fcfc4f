package profile

import (
	"errors"
	"math"

	"github.com/tracesched/tracesched/cfg"
)

// Merge returns the sum of profiles of one program, so a longer run weighs more.
func Merge(p *cfg.Program, profiles ...cfg.Profile) (cfg.Profile, error) {
	merged := cfg.NewProfile(p)
	var blocks, edges, calls cappedSum
	for _, profile := range profiles {
		if err := checkCounts(p, profile); err != nil {
			return nil, err
		}
		for f, counts := range profile {
			blocks.addTo(merged[f].Blocks, counts.Blocks)
			edges.addTo(merged[f].Edges, counts.Edges)
			edges.addTo(merged[f].Unwinds, counts.Unwinds)
			for _, call := range counts.Calls {
				calls.add(call.Count)
			}
			merged[f].Calls = append(merged[f].Calls, counts.Calls...)
		}
	}
	if max(blocks, edges, calls) > math.MaxInt64 {
		return nil, errors.New("the merged counts add up to more than 2^63-1")
	}
	for _, counts := range merged {
		counts.SumCalls()
	}
	return merged, nil
}

// A cappedSum stops just past the largest count.
type cappedSum uint64

func (t *cappedSum) add(count int64) { *t = min(*t+cappedSum(count), math.MaxInt64+1) }

func (t *cappedSum) addTo(sums, counts []int64) {
	for i, count := range counts {
		t.add(count)
		sums[i] += count
	}
}
