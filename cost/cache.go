package cost

import "slices"

// A Cache simulates an instruction cache by cachegrind's rules: true LRU, the
// set is the line number modulo the sets, and an instruction is one access and
// at most one miss, even across two lines.
type Cache struct {
	Accesses, Misses int64

	geometry Geometry
	sets     [][]uint64 // line numbers, the most recently used first
}

// NewCache returns an empty cache.
func NewCache(g Geometry) (*Cache, error) {
	if err := g.Check(); err != nil {
		return nil, err
	}
	return &Cache{geometry: g, sets: make([][]uint64, g.Sets())}, nil
}

// Fetch reads one instruction of size bytes, and reports whether it missed.
func (c *Cache) Fetch(addr uint64, size int) (missed bool) {
	lineSize := uint64(c.geometry.Line)
	first := addr / lineSize
	last := first + (addr%lineSize+uint64(max(size, 1)-1))/lineSize // addr+size could wrap
	for line := first; line <= last; line++ {
		missed = c.touch(line) || missed
	}
	c.Accesses++
	if missed {
		c.Misses++
	}
	return missed
}

func (c *Cache) touch(line uint64) (missed bool) {
	set := &c.sets[line%uint64(len(c.sets))]
	way := slices.Index(*set, line)
	if missed = way < 0; missed {
		if len(*set) < c.geometry.Ways {
			*set = append(*set, line)
		}
		way = len(*set) - 1
	}
	copy((*set)[1:way+1], *set)
	(*set)[0] = line
	return missed
}
