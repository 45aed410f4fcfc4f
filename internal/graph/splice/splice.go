// Package splice makes the graph of a function whose calls are inlined or promoted, and says what code each of its blocks is.
//
// Say f calls g, whose entry A mostly leads to B and a return, and rarely to C. With A and B inlined, f's block is cut at the call:
//
//	f before the call ─► take the slot ─► A ─► B ─► give the slot back ─► f after the call
//	                                      └─► a late call of g's own C ───┘
//
// The slot is where the return address would be, so g's offsets into the stack stay right. It is left out if A and B
// have no use for the stack. A late call stores a true return address there, and so lets a rare path rejoin the
// shared code. Calls and returns stay paired, as the processor's return stack and a shadow stack need.
package splice

import (
	"fmt"
	"slices"
	"sort"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// A Program is one without splices, from whose functions others are made.
type Program struct {
	*cfg.Program
	index map[string]int
	set   *isa.Set
}

// Of prepares a program of machine code.
func Of(p *cfg.Program) *Program { return &Program{p, p.Index(), binary.SetOf(p.Objects[0])} }

// A Function is a function's code after its splices.
type Function struct {
	Pieces   []*Piece   // by block
	Contexts []*Context // its own first
}

// A Context is the blocks of one function that run in one place: in that function itself, or inlined.
type Context struct {
	Func      int
	IsInlined bool
	Caller    *Context // whose call it stands for; nil if it returns by a true return address
	Call      int      // the joint of that call
	HasSlot   bool
	// Blocks has the pieces of Code of each block, in their order, or none if it does not hold the block.
	Blocks [][]*Piece

	graph   *cfg.Graph
	splices map[int][]int  // by joint
	after   *Piece         // the code after its caller's call
	exits   map[int]*Piece // the ways out to shared code, by the block that they lead to
}

// PieceAt returns the code that holds an offset in a block, or that stops there at a joint. The context must hold the block.
func (c *Context) PieceAt(block, offset int) *Piece {
	pieces := c.Blocks[block]
	return pieces[max(0, sort.Search(len(pieces), func(i int) bool { return pieces[i].From > offset })-1)]
}

// Ending returns the piece that has the edges of a block which the context holds.
func (c *Context) Ending(block int) *Piece {
	piece := c.Blocks[block][len(c.Blocks[block])-1]
	for piece.Joint != cfg.None && piece.Op != Jump { // past the tests of a computed jump
		piece = piece.Next[len(piece.Next)-1]
	}
	return piece
}

// A Piece is a block of the new graph.
type Piece struct {
	Op
	*Context
	Index, Size int      // the size leaves out the jumps that a layout decides
	Next        []*Piece // in the order of its edges

	// Code is the bytes of Block's body From on. It stops at Joint, or if that is None, ends as the block does.
	// Any other piece belongs to Joint, or else to an edge from Block.
	Block, From, Joint int
	// A transfer leads To some place. A Guard's is the one that it tests for.
	To    Target
	Depth int // of its context's frame
}

// An Op is what a piece does.
type Op uint8

// The operations.
const (
	Code Op = iota
	TakeSlot
	GiveSlot
	Guard // its first edge is that of a match
	Call
	Jump        // a computed one has edges
	StoreReturn // and then jump; a late call leads here
)

// A Target is a block of a function's own code, or a piece. With neither, it is wherever the joint leads.
type Target struct {
	Func, Block int
	Piece       *Piece
	SkipsStub   bool
}

var asTheJoint = Target{Func: cfg.None}

// With returns the program with splices, which are by function. It shares the other graphs.
func (p *Program) With(splices [][]cfg.Splice) *cfg.Program {
	spliced := &cfg.Program{Funcs: slices.Clone(p.Funcs), Objects: p.Objects}
	for f, own := range splices {
		if own != nil {
			spliced.Funcs[f] = p.graph(f, own)
		}
	}
	return spliced
}

func (p *Program) graph(f int, splices []cfg.Splice) *cfg.Graph {
	function, host := p.Function(f, splices), p.Funcs[f]
	var blocks []cfg.Block
	var edges []cfg.Edge
	var loaded []cfg.Loaded
	for _, piece := range function.Pieces {
		source := piece.graph.Blocks[piece.Block]
		block := cfg.Block{Size: piece.Size, Label: piece.label()}
		// Where the function itself was loaded is all that an offset is asked for.
		at := cfg.Loaded{Offset: host.Loaded[len(host.Blocks)-1].Offset}
		if piece.Op == Code && piece.Joint == cfg.None {
			block.Indirect, at.Branch, at.Jump = source.Indirect, piece.graph.Loaded[piece.Block].Branch, piece.graph.Loaded[piece.Block].Jump
		}
		block.Indirect = block.Indirect || piece.Op == Jump && piece.Next != nil
		block.Pad, block.Size = source.Pad && piece.Op == Code && piece.From == 0, block.Size+int(at.Branch+at.Jump)
		blocks, loaded = append(blocks, block), append(loaded, at)
		for _, next := range piece.Next {
			edges = append(edges, cfg.Edge{From: piece.Index, To: next.Index})
		}
	}
	g, _ := cfg.NewGraph(host.Name, blocks, edges) // the edges are distinct and in range
	g.Loaded, g.Align, g.Splices = loaded, host.Align, splices
	return g
}

var opNames = [...]string{TakeSlot: "enter", GiveSlot: "leave", Guard: "guard", Call: "call", Jump: "jump", StoreReturn: "rejoin"}

func (p *Piece) label() string {
	label := p.graph.BlockName(p.Block)
	if p.IsInlined {
		label = p.graph.Name + ":" + label
	}
	if p.Op != Code {
		return label + "." + opNames[p.Op]
	}
	return fmt.Sprintf("%s+%d", label, p.From)
}
