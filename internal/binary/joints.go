package binary

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// An inlined block has no return address above its frame, so it must be sure not to want one. The frame's depth is
// followed from the entry, through each push, pop and addition. After "push %rbx; sub $16,%rsp" it is 24, so 8(%rsp)
// is a local, 32(%rsp) an argument, and 24(%rsp) the return address, which rules the whole function out.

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
}

// walk returns the depth at a block's end.
func (w *frameWalk) walk(b int) (depth int) {
	k := &w.Blocks[b]
	depth, k.Inlining = k.Depth, cfg.WithoutStack
	isPlain, leaves := !k.IsIndirect && !k.IsPad, false
	for at := k.Offset; at < k.BodyEnd(); {
		in, _ := w.set.Decode(w.bytes[at:])
		use := w.set.Editor.StackUse(w.bytes[at:])
		if !use.IsKnown || use.MayStartChain && depth == w.set.ReturnSlot || w.Agrees != nil && !w.Agrees(at, depth) {
			depth = UnknownDepth // a chain of frames must have true return addresses
		}
		if in.Transfer != cfg.NoTransfer {
			j := w.joint(b, at, in, depth)
			w.joints[b] = append(w.joints[b], j)
			// A call before any frame is made is a hook's, which looks at its caller.
			isPlain = isPlain && (j.IsCall() && depth > 0 || !j.IsCall() && (depth == 0 || in.IsDirect()))
			if leaves = !j.IsCall() && in.Transfer != cfg.NotTaken; leaves && j.End() < k.End() {
				isPlain = false
			}
		}
		if use.Addresses || use.Grows != 0 || depth > 0 {
			k.Inlining = cfg.WithStack
		}
		isPlain = isPlain && use.Offset >= 0 // what lies below the stack would be lost to a late call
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
	if !isPlain || depth == UnknownDepth || k.Successors == nil && !leaves {
		k.Inlining = cfg.NotInlinable
	}
	return depth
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
