package pathcover

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/internal/testgen/graphgen"
)

// heaviestOrder tries every order of the nodes, sharing those of the same prefix set.
func heaviestOrder(nodes int, arcs []Arc) Weight {
	between := make([]Weight, nodes*nodes)
	for _, a := range arcs {
		between[a.From*nodes+a.To] = a.Weight
	}
	best := make([]Weight, nodes<<nodes) // by set placed and last node
	for set := range 1 << nodes {
		for last := range nodes {
			for next := range nodes {
				if set>>last&1 == 1 && set>>next&1 == 0 {
					w, to := best[set*nodes+last].plus(between[last*nodes+next]), &best[(set|1<<next)*nodes+next]
					if w.compare(*to) > 0 {
						*to = w
					}
				}
			}
		}
	}
	return slices.MaxFunc(best, Weight.compare)
}

func weightOf(t *testing.T, nodes int, arcs []Arc, paths [][]int) (total Weight) {
	order := slices.Concat(paths...)
	require.Len(t, order, nodes)
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(order))), nodes)
	next := map[int]int{}
	for _, path := range paths {
		for i, n := range path[1:] {
			next[path[i]] = n
		}
	}
	for _, a := range arcs {
		if to, ok := next[a.From]; ok && to == a.To {
			total = total.plus(a.Weight)
		}
	}
	return total
}

func randomArcs(r *rand.Rand, nodes, degree int) (arcs []Arc) {
	most := []int64{2, 10, 1000, math.MaxInt64 / int64(nodes*degree)}[r.IntN(4)]
	ties := 1 + r.Int64N(3)
	for from := range nodes {
		for _, to := range r.Perm(nodes)[:min(degree, nodes)] {
			if to != from {
				arcs = append(arcs, Arc{from, to, Weight{1 + r.Int64N(most), r.Int64N(ties), r.Int64N(ties)}})
			}
		}
	}
	return arcs
}

func TestAgainstBruteForce(t *testing.T) {
	loose := 0
	for seed := range uint64(4000) {
		r := graphgen.Rand(seed)
		nodes := 1 + r.IntN(10)
		arcs := randomArcs(r, nodes, 1+r.IntN(3))
		want := heaviestOrder(nodes, arcs)
		paths, bound := Solve(nodes, arcs, DefaultWork)
		require.Equal(t, want, weightOf(t, nodes, arcs, paths), "seed %d", seed)
		require.Equal(t, want.Count, bound, "seed %d", seed)
		for _, work := range []int64{0, 2, 6, 20} {
			s := newSolver(nodes, arcs, int(work))
			s.savings = 0
			require.GreaterOrEqual(t, s.solve().Count, want.Count, "seed %d, work %d", seed, work)
		}
		paths, bound = Solve(nodes, arcs, 0)
		require.GreaterOrEqual(t, bound, want.Count, "seed %d", seed)
		if weightOf(t, nodes, arcs, paths).Count < bound {
			loose++
		}
	}
	require.Positive(t, loose, "the work never ran out")
}

// The planted path has the heaviest arc out of each node, so it is the best.
func TestBoundHoldsOnGraphsTooWideToSolve(t *testing.T) {
	const nodes, heavy = 200, 1000
	for seed := range uint64(20) {
		r := graphgen.Rand(seed)
		var arcs []Arc
		for from := range nodes - 1 {
			arcs = append(arcs, Arc{from, from + 1, Weight{Count: heavy}})
			if to := r.IntN(nodes); to != from && to != from+1 {
				arcs = append(arcs, Arc{from, to, Weight{Count: heavy - r.Int64N(3)}})
			}
		}
		s := newSolver(nodes, arcs, 1)
		require.GreaterOrEqual(t, s.solve().Count, int64(heavy*(nodes-1)))
		require.True(t, slices.ContainsFunc(s.nodes, func(n node) bool { return n.torn }))
		paths, bound := Solve(nodes, arcs, 1)
		require.EqualValues(t, heavy*(nodes-1), bound)
		require.LessOrEqual(t, weightOf(t, nodes, arcs, paths).Count, bound)
	}
}
