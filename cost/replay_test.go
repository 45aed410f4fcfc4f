package cost_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

const instructionSize = 4

// randomImage lays out a chain of blocks, in part shuffled and aligned, and
// returns it with steps of every kind. Some are empty and some span many lines.
func randomImage(t *testing.T, rng *rand.Rand) (*cost.Image, []cfg.Step) {
	n := 2 + rng.IntN(30)
	var (
		blocks []cfg.Block
		edges  []cfg.Edge
		steps  []cfg.Step
		layout cfg.Layout
	)
	for b := range n {
		instructions := 1 + rng.IntN([]int{1, 6, 20, 120}[rng.IntN(4)])
		size, call := instructions*instructionSize, rng.IntN(instructions)*instructionSize
		blocks = append(blocks, cfg.Block{Size: size})
		layout = append(layout, cfg.Slot{Block: b, Align: []int{0, 0, 0, 16, 64}[rng.IntN(5)]})
		steps = append(steps, cfg.Step{Block: b, Size: call, End: cfg.EndCall})
		if b == n-1 {
			steps = append(steps, cfg.Step{Block: b, Offset: call, Size: size - call, End: cfg.EndReturn})
			break
		}
		for _, to := range slices.Compact([]int{b + 1, rng.IntN(n)}[:1+rng.IntN(2)]) {
			steps = append(steps, cfg.Step{Block: b, Offset: call, Size: size - call, Edge: len(edges)})
			edges = append(edges, cfg.Edge{From: b, To: to})
		}
	}
	for range rng.IntN(n) {
		i, j := 1+rng.IntN(n-1), 1+rng.IntN(n-1)
		layout[i], layout[j] = layout[j], layout[i]
	}
	g, err := cfg.NewGraph("f", blocks, edges)
	require.NoError(t, err)
	return cost.Place(&cfg.Program{Funcs: []*cfg.Graph{g}, JumpSize: instructionSize}, layout, nil), steps
}

func TestReplayEqualsCacheFedEachInstruction(t *testing.T) {
	for seed := range uint64(600) {
		rng := rand.New(rand.NewPCG(seed, 0))
		im, steps := randomImage(t, rng)
		sets, ways, line := []int{1, 2, 3, 7, 16}[rng.IntN(5)], []int{1, 2, 3, 8, 40}[rng.IntN(5)], 4<<rng.IntN(6)
		geometry := cost.Geometry{Size: sets * ways * line, Ways: ways, Line: line}
		cache, err := cost.NewCache(geometry)
		require.NoError(t, err)
		replay, err := cost.NewReplay(im, steps, geometry)
		require.NoError(t, err)

		want := make([]int64, len(steps))
		for range 20 {
			// A chunk stays among a few steps, so that hits decide what is evicted.
			chunk, base, spread := make([]uint32, rng.IntN(100)), rng.IntN(len(steps)), 1+rng.IntN(12)
			for i := range chunk {
				step := (base + rng.IntN(spread)) % len(steps)
				chunk[i] = uint32(step)
				span := im.Span(steps[step])
				for addr := span.Addr; addr < span.Addr+span.Size; addr += instructionSize {
					if cache.Fetch(uint64(addr), instructionSize) {
						want[step]++
					}
				}
			}
			replay.Feed(chunk)
		}
		require.Equal(t, want, replay.Misses, "seed %d, cache %s", seed, geometry)
	}
}

func TestNewReplayRefusesWhatItCannotHold(t *testing.T) {
	_, err := cost.NewReplay(&cost.Image{}, nil, cost.Geometry{Size: 64, Line: 64})
	assert.ErrorContains(t, err, "ways")
	_, err = cost.NewReplay(&cost.Image{Size: 1 << 30}, nil, cost.Geometry{Size: 64, Ways: 1, Line: 4})
	assert.ErrorContains(t, err, "spans more than")
}
