package page

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/splice"
	"github.com/tracesched/tracesched/internal/report/lists"
	"github.com/tracesched/tracesched/internal/result"
)

// inlining is what the functions of one program need to know of its layouts' splices.
type inlining struct {
	original *splice.Program       // nil if there are none
	hosts    []map[string][]string // by layout and callee: the functions that hold blocks of it
}

func newInlining(d result.Detail) (in inlining) {
	for _, layout := range d.Layouts {
		if in.original == nil && layout.Image.Program.HasSplices() {
			in.original = splice.Of(d.Graphs)
		}
		hosts := map[string][]string{}
		for _, g := range layout.Image.Program.Funcs {
			for _, s := range g.Splices {
				if s.Blocks != nil && !slices.Contains(hosts[s.Callee], g.Name) {
					hosts[s.Callee] = append(hosts[s.Callee], g.Name)
				}
			}
		}
		in.hosts = append(in.hosts, hosts)
	}
	return in
}

// spliced relates a graph with splices, and perhaps copies on top, to the program without either.
type spliced struct {
	original *splice.Program
	own, g   *cfg.Graph
	pieces   []*splice.Piece
	sites    map[*splice.Context]int // the function's own block whose joint leads there, perhaps through other inlined code
}

func (in inlining) spliced(f int, g *cfg.Graph) *spliced {
	s := &spliced{in.original, in.original.Funcs[f], g, in.original.Function(f, g.Splices).Pieces, map[*splice.Context]int{}}
	for b, piece := range s.pieces { // what enters a context comes before it
		for _, next := range piece.Next {
			if _, known := s.sites[next.Context]; !known && next.IsInlined {
				s.sites[next.Context] = s.blockOrigin(b)
			}
		}
	}
	return s
}

func (s *spliced) piece(b int) *splice.Piece { return s.pieces[s.g.Origin(b)] }

// blockOrigin returns the function's own block that b is a part of, or is inlined into.
func (s *spliced) blockOrigin(b int) int {
	piece := s.piece(b)
	if piece.IsInlined {
		return s.sites[piece.Context]
	}
	return piece.Block
}

// edgeOrigin returns the function's own edge that crossing e completes, or None.
func (s *spliced) edgeOrigin(e int) int {
	from, to := s.piece(s.g.Edges[e].From), s.piece(s.g.Edges[e].To)
	if from.IsInlined || to.IsInlined || to.Op != splice.Code || to.From > 0 {
		return cfg.None
	}
	return s.own.FindEdge(from.Block, to.Block)
}

// describe adds where the kept blocks came from, and their code.
func (s *spliced) describe(c *copied, counts *cfg.Counts, list func(f int, blocks []int) []result.Listing) {
	for _, piece := range s.pieces {
		if piece.IsInlined {
			c.Inlined++
		}
	}
	c.Callees = make([]string, len(c.kept))
	for i, b := range c.kept {
		if piece := s.piece(b); piece.IsInlined {
			c.Callees[i] = s.original.Funcs[piece.Func].Name
		}
	}
	listingOf := func(b int) result.Listing {
		piece := s.piece(b)
		return result.Listing{Code: s.code(piece, list(piece.Func, []int{piece.Block})[0])}
	}
	c.Code = listings(counts, c.kept, func(blocks []int) []result.Listing { return lists.Map(blocks, listingOf) })
}

// code returns a piece's part of its block's listing. Code that a splice made has no address there, and is put in words.
func (s *spliced) code(piece *splice.Piece, block result.Listing) []string {
	lineAt := func(offset int) int {
		line, _ := slices.BinarySearch(block.Offsets, offset)
		return min(line, len(block.Code))
	}
	var joint *cfg.Joint
	if piece.Joint != cfg.None {
		joint = &s.original.Funcs[piece.Func].Joints[piece.Joint]
	}
	if piece.Op != splice.Code {
		lines := []string{"New code: it " + s.deed(piece) + "."}
		if joint != nil {
			lines = slices.Concat(lines, []string{"It stands for:"}, block.Code[lineAt(joint.Offset):lineAt(joint.End())])
		}
		return lines
	}
	lines := block.Code
	if joint != nil && joint.Transfer == cfg.NotTaken { // the piece still ends in that branch
		lines = lines[:lineAt(joint.End())]
	} else if joint != nil {
		lines = lines[:lineAt(joint.Offset)]
	}
	if lines = lines[lineAt(piece.From):]; len(lines) == 0 {
		return []string{"No instruction of the block is left here."}
	}
	return lines
}

// deed tells what a piece does that is no stretch of a block.
func (s *spliced) deed(piece *splice.Piece) string {
	target := "the same target"
	switch to := piece.To; {
	case to.Piece != nil:
		target = "the code that rejoins " + s.original.Funcs[piece.Func].Name
	case to.SkipsStub:
		target = "the target of the stub's pointer"
	case to.Func != cfg.None:
		if target = s.original.Funcs[to.Func].Name; to.Block != 0 {
			target += ":" + s.original.Funcs[to.Func].BlockName(to.Block)
		}
	}
	switch piece.Op {
	case splice.TakeSlot:
		return "takes the stack's slot for a return address"
	case splice.GiveSlot:
		return "gives back the stack's slot for a return address"
	case splice.Guard:
		return "tests whether the transfer leads to " + target
	case splice.Call:
		return "calls " + target
	case splice.StoreReturn:
		return "stores the return address in its slot, and jumps to " + target
	}
	return "jumps to " + target
}
