package dup

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/window"
)

// A Cache is a structure that holds code, with what it costs to fill.
type Cache struct {
	Bytes int
	// PerByte is the price of bringing in one byte, in taken transfers.
	PerByte float64
}

// An edge's set of windows has a sample of each cache's, one after the other. A copy costs
// its bytes in each window where its original runs too, and nothing where it runs alone.
const sampledWindows, windowWords = 512, sampledWindows / 64

// A pressure is the windows of one cache.
type pressure struct {
	byEdge map[[2]int]window.Set // by function and edge
	price  float64               // of a byte in one sampled window
}

func newPressure(program *cfg.Program, t *cfg.Timeline, c Cache) *pressure {
	sample := window.Cut(program, t, c.Bytes, sampledWindows)
	p := &pressure{byEdge: map[[2]int]window.Set{}, price: c.PerByte * sample.Weight}
	for w, steps := range sample.Steps {
		for _, step := range steps {
			if s := &t.Steps[step]; s.End == cfg.EndEdge {
				key := [2]int{s.Func, s.Edge}
				if p.byEdge[key] == nil {
					p.byEdge[key] = sample.NewSet()
				}
				p.byEdge[key].Put(w)
			}
		}
	}
	return p
}

func windowsOf(caches []*pressure, f, e int) window.Set {
	all := make(window.Set, len(caches)*windowWords)
	for i, c := range caches {
		copy(all[i*windowWords:], c.byEdge[[2]int{f, e}])
	}
	return all
}

// A missMeter prices the copies along a path.
type missMeter struct {
	price float64

	caches           []*pressure
	fn               *function
	copied, original window.Set // those in which the path's last block runs, as a copy and as itself
}

// A block with more than maxWaysIn is taken to run all the time.
const maxWaysIn = 16

func (m *missMeter) start(caches []*pressure, fn *function, entry int) {
	m.price, m.caches, m.fn = 0, caches, fn
	m.copied = append(m.copied[:0], fn.edges[entry].windows...)
	m.original = append(m.original[:0], m.copied...)
	clear(m.original)
}

// add extends the path along an edge to a block.
func (m *missMeter) add(e, b int) {
	if m.caches == nil {
		return
	}
	along, in := m.fn.edges[e].windows, m.fn.blocks[b].in
	m.copied.Keep(along)
	m.original.Keep(along)
	if b == 0 || len(in) > maxWaysIn {
		copy(m.original, m.copied)
		in = nil
	}
	for _, other := range in {
		if other := int(other); other != e && m.fn.Edge(other).To == b && m.fn.edges[other].count > 0 {
			m.original.Add(m.fn.edges[other].windows)
		}
	}
	for i, c := range m.caches {
		shared := m.copied[i*windowWords:][:windowWords].Shared(m.original[i*windowWords:])
		m.price += float64(c.price * float64(shared*m.fn.original(b).Size))
	}
}
