// Package emit is the table of ways in which a layout becomes real code.
//
// An emitter says what it cannot do and how it will place code, so that a search
// keeps to what can be built and is judged as it will be built. It also writes its files.
package emit

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// Table lists the emitters. Code that none of them takes is simulated or rewritten, and has no limits.
// A search keeps to the limits of the first that takes the code, whichever one writes the files.
var Table = []*Emitter{Clang, Linker}

// An Emitter is one row of the table.
type Emitter struct {
	// Takes reports whether a function is of its kind, which Needs puts in words. If it is nil, the emitter
	// writes any machine code, and sets no limits.
	Takes func(*cfg.Graph) bool
	Needs string

	Copyable func(*cfg.Graph) []bool // by block
	// CopiesPathsOnly is set if copies are made along paths of original blocks, each block once in a path.
	CopiesPathsOnly bool
	Splices         bool // calls may be inlined and promoted
	// Arrange returns what it will make of a layout, for cost.Place to give addresses.
	Arrange func(*cfg.Program, cfg.Layout) cfg.Layout

	// Outputs are the files of the form export. Write is told which are wanted, and warns of what they cannot carry.
	Outputs []Output
	Write   func(in Input, wanted []bool) (files [][]byte, warnings []string, err error)
}

// An Output is a flag that names a file. Of the emitters that have all that are named, the first that can write the code does. It may need another beside it.
type Output struct{ Flag, Usage, Needs string }

// An Input is one object, laid out.
type Input struct {
	Program *cfg.Program // with any copies
	Funcs   []*binary.Func
	Layout  cfg.Layout
	Train   cfg.Profile
}

var simulated = &Emitter{Copyable: unpinned, Splices: true, Arrange: func(_ *cfg.Program, layout cfg.Layout) cfg.Layout { return layout }}

// For returns the first emitter that takes some of the functions.
func For(funcs ...*cfg.Graph) *Emitter {
	for _, e := range Table {
		if e.Takes != nil && e.CanWrite(funcs) {
			return e
		}
	}
	return simulated
}

func unpinned(g *cfg.Graph) []bool {
	can := make([]bool, len(g.Blocks))
	for b, block := range g.Blocks {
		can[b] = !block.Pad && !block.Pinned
	}
	return can
}
