package splice

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// A builder lists pieces in the order in which they would be written by hand, with the rare ways out last.
type builder struct {
	*Program
	Function
	splices []cfg.Splice
	rare    []*Piece
}

// Function returns the code of function f. Without splices each block is one piece.
func (p *Program) Function(f int, splices []cfg.Splice) *Function {
	b := &builder{Program: p, splices: splices}
	blocks := make([]int, len(p.Funcs[f].Blocks))
	for i := range blocks {
		blocks[i] = i
	}
	b.addBlocks(b.newContext(f, cfg.None, blocks), blocks)
	b.Pieces = append(b.Pieces, b.rare...)
	for i, piece := range b.Pieces {
		piece.Index = i
	}
	return &b.Function
}

func (b *builder) newContext(f, splice int, blocks []int) *Context {
	c := &Context{Func: f, IsInlined: splice != cfg.None, graph: b.Funcs[f], Blocks: make([][]*Piece, len(b.Funcs[f].Blocks))}
	if b.splices != nil {
		c.splices, c.exits = map[int][]int{}, map[int]*Piece{}
	}
	for i, s := range b.splices {
		if s.Parent == splice {
			c.splices[s.Joint] = append(c.splices[s.Joint], i)
		}
	}
	for _, block := range blocks {
		c.Blocks[block] = []*Piece{{Context: c, Block: block}}
	}
	b.Contexts = append(b.Contexts, c)
	return c
}

func (b *builder) addBlocks(c *Context, blocks []int) {
	g := c.graph
	for _, block := range blocks {
		piece := c.Blocks[block][0]
		first, _ := slices.BinarySearchFunc(g.Joints, block, func(j cfg.Joint, block int) int { return j.Block - block })
		for j := first; j < len(g.Joints) && g.Joints[j].Block == block; j++ {
			if c.splices[j] != nil || c.after != nil && !g.Joints[j].IsCall() {
				piece = b.cut(piece, j)
			}
		}
		if piece == nil {
			continue
		}
		piece.Joint, piece.Size = cfg.None, g.Blocks[block].Size-int(g.Loaded[block].Branch+g.Loaded[block].Jump)-piece.From
		b.Pieces = append(b.Pieces, piece)
		for _, e := range g.Out(block) {
			piece.Next = append(piece.Next, b.enter(c, block, g.Edges[e].To))
		}
	}
}

// cut ends a piece of code at a joint, and returns the one with the rest of its block, or nil.
func (b *builder) cut(piece *Piece, j int) (rest *Piece) {
	c, joint := piece.Context, &piece.graph.Joints[j]
	piece.Joint, piece.Size, b.Pieces = j, joint.Offset-piece.From, append(b.Pieces, piece)
	if joint.IsCall() || joint.Transfer == cfg.NotTaken {
		rest = &Piece{Context: c, Block: piece.Block, From: joint.End()}
		c.Blocks[piece.Block] = append(c.Blocks[piece.Block], rest)
	}
	at := Piece{Context: c, Block: piece.Block, Joint: j, To: asTheJoint, Depth: joint.Depth}
	switch splices := c.splices[j]; {
	case splices != nil && b.splices[splices[0]].Labels != nil:
		piece.Next = []*Piece{b.testLabels(at, b.splices[splices[0]].Labels)}
	case splices != nil:
		piece.Next = []*Piece{b.splice(at, splices, rest)}
	case joint.Transfer == cfg.Return:
		piece.Next = []*Piece{b.withoutSlot(&b.Pieces, at, func() *Piece { return c.after })}
	case joint.Transfer == cfg.NotTaken:
		piece.Next = []*Piece{rest, b.leave(&b.rare, at, nil)}
	default:
		piece.Next = []*Piece{b.leave(&b.Pieces, at, nil)}
	}
	return rest
}

// enter returns the piece that an edge leads to.
func (b *builder) enter(c *Context, from, to int) *Piece {
	if pieces := c.Blocks[to]; pieces != nil {
		return pieces[0]
	} else if c.exits[to] == nil {
		at := Piece{Context: c, Block: from, Joint: cfg.None, To: Target{Func: c.Func, Block: to}, Depth: int(c.graph.Loaded[to].Depth)}
		c.exits[to] = b.leave(&b.rare, at, nil)
	}
	return c.exits[to]
}

