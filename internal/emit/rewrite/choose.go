package rewrite

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// Why a function stays. Each completes "functions that".
const (
	outsideText   = "are outside .text, as the linker's stubs are"
	noBounds      = "have neither a symbol nor an unwind entry"
	notDecoded    = "cannot be decoded, or have a branch with no long form"
	unknownFrames = "have unwind tables that cannot be moved"
	inspected     = "are read as data, or listed in a section of the program's own"
	labelsTaken   = "have addresses within them taken, which cannot all be changed"
	oddFlow       = "have code with no known way in, or a call or a trap that depends on its place"
	unknownJump   = "make a computed jump that cannot be followed"
	noRoom        = "are called through pointers, and have no room for a jump at their entry"
)

// choose decides which of the functions that ran move, and what may lead to them.
func (p *Plan) choose() {
	// If a call went to a function that no pointer leads to, the program computes addresses in a way that we do not see.
	seesAllPointers := true
	for i := range p.funcs {
		f := &p.funcs[i]
		if f.detour > 0 && f.IsWhole && p.isInText(f) && !slices.ContainsFunc(p.references.between(f.addr, f.addr+1), func(r reference) bool { return r.use == points }) {
			seesAllPointers = false
		}
	}
	for i := range p.funcs {
		f := &p.funcs[i]
		if f.executed > 0 && f.stays == "" {
			f.stays = p.examine(f, seesAllPointers)
		}
		if f.stays != "" {
			f.code = nil
		} else if f.moves() {
			f.index, p.moved = len(p.moved), append(p.moved, f)
		}
	}
}

func (p *Plan) isInText(f *function) bool {
	section := p.container.sectionAt(f.addr)
	return section != nil && slices.Contains([]string{".text", ".text.hot", ".text.unlikely", ".text.startup", ".text.exit", ".text.split"}, section.Name)
}

// examine returns why a function must stay, or else prepares its move.
func (p *Plan) examine(f *function, seesAllPointers bool) (stays string) {
	switch {
	case !p.isInText(f):
		return outsideText
	case !f.IsWhole:
		return noBounds
	}
	if f.code = binary.TakeApart(p.Set, &binary.Func{Size: f.Size, Code: f.bytes}, f.seen); f.code == nil || !f.isDecoded {
		return notDecoded
	}
	if f.fde != nil {
		var err error
		if f.rows, err = f.fde.Rows(); err != nil {
			return unknownFrames
		}
	}
	isInspection := func(r reference) bool {
		return r.use == reads && (r.origin == inCode || f.code.IsBoundary(r.target-f.addr)) || r.origin == inOwnSection && r.target > f.addr
	}
	if slices.ContainsFunc(p.referencesTo(f), isInspection) {
		return inspected
	}
	if stays := p.followJumps(f); stays != "" {
		return stays
	} else if !p.hasPlainFlow(f) {
		return oddFlow
	}
	// Some compilers put a type's hash before a function, for its callers to check.
	i := p.FuncAt(f.Offset)
	hasPrefix := i > 0 && !p.Funcs[i-1].IsWhole && p.Funcs[i-1].End() == f.Offset
	f.movesPointer = seesAllPointers && !hasPrefix && p.references.between(f.addr, f.addr+1).areProved()
	const fewEnough = 8 // if one arrival in 8 or fewer runs the old code, moving still pays
	if f.patch = p.findPatch(f); f.patch == cfg.None && !f.movesPointer && f.detour*fewEnough > f.entries {
		return noRoom
	}
	p.measure(f)
	return ""
}

func (p *Plan) referencesTo(f *function) references {
	return p.references.between(f.addr, f.addr+f.Size)
}

