// Package cost tells what a layout costs: addresses, taken branches,
// mispredictions, the Ext-TSP score, instruction-cache misses and cycles.
//
// [Place] turns a layout into an [Image]. Branch counts follow from an image
// and edge counts alone. Misses need the order of events, so a [Replay] takes
// the run's steps. [Cache] is the plain simulator, for any address trace.
package cost

import (
	"cmp"

	"github.com/tracesched/tracesched/cfg"
)

// An Image is a program with every block at its address, after jump fix-ups.
type Image struct {
	Program *cfg.Program
	Blocks  [][]Placed // by function and block
	Size    int        // bytes from the first block to the end of the last, padding included; summed over objects
}

// Placed is one block of an image.
type Placed struct {
	cfg.Ending
	Addr, Size int
	Padding    int // bytes between this block and the next
	Position   int // index in the layout
	Trace      int
	// In recorded code, the bytes of the conditional branch and of the jump that end Size.
	BranchSize, JumpSize uint8

	nops       uint16 // in Padding
	isAsLoaded bool
}

// Place lays p out from address 0. The layout must pass [cfg.Layout.Check].
// The training profile, which may be nil, decides which side of a branch pays
// for an added jump.
//
// Recorded code is placed object by object, with the jumps of its instruction set. An object whose
// order is unchanged is exactly as it was loaded.
func Place(p *cfg.Program, layout cfg.Layout, train cfg.Profile) *Image {
	im := &Image{Program: p, Blocks: make([][]Placed, len(p.Funcs))}
	for f, g := range p.Funcs {
		im.Blocks[f] = make([]Placed, len(g.Blocks))
	}
	if p.IsMachineCode() {
		im.placeNative(layout, train)
		return im
	}
	for i, slot := range layout {
		g, align := p.Funcs[slot.Func], 1
		if i+1 < len(layout) {
			align = max(layout[i+1].Align, 1)
		}
		b := Placed{
			Ending: g.Ending(slot.Block, nextBlock(layout, i), train.Of(slot.Func)),
			Addr:   im.Size, Size: g.Blocks[slot.Block].Size, Position: i, Trace: slot.Trace,
		}
		switch {
		case b.Branch == cfg.None && b.Fall != cfg.None:
			b.Size -= p.JumpSize
		case b.Branch != cfg.None && b.Jump != cfg.None:
			b.Size += p.JumpSize
		}
		b.Padding = -(b.Addr + b.Size) & (align - 1)
		im.Size += b.Size + b.Padding
		im.Blocks[slot.Func][slot.Block] = b
	}
	return im
}

// nextBlock returns the block that the one in slot i may fall into, or None.
func nextBlock(layout cfg.Layout, i int) int {
	if i+1 < len(layout) && layout[i+1].Func == layout[i].Func && layout[i+1].Section == layout[i].Section {
		return layout[i+1].Block
	}
	return cfg.None
}

// A Span is a range of addresses.
type Span struct{ Addr, Size int }

// Span returns the bytes that a step fetches. They are contiguous, because an
// added jump and any padding that is fallen through come right after the block.
func (im *Image) Span(s cfg.Step) Span {
	b := &im.Blocks[s.Func][s.Block]
	span := Span{b.Addr + s.Offset, s.Size}
	if s.End == cfg.EndEdge {
		switch s.Edge {
		case b.Fall:
			span.Size = b.Size + b.Padding - s.Offset
		case b.Jump:
			span.Size = b.Size - s.Offset
		case b.Branch:
			span.Size += int(b.BranchSize)
		}
	}
	return span
}

// CodeBytes returns the size of function f, with the padding after its blocks.
func (im *Image) CodeBytes(f int) int64 {
	var bytes int64
	for _, b := range im.Blocks[f] {
		bytes += int64(b.Size + b.Padding)
	}
	return bytes
}

// Traces returns the number of traces in function f.
func (im *Image) Traces(f int) int64 {
	if len(im.Blocks[f]) == 1 {
		return 1
	}
	seen := map[int]bool{}
	for _, b := range im.Blocks[f] {
		seen[b.Trace] = true
	}
	return int64(len(seen))
}

// Leaves reports whether a step ends in a taken transfer: a call, a return, or
// an edge that does not fall through.
func (im *Image) Leaves(s cfg.Step) bool {
	if s.End == cfg.EndOther {
		return s.Transfer > cfg.NotTaken
	}
	return s.End != cfg.EndEdge || s.Edge != im.Blocks[s.Func][s.Block].Fall
}

// instructionSize is that of the model machine.
const instructionSize = 4

// Instructions returns how many a step fetches.
func (im *Image) Instructions(s cfg.Step) int {
	if !im.Program.IsMachineCode() {
		return im.Span(s).Size / instructionSize
	}
	n, b := int(s.Instructions), &im.Blocks[s.Func][s.Block]
	switch {
	case s.End != cfg.EndEdge:
		return n
	case s.Edge == b.Jump:
		n++
	case s.Edge == b.Fall:
		n += int(b.nops)
	}
	if b.Branch != cfg.None {
		n++
	}
	return n
}

// firstSize returns the bytes of the first instruction that a step of recorded code fetches.
func (im *Image) firstSize(s cfg.Step) int {
	if b := &im.Blocks[s.Func][s.Block]; s.Size == 0 && !b.isAsLoaded {
		return int(cmp.Or(b.BranchSize, b.JumpSize))
	}
	return int(s.First)
}
