// Package clang puts a layout in the terms of clang and lld: a list of clusters
// of blocks for the compiler, an order of their symbols for the linker, and
// empty aligned sections to stand between them.
package clang

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/cfg"
)

// A Func is a function as clang knows it.
type Func struct {
	Name    string
	Symbols []string // its name and its aliases; none unless they tell it from all others
	// Graph has clang's ID for each block. Without it, the function can only be moved whole.
	Graph *cfg.Graph
	// IsForeign code was not built with the address map, so it stays where the linker puts it.
	IsForeign bool
	Shape     string // for [Check], if it is known
}

// A Reach is how much of a layout the build is to carry over.
type Reach uint8

// Each reach includes the one before.
const (
	Blocks    Reach = iota // a function has one piece for each section
	Pieces                 // the linker places each piece of each function
	Addresses              // pieces are aligned, and cold ones are in our order too
)

// An Export is a layout in the terms of clang and lld.
type Export struct {
	BlockList   []byte   // for clang's -fbasic-block-sections=list=FILE
	SymbolOrder []byte   // for lld's --symbol-ordering-file=FILE
	Padding     []byte   // assembly, to be linked in
	Pieces      []Piece  // as they will stand in the binary, if the reach is Addresses
	Warnings    []string // each tells of something in the layout that the new binary will not have
}

// A Piece is code that the linker places as one.
type Piece struct {
	Symbol string // of its function
	IDs    []int  // of its blocks; nil for a whole function in clang's order
	Align  int
	// Versions is by block: 0 for an original, and else which of its copies it is. It is nil if the function has none.
	Versions []int
	Paths    [][]int // the IDs along which the function's copies are made
}

// A cluster is blocks of one function that clang keeps together, in a section of their own.
type cluster struct {
	fn, section int
	blocks      []int
	align       int
	cold        bool   // left out of the list, so that clang moves it away, in an order of its own
	suffix      string // of its symbol
	clones      clones
}

// pageSize aligns the first piece, so that lines and pages start where the layout has them.
const pageSize = 4096

// New translates a checked layout. The training counts, which may be nil, tell
// which blocks may go to clang's cold section: those in a function's last piece,
// if that is in a later section than its entry and never ran.
func New(funcs []Func, layout cfg.Layout, train cfg.Profile, reach Reach) (*Export, error) {
	cut := newCutting(funcs, layout, reach)
	e := &Export{BlockList: []byte("v1\n")}
	var unnamed, padsMoved []string
	for fn, f := range funcs {
		switch {
		case f.IsForeign:
		case f.Symbols == nil:
			unnamed = append(unnamed, f.Name)
		case f.Graph != nil:
			if f.gatherPads(cut.byFunc[fn]) {
				padsMoved = append(padsMoved, f.Name)
			}
			if reach < Addresses {
				f.leaveColdOut(cut.byFunc[fn], train.Of(fn))
			}
			made, err := clonesOf(f.Graph)
			if err != nil {
				return nil, fmt.Errorf("function %s: %w", f.Name, err)
			}
			e.BlockList = f.appendClusters(e.BlockList, cut.byFunc[fn], made)
		}
	}
	if !slices.ContainsFunc(funcs, func(f Func) bool { return f.Symbols != nil && !f.IsForeign }) {
		return nil, errors.New("no function has a symbol of its own, by which clang would know it: do not strip the binary")
	}
	e.warn(unnamed, "functions with no symbol of their own keep clang's layout (build with -funique-internal-linkage-names, and do not strip), as do those that have copies of blocks")
	e.warn(padsMoved, "clang keeps a function's landing pads in one section, so they were all moved to the last that had any")
	e.warn(cut.joined, "without a symbol order, blocks of different functions cannot mix, so each function's pieces were joined")
	if reach < Addresses {
		e.warn(cut.unaligned, "clang aligns blocks by its own rules, so the layout's alignment is lost")
	} else {
		e.warn(cut.unaligned, "only the start of a piece can be aligned, so a block that is fallen into loses its alignment")
	}
	if reach > Blocks {
		e.order(funcs, cut.all, reach)
	} else if !slices.IsSortedFunc(slices.DeleteFunc(slices.Clone(layout), func(s cfg.Slot) bool { return s.Block != 0 }), func(a, b cfg.Slot) int { return a.Func - b.Func }) {
		e.Warnings = append(e.Warnings, "the layout reorders functions, which only the linker can do: ask for -symbol-order")
	}
	return e, nil
}

