package cpu

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// code is the side of a simulation that fetches: op caches, caches and TLBs.
type code struct {
	image *cost.Image
	steps []cfg.Step
	spans []cost.Span // by step

	// Each of these is by its size in bytes.
	units  map[int]*stream
	pages  map[int]*stream
	blocks map[int][]blocks // by step

	roots []*stream
}

func newCode(im *cost.Image, steps []cfg.Step) *code {
	c := &code{image: im, steps: steps, spans: make([]cost.Span, len(steps)), units: map[int]*stream{}, pages: map[int]*stream{}, blocks: map[int][]blocks{}}
	for i, step := range steps {
		c.spans[i] = im.Span(step)
	}
	return c
}

// in returns all that is fetched, in units of a size.
func (c *code) in(bytes int) *stream {
	return shared(c.units, bytes, func() *stream {
		units := lru.NewUnits(bytes, len(c.spans), func(step int) (addr, size int) { return c.spans[step].Addr, c.spans[step].Size })
		root := newStream(units.Indexes, bytes, len(c.spans), units.Fetch)
		c.roots = append(c.roots, root)
		return root
	})
}

func (c *code) feed(steps []uint32) {
	for _, root := range c.roots {
		root.feed(steps)
	}
}

// blocks are the fetch blocks of a step. One ends at a boundary, or at a taken branch.
type blocks struct {
	atStart [2]uint8 // by whether a taken branch has led to the step
	within  uint16
}

func (c *code) blocksOf(bytes int) []blocks {
	return shared(c.blocks, bytes, func() []blocks {
		all := make([]blocks, len(c.spans))
		for step, span := range c.spans {
			if span.Size > 0 {
				all[step].atStart = [2]uint8{uint8(lru.Count(span.Addr%bytes == 0)), 1}
				all[step].within = uint16(min(1<<16-1, (span.Addr+span.Size-1)/bytes-span.Addr/bytes))
			}
		}
		return all
	})
}

// A stream is accesses to units of code. Streams make a tree, in which processors
// share a path for as long as their structures are alike:
//
//	windows ─┬─ missing in an op cache ─── in lines ─── missing in an L1 ─┬─ missing in an L2
//	         └─ in pages ─── missing in an iTLB                           └─ missing in another L2
type stream struct {
	accesses []lru.Access // of the batch

	indexes      []uint64 // by item
	bytes, steps int
	produce      func(steps []uint32) []lru.Access
	larger       map[int]*stream
	misses       map[Table]*stream
	children     []*stream

	// These are by step, and nil until they are asked for.
	counts, firsts []int64
	isSeen         []bool // by item
}

func newStream(indexes []uint64, bytes, steps int, produce func([]uint32) []lru.Access) *stream {
	return &stream{
		indexes: indexes, bytes: bytes, steps: steps, produce: produce,
		larger: map[int]*stream{}, misses: map[Table]*stream{},
	}
}

func (s *stream) child(indexes []uint64, bytes int, produce func([]uint32) []lru.Access) *stream {
	child := newStream(indexes, bytes, s.steps, produce)
	s.children = append(s.children, child)
	return child
}

// in returns the same accesses in units of a size that is no smaller.
func (s *stream) in(bytes int) *stream {
	if bytes == s.bytes {
		return s
	}
	return shared(s.larger, bytes, func() *stream {
		groups := lru.NewGroups(s.indexes, bytes/s.bytes)
		return s.child(groups.Indexes, bytes, func([]uint32) []lru.Access { return groups.Fetch(s.accesses) })
	})
}

// missing returns the accesses that miss in a table: all, if it is absent.
func (s *stream) missing(t Table) *stream {
	if t.isAbsent() {
		return s
	}
	return shared(s.misses, t, func() *stream {
		table := t.of(s.indexes)
		return s.child(s.indexes, s.bytes, func([]uint32) []lru.Access {
			table.Feed(s.accesses)
			return table.Misses
		})
	})
}

// counted returns each step's accesses, which grow as the run goes on.
func (s *stream) counted() []int64 {
	if s.counts == nil {
		s.counts = make([]int64, s.steps)
	}
	return s.counts
}

// countedOnce is like counted, for only the first access to each unit.
func (s *stream) countedOnce() []int64 {
	if s.firsts == nil {
		s.firsts, s.isSeen = make([]int64, s.steps), make([]bool, len(s.indexes))
	}
	return s.firsts
}

func (s *stream) feed(steps []uint32) {
	s.accesses = s.produce(steps)
	if counts := s.counts; counts != nil {
		for _, a := range s.accesses {
			counts[steps[a.At()]]++
		}
	}
	if isSeen := s.isSeen; isSeen != nil {
		for _, a := range s.accesses {
			if !isSeen[a.Item()] {
				isSeen[a.Item()] = true
				s.firsts[steps[a.At()]]++
			}
		}
	}
	for _, child := range s.children {
		child.feed(steps)
	}
}
