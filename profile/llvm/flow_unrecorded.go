package llvm

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/binary"
)

// fallInto explains n entries to block b that no jump on record made, if it can.
// They are fall-throughs, or jumps to the very next address, which callgrind does
// not record. Such a jump may pass over empty blocks, or join two ranges.
func (w *flow) fallInto(b int, n int64) bool {
	through := func(count int64) {
		w.cross(b-1, b, count)
		w.entered[b-1] += count
		n -= count
	}
	if w.followsEmpty(b) {
		// An empty block that only recorded jumps reach passes on just those.
		var jumps int64
		for e := b; w.followsEmpty(e); e-- {
			if e == 1 || w.Blocks[e-1].IsPad || w.codeBefore(e-1) != cfg.None {
				through(n)
				return true
			}
			jumps += w.jumpedTo[e-1]
		}
		if jumps > 0 {
			through(min(n, jumps))
		}
	}
	if from := w.codeBefore(b); n > 0 && from != cfg.None {
		w.cross(from, b, n)
		return true
	}
	return n == 0
}

// followsEmpty tells whether an empty block falls into b.
func (w *flow) followsEmpty(b int) bool {
	if b == 0 || w.Blocks[b-1].Size > 0 || w.Blocks[b-1].EndsRange {
		return false
	}
	return w.Blocks.LeadsTo(b-1, b) || !w.HasSuccessors && w.Blocks[b-1].MayFall
}

// codeBefore returns the block whose last instruction comes just before b, if it leads to b, or cfg.None.
func (w *flow) codeBefore(b int) int {
	first := b
	for first > 0 && !w.Blocks[first-1].EndsRange && w.Blocks[first-1].Size == 0 {
		first--
	}
	from := first - 1
	if first == 0 || w.Blocks[from].EndsRange {
		from = slices.IndexFunc(w.Blocks, func(k binary.Block) bool { return k.End() == w.Blocks[b].Offset && k.Size > 0 })
	}
	switch {
	case from == cfg.None:
	case w.Blocks.LeadsTo(from, b), !w.HasSuccessors:
		return from
	}
	return cfg.None
}
