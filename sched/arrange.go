package sched

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/pqueue"
)

// arrange orders chains of blocks. The entry's comes first; each next one is
// the chain that the placed code enters most often, so that a branch's likelier
// targets are nearer. A chain waits for those that precede it, if precedes is
// not nil. Blocks that never ran come last, in the given order.
func (w *weighted) arrange(c chains, precedes *precedence) []cfg.Trace {
	order := make([]int, 0, len(c))
	// A chain goes by its head.
	placed, entered := make([]bool, len(c)), make([]int64, len(c))
	found := make([]candidate, 0, len(w.Edges))
	var waiting batchQueue
	waiting.Before = func(a, b []candidate) bool { return soonerFirst(a[0], b[0]) < 0 }
	offer := func(head int) {
		if !placed[head] && !precedes.holdsBack(head) {
			found = append(found, candidate{head, entered[head]})
		}
	}
	place := func(head int) {
		placed[head] = true
		start := len(found)
		for b := head; b != cfg.None; b = c[b].next {
			order = append(order, b)
			for _, e := range w.Out(b) {
				if to := c.head(w.Edges[e].To); w.counts.Edges[e] > 0 {
					entered[to] += w.counts.Edges[e]
					offer(to)
				}
			}
		}
		precedes.release(head, offer)
		waiting.add(found[start:])
	}
	// Landing pads and inconsistent counts leave chains that ran, though no edge
	// that ran leads there. The second pass breaks any cycle of precedence.
	for _, mustWait := range []bool{true, false} {
		for b := range c {
			if head := c.head(b); !placed[head] && (b == 0 || w.heat[b] > 0) && !(mustWait && precedes.holdsBack(head)) {
				place(head)
			}
			for len(waiting.Items) > 0 {
				if head := waiting.take(); !placed[head] {
					place(head)
				}
			}
		}
	}
	for b := range c {
		if c[b].prev == cfg.None && !placed[b] {
			order = c.appendTo(order, b)
		}
	}
	return Traces(w.Graph, order)
}

type candidate struct {
	head  int
	count int64
}

// soonerFirst puts the highest count first, and of those the lowest block.
func soonerFirst(a, b candidate) int {
	if a.count != b.count {
		return cmp.Compare(b.count, a.count)
	}
	return cmp.Compare(a.head, b.head)
}

// A batchQueue holds sorted lists, none empty, by their first candidates. A heap
// of single candidates would outgrow the processor's cache at a huge switch.
type batchQueue struct{ pqueue.Queue[[]candidate] }

func (q *batchQueue) add(batch []candidate) {
	if len(batch) > 0 {
		slices.SortFunc(batch, soonerFirst)
		q.Push(batch)
	}
}

func (q *batchQueue) take() int {
	top := q.Items[0]
	if len(top) == 1 {
		q.Pop()
	} else {
		q.Items[0] = top[1:]
		q.Fix(0)
	}
	return top[0].head
}