// followJumps finds a function's jump tables, and whether the labels of its computed gotos can move.
func (p *Plan) followJumps(f *function) (stays string) {
	var computed []int // the targets that training saw, where no table is known
	jumpsIndirectly, computes := false, false
	for _, block := range f.code.Blocks {
		first, instructions := f.code.Index(block.Offset), [][]byte(nil)
		for at, in := range p.instructions(f.bytes[:block.End()], block.Offset) {
			if instructions = append(instructions, f.bytes[at:at+in.Size]); !isIndirect(in.Transfer) {
				continue
			}
			way := p.Set.Editor.Dispatch(instructions)
			d, isFollowed := p.follow(f, f.code.Starts[first:first+len(instructions)+1], way)
			if isFollowed && (in.Transfer == cfg.IndirectJump || !d.isRelative) {
				f.dispatches = append(f.dispatches, d)
			} else if in.Transfer == cfg.IndirectJump {
				computed, computes = append(computed, f.seen.Computed[block.End()]...), computes || !way.IsLoaded
			}
			jumpsIndirectly = jumpsIndirectly || in.Transfer == cfg.IndirectJump
		}
	}
	isLabel, isInCode := map[int]bool{}, false
	f.movesLabels = !computes
	for _, r := range p.referencesTo(f) {
		offset := r.target - f.addr
		switch {
		case r.use != points || r.origin == byChance || r.field == 0 && !f.code.IsBoundary(offset):
		case offset == 0:
			isInCode = isInCode || r.from == f && computes // the entry may be the base of a computed jump
		case !jumpsIndirectly || r.origin == inCode && r.from != f: // the address is compared, as with that of a fault
			return labelsTaken
		default:
			_, hasCopy := f.blockOf(offset)
			isLabel[offset], isInCode = true, isInCode || r.origin == inCode
			f.movesLabels = f.movesLabels && hasCopy && p.references.between(r.target, r.target+1).areProved()
		}
	}
	f.movesLabels = f.movesLabels && !slices.ContainsFunc(computed, func(offset int) bool { return !isLabel[offset] })
	switch {
	case !f.movesLabels && isInCode:
		return labelsTaken
	case !f.movesLabels && computed != nil:
		return unknownJump
	}
	return ""
}

// hasPlainFlow reports whether nothing depends on which code follows which, but for falling through.
func (p *Plan) hasPlainFlow(f *function) bool {
	isEntered := make([]bool, len(f.code.Blocks))
	for _, r := range p.referencesTo(f) {
		isEntered[f.code.Blocks.At(r.target-f.addr)] = true
	}
	for b, block := range f.code.Blocks {
		for _, to := range block.Successors {
			isEntered[to] = true
		}
		if first, _ := p.Set.Decode(f.bytes[block.Offset:]); b > 0 && !isEntered[b] && !first.Stops {
			return false
		}
	}
	for at, in := range p.instructions(f.bytes, 0) {
		target, block := at+in.Size+in.Displacement, &f.code.Blocks[f.code.Blocks.At(at)]
		if in.Transfer == cfg.DirectCall && 0 < target && target < f.Size || in.Traps && at >= block.End() && len(block.Successors) > 0 && block.Jump == 0 && !block.IsIndirect {
			return false
		}
	}
	return true
}

// findPatch returns where a jump fits at the old entry, with nothing leading into the midst of it, or None.
func (p *Plan) findPatch(f *function) int {
	patch := 0
	if first, _ := p.Set.Decode(f.bytes); first.IsMark {
		patch = first.Size
	}
	end, section := f.addr+patch+p.Set.LongJump, p.container.sectionAt(f.addr)
	if next := p.FuncAt(f.Offset) + 1; end > int(section.Addr+section.Size) || next < len(p.funcs) && end > p.funcs[next].addr {
		return cfg.None
	}
	for _, r := range p.references.between(f.addr+patch+1, end) {
		if r.origin != byChance || f.code.IsBoundary(r.target-f.addr) {
			return cfg.None
		}
	}
	return patch
}

// measure notes which instructions are longer in the new code, and how its entry is aligned.
func (p *Plan) measure(f *function) {
	w := &writer{Plan: p}
	for _, block := range f.code.Blocks {
		for at, in := range p.instructions(f.bytes[:block.BodyEnd()], block.Offset) {
			if w.code = w.appendInstruction(w.code[:0], f, &block, at, in); len(w.code) != in.Size {
				f.code.Grow(at, len(w.code)-in.Size)
			}
		}
	}
	// A program may keep tags in the low bits of a pointer. The section's alignment is the most that it can have asked for.
	if f.movesPointer && slices.ContainsFunc(p.references.between(f.addr, f.addr+1), func(r reference) bool { return r.use == points }) {
		f.code.Align = min(f.addr&-f.addr, int(p.container.sectionAt(f.addr).Addralign), pageSize)
	}
}

// blockOf returns the block of the instruction at an offset, if that has a copy. Padding has none, nor has a block's second jump.
func (f *function) blockOf(offset int) (b int, hasCopy bool) {
	b = f.code.Blocks.At(offset)
	return b, f.code.IsBoundary(offset) && offset < f.code.Blocks[b].End() && offset <= f.code.Blocks[b].BodyEnd()
}
