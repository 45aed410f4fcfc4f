package llvm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/emit/clang"
)

// An Export is a layout in the terms of clang and lld.
type Export struct {
	BlockList   []byte   // for clang's -fbasic-block-sections=list=FILE
	SymbolOrder []byte   // for lld's --symbol-ordering-file=FILE; nil unless asked for
	Warnings    []string // each tells of something in the layout that the new binary will not have
}

// Export translates a layout of the binary's graphs. The training counts, which
// may be nil, tell which blocks may go to clang's cold section: those in a
// function's last piece, if that is in a later section than its entry and never
// ran. With symbolOrder the linker is to place each piece of each function;
// without it a function has one piece for each section.
func (b *Binary) Export(layout cfg.Layout, train cfg.Profile, symbolOrder bool) (*Export, error) {
	shape, funcs := &cfg.Program{}, make([]clang.Func, len(b.funcs))
	for i, f := range b.funcs {
		g := &cfg.Graph{Name: f.name}
		for _, k := range f.blocks {
			g.Blocks = append(g.Blocks, cfg.Block{ID: k.id, Pad: k.pad})
		}
		shape.Funcs, funcs[i] = append(shape.Funcs, g), clang.Func{Name: f.name, Symbols: f.symbols, Graph: g}
	}
	if err := layout.Check(shape); err != nil {
		return nil, fmt.Errorf("%s: %w", b.path, err)
	}
	if train != nil && !slices.EqualFunc(train, b.funcs, func(c *cfg.Counts, f *function) bool { return len(c.Blocks) == len(f.blocks) }) {
		return nil, errors.New(b.path + ": the counts are those of another program")
	}
	reach := clang.Blocks
	if symbolOrder {
		reach = clang.Pieces
	}
	e, err := clang.New(funcs, layout, train, reach)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.path, err)
	}
	return &Export{e.BlockList, e.SymbolOrder, e.Warnings}, nil
}

// Symbols returns, by function, its name and its aliases; none unless they tell it
// from all others, and none for those of [Binary.Copied].
func (b *Binary) Symbols() (symbols [][]string) {
	for _, f := range b.funcs {
		symbols = append(symbols, slices.Clone(f.symbols))
	}
	return symbols
}