// A cutting is a layout in pieces, with the functions in which it could not be followed.
type cutting struct {
	all               []*cluster
	byFunc            [][]*cluster
	joined, unaligned []string
}

func newCutting(funcs []Func, layout cfg.Layout, reach Reach) *cutting {
	c := &cutting{byFunc: make([][]*cluster, len(funcs))}
	wasJoined, wasUnaligned := make([]bool, len(funcs)), make([]bool, len(funcs))
	for i, slot := range layout {
		f, own := funcs[slot.Func], c.byFunc[slot.Func]
		interrupted := i > 0 && layout[i-1].Func != slot.Func
		starts := len(own) == 0 || own[len(own)-1].section != slot.Section || interrupted && reach > Blocks
		aligns := slot.Align > 1 && reach == Addresses && (starts || f.Graph == nil || f.Graph.Ending(layout[i-1].Block, slot.Block, nil).Fall == cfg.None)
		if len(own) == 0 || (starts || aligns) && (f.Graph != nil || reach == Blocks) {
			own = append(own, &cluster{fn: slot.Func, section: slot.Section, align: slot.Align})
			c.all, c.byFunc[slot.Func] = append(c.all, own[len(own)-1]), own
		} else if interrupted && reach == Blocks && !wasJoined[slot.Func] {
			wasJoined[slot.Func], c.joined = true, append(c.joined, f.Name)
		}
		if slot.Align > 1 && !aligns && !wasUnaligned[slot.Func] {
			wasUnaligned[slot.Func], c.unaligned = true, append(c.unaligned, f.Name)
		}
		last := own[len(own)-1]
		last.blocks = append(last.blocks, slot.Block)
	}
	return c
}

// gatherPads moves all landing pads to the end of the last cluster that has one.
// Left apart, they would go to a section of clang's choosing.
func (f Func) gatherPads(clusters []*cluster) (moved bool) {
	isPad := func(b int) bool { return f.Graph.Blocks[b].Pad }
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

func (f Func) leaveColdOut(clusters []*cluster, train *cfg.Counts) {
	last := clusters[len(clusters)-1]
	last.cold = last.section > clusters[0].section && train != nil &&
		!slices.ContainsFunc(last.blocks, func(b int) bool { return train.Blocks[b] > 0 && !f.Graph.Blocks[b].Pad })
}

func (f Func) ids(c *cluster) (ids []int) {
	for i := 0; f.Graph != nil && i < len(c.blocks); i++ {
		ids = append(ids, f.Graph.Blocks[c.blocks[i]].ID)
	}
	return ids
}

func (f Func) appendClusters(list []byte, clusters []*cluster, made clones) []byte {
	if list = fmt.Appendf(list, "f %s\n", strings.Join(f.Symbols, " ")); f.Shape != "" {
		list = fmt.Appendln(list, shapeComment+f.Shape)
	}
	list = made.appendPaths(list)
	listed := 0
	for _, c := range clusters {
		if c.clones = made; c.cold {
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
			if list = fmt.Appendf(list, " %d", f.Graph.Blocks[b].ID); b >= f.Graph.Originals() {
				list = fmt.Appendf(list, ".%d", made.versions[b])
			}
		}
		list = append(list, '\n')
	}
	return list
}

// order names each cluster. A later piece is named after the function itself,
// and the binary does not say which of its aliases that is.
func (e *Export) order(funcs []Func, clusters []*cluster, reach Reach) {
	if reach == Addresses {
		e.Padding = []byte(".section .note.GNU-stack,\"\",@progbits\n")
	}
	for _, c := range clusters {
		f := funcs[c.fn]
		if f.IsForeign || f.Symbols == nil || len(c.blocks) == 0 {
			continue
		}
		if e.Pieces == nil {
			c.align = max(c.align, pageSize)
		}
		if c.align > 1 && reach == Addresses {
			label := fmt.Sprint("tracesched.padding.", len(e.Pieces))
			e.Padding = fmt.Appendf(e.Padding, ".section .text.%s,\"axR\",@progbits\n.balign %d\n%[1]s:\n", label, c.align)
			e.SymbolOrder = fmt.Appendln(e.SymbolOrder, label)
		}
		for i, name := range f.Symbols {
			if i == 0 || c.suffix != "" {
				e.SymbolOrder = fmt.Appendf(e.SymbolOrder, "%s%s\n", name, c.suffix)
			}
		}
		e.Pieces = append(e.Pieces, Piece{f.Symbols[0], f.ids(c), c.align, c.clones.versionsOf(c.blocks), c.clones.paths})
	}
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
