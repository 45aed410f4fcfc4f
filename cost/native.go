package cost

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
	"github.com/tracesched/tracesched/internal/binary/isa"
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

// maxRounds bounds a chain of jumps of which each pushes the next out of reach. After it, all are long.
const maxRounds = 40

// relax places blocks from address 0. As an assembler does, it starts with every
// jump short, and lengthens those that do not reach until none is left.
func (im *Image) relax(set *isa.Set, layout cfg.Layout, position int, train cfg.Profile) {
	shortJump, longJump, longBranch := uint8(set.ShortJump), uint8(set.LongJump), uint8(set.LongBranch)
	blocks := make([]*Placed, len(layout))
	type jump struct {
		from, to *Placed
		size     *uint8
		long     uint8
	}
	short := make([]jump, 0, len(layout))                                  // a block seldom has more than one
	sections, aligns := make([]int, len(layout)), make([]int, len(layout)) // by position
	for i, s := range layout {
		im.placed(s).Position, sections[i] = position+i, s.Section
		if aligns[i] = max(s.Align, 1); s.Block == 0 {
			aligns[i] = max(aligns[i], im.Program.Funcs[s.Func].Align)
		}
	}
	for i, s := range layout {
		g, b := im.Program.Funcs[s.Func], im.placed(s)
		loaded := g.Loaded[s.Block]
		*b = Placed{Ending: g.Ending(s.Block, nextBlock(layout, i), train.Of(s.Func)), Position: position + i, Trace: s.Trace}
		blocks[i], b.Size = b, g.Blocks[s.Block].Size-int(loaded.Branch+loaded.Jump)
		add := func(edge int, size *uint8, long uint8) {
			if edge == cfg.None {
				return
			}
			to := &im.Blocks[s.Func][g.Edges[edge].To]
			if *size = long; sections[to.Position-position] == s.Section { // only the linker knows the way to another
				*size, short = shortJump, append(short, jump{b, to, size, long})
			}
			b.Size += int(*size)
		}
		add(b.Branch, &b.BranchSize, longBranch)
		add(b.Jump, &b.JumpSize, longJump)
	}
	var grown []jump
	for round, before := 0, -1; len(short) != before; round++ {
		assignAddresses(aligns, blocks, set.LongestNop)
		before, grown = len(short), grown[:0]
		short = slices.DeleteFunc(short, func(j jump) bool {
			end := j.from.Addr + j.from.Size
			if j.size == &j.from.BranchSize {
				end -= int(j.from.JumpSize)
			}
			if distance := j.to.Addr - end; -set.ShortReach <= distance && distance < set.ShortReach && round < maxRounds {
				return false
			}
			grown = append(grown, j)
			return true
		})
		for _, j := range grown {
			*j.size, j.from.Size = j.long, j.from.Size+int(j.long-shortJump)
		}
	}
}

func assignAddresses(aligns []int, blocks []*Placed, longestNop int) {
	addr := 0
	for i, b := range blocks {
		b.Addr, b.Padding = addr, 0
		if i+1 < len(blocks) {
			b.Padding = -(addr + b.Size) & (aligns[i+1] - 1)
		}
		b.nops, addr = uint16((b.Padding+longestNop-1)/longestNop), addr+b.Size+b.Padding
	}
}
