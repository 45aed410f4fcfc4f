package flow

import (
	"slices"
	"sort"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary/x86"
	"github.com/tracesched/tracesched/internal/source/recording"
)

// A function is the blocks of one function that was taken apart. All offsets are from its start.
type function struct {
	starts []int32 // of its instructions, and then its size
	blocks []block
}

// A block is a body, then the jumps that a layout decides, then padding up to the next block.
type block struct {
	start, bodyEnd, end int
	branch, jump        int   // the sizes of those jumps, or 0
	successors          []int // the one that is not branched to first
	isIndirect          bool
	endsInCall          bool // so it is a return that leads to the end of its body
}

// A decoder takes one function apart.
type decoder struct {
	function
	*recording.Func
	instructions []x86.Instruction
	computed     map[int][]int // by the end of an indirect jump: where training saw it go
}

// takeApart returns nil if the function cannot be decoded, or does not fit what
// training saw: boundaries has where its ranges started and ended.
func takeApart(f *recording.Func, boundaries []int, computed map[int][]int) *function {
	d := &decoder{Func: f, computed: computed}
	for at := 0; at < f.Size; {
		in, ok := x86.Decode(f.Code[at:])
		if !ok || in.IsShortOnly {
			return nil
		}
		d.starts, d.instructions, at = append(d.starts, int32(at)), append(d.instructions, in), at+in.Size
	}
	d.starts = append(d.starts, int32(f.Size))
	for i := range d.instructions {
		if target, ok := d.target(i); ok {
			boundaries = append(boundaries, target)
		}
	}
	if slices.ContainsFunc(boundaries, func(offset int) bool { return !d.isBoundary(offset) }) {
		return nil
	}
	if f.Blocks == nil || !d.cutByMap() {
		d.cutAtLeaders()
	}
	for b := range d.blocks {
		d.connect(b)
	}
	return &function{d.starts, d.blocks}
}

// index returns the number of instructions that start before an offset.
func (f *function) index(offset int) int {
	i, _ := slices.BinarySearch(f.starts, int32(offset))
	return min(i, len(f.starts)-1)
}

func (f *function) isBoundary(offset int) bool { return int(f.starts[f.index(offset)]) == offset }

// blockAt returns the last block that starts at or before an offset. It is empty only at the function's end.
func (f *function) blockAt(offset int) int {
	return sort.Search(len(f.blocks), func(b int) bool { return f.blocks[b].start > offset }) - 1
}

// target returns where instruction i branches or jumps to, if that is within the function.
func (d *decoder) target(i int) (offset int, ok bool) {
	in := &d.instructions[i]
	offset = int(d.starts[i+1]) + in.Displacement
	return offset, (in.Transfer == cfg.NotTaken || in.Transfer == cfg.DirectJump) && 0 <= offset && offset < d.Size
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
			isTarget[d.index(target)] = true
		}
	}
	for _, targets := range d.computed {
		for _, target := range targets {
			isTarget[d.index(target)] = true
		}
	}
	isTarget[n], d.blocks, d.Func = true, nil, &recording.Func{Size: d.Size}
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
		d.blocks, first = append(d.blocks, block{start: int(d.starts[first]), end: int(d.starts[last+1])}), next
	}
}

func (d *decoder) differ(i, j int) bool {
	a, _ := d.target(i)
	b, _ := d.target(j)
	return a != b
}

// cutByMap takes clang's own blocks, some of which may be empty. It reports whether they fit the code.
func (d *decoder) cutByMap() bool {
	end := 0
	for _, b := range d.Blocks {
		if b.Offset < end || b.Size < 0 || b.Offset > d.Size-b.Size || !d.isBoundary(b.Offset) || !d.isBoundary(b.Offset+b.Size) {
			return false
		}
		end = b.Offset + b.Size
		d.blocks = append(d.blocks, block{start: b.Offset, end: end})
	}
	d.blocks[0].start = 0 // a nop may keep a landing pad off the first byte
	return true
}

// successorAt returns the block that a transfer from b to an offset enters, or
// None. Of several that start there, all but the last are empty, and only the map can choose.
// If it allows more than one, the first is safe: the run then passes through all of them,
// so none is sent away as cold while a jump table points to it.
func (d *decoder) successorAt(b, offset int) int {
	last := d.blockAt(offset)
	if d.blocks[last].start != offset {
		return cfg.None
	}
	entered, isAllowed := last, false
	for to := last; to >= 0 && d.Blocks != nil && d.blocks[to].start == offset && (!isAllowed || d.fallsOut(to)); to-- {
		if slices.Contains(d.Blocks[b].Successors, d.Blocks[to].ID) && !d.Blocks[to].IsPad {
			entered, isAllowed = to, true
		}
	}
	return entered
}

