package rewrite

import (
	"slices"
	"strings"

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
	seesAllPointers := !p.lacksTargets
	for i := range p.funcs {
		f := &p.funcs[i]
		if f.detour > 0 && f.IsWhole && p.isInText(f) && !slices.ContainsFunc(p.references.between(f.addr, f.addr+1), func(r reference) bool { return r.use != jumps }) {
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
	f.movesPointer = seesAllPointers && p.mayMovePointer(f)
	const fewEnough = 8 // if one arrival in 8 or fewer runs the old code, moving still pays
	if f.patch = p.findPatch(f); f.patch == cfg.None && !f.movesPointer && f.detour*fewEnough > f.entries {
		return noRoom
	}
	p.measure(f)
	p.findJoints(f)
	return ""
}

// mayMovePointer reports whether all pointers to a function can change, and nothing depends on where they lead.
func (p *Plan) mayMovePointer(f *function) bool {
	// Some compilers put a type's hash before a function, for its callers to check.
	if i := p.FuncAt(f.Offset) - 1; i >= 0 && p.Funcs[i].End() == f.Offset {
		if before := &p.Funcs[i]; !before.IsWhole || before.Symbols != nil && strings.HasPrefix(before.Symbols[0], "__cfi_") {
			return false
		}
	}
	// Others lead pointers into a row of jumps that are filled up with traps, and check that they lie in it.
	if last, _ := p.Set.Decode(f.bytes[f.code.Starts[len(f.code.Starts)-2]:]); last.Traps && len(f.code.Blocks) == 1 {
		return false
	}
	// A pointer with a tag in its low bits must keep its distance from the others.
	isTagged := func(r reference) bool { return r.use == points && r.origin != byChance }
	return p.references.between(f.addr, f.addr+1).areProved() && p.alignment(f) <= lineSize &&
		!slices.ContainsFunc(p.references.between(f.addr+1, f.addr+min(f.Size, p.alignment(f), wordSize)), isTagged)
}

// lineSize is the most alignment that the new code keeps under any shift.
const lineSize = 64

// alignment returns the most that a function can have asked for.
func (p *Plan) alignment(f *function) int {
	both := f.addr | int(max(1, p.container.sectionAt(f.addr).Addralign)) | pageSize
	return both & -both
}

func (p *Plan) referencesTo(f *function) references {
	return p.references.between(f.addr, f.addr+f.Size)
}

// followJumps finds a function's jump tables, and whether the labels of its computed gotos can move.
func (p *Plan) followJumps(f *function) (stays string) {
	var computed []int // the targets that training saw, where no table is known
	jumpsToLabels, computes := false, false
	for _, block := range f.code.Blocks {
		first, instructions := f.code.Index(block.Offset), [][]byte(nil)
		for at, in := range p.instructions(f.bytes[:block.End()], block.Offset) {
			if instructions = append(instructions, f.bytes[at:at+in.Size]); !in.Transfer.IsIndirect() {
				continue
			}
			way := p.Set.Editor.Dispatch(instructions)
			d, isFollowed := p.follow(f, f.code.Starts[first:first+len(instructions)+1], way)
			if isFollowed && (in.Transfer == cfg.IndirectJump || !d.isRelative) {
				f.dispatches = append(f.dispatches, d)
			} else if in.Transfer == cfg.IndirectJump {
				computed, computes = append(computed, f.seen.Computed[block.End()]...), computes || !way.IsLoaded
			}
			jumpsToLabels = jumpsToLabels || in.Transfer == cfg.IndirectJump && !(isFollowed && d.isRelative)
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
		case !jumpsToLabels || r.origin == inCode && r.from != f: // the address is compared, as with that of a fault
			return labelsTaken
		default:
			_, hasCopy := f.blockOf(offset)
			isLabel[offset], isInCode = true, isInCode || r.origin == inCode
			// A label that is in no table may be the base of others, or data.
			all := p.references.between(r.target, r.target+1)
			isInTable := slices.ContainsFunc(all, func(r reference) bool { return r.use == points && r.origin == inData })
			f.movesLabels = f.movesLabels && hasCopy && isInTable && all.areProved()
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
	end := patch + p.Set.LongJump
	isCovered := func(offset int) bool { return patch < offset && offset < end }
	if end > p.room(f) || slices.ContainsFunc(f.landings, isCovered) {
		return cfg.None
	}
	for _, block := range f.code.Blocks {
		if isCovered(block.End()) && p.runsOut(f, &block) {
			return cfg.None
		}
	}
	for _, r := range p.references.between(f.addr+patch+1, f.addr+end) {
		if r.origin != byChance || f.code.IsBoundary(r.target-f.addr) {
			return cfg.None
		}
	}
	return patch
}

// runsOut reports whether control may pass a block's end though the graph has no way on, as after a call at a function's end.
func (p *Plan) runsOut(f *function, block *binary.Block) bool {
	last, _ := p.Set.Decode(f.bytes[f.code.Starts[f.code.Index(block.End())-1]:])
	return block.Successors == nil && last.Transfer != cfg.DirectJump && last.Transfer != cfg.IndirectJump && last.Transfer != cfg.Return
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
	// A program may keep tags in the low bits of a pointer.
	if f.movesPointer && slices.ContainsFunc(p.references.between(f.addr, f.addr+1), func(r reference) bool { return r.use == points }) {
		f.code.Align = p.alignment(f)
	}
}

// blockOf returns the block of the instruction at an offset, if that has a copy. Padding has none, nor has a block's second jump.
func (f *function) blockOf(offset int) (b int, hasCopy bool) {
	b = f.code.Blocks.At(offset)
	return b, f.code.IsBoundary(offset) && offset < f.code.Blocks[b].End() && offset <= f.code.Blocks[b].BodyEnd()
}
