package cost

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// maxRounds bounds a chain of jumps of which each pushes the next out of reach. After it, all are long.
const maxRounds = 40

// A relaxation finds the sizes of an object's jumps. As an assembler does, it starts with
// every jump short, and lengthens those that do not reach until none is left.
type relaxation struct {
	set    *isa.Set
	blocks []extent // in the order of the layout
	short  []jump
}

// An extent is the little of a block that each round reads again.
type extent struct {
	addr, size           int
	align                int32
	branchSize, jumpSize uint8
}

// A jump goes from one extent to another. A block's conditional branch comes before its other jump.
type jump struct {
	from, to int32
	isBranch bool
}

// relax places blocks from address 0.
func (im *Image) relax(set *isa.Set, layout cfg.Layout, position int, train cfg.Profile) {
	for i, s := range layout {
		ending := im.Program.Funcs[s.Func].Ending(s.Block, nextBlock(layout, i), train.Of(s.Func))
		*im.placed(s) = Placed{Ending: ending, Position: position + i, Trace: s.Trace}
	}
	r := relaxation{set: set, blocks: make([]extent, len(layout)), short: make([]jump, 0, len(layout))}
	for i, s := range layout {
		g, b := im.Program.Funcs[s.Func], im.placed(s)
		loaded, align := g.Loaded[s.Block], max(s.Align, 1)
		if s.Block == 0 {
			align = max(align, g.Align)
		}
		r.blocks[i] = extent{size: g.Blocks[s.Block].Size - int(loaded.Branch+loaded.Jump), align: int32(align)}
		for _, edge := range [...]int{b.Branch, b.Jump} {
			if edge != cfg.None {
				to := im.Blocks[s.Func][g.Edges[edge].To].Position - position
				r.add(jump{int32(i), int32(to), edge == b.Branch}, layout[to].Section == s.Section)
			}
		}
	}
	r.settle()
	for i, e := range r.blocks {
		b := im.placed(layout[i])
		if b.Addr, b.Size, b.BranchSize, b.JumpSize = e.addr, e.size, e.branchSize, e.jumpSize; i+1 < len(r.blocks) {
			b.Padding = r.blocks[i+1].addr - e.addr - e.size
			b.nops = uint16((b.Padding + set.LongestNop - 1) / set.LongestNop)
		}
	}
}

// add makes a jump to another section long at once, since only the linker knows the way there.
func (r *relaxation) add(j jump, isInSection bool) {
	if !isInSection {
		r.lengthen(j)
		return
	}
	r.short = append(r.short, j)
	r.resize(j, r.set.ShortJump)
}

func (r *relaxation) lengthen(j jump) {
	if j.isBranch {
		r.resize(j, r.set.LongBranch)
	} else {
		r.resize(j, r.set.LongJump)
	}
}

func (r *relaxation) resize(j jump, bytes int) {
	e := &r.blocks[j.from]
	size := &e.jumpSize
	if j.isBranch {
		size = &e.branchSize
	}
	e.size, *size = e.size+bytes-int(*size), uint8(bytes)
}

// settle judges all of a round's jumps by the same addresses, before it lengthens any.
func (r *relaxation) settle() {
	var grown []jump
	for round := 0; round == 0 || len(grown) > 0; round++ {
		r.assignAddresses()
		grown = grown[:0]
		r.short = slices.DeleteFunc(r.short, func(j jump) bool {
			if round < maxRounds && r.reaches(j) {
				return false
			}
			grown = append(grown, j)
			return true
		})
		for _, j := range grown {
			r.lengthen(j)
		}
	}
}

func (r *relaxation) reaches(j jump) bool {
	from := &r.blocks[j.from]
	end := from.addr + from.size
	if j.isBranch {
		end -= int(from.jumpSize)
	}
	distance := r.blocks[j.to].addr - end
	return -r.set.ShortReach <= distance && distance < r.set.ShortReach
}

func (r *relaxation) assignAddresses() {
	addr := 0
	for i := range r.blocks {
		e := &r.blocks[i]
		e.addr = addr + -addr&int(e.align-1)
		addr = e.addr + e.size
	}
}