// fallsOut reports whether block b may run into the next. The map knows of calls that never return.
func (d *decoder) fallsOut(b int) bool {
	if b+1 == len(d.blocks) {
		return false
	}
	hasSuccessors := d.Blocks != nil && (d.Blocks[0].Successors != nil || len(d.Blocks) == 1)
	return !hasSuccessors || slices.Contains(d.Blocks[b].Successors, d.Blocks[b+1].ID) && !d.Blocks[b+1].IsPad
}

// connect finds a block's jumps and successors, from its last instructions.
func (d *decoder) connect(b int) {
	k := &d.blocks[b]
	first, last := d.index(k.start), d.index(k.end)-1
	entered := func(i int) int {
		target, _ := d.target(i)
		return d.successorAt(b, target)
	}
	switch {
	case last >= first && d.instructions[last].Transfer == cfg.IndirectJump:
		seen := map[int]bool{cfg.None: true}
		for _, target := range d.computed[k.end] {
			if to := d.successorAt(b, target); !seen[to] {
				seen[to], k.isIndirect, k.successors = true, true, append(k.successors, to)
			}
		}
	case last >= first && d.jumps(last) && entered(last) != cfg.None:
		k.jump, k.successors = d.instructions[last].Size, []int{entered(last)}
		last--
	case (last < first || d.goesOn(last)) && d.fallsOut(b):
		k.successors = []int{b + 1}
	}
	if len(k.successors) == 1 && !k.isIndirect && last >= first && d.branches(last) && entered(last) != cfg.None && entered(last) != k.successors[0] {
		k.branch, k.successors = d.instructions[last].Size, append(k.successors, entered(last))
		last--
	}
	if k.bodyEnd = k.end - k.branch - k.jump; last >= first {
		k.endsInCall = d.instructions[last].Transfer == cfg.DirectCall || d.instructions[last].Transfer == cfg.IndirectCall
	}
}

// graph returns the function's graph. Its end is the offset, from its start, of the next function.
func (f *function) graph(name string, source *recording.Func, end int) *cfg.Graph {
	blocks, loaded := make([]cfg.Block, len(f.blocks)), make([]cfg.Loaded, len(f.blocks))
	var edges []cfg.Edge
	for b, k := range f.blocks {
		next := end
		if b+1 < len(f.blocks) {
			next = f.blocks[b+1].start
		}
		blocks[b] = cfg.Block{Size: k.end - k.start, Indirect: k.isIndirect}
		if len(source.Blocks) == len(f.blocks) && source.Blocks[b].Offset+source.Blocks[b].Size == k.end {
			blocks[b].ID, blocks[b].HasID, blocks[b].Pad = source.Blocks[b].ID, true, source.Blocks[b].IsPad
		}
		loaded[b] = cfg.Loaded{
			Offset: source.Offset + k.start, Branch: uint8(k.branch), Jump: uint8(k.jump),
			Padding: int32(next - k.end), Nops: uint8(min(255, f.index(next)-f.index(k.end))),
		}
		for _, to := range k.successors {
			edges = append(edges, cfg.Edge{From: b, To: to})
		}
	}
	for _, e := range edges {
		blocks[e.To].Pad = false // only the unwinder enters a landing pad
	}
	if blocks[0].HasID {
		pin(blocks, source.Blocks, f.blocks)
	}
	g, _ := cfg.NewGraph(name, blocks, edges) // the edges are distinct and in range
	g.Loaded = loaded
	return g
}

// pin marks the blocks that clang will not copy: those that may throw, and those that an indirect jump may enter.
func pin(blocks []cfg.Block, mapped []recording.Block, decoded []block) {
	index := make(map[int]int, len(mapped))
	for b := range mapped {
		index[mapped[b].ID] = b
	}
	for b := range blocks {
		// Training may not have run an indirect jump, and then it has no edges.
		isIndirect := decoded[b].isIndirect || len(decoded[b].successors) == 0
		for _, id := range mapped[b].Successors {
			if to := index[id]; mapped[to].IsPad {
				blocks[b].Pinned = true
			} else if isIndirect {
				blocks[to].Pinned = true
			}
		}
	}
}
