package lru

import (
	"cmp"
	"slices"
)

// A Bank is tables that all see the same accesses.
type Bank struct {
	indexes []uint64
	sieves  []*sieve // the fewest sets first
}

// NewBank takes each item's index. Its set in a table is that modulo the sets.
func NewBank(indexes []uint64) *Bank { return &Bank{indexes: indexes} }

// Table returns the bank's table of a shape. All must be asked for before the first batch.
func (b *Bank) Table(sets, ways int) *Table {
	i, found := slices.BinarySearchFunc(b.sieves, sets, func(s *sieve, sets int) int { return cmp.Compare(s.sets, sets) })
	if !found {
		b.sieves = slices.Insert(b.sieves, i, newSieve(b.indexes, sets))
	}
	s := b.sieves[i]
	if known := slices.IndexFunc(s.tables, func(t *Table) bool { return t.ways == ways }); known >= 0 {
		return s.tables[known]
	}
	s.tables = append(s.tables, newTable(s.setOf, len(s.newest), ways))
	return s.tables[len(s.tables)-1]
}

// Feed gives every table the next batch.
func (b *Bank) Feed(accesses []Access) {
	for i, s := range b.sieves {
		fewest := accesses
		for _, coarser := range b.sieves[:i] {
			if s.sets%coarser.sets == 0 {
				fewest = coarser.left
			}
		}
		s.feed(fewest)
		for _, t := range s.tables {
			t.feed(s.left)
		}
	}
}

// A sieve drops each access to the newest item of a set.
type sieve struct {
	sets   int
	setOf  []uint32 // by item; only sets that have items are numbered
	newest []uint32 // by set
	left   []Access
	tables []*Table
}

func newSieve(indexes []uint64, sets int) *sieve {
	s, numbers := &sieve{sets: sets, setOf: make([]uint32, len(indexes))}, map[uint64]uint32{}
	for item, index := range indexes {
		number, known := numbers[index%uint64(sets)]
		if !known {
			number = uint32(len(numbers))
			numbers[index%uint64(sets)] = number
		}
		s.setOf[item] = number
	}
	s.newest = make([]uint32, len(numbers))
	return s
}

func (s *sieve) feed(accesses []Access) {
	s.left = Room(s.left, len(accesses))
	setOf, newest, out, n := s.setOf, s.newest, s.left, 0
	for _, a := range accesses {
		item := &newest[setOf[a.Item()]]
		out[n] = a
		n += Count(*item != a.Item())
		*item = a.Item()
	}
	s.left = out[:n]
}
