package cost_test

import (
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// shuffledNative returns one function of recorded code, with the sizes of the
// instructions in each block's body, in an order that is not the loaded one.
func shuffledNative(t *testing.T, rng *rand.Rand, n int) (im *cost.Image, order []int, bodies [][]int) {
	blocks, loaded, bodies := make([]cfg.Block, n), make([]cfg.Loaded, n), make([][]int, n)
	var edges []cfg.Edge
	offset := 0
	for b := range n {
		first, successors := b+rng.IntN(5), rng.IntN(3)
		for i := range successors { // near, so that many jumps are at the limit of their reach
			edges = append(edges, cfg.Edge{From: b, To: (first + i*(n-1-rng.IntN(12))) % n})
		}
		loaded[b] = cfg.Loaded{Offset: offset, Jump: uint8(5 * min(successors, 1)), Branch: uint8(6 * (successors / 2))}
		blocks[b].Size = int(loaded[b].Jump + loaded[b].Branch)
		for range rng.IntN(6) + 1 - min(successors, 1) {
			size := 1 + rng.IntN(15)
			bodies[b], blocks[b].Size = append(bodies[b], size), blocks[b].Size+size
		}
		order, offset = append(order, b), offset+blocks[b].Size
	}
	for b := 1; b+2 < n; b += 3 {
		rng.Shuffle(3, func(i, j int) { order[b+i], order[b+j] = order[b+j], order[b+i] })
	}
	g, err := cfg.NewGraph("f", blocks, edges)
	require.NoError(t, err)
	g.Loaded = loaded
	return cost.Place(&cfg.Program{Funcs: []*cfg.Graph{g}, Objects: []cfg.Object{{Funcs: 1}}}, oneTrace(order...), nil), order, bodies
}

func TestJumpsAreSizedAsByTheAssembler(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs an assembler for x86-64 ELF")
	}
	_, err := exec.LookPath("as")
	needTool(t, "as", err)
	im, order, bodies := shuffledNative(t, rand.New(rand.NewPCG(1, 2)), 20000)
	var text strings.Builder
	sizes := map[uint8]bool{}
	for _, b := range order {
		fmt.Fprintf(&text, "b%d:\n", b)
		for _, size := range bodies[b] {
			fmt.Fprintf(&text, ".skip %d\n", size)
		}
		placed, edges := im.Blocks[0][b], im.Program.Funcs[0].Edges
		if placed.Branch != cfg.None {
			fmt.Fprintf(&text, "jne b%d\n", edges[placed.Branch].To)
		}
		if placed.Jump != cfg.None {
			fmt.Fprintf(&text, "jmp b%d\n", edges[placed.Jump].To)
		}
		sizes[placed.BranchSize], sizes[placed.JumpSize] = true, true
	}
	require.Equal(t, map[uint8]bool{0: true, 2: true, 5: true, 6: true}, sizes)

	path := filepath.Join(t.TempDir(), "f.o")
	as := exec.Command("as", "-o", path)
	as.Stdin = strings.NewReader(text.String())
	messages, err := as.CombinedOutput()
	require.NoError(t, err, "%s", messages)
	object, err := elf.Open(path)
	require.NoError(t, err)
	defer object.Close()
	symbols, err := object.Symbols()
	require.NoError(t, err)
	addresses := map[string]uint64{}
	for _, s := range symbols {
		addresses[s.Name] = s.Value
	}
	for _, b := range order {
		require.EqualValues(t, addresses[fmt.Sprint("b", b)], im.Blocks[0][b].Addr, "block %d", b)
	}
	require.EqualValues(t, object.Section(".text").Size, im.Size)
}

func TestNativeReplayEqualsCacheFedEachInstruction(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	im, _, bodies := shuffledNative(t, rng, 100)
	var steps []cfg.Step
	var fetches [][]fetch // by step
	for b, body := range bodies {
		placed := im.Blocks[0][b]
		for _, edge := range append([]int{cfg.None}, im.Program.Funcs[0].Out(b)...) {
			s, skipped := cfg.Step{Block: b, Edge: edge}, rng.IntN(len(body)+1) // as after a call
			var own []fetch
			next := placed.Addr
			add := func(size int) {
				if size > 0 {
					own, next = append(own, fetch{uint64(next), size}), next+size
				}
			}
			for _, size := range body[:skipped] {
				s.Offset, next = s.Offset+size, next+size
			}
			for _, size := range body[skipped:] {
				add(size)
				s.Size, s.Instructions, s.First = s.Size+size, s.Instructions+1, uint8(body[skipped])
			}
			if edge == cfg.None {
				s.End = cfg.EndCall
			} else if add(int(placed.BranchSize)); edge == placed.Jump {
				add(int(placed.JumpSize))
			}
			require.Len(t, own, im.Instructions(s))
			steps, fetches = append(steps, s), append(fetches, own)
		}
	}
	for _, g := range []cost.Geometry{{Size: 64, Ways: 1, Line: 16}, {Size: 512, Ways: 2, Line: 32}, {Size: 2048, Ways: 8, Line: 64}} {
		replay, err := cost.NewReplay(im, steps, g)
		require.NoError(t, err)
		cache, err := cost.NewCache(g)
		require.NoError(t, err)
		want := make([]int64, len(steps))
		for range 20000 {
			step := rng.IntN(len(steps))
			replay.Feed([]uint32{uint32(step)})
			for _, f := range fetches[step] {
				if cache.Fetch(f.addr, f.size) {
					want[step]++
				}
			}
		}
		require.Positive(t, cache.Misses)
		require.Equal(t, want, replay.Misses, "cache %s", g)
	}
}