// add appends to a list a copy of like, with an operation and its size.
func (b *builder) add(list *[]*Piece, like Piece, op Op, next ...*Piece) *Piece {
	piece, editor := &like, b.set.Editor
	piece.Op, piece.Next, *list = op, next, append(*list, piece)
	switch {
	case op == TakeSlot || op == GiveSlot:
		piece.Size = len(editor.AppendSlot(nil, op == TakeSlot))
	case op == Guard:
		piece.Size = piece.graph.Joints[piece.Joint].Guard
	case op == StoreReturn:
		piece.Size = len(editor.AppendStoreReturn(nil, 0)) + b.set.LongJump
	case piece.To.SkipsStub:
		piece.Size = piece.graph.Joints[piece.Joint].Indirect
	case piece.Transfer() == cfg.DirectCall:
		piece.Size = len(editor.AppendCall(nil, 0))
	case piece.Transfer() == cfg.DirectJump:
		piece.Size = b.set.LongJump
	default:
		piece.Size = piece.graph.Joints[piece.Joint].Size
	}
	return piece
}

// Transfer returns that of the piece's last instruction, unless it is Code.
func (p *Piece) Transfer() cfg.Transfer {
	isDirect := !p.To.SkipsStub && (p.To != asTheJoint || p.graph.Joints[p.Joint].IsDirect())
	switch {
	case p.Op == Call && isDirect:
		return cfg.DirectCall
	case p.Op == Call:
		return cfg.IndirectCall
	case p.Op != Jump && p.Op != StoreReturn:
		return cfg.NoTransfer
	case isDirect:
		return cfg.DirectJump
	}
	return cfg.IndirectJump
}

// withoutSlot gives the slot back, if there is one, and goes on to then's piece. That is made later, to keep the list in order.
func (b *builder) withoutSlot(list *[]*Piece, at Piece, then func() *Piece) *Piece {
	if !at.HasSlot {
		return then()
	}
	piece := b.add(list, at, GiveSlot)
	piece.Next = []*Piece{then()}
	return piece
}

// leave transfers to shared code. If that returns, it is to rest, or else to where the context's own return would lead.
func (b *builder) leave(list *[]*Piece, at Piece, rest *Piece) *Piece {
	switch {
	case rest != nil:
		return b.add(list, at, Call, rest)
	case at.after == nil:
		return b.add(list, at, Jump)
	case at.Depth == 0:
		return b.withoutSlot(list, at, func() *Piece { return b.add(list, at, Call, at.after) })
	}
	late := at
	late.To = Target{Func: cfg.None, Piece: b.add(&b.rare, at, StoreReturn)}
	return b.add(list, late, Call, at.after)
}

// testLabels returns the first piece of a computed jump that tests for some blocks.
func (b *builder) testLabels(at Piece, labels []int) *Piece {
	if len(labels) == 0 {
		jump := b.add(&b.Pieces, at, Jump)
		for _, e := range at.graph.Out(at.Block) {
			jump.Next = append(jump.Next, at.Blocks[at.graph.Edges[e].To][0])
		}
		return jump
	}
	guard := b.add(&b.Pieces, at, Guard)
	guard.To, guard.Next = Target{Func: at.Func, Block: labels[0]}, []*Piece{at.Blocks[labels[0]][0], b.testLabels(at, labels[1:])}
	return guard
}

// splice returns the first piece of what takes a joint's place.
func (b *builder) splice(at Piece, splices []int, rest *Piece) *Piece {
	joint, direct := &at.graph.Joints[at.Joint], at
	if at.To.SkipsStub = joint.SkipsStub(); len(splices) == 0 {
		return b.leave(&b.rare, at, rest)
	} else if b.splices[splices[0]].Callee == "" {
		return b.leave(&b.Pieces, at, rest)
	}
	if direct.To = (Target{Func: b.index[b.splices[splices[0]].Callee]}); joint.Guard == 0 {
		return b.inline(direct, splices[0], rest)
	}
	guard := b.add(&b.Pieces, direct, Guard)
	guard.Next = []*Piece{b.inline(direct, splices[0], rest), b.splice(at, splices[1:], rest)}
	return guard
}

func (b *builder) inline(at Piece, i int, rest *Piece) (first *Piece) {
	host, blocks := at.Context, b.splices[i].Blocks
	if blocks == nil {
		return b.leave(&b.Pieces, at, rest)
	}
	c := b.newContext(at.To.Func, i, blocks)
	if c.Caller, c.Call, c.after = host, at.Joint, rest; rest == nil { // a tail call takes over its caller's return
		c.Caller, c.Call, c.after, c.HasSlot = host.Caller, host.Call, host.after, host.HasSlot
	}
	first = c.Blocks[0][0]
	usesStack := slices.ContainsFunc(blocks, func(block int) bool { return c.graph.Loaded[block].Inlining == cfg.WithStack })
	if usesStack && c.after != nil && !c.HasSlot {
		c.HasSlot, first = true, b.add(&b.Pieces, at, TakeSlot, first)
	}
	b.addBlocks(c, blocks)
	return first
}
