package llvm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
)

// An Export is a layout in the terms of clang and lld.
type Export struct {
	BlockList   []byte   // for clang's -fbasic-block-sections=list=FILE
	SymbolOrder []byte   // for lld's --symbol-ordering-file=FILE; nil unless asked for
	Warnings    []string // each tells of something in the layout that the new binary will not have
}

// A cluster is blocks of one function that clang keeps together, in a section of their own.
type cluster struct {
	fn, section int
	blocks      []int
	cold        bool   // left out of the list, so that clang moves it away, in an order of its own
	suffix      string // of its symbol
}

// Export translates a layout of the binary's graphs. The training counts, which
// may be nil, tell which blocks may go to clang's cold section: those in a
// function's last piece, if that is in a later section than its entry and never
// ran. With symbolOrder the linker is to place each piece of each function;
// without it a function has one piece for each section.
func (b *Binary) Export(layout cfg.Layout, train cfg.Profile, symbolOrder bool) (*Export, error) {
	shape := &cfg.Program{}
	for _, f := range b.funcs {
		shape.Funcs = append(shape.Funcs, &cfg.Graph{Name: f.name, Blocks: make([]cfg.Block, len(f.blocks))})
	}
	if err := layout.Check(shape); err != nil {
		return nil, fmt.Errorf("%s: %w", b.path, err)
	}
	if train != nil && !slices.EqualFunc(train, b.funcs, func(c *cfg.Counts, f *function) bool { return len(c.Blocks) == len(f.blocks) }) {
		return nil, errors.New(b.path + ": the counts are those of another program")
	}
	all, byFunc, joined := b.clusters(layout, symbolOrder)
	var unnamed, padsMoved []string
	list := []byte("v1\n")
	for fn, f := range b.funcs {
		if f.symbols == nil {
			unnamed = append(unnamed, f.name)
			continue
		}
		if f.gatherPads(byFunc[fn]) {
			padsMoved = append(padsMoved, f.name)
		}
		list = f.appendClusters(list, byFunc[fn], train.Of(fn))
	}
	if len(unnamed) == len(b.funcs) {
		return nil, errors.New(b.path + ": no function has a symbol of its own, by which clang would know it: do not strip the binary")
	}
	e := &Export{BlockList: list}
	e.warn(unnamed, "functions with no symbol of their own keep clang's layout (build with -funique-internal-linkage-names, and do not strip)")
	e.warn(padsMoved, "clang keeps a function's landing pads in one section, so they were all moved to the last that had any")
	e.warn(joined, "without a symbol order, blocks of different functions cannot mix, so each function's pieces were joined")
	e.warn(b.aligned(layout), "clang aligns blocks by its own rules, so the layout's alignment is lost")
	if !symbolOrder {
		if !slices.IsSortedFunc(slices.DeleteFunc(slices.Clone(layout), func(s cfg.Slot) bool { return s.Block != 0 }), func(a, b cfg.Slot) int { return a.Func - b.Func }) {
			e.Warnings = append(e.Warnings, "the layout reorders functions, which only the linker can do: ask for -symbol-order")
		}
		return e, nil
	}
	for _, c := range all {
		e.SymbolOrder = b.funcs[c.fn].appendSymbols(e.SymbolOrder, c)
	}
	return e, nil
}

// clusters cuts a layout into pieces, and names the functions in which it had to join some.
func (b *Binary) clusters(layout cfg.Layout, mayMix bool) (all []*cluster, byFunc [][]*cluster, joined []string) {
	byFunc = make([][]*cluster, len(b.funcs))
	wasJoined := make([]bool, len(b.funcs))
	for i, slot := range layout {
		own := byFunc[slot.Func]
		interrupted := i > 0 && layout[i-1].Func != slot.Func
		if len(own) == 0 || own[len(own)-1].section != slot.Section || interrupted && mayMix {
			own = append(own, &cluster{fn: slot.Func, section: slot.Section})
			all, byFunc[slot.Func] = append(all, own[len(own)-1]), own
		} else if interrupted && !wasJoined[slot.Func] {
			wasJoined[slot.Func], joined = true, append(joined, b.funcs[slot.Func].name)
		}
		last := own[len(own)-1]
		last.blocks = append(last.blocks, slot.Block)
	}
	return all, byFunc, joined
}

// gatherPads moves all landing pads to the end of the last cluster that has one.
// Left apart, they would go to a section of clang's choosing.
func (f *function) gatherPads(clusters []*cluster) (moved bool) {
	isPad := func(b int) bool { return f.blocks[b].pad }
	var home *cluster
	for _, c := range slices.Backward(clusters) {
		if home == nil {
			if slices.ContainsFunc(c.blocks, isPad) {
				home = c
			}
			continue
		}
		for _, b := range c.blocks {
			if isPad(b) {
				home.blocks, moved = append(home.blocks, b), true
			}
		}
		c.blocks = slices.DeleteFunc(c.blocks, isPad)
	}
	return moved
}

func (f *function) appendClusters(list []byte, clusters []*cluster, train *cfg.Counts) []byte {
	last := clusters[len(clusters)-1]
	last.cold = last.section > clusters[0].section && train != nil &&
		!slices.ContainsFunc(last.blocks, func(b int) bool { return train.Blocks[b] > 0 && !f.blocks[b].pad })
	list = fmt.Appendf(list, "f %s\n", strings.Join(f.symbols, " "))
	listed := 0
	for _, c := range clusters {
		if c.cold {
			c.suffix = ".cold"
		}
		if c.cold || len(c.blocks) == 0 {
			continue
		}
		if listed > 0 {
			c.suffix = fmt.Sprint(".__part.", listed)
		}
		list, listed = append(list, 'c'), listed+1
		for _, b := range c.blocks {
			list = fmt.Appendf(list, " %d", f.blocks[b].id)
		}
		list = append(list, '\n')
	}
	return list
}

// appendSymbols names a cluster. A later piece is named after the function
// itself, and the binary does not say which of its aliases that is.
func (f *function) appendSymbols(order []byte, c *cluster) []byte {
	for i, name := range f.symbols {
		if len(c.blocks) > 0 && (i == 0 || c.suffix != "") {
			order = fmt.Appendf(order, "%s%s\n", name, c.suffix)
		}
	}
	return order
}

func (b *Binary) aligned(layout cfg.Layout) (names []string) {
	seen := make([]bool, len(b.funcs))
	for _, slot := range layout {
		if slot.Align > 1 && !seen[slot.Func] {
			seen[slot.Func], names = true, append(names, b.funcs[slot.Func].name)
		}
	}
	return names
}

func (e *Export) warn(funcs []string, text string) {
	switch len(funcs) {
	case 0:
	case 1:
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s: %s", text, funcs[0]))
	default:
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s: %s and %d more", text, funcs[0], len(funcs)-1))
	}
}
