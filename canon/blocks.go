package canon

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/ir"
)

// A Block is a basic block.
type Block struct {
	Label string
	Body  []ir.Stm // no labels and no jumps
	// End is a jump or a TRAP. Only the exit block ends in a RETURN.
	End ir.Stm
}

// A Func is a procedure in basic blocks. Block 0 holds the prologue and has no
// predecessor. The others follow in source order. The exit block, which holds
// the epilogue, is last.
type Func struct {
	Proc   *ir.Proc
	Blocks []Block
	// Graph has the same blocks, with sizes left at 0. A fragment's jumps to
	// labels outside it have no edge.
	Graph *cfg.Graph
	// Index gives the number of the block with each label.
	Index map[string]int
}

// BasicBlocks cuts a linearized procedure into blocks. Empty and unreachable
// blocks stay, and jumps are not threaded.
func BasicBlocks(proc *ir.Proc) *Func {
	labels := newNamer(proc.Body, nil)
	exit := labels.prefer("exit")
	count := 2
	for _, s := range proc.Body {
		if _, isLabel := s.(*ir.Label); isLabel {
			count++
		}
	}
	f := &Func{Proc: proc, Blocks: make([]Block, 0, count)}
	rest := proc.Body
	if len(rest) == 0 || !startsWithEntry(rest) {
		rest = f.cut(labels.prefer("entry"), rest, exit)
	}
	for len(rest) > 0 {
		if label, ok := rest[0].(*ir.Label); ok {
			rest = f.cut(label.Name, rest[1:], exit)
		} else {
			rest = f.cut(labels.fresh("L"), rest, exit)
		}
	}
	f.Blocks = append(f.Blocks, Block{Label: exit, End: &ir.Return{Pos: proc.Pos}})
	f.connect()
	return f
}

// startsWithEntry reports whether the body starts with a label that nothing jumps to.
func startsWithEntry(body []ir.Stm) bool {
	first, ok := body[0].(*ir.Label)
	return ok && !slices.ContainsFunc(body, func(s ir.Stm) bool { return slices.Contains(ir.Targets(s), first.Name) })
}

// cut makes a block of the first statements, and returns the others.
func (f *Func) cut(label string, stms []ir.Stm, exit string) []ir.Stm {
	n := slices.IndexFunc(stms, func(s ir.Stm) bool {
		_, isLabel := s.(*ir.Label)
		return isLabel || ir.EndsBlock(s)
	})
	if n < 0 {
		f.Blocks = append(f.Blocks, Block{label, slices.Clip(stms), &ir.Jump{Pos: f.Proc.Pos, Target: exit}})
		return nil
	}
	end, rest := stms[n], stms[n+1:]
	switch s := end.(type) {
	case *ir.Label:
		end, rest = &ir.Jump{Pos: s.Pos, Target: s.Name}, stms[n:]
	case *ir.Return:
		end = &ir.Jump{Pos: s.Pos, Target: exit}
	}
	f.Blocks = append(f.Blocks, Block{label, stms[:n:n], end})
	return rest
}

func (f *Func) connect() {
	f.Index = make(map[string]int, len(f.Blocks))
	blocks := make([]cfg.Block, len(f.Blocks))
	for b, block := range f.Blocks {
		f.Index[block.Label] = b
		blocks[b].Label = block.Label
		switch block.End.(type) {
		case *ir.Switch, *ir.ComputedJump:
			blocks[b].Indirect = true
		}
	}
	edges := make([]cfg.Edge, 0, 2*len(blocks))
	lastSource := slices.Repeat([]int{cfg.None}, len(blocks))
	for b, block := range f.Blocks {
		for _, target := range ir.Targets(block.End) {
			if to, defined := f.Index[target]; defined && lastSource[to] != b {
				lastSource[to] = b
				edges = append(edges, cfg.Edge{From: b, To: to})
			}
		}
	}
	var err error
	if f.Graph, err = cfg.NewGraph(f.Proc.Name, blocks, edges); err != nil {
		panic(err) // the edges are distinct and in range
	}
}

// Statements returns the blocks in their own order, with every label and jump.
func (f *Func) Statements() []ir.Stm {
	var out []ir.Stm
	for _, b := range f.Blocks {
		out = append(append(out, &ir.Label{Name: b.Label}), b.Body...)
		out = append(out, b.End)
	}
	return out[:len(out)-1] // the procedure's end returns
}
