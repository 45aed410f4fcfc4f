package binary

import (
	"slices"
	"sort"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/isa"
)

// Code is a function that was taken apart. All offsets are from its start.
type Code struct {
	Starts []int32 // of its instructions, and then its size
	Blocks Blocks
	Align  int         // that its entry must keep when it moves
	Joints []cfg.Joint // see [Code.FindJoints]; their offsets too are from its start
	// MayUseRedZone, found with the joints, is set if it may keep data below the stack pointer.
	MayUseRedZone bool

	mapped Blocks   // the address map's, if it was cut by those
	growth []growth // in the order of offsets
}

// A growth is an instruction that is longer once it has moved, with the bytes gained up to its end.
type growth struct{ at, total int }

// Grow notes that the instruction at an offset gains some bytes. Offsets must rise from call to call.
func (c *Code) Grow(at, by int) { c.growth = append(c.growth, growth{at, c.grownBefore(at) + by}) }

func (c *Code) grownBefore(offset int) int {
	if i := sort.Search(len(c.growth), func(i int) bool { return c.growth[i].at >= offset }); i > 0 {
		return c.growth[i-1].total
	}
	return 0
}

// Grown returns the bytes that the instructions between two offsets take once they have moved.
func (c *Code) Grown(from, to int) int { return to - from + c.grownBefore(to) - c.grownBefore(from) }

// Observed is what training saw of a function.
type Observed struct {
	Boundaries []int         // where its ranges started and ended
	Computed   map[int][]int // by the end of an indirect jump: where in the function that went
}

// A decoder takes one function apart.
type decoder struct {
	Code
	size         int
	instructions []isa.Instruction
	computed     map[int][]int
}

// TakeApart returns nil if the function cannot be decoded, or does not fit what training saw.
func TakeApart(set *isa.Set, f *Func, seen Observed) *Code {
	d, boundaries := &decoder{size: f.Size, computed: seen.Computed}, slices.Clip(seen.Boundaries)
	for _, targets := range d.computed {
		slices.Sort(targets)
		boundaries = append(boundaries, targets...)
	}
	d.instructions = make([]isa.Instruction, 0, f.Size/3) // they are seldom shorter on average
	for at := 0; at < f.Size; {
		in, ok := set.Decode(f.Code[at:])
		if !ok || in.IsShortOnly {
			return nil
		}
		d.Starts, d.instructions, at = append(d.Starts, int32(at)), append(d.instructions, in), at+in.Size
	}
	d.Starts = append(d.Starts, int32(f.Size))
	for i := range d.instructions {
		if target, ok := d.target(i); ok {
			boundaries = append(boundaries, target)
		}
	}
	if slices.ContainsFunc(boundaries, func(offset int) bool { return !d.IsBoundary(offset) }) {
		return nil
	}
	if f.Blocks == nil || !d.cutByMap(f.Blocks) {
		d.cutAtLeaders()
	}
	for b := range d.Blocks {
		d.connect(b)
	}
	for _, k := range d.Blocks {
		for _, to := range k.Successors {
			d.Blocks[to].IsPad = false // only the unwinder enters a landing pad
		}
	}
	return &Code{Starts: d.Starts, Blocks: d.Blocks, mapped: d.mapped}
}

// Index returns the number of instructions that start before an offset.
func (c *Code) Index(offset int) int {
	i, _ := slices.BinarySearch(c.Starts, int32(offset))
	return min(i, len(c.Starts)-1)
}

// IsBoundary reports whether an instruction starts at an offset, or the function ends there.
func (c *Code) IsBoundary(offset int) bool { return int(c.Starts[c.Index(offset)]) == offset }

// target returns where instruction i branches or jumps to, if that is within the function.
func (d *decoder) target(i int) (offset int, ok bool) {
	in := &d.instructions[i]
	offset = int(d.Starts[i+1]) + in.Displacement
	return offset, (in.Transfer == cfg.NotTaken || in.Transfer == cfg.DirectJump) && 0 <= offset && offset < d.size
}

// branches reports whether instruction i is a conditional branch with two different successors in the function.
func (d *decoder) branches(i int) bool {
	_, inside := d.target(i)
	return inside && d.instructions[i].Transfer == cfg.NotTaken && d.instructions[i].Displacement != 0 && i+1 < len(d.instructions)
}

func (d *decoder) jumps(i int) bool {
	_, inside := d.target(i)
	return inside && d.instructions[i].Transfer == cfg.DirectJump
}

func (d *decoder) goesOn(i int) bool {
	t := d.instructions[i].Transfer
	return !d.instructions[i].Stops && t != cfg.DirectJump && t != cfg.IndirectJump && t != cfg.Return
}

