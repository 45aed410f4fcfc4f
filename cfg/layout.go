package cfg

import (
	"fmt"
	"slices"
)

// A Trace is a run of blocks that a scheduler lays out one after the other.
type Trace []int

// Order joins traces into one order of blocks.
func Order(traces []Trace) []int { return slices.Concat(traces...) }

// CheckTraces reports why traces are not an order of g: they must hold each
// block once and start with the entry, and none may be empty.
func (g *Graph) CheckTraces(traces []Trace) error {
	for t, trace := range traces {
		if len(trace) == 0 {
			return fmt.Errorf("trace %d is empty", t)
		}
	}
	return g.CheckOrder(Order(traces))
}

// CheckOrder reports why order is not each block of g once, the entry first.
func (g *Graph) CheckOrder(order []int) error {
	seen := make([]bool, len(g.Blocks))
	for _, b := range order {
		switch {
		case b < 0 || b >= len(seen):
			return fmt.Errorf("block %d does not exist: the blocks are 0 to %d", b, len(seen)-1)
		case seen[b]:
			return fmt.Errorf("block %d is placed twice", b)
		}
		seen[b] = true
	}
	if b := slices.Index(seen, false); b >= 0 {
		return fmt.Errorf("block %d is not placed", b)
	}
	if order[0] != 0 {
		return fmt.Errorf("block %d is placed before the entry, block 0", order[0])
	}
	return nil
}

// A Layout lists every block of a program in the order of their addresses.
// Blocks of different functions may mix.
type Layout []Slot

// A Slot is one block's place in a layout.
type Slot struct {
	Func, Block int
	Trace       int // blocks of a function with the same number form a trace
	Section     int // never decreases along a layout; nothing falls through into another section
	Align       int // if over 1, padding makes the address a multiple of this power of two
}

// MaxAlign is the largest alignment that a slot may ask for.
const MaxAlign = 1 << 16

// Append adds the traces of function f to the layout.
func (l Layout) Append(f int, traces []Trace) Layout {
	for t, trace := range traces {
		for _, b := range trace {
			l = append(l, Slot{Func: f, Block: b, Trace: t})
		}
	}
	return l
}

// Orders returns the order of blocks within each function of p.
func (l Layout) Orders(p *Program) [][]int {
	orders := make([][]int, len(p.Funcs))
	for f, g := range p.Funcs {
		orders[f] = make([]int, 0, len(g.Blocks))
	}
	for _, s := range l {
		orders[s.Func] = append(orders[s.Func], s.Block)
	}
	return orders
}

// Fragments cuts the layout wherever the function or the section changes.
func (l Layout) Fragments() (fragments []Layout) {
	start := 0
	for i := 1; i <= len(l); i++ {
		if i == len(l) || l[i].Func != l[start].Func || l[i].Section != l[start].Section {
			fragments, start = append(fragments, l[start:i:i]), i
		}
	}
	return fragments
}

// Check reports why l is not a layout of p.
func (l Layout) Check(p *Program) error {
	for i, s := range l {
		if s.Func < 0 || s.Func >= len(p.Funcs) {
			return fmt.Errorf("function %d does not exist: the functions are 0 to %d", s.Func, len(p.Funcs)-1)
		}
		name := p.Funcs[s.Func].Name
		if i > 0 && s.Section < l[i-1].Section {
			return fmt.Errorf("function %s: block %d is in section %d, after section %d", name, s.Block, s.Section, l[i-1].Section)
		}
		if s.Align < 0 || s.Align > MaxAlign || s.Align&(s.Align-1) != 0 {
			return fmt.Errorf("function %s: block %d: alignment %d is not a power of two up to %d", name, s.Block, s.Align, MaxAlign)
		}
	}
	for f, order := range l.Orders(p) {
		if err := p.Funcs[f].CheckOrder(order); err != nil {
			return fmt.Errorf("function %s: %w", p.Funcs[f].Name, err)
		}
	}
	return nil
}

// An Ending tells how a laid-out block reaches its successors. Each field is
// an edge or None; all are None for an indirect block and for a return.
type Ending struct {
	Fall   int // to the next block
	Branch int // by a conditional branch that is taken
	Jump   int // by an unconditional jump
}

// Ending returns how block b ends when block next, which may be None, follows
// it. If neither successor of a conditional block is next, the one with the
// lower count in train pays for a jump; on a tie, or with nil, the false one.
func (g *Graph) Ending(b, next int, train *Counts) Ending {
	out := g.Out(b)
	switch {
	case len(out) == 0 || g.Blocks[b].Indirect:
		return Ending{None, None, None}
	case len(out) == 1 && g.Edges[out[0]].To == next:
		return Ending{Fall: out[0], Branch: None, Jump: None}
	case len(out) == 1:
		return Ending{Fall: None, Branch: None, Jump: out[0]}
	}
	onFalse, onTrue := out[0], out[1]
	switch {
	case g.Edges[onFalse].To == next:
		return Ending{Fall: onFalse, Branch: onTrue, Jump: None}
	case g.Edges[onTrue].To == next:
		return Ending{Fall: onTrue, Branch: onFalse, Jump: None}
	case train != nil && train.Edges[onTrue] < train.Edges[onFalse]:
		return Ending{Fall: None, Branch: onFalse, Jump: onTrue}
	}
	return Ending{Fall: None, Branch: onTrue, Jump: onFalse}
}
