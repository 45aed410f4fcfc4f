package llvm

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/emit/clang"
	"github.com/tracesched/tracesched/sched"
)

// slots makes a layout of triples: section, function, block.
func slots(triples ...int) (layout cfg.Layout) {
	for t := range slices.Chunk(triples, 3) {
		layout = append(layout, cfg.Slot{Section: t[0], Func: t[1], Block: t[2]})
	}
	return layout
}

func sources(b *Binary) (funcs []*binary.Func) {
	for _, symbols := range b.Symbols() {
		funcs = append(funcs, &binary.Func{Symbols: symbols, IsMapped: true})
	}
	return funcs
}

func TestExportByHand(t *testing.T) {
	b := handmade("f", "g")
	p, train, err := b.Estimates()
	require.NoError(t, err)
	mixed := slots(0, 1, 0, 0, 0, 0, 0, 0, 2, 0, 1, 3, 0, 0, 3, 1, 0, 1, 1, 1, 2, 1, 1, 1)
	train[0].Blocks[1] = 0
	e, err := clang.New(clang.Funcs(p.Funcs, sources(b)), mixed, train, clang.Pieces)
	require.NoError(t, err)
	assert.Equal(t, "v1\nf f\nc 0 20\nc 10\nf g\nc 0\nc 10\nc 20 30\n", string(e.BlockList))
	assert.Equal(t, "g\nf\ng.__part.1\nf.__part.1\nf.cold\ng.__part.2\n", string(e.SymbolOrder))
	assert.Empty(t, e.Warnings)

	mixed[2].Align = 16
	p.Funcs[0].Blocks[1].Pad, p.Funcs[0].Blocks[2].Pad, b.funcs[1].symbols = true, true, nil
	e, err = clang.New(clang.Funcs(p.Funcs, sources(b)), mixed, train, clang.Blocks)
	require.NoError(t, err)
	assert.Equal(t, "v1\nf f\nc 0 10\n", string(e.BlockList))
	require.Len(t, e.Warnings, 5)
	for i, want := range []string{"no symbol.*: g$", "landing pads.*: f$", "cannot mix.*: g and 1 more", "alignment.*: f$", "reorders functions"} {
		assert.Regexp(t, want, e.Warnings[i])
	}
}

type blockName struct {
	function string
	id       int
}

// The blocks of all functions are dealt out in turn, so each is a section of its own.
var dealer = sched.Scheduler{Name: "dealer", Program: func(in *sched.ProgramInput) (layout cfg.Layout, _ error) {
	for f, g := range slices.Backward(in.Program.Funcs) {
		for b := range g.Blocks {
			layout = append(layout, cfg.Slot{Func: f, Block: b})
		}
	}
	slices.SortStableFunc(layout, func(a, b cfg.Slot) int { return a.Block - b.Block })
	return layout, nil
}}

func TestClangBuildsWhatWasAskedFor(t *testing.T) {
	for name, c := range map[string]struct {
		version, source string
		scheduler       sched.Scheduler
		settings        []string
	}{
		"shuffled":   {"19", "pads.cpp", sched.Random(), []string{"funcs=cdsort"}},
		"mixed":      {"22", "shapes.c", dealer, nil},
		"split pads": {"22", "pads.cpp", sched.Random(), []string{"split"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			need(t, "ld.lld-"+c.version)
			path := build(t, c.version, c.source, allFlags)
			b := mustOpen(t, path)
			p, train := mustCount(t, b, callgrind(t, path))
			spec, err := c.scheduler.With(c.settings...)
			require.NoError(t, err)
			layout, err := spec.Layout(sched.ProgramInput{Program: p, Profile: train})
			require.NoError(t, err)
			e, err := clang.New(clang.Funcs(p.Funcs, sources(b)), layout, train, clang.Pieces)
			require.NoError(t, err)
			list, order := filepath.Join(t.TempDir(), "list"), filepath.Join(t.TempDir(), "order")
			require.NoError(t, cmp.Or(os.WriteFile(list, e.BlockList, 0o666), os.WriteFile(order, e.SymbolOrder, 0o666)))
			rebuilt := build(t, c.version, c.source, allFlags, "-fbasic-block-sections=list="+list, "--ld-path=ld.lld-"+c.version, "-Wl,--symbol-ordering-file="+order)
			assert.Equal(t, execute(t, path), execute(t, rebuilt))

			after := mustOpen(t, rebuilt)
			var addresses []blockName
			for _, at := range after.index() {
				if f := after.funcs[at.fn]; !f.Blocks[at.block].IsPad || len(e.Warnings) == 0 {
					addresses = append(addresses, blockName{f.name, f.Blocks[at.block].ID})
				}
			}
			var hot []blockName
			for _, slot := range layout {
				g := p.Funcs[slot.Func]
				if name := (blockName{g.Name, g.Blocks[slot.Block].ID}); slot.Section == 0 && slices.Contains(addresses, name) {
					hot = append(hot, name)
				}
			}
			require.Greater(t, len(hot), 10)
			assert.Equal(t, hot, addresses[:len(hot)])

			_, again := mustCount(t, after, callgrind(t, rebuilt))
			assert.Equal(t, countsByName(b, train), countsByName(after, again))
		})
	}
}

func countsByName(b *Binary, profile cfg.Profile) map[blockName]int64 {
	counts := map[blockName]int64{}
	for i, f := range b.funcs {
		for k, block := range f.Blocks {
			counts[blockName{f.name, block.ID}] = profile[i].Blocks[k]
		}
	}
	return counts
}
