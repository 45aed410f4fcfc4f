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
	starts   map[int][]int // the blocks at an address: some empty ones, and at most one other
	entered  []int64       // by block
	jumpedTo []int64       // by block
	crossed  map[cfg.Edge]int64
	observed [][]int // by block: where it went
	calls    []cfg.Call
	sites    []cfg.CallSite
}

func newFlow(f *function) *flow {
	n := len(f.Blocks)
	w := &flow{
		function: f, starts: make(map[int][]int, n), crossed: map[cfg.Edge]int64{},
		entered: make([]int64, n), jumpedTo: make([]int64, n), observed: make([][]int, n),
	}
	for b, k := range f.Blocks {
		w.starts[k.Offset] = append(w.starts[k.Offset], b)
	}
	return w
}

// noteExecuted takes the count of an instruction of block b, in the order of
// addresses. A landing pad that starts a section is entered after a nop.
func (w *flow) noteExecuted(b int, address int, count int64) error {
	if w.entered[b] > 0 {
		return nil
	} else if k := &w.Blocks[b]; address != k.Offset && !k.IsPad {
		return fmt.Errorf("%#x ran, but not the start of its block", address)
	}
	w.entered[b] = count
	return nil
}

// target returns the successor of a block that starts at an address, or cfg.None.
func (w *flow) target(from int, address int) int {
	for _, to := range slices.Backward(w.starts[address]) {
		if k := &w.Blocks[to]; !k.IsPad && (w.Blocks.LeadsTo(from, to) || !w.HasSuccessors && to != 0 && (k.Size > 0 || k.MayFall)) {
			return to
		}
	}
	return cfg.None
}

// add notes a transfer out of an instruction of block b. Transfers come in the order of their sources.
func (w *flow) add(b int, t transfer, count int64, entries map[int]string) error {
	from := &w.Blocks[b]
	to := w.target(b, t.to)
	switch {
	case t.foreign != "":
		w.addCall(b, t.from, t.foreign, count)
	case t.from == t.to && t.to == from.Offset && !t.call:
		w.entered[b] -= count // an instruction that repeats, as with x86's rep
	case to != cfg.None:
		w.cross(b, to, count)
		w.jumpedTo[to] += count
	case t.call || entries[t.to] != "":
		w.addCall(b, t.from, cmp.Or(entries[t.to], fmt.Sprintf("%#x", t.to)), count)
	case from.Offset < t.to && t.to <= from.End():
		// Within the block: inline assembly, or the end of a repeated instruction.
	default:
		return fmt.Errorf("%#x jumped to %#x, where no successor of its block starts", t.from, t.to)
	}
	return nil
}

func (w *flow) cross(from, to int, count int64) {
	edge := cfg.Edge{From: from, To: to}
	if w.crossed[edge] == 0 {
		w.observed[from] = append(w.observed[from], to)
	}
	w.crossed[edge] += count
}

func (w *flow) addCall(b int, address int, callee string, count int64) {
	w.sites = append(w.sites, cfg.CallSite{Block: b, Offset: int(address - w.Blocks[b].Offset), Callee: callee})
	for i := len(w.calls) - 1; i >= 0 && w.calls[i].Block == b; i-- {
		if w.calls[i].Callee == callee {
			w.calls[i].Count += count
			return
		}
	}
	w.calls = append(w.calls, cfg.Call{Block: b, Callee: callee, Count: count})
}

func (w *flow) successors(b int) []int {
	if w.HasSuccessors {
		return w.copiesReached(b, w.observed[b])
	}
	if k := &w.Blocks[b]; k.MayFall && !k.EndsRange && !slices.Contains(w.observed[b], b+1) {
		return append(w.observed[b], b+1)
	}
	return w.observed[b]
}

func (w *flow) solve() (*cfg.Graph, *cfg.Counts, error) {
	// Backwards, since an empty block ran as often as it fell into the next.
	for b := len(w.Blocks) - 1; b >= 0; b-- {
		switch fell := w.entered[b] - w.jumpedTo[b]; {
		case fell < 0:
			return nil, nil, fmt.Errorf("the block at %#x ran %d times, but %d jumps led there", w.Blocks[b].Offset, w.entered[b], w.jumpedTo[b])
		case fell == 0 || b == 0 || w.Blocks[b].IsPad:
		case !w.fallInto(b, fell):
			return nil, nil, fmt.Errorf("the block at %#x ran %d times, but only %d jumps led there", w.Blocks[b].Offset, w.entered[b], w.jumpedTo[b])
		}
	}
	g, err := w.graph(w.successors)
	if err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(w.sites, func(a, b cfg.CallSite) int { return cmp.Compare(a.Block, b.Block) })
	g.Sites = w.sites
	counts := cfg.NewCounts(g)
	counts.Blocks, counts.Calls = w.entered, w.calls
	unexplained := slices.Clone(w.entered)
	for e, edge := range g.Edges {
		counts.Edges[e] = w.crossed[edge]
		unexplained[edge.From] -= counts.Edges[e]
	}
	for _, call := range w.calls {
		unexplained[call.Block] = max(0, unexplained[call.Block]) // setjmp returns twice
	}
	if b := slices.IndexFunc(unexplained, func(n int64) bool { return n < 0 }); b >= 0 {
		return nil, nil, fmt.Errorf("the block at %#x was left more often than it was entered", w.Blocks[b].Offset)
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
