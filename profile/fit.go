package profile

import (
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Fit returns the counts of a saved program as a profile of p. The two must
// have the same function names, and each function the same number of blocks
// and the same edges. The order of functions and of edges may differ, and so
// may sizes and labels. Any other saved program is reported as stale.
func Fit(p *cfg.Program, saved *cfg.Program, counts cfg.Profile) (cfg.Profile, error) {
	if err := checkCounts(saved, counts); err != nil {
		return nil, err
	}
	savedIndex, index := saved.Index(), p.Index()
	fitted := make(cfg.Profile, len(p.Funcs))
	for f, g := range p.Funcs {
		s, ok := savedIndex[g.Name]
		if !ok {
			return nil, fmt.Errorf("stale profile: function %q is in the program, but not in the profile", g.Name)
		}
		var err error
		if fitted[f], err = fitFunction(g, saved.Funcs[s], counts[s]); err != nil {
			return nil, fmt.Errorf("stale profile: function %q: %w", g.Name, err)
		}
	}
	for _, g := range saved.Funcs {
		if _, ok := index[g.Name]; !ok {
			return nil, fmt.Errorf("stale profile: function %q is in the profile, but not in the program", g.Name)
		}
	}
	return fitted, nil
}

func fitFunction(g, saved *cfg.Graph, counts *cfg.Counts) (*cfg.Counts, error) {
	if len(g.Blocks) != len(saved.Blocks) {
		return nil, fmt.Errorf("it has %d blocks in the program, but %d in the profile", len(g.Blocks), len(saved.Blocks))
	}
	edges, err := fitEdges("edge", g.Edges, saved.Edges, counts.Edges)
	if err != nil {
		return nil, err
	}
	unwinds, err := fitEdges("unwind", g.Unwinds, saved.Unwinds, counts.Unwinds)
	if err != nil {
		return nil, err
	}
	return &cfg.Counts{Blocks: slices.Clone(counts.Blocks), Edges: edges, Unwinds: unwinds, Calls: slices.Clone(counts.Calls)}, nil
}

// fitEdges returns the counts of the saved edges in the order of edges.
func fitEdges(kind string, edges, saved []cfg.Edge, counts []int64) ([]int64, error) {
	unmatched := make(map[cfg.Edge]int64, len(saved))
	for i, e := range saved {
		unmatched[e] = counts[i]
	}
	fitted := make([]int64, len(edges))
	for i, e := range edges {
		count, ok := unmatched[e]
		if !ok {
			return nil, fmt.Errorf("%s %d -> %d is in the program, but not in the profile", kind, e.From, e.To)
		}
		fitted[i] = count
		delete(unmatched, e)
	}
	for _, e := range saved {
		if _, ok := unmatched[e]; ok {
			return nil, fmt.Errorf("%s %d -> %d is in the profile, but not in the program", kind, e.From, e.To)
		}
	}
	return fitted, nil
}
