package mincost

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func total(c Cost, flow int64) (sum int64) {
	for unit := range flow {
		i := slices.IndexFunc(c[:len(c)-1], func(s Segment) bool { return unit < s.UpTo })
		if i < 0 {
			i = len(c) - 1
		}
		sum += c[i].Slope
	}
	return sum
}

// A circulation with convex costs is the cheapest if no cycle has a negative cost for one unit.
func TestNoCycleIsCheaper(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		nodes := 2 + r.IntN(9)
		var arcs []Arc
		for v := 1; v < nodes; v++ {
			arcs = append(arcs, Arc{Outside, v, Cost{{Slope: r.Int64N(30)}}}, Arc{v, Outside, Cost{{Slope: r.Int64N(30)}}})
		}
		for range 3 * nodes {
			want := r.Int64N(20)
			cost := Cost{{want / 2, -9 - r.Int64N(9)}, {want, -r.Int64N(9)}, {2 * want, r.Int64N(5)}, {Slope: 5}}
			if from, to := r.IntN(nodes), r.IntN(nodes); from != to {
				arcs = append(arcs, Arc{from, to, cost})
			}
		}
		flows, balance, distance := Circulate(nodes, arcs), make([]int64, nodes), make([]int64, nodes)
		for a, arc := range arcs {
			require.GreaterOrEqual(t, flows[a], int64(0))
			balance[arc.From], balance[arc.To] = balance[arc.From]-flows[a], balance[arc.To]+flows[a]
		}
		require.Equal(t, make([]int64, nodes), balance, "seed %d", seed)
		var before []int64
		for range nodes + 1 { // Bellman and Ford
			before = slices.Clone(distance)
			for a, arc := range arcs {
				now := total(arc.Cost, flows[a])
				if distance[arc.To] = min(distance[arc.To], distance[arc.From]+total(arc.Cost, flows[a]+1)-now); flows[a] > 0 {
					distance[arc.From] = min(distance[arc.From], distance[arc.To]+total(arc.Cost, flows[a]-1)-now)
				}
			}
		}
		require.Equal(t, before, distance, "seed %d", seed)
	}
}