// cutAtLeaders starts a block at each target, and after each branch. A jump right
// after a branch belongs with it, and nops at the end of a block are its padding.
func (d *decoder) cutAtLeaders() {
	n := len(d.instructions)
	isTarget := make([]bool, n+1)
	for i := range n {
		if target, ok := d.target(i); ok {
			isTarget[d.Index(target)] = true
		}
	}
	for _, targets := range d.computed {
		for _, target := range targets {
			isTarget[d.Index(target)] = true
		}
	}
	isTarget[n], d.Blocks = true, nil
	for first := 0; first < n; {
		last := first
		for !isTarget[last+1] && d.goesOn(last) && (!d.branches(last) || d.jumps(last+1) && d.differ(last, last+1)) {
			last++
		}
		next := last + 1
		for !isTarget[next] && d.instructions[next].IsPadding {
			next++
		}
		for last > first && d.instructions[last].IsPadding {
			last--
		}
		d.Blocks, first = append(d.Blocks, Block{Offset: int(d.Starts[first]), Size: int(d.Starts[last+1] - d.Starts[first])}), next
	}
}

func (d *decoder) differ(i, j int) bool {
	a, _ := d.target(i)
	b, _ := d.target(j)
	return a != b
}

// cutByMap takes clang's own blocks, some of which may be empty. It reports whether they fit the code.
func (d *decoder) cutByMap(mapped Blocks) bool {
	end := 0
	for _, b := range mapped {
		if b.Offset < end || b.Size < 0 || b.Offset > d.size-b.Size || !d.IsBoundary(b.Offset) || !d.IsBoundary(b.Offset+b.Size) {
			return false
		}
		end = b.Offset + b.Size
		d.Blocks = append(d.Blocks, Block{Offset: b.Offset, Size: b.Size, ID: b.ID, IsPad: b.IsPad})
	}
	d.Blocks[0].Offset, d.Blocks[0].Size = 0, mapped[0].End() // a nop may keep a landing pad off the first byte
	d.mapped = mapped
	return true
}

// successorAt returns the block that a transfer from b to an offset enters, or
// None. Of several that start there, all but the last are empty, and only the map can choose.
// If it allows more than one, the first is safe: the run then passes through all of them,
// so none is sent away as cold while a jump table points to it.
func (d *decoder) successorAt(b, offset int) int {
	last := d.Blocks.At(offset)
	if d.Blocks[last].Offset != offset {
		return cfg.None
	}
	entered, isAllowed := last, false
	for to := last; to >= 0 && d.mapped != nil && d.Blocks[to].Offset == offset && (!isAllowed || d.fallsOut(to)); to-- {
		if d.mapped.LeadsTo(b, to) && !d.mapped[to].IsPad {
			entered, isAllowed = to, true
		}
	}
	return entered
}

// fallsOut reports whether block b may run into the next. The map knows of calls that never return.
func (d *decoder) fallsOut(b int) bool {
	if b+1 == len(d.Blocks) || d.mapped != nil && d.mapped[b+1].IsPad {
		return false
	}
	hasSuccessors := d.mapped != nil && (d.mapped[0].Successors != nil || len(d.mapped) == 1)
	return !hasSuccessors || d.mapped.LeadsTo(b, b+1)
}

// connect finds a block's jumps and successors, from its last instructions.
func (d *decoder) connect(b int) {
	k := &d.Blocks[b]
	first, last := d.Index(k.Offset), d.Index(k.End())-1
	entered := func(i int) int {
		target, _ := d.target(i)
		return d.successorAt(b, target)
	}
	switch {
	case last >= first && d.instructions[last].Transfer == cfg.IndirectJump:
		seen := map[int]bool{cfg.None: true}
		for _, target := range d.computed[k.End()] {
			if to := d.successorAt(b, target); !seen[to] {
				seen[to], k.IsIndirect, k.Successors = true, true, append(k.Successors, to)
			}
		}
	case last >= first && d.jumps(last) && entered(last) != cfg.None:
		k.Jump, k.Successors = d.instructions[last].Size, []int{entered(last)}
		last--
	case (last < first || d.goesOn(last)) && d.fallsOut(b):
		k.Successors = []int{b + 1}
	}
	if len(k.Successors) == 1 && !k.IsIndirect && last >= first && d.branches(last) && entered(last) != cfg.None && entered(last) != k.Successors[0] {
		k.Branch, k.Successors = d.instructions[last].Size, append(k.Successors, entered(last))
		last--
	}
	if last >= first {
		k.EndsInCall = d.instructions[last].Transfer.IsCall()
	}
}
