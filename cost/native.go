package cost

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// EndingBytes returns the size of block b if it falls into a successor, and if it jumps there instead.
// In machine code its jumps are taken to be long.
func EndingBytes(p *cfg.Program, g *cfg.Graph, b int) (falling, jumping int) {
	size, ways := g.Blocks[b].Size, len(g.Out(b))
	switch {
	case g.Blocks[b].Indirect:
		return size, size
	case p.IsMachineCode() && ways > 0:
		set := binary.SetOf(p.Objects[0])
		size += set.LongBranch*(ways-1) - int(g.Loaded[b].Branch+g.Loaded[b].Jump)
		return size, size + set.LongJump
	case ways == 2:
		return size, size + p.JumpSize
	}
	return size - p.JumpSize, size
}

// placeNative places each object in turn. The layout must keep an object's blocks together.
func (im *Image) placeNative(layout cfg.Layout, train cfg.Profile) {
	first, position := 0, 0
	for i, object := range im.Program.Objects {
		blocks := 0
		for _, g := range im.Program.Funcs[first:][:object.Funcs] {
			blocks += len(g.Blocks)
		}
		own := layout[position:][:blocks]
		if !object.IsNew && isAsLoaded(own) && !slices.ContainsFunc(im.Program.Funcs[first:][:object.Funcs], (*cfg.Graph).HasCopies) {
			im.placeAsLoaded(own, position, object.Addr)
		} else {
			im.relax(binary.SetOf(object), own, position, train)
			im.moveTo(own, im.startOf(i, first+object.Funcs-1, own))
		}
		last := im.placed(own[blocks-1])
		im.Size += last.Addr + last.Size - im.placed(own[0]).Addr
		first, position = first+object.Funcs, position+blocks
	}
}

func (im *Image) placed(s cfg.Slot) *Placed { return &im.Blocks[s.Func][s.Block] }

// isAsLoaded reports whether a layout changes nothing, so that the padding and the jumps stay too.
func isAsLoaded(layout cfg.Layout) bool {
	for i, s := range layout {
		if s.Align > 1 || s.Section != layout[0].Section || i > 0 && (s.Func < layout[i-1].Func || s.Func == layout[i-1].Func && s.Block < layout[i-1].Block) {
			return false
		}
	}
	return true
}

func (im *Image) placeAsLoaded(layout cfg.Layout, position, base int) {
	for i, s := range layout {
		g := im.Program.Funcs[s.Func]
		loaded, out := g.Loaded[s.Block], g.Out(s.Block)
		b := Placed{
			Ending: cfg.Ending{Fall: cfg.None, Branch: cfg.None, Jump: cfg.None}, Position: position + i, Trace: s.Trace,
			Addr: base + loaded.Offset, Size: g.Blocks[s.Block].Size, Padding: int(loaded.Padding),
			BranchSize: loaded.Branch, JumpSize: loaded.Jump, nops: uint16(loaded.Nops), isAsLoaded: true,
		}
		if loaded.Branch > 0 {
			b.Branch = out[1]
		}
		if loaded.Jump > 0 {
			b.Jump = out[0]
		} else if len(out) > 0 && !g.Blocks[s.Block].Indirect {
			b.Fall = out[0]
		}
		*im.placed(s) = b
	}
}

// startOf returns where an object's new code goes: where it was, unless it has
// grown into what follows. Then it moves by a multiple of 1 TiB, which keeps
// every set of a cache that has a power of two of them.
func (im *Image) startOf(object, lastFunc int, layout cfg.Layout) int {
	g, last := im.Program.Funcs[lastFunc], im.placed(layout[len(layout)-1])
	oldEnd := g.Loaded[g.Originals()-1].Offset + g.Blocks[g.Originals()-1].Size
	if len(im.Program.Objects) > 1 && !im.Program.Objects[object].IsNew && last.Addr+last.Size > oldEnd {
		return im.Program.Objects[object].Addr + int(int64(object+1)<<40&math.MaxInt)
	}
	return im.Program.Objects[object].Addr
}

func (im *Image) moveTo(layout cfg.Layout, start int) {
	for _, s := range layout {
		im.placed(s).Addr += start
	}
}
