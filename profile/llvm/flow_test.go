package llvm

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit/clang"
)

// assertBalanced checks that each block of a function is entered and left by edges as often as it ran.
func assertBalanced(t *testing.T, g *cfg.Graph, counts *cfg.Counts) {
	t.Helper()
	in, out := make([]int64, len(g.Blocks)), map[int]int64{}
	in[0] = counts.Blocks[0]
	for e, edge := range g.Edges {
		in[edge.To] += counts.Edges[e]
		out[edge.From] += counts.Edges[e]
	}
	assert.Equal(t, counts.Blocks, in)
	for b, n := range out {
		assert.Equal(t, counts.Blocks[b], n, "block %d", b)
	}
}

func TestJumpToTheNextInstruction(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{allFlags, mapFlags} {
		path := build(t, "19", "next.c", flags+" -O0")
		p, counts := mustCount(t, mustOpen(t, path), callgrind(t, path))
		g := p.Funcs[0]
		never := slices.IndexFunc(g.Blocks, func(k cfg.Block) bool { return k.Size == 0 })
		over := slices.Index(g.Edges, cfg.Edge{From: never - 1, To: never + 1})
		require.GreaterOrEqual(t, over, 0)
		assert.EqualValues(t, 3, counts[0].Edges[over])
		assertBalanced(t, g, counts[0])
	}
}

func TestJumpToTheNextInstructionOverABlockThatRuns(t *testing.T) {
	b := handmade("f")
	blocks := b.funcs[0].Blocks
	blocks[1].Size, blocks[2].Offset, blocks[2].Size = 32, 0x130, 0
	p, counts := mustCount(t, b, "positions: instr\nevents: Ir\nob=prog\nfn=f\n0x100 10\njcnd=7/10 0x130\n*\n0x110 3\n0x130 10\ntotals: 23\n")
	assert.Equal(t, []int64{10, 3, 7, 10}, counts[0].Blocks)
	assertBalanced(t, p.Funcs[0], counts[0])
}

func TestCopiedBlocks(t *testing.T) {
	t.Parallel()
	list := filepath.Join(t.TempDir(), "list")
	require.NoError(t, os.WriteFile(list, []byte("v1\nf step\np 1 3\nc 0 1 2 3.1 4 3 5\n"), 0o666))
	for _, flags := range []string{allFlags, mapFlags} {
		path := build(t, "19", "copies.c", flags+" -O0", "-fbasic-block-sections=list="+list)
		b := mustOpen(t, path)
		require.Equal(t, []string{"step"}, b.Copied())
		p, counts := mustCount(t, b, callgrind(t, path))
		assert.Empty(t, clang.Funcs(p.Funcs, sources(b))[0].Symbols)
		var copies []int64
		for i, k := range p.Funcs[0].Blocks {
			if k.ID == 3 {
				copies = append(copies, counts[0].Blocks[i])
			}
		}
		assert.Equal(t, []int64{20, 10}, copies)
		assertBalanced(t, p.Funcs[0], counts[0])
	}
}
