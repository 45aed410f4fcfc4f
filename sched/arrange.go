package sched

import (
	"container/heap"

	"github.com/tracesched/tracesched/cfg"
)

// arrange orders chains of blocks. The entry's comes first; each next one is
// the chain that the placed code enters along the heaviest edge, so that a
// branch's likelier targets are nearer. Edges that mayAdjoin refuses wait
// until no other is left. Blocks that never ran come last, in the given order.
func (w *weighted) arrange(c chains, mayAdjoin func(cfg.Edge) bool) []cfg.Trace {
	order := make([]int, 0, len(c))
	placed := make([]bool, len(c)) // by the head of a chain
	var waiting candidates
	place := func(head int) {
		placed[head] = true
		for b := head; b != cfg.None; b = c[b].next {
			order = append(order, b)
			for _, e := range w.Out(b) {
				if to := c.head(w.Edges[e].To); !placed[to] && w.counts.Edges[e] > 0 {
					next := candidate{head: to}
					if mayAdjoin(w.Edges[e]) {
						next.count = w.counts.Edges[e]
					}
					waiting = append(waiting, next)
					heap.Fix(&waiting, len(waiting)-1)
				}
			}
		}
	}
	// Landing pads and inconsistent counts leave chains that ran, though no edge that ran leads there.
	for b := range c {
		if head := c.head(b); !placed[head] && (b == 0 || w.heat[b] > 0) {
			place(head)
		}
		for len(waiting) > 0 {
			if head := waiting.take(); !placed[head] {
				place(head)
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

// candidates is a heap with the highest count on top, and of those the lowest block.
type candidates []candidate

func (h candidates) Len() int      { return len(h) }
func (h candidates) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h candidates) Less(i, j int) bool {
	return h[i].count > h[j].count || h[i].count == h[j].count && h[i].head < h[j].head
}
func (h *candidates) Push(x any) { *h = append(*h, x.(candidate)) }

// Pop returns nothing, which spares an allocation: take has read the top already.
func (h *candidates) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

func (h *candidates) take() int {
	head := (*h)[0].head
	heap.Pop(h)
	return head
}
