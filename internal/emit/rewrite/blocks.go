package rewrite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/graph/splice"
)

// A slot is a block of the layout: a piece of function f, or a copy of one.
type slot struct {
	*cost.Placed
	f     *function
	block int
	piece *splice.Piece
}

// writeCode writes all blocks, and cuts them into fragments.
func (w *writer) writeCode() error {
	var slots []slot
	for i, g := range w.graphs {
		for b := range g.Blocks {
			slots = append(slots, slot{&w.blocks[i][b], w.moved[i], b, w.spliced[i].Pieces[g.Origin(b)]})
		}
	}
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Compare(a.Position, b.Position) })
	for i, s := range slots {
		addr := w.addrOf(s.f, s.block)
		w.code = w.Set.Editor.AppendNops(w.code, addr-w.here())
		if i == 0 || slots[i-1].f != s.f {
			w.fragments = append(w.fragments, &fragment{f: s.f, start: addr})
		}
		if s.piece.Op == splice.Code {
			w.writeBody(s.piece)
		} else {
			w.writeJoint(s)
		}
		w.writeEnding(s)
		if w.fragments[len(w.fragments)-1].end = w.here(); w.here() != addr+s.Size {
			return fmt.Errorf("%s: block %d takes %d bytes, but %d were simulated", w.graphs[s.f.index].Name, s.block, w.here()-addr, s.Size)
		}
	}
	return nil
}

func (w *writer) here() int { return w.codeAddr + len(w.code) }

// source returns the function whose code a context has.
func (w *writer) source(c *splice.Context) *function { return w.moved[c.Func-w.first] }

// stop returns the offset in its old function of a piece's joint, or else of the end of its block's body.
func (w *writer) stop(piece *splice.Piece) int {
	code := w.source(piece.Context).code
	if piece.Joint != cfg.None {
		return code.Joints[piece.Joint].Offset
	}
	return code.Blocks[piece.Block].BodyEnd()
}

func (w *writer) writeBody(piece *splice.Piece) {
	f := w.source(piece.Context)
	block := &f.code.Blocks[piece.Block]
	for at, in := range w.instructions(f.bytes[:w.stop(piece)], block.Offset) {
		if f.code.Grown(block.Offset, at) >= piece.From {
			w.describe(w.here(), w.unwinding(piece.Context, at))
			w.code = w.appendInstruction(w.code, f, block, at, in)
		}
	}
	if piece.Joint == cfg.None && w.runsOut(f, block) {
		w.describe(w.here()-w.Set.LongJump, w.unwinding(piece.Context, block.End()))
	}
}

// writeJoint writes a piece that stands for a joint, or that leaves inlined code.
func (w *writer) writeJoint(s slot) {
	editor, piece, start := w.Set.Editor, s.piece, w.here()
	w.describe(start, w.unwindingBefore(piece))
	switch transfer := piece.Transfer(); {
	case piece.Op == splice.TakeSlot || piece.Op == splice.GiveSlot:
		w.code = editor.AppendSlot(w.code, piece.Op == splice.TakeSlot)
	case piece.Op == splice.Guard:
		w.writeGuard(piece)
	case transfer.IsIndirect():
		jump, addr := w.pointerOf(piece)
		w.code = editor.AppendIndirect(w.code, jump, start-addr, transfer == cfg.IndirectCall)
	case transfer == cfg.DirectCall:
		w.code = editor.AppendCall(w.code, w.targetOf(s)-(start+piece.Size))
	default:
		if piece.Op == splice.StoreReturn {
			w.code = editor.AppendStoreReturn(w.code, piece.Depth)
			w.describe(w.here(), w.unwinding(piece.Context, w.stop(piece)))
		}
		w.code = editor.AppendJump(w.code, w.Set.LongJump, w.targetOf(s)-(start+piece.Size))
	}
	if piece.To.Piece != nil { // an unwinder looks up the byte before a return address, by when the callee has taken its frame along
		w.describe(w.here()-1, w.unwindingOfCaller(piece.Context))
	}
}

func (w *writer) writeGuard(guard *splice.Piece) {
	transfer, addr := w.pointerOf(guard)
	d, target := w.source(guard.Context).dispatchOf(guard.Joint), w.oldAddr(guard.To)
	switch {
	case d == nil:
		target = w.pointer(target)
	case d.indexes == nil:
		target = w.place(target)
	default:
		w.code = w.Set.Editor.AppendIndexGuard(w.code, transfer, d.indexes[target])
		return
	}
	if !w.container.isFixed() {
		target -= w.here()
	}
	w.code = w.Set.Editor.AppendGuard(w.code, transfer, w.here()-addr, target, w.container.isFixed())
}

// pointerOf returns the indirect transfer of a piece's joint, or of the stub which that leads to, with its old address.
func (w *writer) pointerOf(piece *splice.Piece) (transfer []byte, addr int) {
	f := w.source(piece.Context)
	j := f.code.Joints[piece.Joint]
	if j.IsDirect() {
		return w.stubAt(w.oldTarget(piece))
	}
	transfer = f.bytes[j.Offset:j.End()]
	if d := f.dispatchOf(piece.Joint); d != nil && d.load == j.Offset {
		transfer = w.Set.Editor.AppendDisplaced(nil, transfer, w.toShadow[d.section])
	}
	return transfer, f.addr + j.Offset
}

func (w *writer) oldAddr(block splice.Target) int {
	f := w.moved[block.Func-w.first]
	return f.addr + f.code.Blocks[block.Block].Offset
}

func (w *writer) oldTarget(piece *splice.Piece) int {
	f, at := w.source(piece.Context), w.stop(piece)
	in, _ := w.Set.Decode(f.bytes[at:])
	return f.addr + at + in.Size + in.Displacement
}

func (w *writer) targetOf(s slot) int {
	switch to := s.piece.To; {
	case to.Piece != nil:
		return w.addrOf(s.f, to.Piece.Index)
	case to.Func != cfg.None:
		return w.place(w.oldAddr(to))
	}
	return w.place(w.oldTarget(s.piece))
}

// writeEnding writes the jumps that the layout has decided.
func (w *writer) writeEnding(s slot) {
	editor, g := w.Set.Editor, w.graphs[s.f.index]
	distance := func(edge, size int) int { return w.addrOf(s.f, g.Edges[edge].To) - (w.here() + size) }
	if s.Branch != cfg.None || s.Jump != cfg.None || s.Fall != cfg.None && s.Padding > 0 {
		w.describe(w.here(), w.unwindingAfter(s.piece))
	}
	if size := int(s.BranchSize); s.Branch != cfg.None {
		condition := editor.Mismatch()
		if s.piece.Op == splice.Code {
			condition = w.source(s.piece.Context).bytes[w.stop(s.piece):]
		}
		w.code = editor.AppendBranch(w.code, condition, s.Branch == g.Out(s.block)[0], size, distance(s.Branch, size))
	}
	if size := int(s.JumpSize); s.Jump != cfg.None {
		w.code = editor.AppendJump(w.code, size, distance(s.Jump, size))
	}
}
