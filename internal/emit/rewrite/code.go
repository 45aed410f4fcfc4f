package rewrite

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// place returns the address of an old instruction's copy, or the same address if it has none.
func (w *writer) place(addr int) int {
	if f := w.funcAt(addr); f.moves() && w.blocks != nil {
		if b, hasCopy := f.blockOf(addr - f.addr); hasCopy {
			offset := f.code.Grown(f.code.Blocks[b].Offset, addr-f.addr)
			piece := w.spliced[f.index].Contexts[0].PieceAt(b, offset)
			return w.addrOf(f, piece.Index) + offset - piece.From
		}
	}
	return addr
}

func (w *writer) addrOf(f *function, b int) int {
	return w.blocks[f.index][b].Addr - w.imageAddr + w.codeAddr
}

// pointer returns what a pointer to an old address holds in the new file.
func (w *writer) pointer(addr int) int {
	f := w.funcAt(addr)
	if f.moves() && (addr == f.addr && f.movesPointer || addr > f.addr && f.movesLabels && w.references.between(addr, addr+1).areProved()) {
		return w.place(addr)
	}
	return addr
}

// appendInstruction appends the copy of one in a block's body, for its place at the end of the new code.
func (w *writer) appendInstruction(code []byte, f *function, block *binary.Block, at int, in isa.Instruction) []byte {
	editor, start, next := w.Set.Editor, len(code), f.addr+at+in.Size
	old, target := f.bytes[at:at+in.Size], next+in.Displacement
	if w.old != nil { // constants that are pointers have changed there
		old = w.container.slice(w.old, f.addr+at)[:in.Size]
	}
	distance := func(to, size int) int { return to - (w.codeAddr + len(code) + size) }
	dispatch := slices.IndexFunc(f.dispatches, func(d dispatch) bool { return d.load == at })
	switch {
	case dispatch >= 0:
		code = editor.AppendDisplaced(code, old, w.toShadow[f.dispatches[dispatch].section])
	case in.Transfer == cfg.NotTaken:
		code = editor.AppendBranch(code, old, false, w.Set.LongBranch, distance(w.place(target), w.Set.LongBranch))
	case in.Transfer == cfg.DirectJump:
		code = editor.AppendJump(code, w.Set.LongJump, distance(w.place(target), w.Set.LongJump))
	case in.Relative > 0:
		if in.IsDirect() {
			target = w.place(target)
		} else if in.TakesAddress {
			target = w.pointer(target)
		}
		displacement := distance(target, in.Size)
		code = append(code, old...)
		putInt32(code[start+int(in.Relative):], displacement)
	default:
		code = append(code, old...)
	}
	if at+in.Size == block.End() && w.runsOut(f, block) { // control still goes where it went
		code = editor.AppendJump(code, w.Set.LongJump, distance(w.place(next), w.Set.LongJump))
	}
	return code
}

// movePointers changes each proved pointer, wherever it is.
func (w *writer) movePointers() {
	for _, r := range w.references {
		if r.use == points && r.field != 0 {
			addTo(w.container.slice(w.old, r.field), w.pointer(r.target)-r.target)
		}
	}
}

// leadToNewCode changes the calls and jumps of the code that stays, and puts a jump at each old entry.
// Old dispatches read the shadow too where that takes no more bytes, or an interpreter that strayed into its old loop would stay there.
func (w *writer) leadToNewCode() {
	for _, r := range w.references {
		if r.use == jumps && r.field != 0 && r.from.leadsToNewCode() {
			addTo(w.container.slice(w.old, r.field), w.place(r.target)-r.target)
		}
	}
	for _, f := range w.moved {
		for _, d := range f.dispatches {
			if in, _ := w.Set.Decode(f.bytes[d.load:]); !d.isRelative {
				copy(w.container.slice(w.old, f.addr+d.load), w.Set.Editor.AppendDisplaced(nil, f.bytes[d.load:][:in.Size], w.toShadow[d.section]))
			}
		}
		if f.patch == cfg.None {
			continue
		}
		end := f.patch + w.Set.LongJump
		jump := w.Set.Editor.AppendJump(nil, w.Set.LongJump, w.place(f.addr)+f.patchTarget()-(f.addr+end))
		copy(w.container.slice(w.old, f.addr+f.patch), w.Set.Editor.AppendNops(jump, int(f.code.Starts[f.code.Index(end)])-end))
	}
}

// patchTarget skips the mark, unless it is all of its block and a layout may have put another after it.
func (f *function) patchTarget() int {
	if f.patch < f.code.Blocks[0].End() {
		return f.patch
	}
	return 0
}

func (f *function) leadsToNewCode() bool {
	return f.isDecoded && !f.moves() && !f.mayHoldData && f.stays != inspected
}
