package binary

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// An inlined block has no return address above its frame, so it must be sure not to want one. The frame's depth is
// followed from the entry, through each push, pop and addition. After "push %rbx; sub $16,%rsp" it is 24, so 8(%rsp)
// is a local, 32(%rsp) an argument, and 24(%rsp) the return address, which rules the whole function out.
//
// Nor may it leave data below the stack pointer, in the red zone: a late call's return address would overwrite that.

// UnknownDepth is that of code which the entry reaches only through instructions that cannot be followed.
const UnknownDepth = -1

// Surroundings are what a function's joints depend on, beside its code.
type Surroundings struct {
	IsFixed bool                    // its file is always loaded at one address
	StubAt  func(offset int) []byte // from the function's start; as [Object.StubAt]
	// Agrees, if set, is asked about the depth at each offset, and may rule it out.
	Agrees func(offset, depth int) bool
}

type frameWalk struct {
	*Code
	Surroundings
	set         *isa.Set
	bytes       []byte
	joints      [][]cfg.Joint // by block
	wantsReturn bool          // some block uses the return address
	inexact     []int         // the blocks that may reach the red zone, whatever their offsets
}

// FindJoints finds them, and how each block can be inlined.
func (c *Code) FindJoints(set *isa.Set, bytes []byte, around Surroundings) {
	w := &frameWalk{Code: c, Surroundings: around, set: set, bytes: bytes, joints: make([][]cfg.Joint, len(c.Blocks))}
	for b := 1; b < len(c.Blocks); b++ {
		c.Blocks[b].Depth = UnknownDepth
	}
	for waiting := []int{0}; len(waiting) > 0; waiting = waiting[1:] {
		depth := w.walk(waiting[0])
		for _, to := range c.Blocks[waiting[0]].Successors {
			if next := &c.Blocks[to]; next.Depth == UnknownDepth && depth != UnknownDepth {
				next.Depth, waiting = depth, append(waiting, to)
			} else if depth != next.Depth && depth != UnknownDepth {
				c.Blocks[waiting[0]].Inlining = cfg.NotInlinable // as after a call that never returns
			}
		}
	}
	for b := range c.Blocks {
		if c.Blocks[b].Depth == UnknownDepth {
			w.walk(b)
		} else if w.wantsReturn {
			c.Blocks[b].Inlining = cfg.NotInlinable
		}
	}
	c.Joints = slices.Concat(w.joints...)
	if c.MayUseRedZone = c.MayUseRedZone || c.isLeaf(); c.MayUseRedZone {
		for _, b := range w.inexact {
			c.Blocks[b].Inlining = cfg.NotInlinable
		}
	}
}

// isLeaf reports whether a compiler may have used the red zone: there is no call, but for a profiling hook's before the prologue.
func (c *Code) isLeaf() bool {
	const hookIndex = 1 // a mark may come first
	return !slices.ContainsFunc(c.Joints, func(j cfg.Joint) bool { return j.IsCall() && (j.Depth > 0 || c.Index(j.Offset) > hookIndex) })
}

// walk finds a block's joints and how it can be inlined, and returns the depth at its end.
func (w *frameWalk) walk(b int) (depth int) {
	k := &w.Blocks[b]
	depth, k.Inlining = k.Depth, cfg.WithoutStack
	canInline, leaves := !k.IsIndirect && !k.IsPad, false
	for at := k.Offset; at < k.BodyEnd(); {
		in, _ := w.set.Decode(w.bytes[at:])
		use := w.set.Editor.StackUse(w.bytes[at:])
		if !use.IsKnown || use.MayStartChain && depth == w.set.ReturnSlot || w.Agrees != nil && !w.Agrees(at, depth) {
			depth = UnknownDepth // a chain of frames must have true return addresses
		}
		if in.Transfer != cfg.NoTransfer {
			j := w.joint(b, at, in, depth)
			w.joints[b] = append(w.joints[b], j)
			leaves = !j.IsCall() && in.Transfer != cfg.NotTaken
			canInline = canInline && worksInlined(in, use, depth) && !(leaves && j.End() < k.End())
		}
		if use.Addresses || use.Grows != 0 || depth > 0 {
			k.Inlining = cfg.WithStack
		}
		if canInline = canInline && use.Offset >= 0; use.IsInexact {
			w.inexact = append(w.inexact, b)
		} else if use.Offset < 0 { // assembly may do so between its calls
			w.MayUseRedZone = true
		}
		if at += in.Size; depth != UnknownDepth {
			w.wantsReturn = w.wantsReturn || use.Addresses && depth <= use.Offset && use.Offset < depth+w.set.ReturnSlot || depth+use.Grows < 0
			depth = max(depth+use.Grows, UnknownDepth)
		}
	}
	if k.Successors != nil && w.Agrees != nil && !w.Agrees(k.BodyEnd(), depth) {
		depth = UnknownDepth
	}
	if depth > 0 {
		k.Inlining = cfg.WithStack
	}
	if !canInline || depth == UnknownDepth || k.Successors == nil && !leaves {
		k.Inlining = cfg.NotInlinable
	}
	return depth
}

// worksInlined reports whether a transfer at some depth can be made from within a caller.
func worksInlined(in isa.Instruction, use isa.StackUse, depth int) bool {
	switch in.Transfer {
	case cfg.DirectCall, cfg.IndirectCall:
		return depth > 0 // a call before any frame is made is a profiling hook's, which looks at the return address above
	case cfg.IndirectJump:
		return depth == 0 && !use.Addresses // it becomes a call once the slot is given back, which shifts offsets into the stack
	case cfg.Return:
		return depth == 0
	}
	return true
}

func (w *frameWalk) joint(b, at int, in isa.Instruction, depth int) cfg.Joint {
	j := cfg.Joint{Block: b, Offset: at, Size: in.Size, Transfer: in.Transfer, Depth: depth}
	switch {
	case w.Blocks[b].IsIndirect && j.End() == w.Blocks[b].End(): // its labels can be tested for
	case in.Transfer == cfg.Return || in.Transfer == cfg.NotTaken || !j.IsCall() && (depth != 0 || j.End() < w.Blocks[b].End()):
		return j
	case j.IsCall() && j.End() == w.Blocks[b].End() && w.Blocks[b].Successors == nil: // it is not meant to return
		return j
	case depth == UnknownDepth:
		j.Allows = cfg.WithoutStack
	default:
		j.Allows = cfg.WithStack
	}
	pointer := w.bytes[at:][:in.Size]
	if in.IsDirect() {
		pointer = w.StubAt(at + in.Size + in.Displacement)
	}
	if pointer == nil {
		return j
	}
	guard := w.set.Editor.AppendGuard(nil, pointer, 0, 0, w.IsFixed)
	if j.Guard, j.Indirect = len(guard), len(pointer); guard == nil {
		j.Allows, j.Indirect = cfg.NotInlinable, 0
	}
	for ; len(guard) > 0; j.GuardInstructions++ {
		in, _ = w.set.Decode(guard)
		guard = guard[in.Size:]
	}
	return j
}
