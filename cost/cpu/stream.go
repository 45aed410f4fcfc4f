package cpu

import "github.com/tracesched/tracesched/cost/internal/lru"

// A stream is accesses to units of code. Streams make a tree, in which processors
// share a path for as long as their structures are alike:
//
//	windows ─┬─ missing in an op cache ─── in lines ─── missing in an L1 ─┬─ missing in an L2
//	         └─ in pages ─── missing in an iTLB                           └─ missing in another L2
type stream struct {
	accesses []lru.Access // of the batch
	produce  func(steps []uint32) []lru.Access

	code    *code
	indexes []uint64 // by item
	bytes   int      // of an item
	counter counter  // nil until it is asked for

	children []*stream
	larger   map[int]*stream
	misses   map[Table]*stream
	firsts   *stream
}

func (c *code) newStream(indexes []uint64, bytes int, produce func(steps []uint32) []lru.Access) *stream {
	return &stream{code: c, indexes: indexes, bytes: bytes, produce: produce, larger: map[int]*stream{}, misses: map[Table]*stream{}}
}

// derive returns a stream that is made of each batch of this one.
func (s *stream) derive(indexes []uint64, bytes int, from func([]lru.Access) []lru.Access) *stream {
	child := s.code.newStream(indexes, bytes, func([]uint32) []lru.Access { return from(s.accesses) })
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
		return s.derive(groups.Indexes, bytes, groups.Fetch)
	})
}

// missing returns the accesses that miss in a table: all, if it is absent.
func (s *stream) missing(t Table) *stream {
	if t.isAbsent() {
		return s
	}
	return shared(s.misses, t, func() *stream { return s.derive(s.indexes, s.bytes, t.of(s.indexes).Feed) })
}

// first returns the first access to each unit.
func (s *stream) first() *stream {
	if s.firsts == nil {
		isSeen := make([]bool, len(s.indexes))
		s.firsts = s.derive(s.indexes, s.bytes, func(accesses []lru.Access) (firsts []lru.Access) {
			for _, a := range accesses {
				if !isSeen[a.Item()] {
					isSeen[a.Item()], firsts = true, append(firsts, a)
				}
			}
			return firsts
		})
	}
	return s.firsts
}

// counted returns a counter of the accesses, which grows as the run goes on.
func (s *stream) counted() counter {
	if s.counter == nil {
		s.counter = s.code.newCounter()
	}
	return s.counter
}

func (s *stream) feed(steps []uint32) {
	if s.accesses = s.produce(steps); s.counter != nil {
		s.counter.count(steps, s.accesses)
	}
	for _, child := range s.children {
		child.feed(steps)
	}
}
