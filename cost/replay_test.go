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
func randomImage(t *testing.T, rng *rand.Rand, mostBlocks int) (*cost.Image, []cfg.Step) {
	n := 2 + rng.IntN(mostBlocks-1)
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
		im, steps := randomImage(t, rng, 31)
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

func TestReplaysFedTogetherEqualThoseFedAlone(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		im, steps := randomImage(t, rng, 300)
		var alone, together []*cost.Replay
		for range 4 {
			ways, line := []int{4, 8, 8, 12, 16, 32}[rng.IntN(6)], []int{4, 16, 64, 512}[rng.IntN(4)]
			geometry := cost.Geometry{Size: (4<<10/(ways*line) + rng.IntN(3)) * ways * line, Ways: ways, Line: line}
			geometry.Size = max(geometry.Size, ways*line)
			for _, list := range []*[]*cost.Replay{&alone, &together} {
				replay, err := cost.NewReplay(im, steps, geometry)
				require.NoError(t, err)
				*list = append(*list, replay)
			}
		}
		feed := cost.FeedTogether(together...)
		for range 40 {
			chunk, base, spread := make([]uint32, rng.IntN(300)), rng.IntN(len(steps)), 1+rng.IntN(1+rng.IntN(200))
			if rng.IntN(400) == 0 {
				chunk, spread = make([]uint32, 70_000), 9 // longer than any window
			}
			for i := range chunk {
				chunk[i] = uint32((base + rng.IntN(spread)) % len(steps))
			}
			feed(chunk)
			for _, replay := range alone {
				replay.Feed(chunk)
			}
		}
		for i := range alone {
			require.Equal(t, alone[i].Misses, together[i].Misses, "seed %d, cache %d", seed, i)
		}
	}
}

func TestNewReplayRefusesWhatItCannotHold(t *testing.T) {
	_, err := cost.NewReplay(&cost.Image{}, nil, cost.Geometry{Size: 64, Line: 64})
	assert.ErrorContains(t, err, "ways")
	_, err = cost.NewReplay(&cost.Image{Size: 1 << 30}, nil, cost.Geometry{Size: 64, Ways: 1, Line: 4})
	assert.ErrorContains(t, err, "spans more than")
}
