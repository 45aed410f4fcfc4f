package llvm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// A flow gathers one function's counts. Callgrind gives instructions and taken
// jumps; whatever else reached a block fell into it.
type flow struct {
	*function
	starts   map[uint64][]int // the blocks at an address: some empty ones, and at most one other
	entered  []int64          // by block
	jumpedTo []int64          // by block
	crossed  map[cfg.Edge]int64
	observed [][]int // by block: where it jumped to
	calls    []cfg.Call
}

func newFlow(f *function, executed map[uint64]int64) *flow {
	n := len(f.blocks)
	w := &flow{
		function: f, starts: make(map[uint64][]int, n), crossed: map[cfg.Edge]int64{},
		entered: make([]int64, n), jumpedTo: make([]int64, n), observed: make([][]int, n),
	}
	for b, k := range f.blocks {
		if w.starts[k.start] = append(w.starts[k.start], b); !k.empty() {
			w.entered[b] = executed[k.start]
		}
	}
	return w
}

// target returns the successor of a block that starts at an address, or cfg.None.
func (w *flow) target(from int, address uint64) int {
	for _, to := range slices.Backward(w.starts[address]) {
		if k := &w.blocks[to]; !k.pad && (w.blocks[from].leadsTo(to) || !w.hasSuccessors && to != 0 && (!k.empty() || k.mayFall)) {
			return to
		}
	}
	return cfg.None
}

// add notes a transfer out of an instruction of block b. Transfers come in the order of their sources.
func (w *flow) add(b int, t transfer, count int64, entries map[uint64]string) error {
	from := &w.blocks[b]
	to := w.target(b, t.to)
	switch {
	case t.foreign != "":
		w.addCall(b, t.foreign, count)
	case t.from == t.to && t.to == from.start && !t.call:
		w.entered[b] -= count // an instruction that repeats, as with x86's rep
	case to != cfg.None:
		edge := cfg.Edge{From: b, To: to}
		if w.crossed[edge] == 0 {
			w.observed[b] = append(w.observed[b], to)
		}
		w.crossed[edge] += count
		w.jumpedTo[to] += count
	case t.call || entries[t.to] != "":
		w.addCall(b, cmp.Or(entries[t.to], fmt.Sprintf("%#x", t.to)), count)
	case from.start < t.to && t.to <= from.end:
		// Within the block: inline assembly, or the end of a repeated instruction.
	default:
		return fmt.Errorf("%#x jumped to %#x, where no successor of its block starts", t.from, t.to)
	}
	return nil
}

func (w *flow) addCall(b int, callee string, count int64) {
	for i := len(w.calls) - 1; i >= 0 && w.calls[i].Block == b; i-- {
		if w.calls[i].Callee == callee {
			w.calls[i].Count += count
			return
		}
	}
	w.calls = append(w.calls, cfg.Call{Block: b, Callee: callee, Count: count})
}

func (w *flow) fallsThrough(b int) bool {
	k := &w.blocks[b]
	return !k.last && !w.blocks[b+1].pad && (k.leadsTo(b+1) || !w.hasSuccessors && k.mayFall)
}

func (w *flow) successors(b int) []int {
	if w.hasSuccessors {
		return w.mappedSuccessors(b)
	}
	if w.fallsThrough(b) && !slices.Contains(w.observed[b], b+1) {
		return append(w.observed[b], b+1)
	}
	return w.observed[b]
}

func (w *flow) solve() (*cfg.Graph, *cfg.Counts, error) {
	// Backwards, since an empty block ran as often as it fell into the next.
	for b := len(w.blocks) - 1; b >= 0; b-- {
		switch fell := w.entered[b] - w.jumpedTo[b]; {
		case fell < 0:
			return nil, nil, fmt.Errorf("the block at %#x ran %d times, but %d jumps led there", w.blocks[b].start, w.entered[b], w.jumpedTo[b])
		case fell == 0 || b == 0 || w.blocks[b].pad:
		case !w.fallsThrough(b - 1):
			return nil, nil, fmt.Errorf("the block at %#x ran %d times, but only %d jumps led there", w.blocks[b].start, w.entered[b], w.jumpedTo[b])
		default:
			if w.crossed[cfg.Edge{From: b - 1, To: b}] += fell; w.blocks[b-1].empty() {
				w.entered[b-1] = fell
			}
		}
	}
	g, err := w.graph(w.successors)
	if err != nil {
		return nil, nil, err
	}
	counts := cfg.NewCounts(g)
	counts.Blocks, counts.Calls = w.entered, w.calls
	unexplained := slices.Clone(w.entered)
	for e, edge := range g.Edges {
		counts.Edges[e] = w.crossed[edge]
		unexplained[edge.From] -= counts.Edges[e]
	}
	// Callgrind does not say which call threw: a pad's count goes to the blocks that were entered but not left.
	landed := slices.Clone(w.entered)
	for e, edge := range g.Unwinds {
		counts.Unwinds[e] = max(0, min(unexplained[edge.From], landed[edge.To]))
		unexplained[edge.From] -= counts.Unwinds[e]
		landed[edge.To] -= counts.Unwinds[e]
	}
	return g, counts, nil
}
