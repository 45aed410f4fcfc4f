package cost_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// slowBelady evicts the line of the set whose next use is the furthest.
func slowBelady(lines []uint32, g cost.Geometry) (misses int64) {
	sets := make([][]uint32, g.Sets())
	for now, line := range lines {
		set := &sets[int(line)%len(sets)]
		if slices.Contains(*set, line) {
			continue
		}
		if misses++; len(*set) == g.Ways {
			nextUse := func(l uint32) int { return int(uint32(slices.Index(lines[now:], l))) }
			victim := slices.MaxFunc(*set, func(a, b uint32) int { return nextUse(a) - nextUse(b) })
			*set = slices.DeleteFunc(*set, func(l uint32) bool { return l == victim })
		}
		*set = append(*set, line)
	}
	return misses
}

func TestKindsOfMissEqualTheirSlowTwins(t *testing.T) {
	const lineSize, lineCount = 16, 24
	g, err := cfg.NewGraph("f", []cfg.Block{{Size: lineSize * lineCount}}, nil)
	require.NoError(t, err)
	image := cost.Place(&cfg.Program{Funcs: []*cfg.Graph{g}}, cfg.Layout{{}}, nil)
	var steps []cfg.Step
	for line := range lineCount {
		steps = append(steps, cfg.Step{Offset: line * lineSize, Size: lineSize, End: cfg.EndReturn})
	}
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		ways := 1 + r.IntN(4)
		if seed >= 200 { // past 16 ways, a table is kept in another way
			ways += 15
		}
		shape := cost.Geometry{Size: lineSize * ways * (1 + r.IntN(3)), Ways: ways, Line: lineSize}
		plain, _ := cost.NewCache(shape)
		full, _ := cost.NewCache(cost.Geometry{Size: shape.Size, Ways: shape.Size / lineSize, Line: lineSize})
		var lines []uint32
		want := make([]int64, 4)
		for range 300 {
			line := r.Uint32N(1 + r.Uint32N(lineCount))
			switch missed, missedFully := plain.Fetch(uint64(line*lineSize), 1), full.Fetch(uint64(line*lineSize), 1); {
			case !slices.Contains(lines, line):
				want[0]++
			case missed && missedFully:
				want[1]++
			case missed:
				want[2]++
			}
			lines = append(lines, line)
		}
		want[3] = slowBelady(lines, shape)
		run := &cost.Run{Image: image, Steps: steps}
		for range want {
			run.Counts = append(run.Counts, make([]int64, len(steps)))
		}
		simulator, err := shape.KindsModel().New(run)
		require.NoError(t, err)
		for batch := range slices.Chunk(lines, 1+r.IntN(1+r.IntN(len(lines)))) {
			simulator.Feed(batch)
		}
		got := make([]int64, len(want))
		for kind := range got {
			for _, n := range run.Counts[kind] {
				got[kind] += n
			}
		}
		require.Equal(t, want, got, "seed %d, %s", seed, shape)
	}
}
