package lru

// A Cache is a table that takes steps. It gives what [Table.Feed] would for [Units.Fetch], but
// passes over a step whose units are all there with two loads and two stores, and lists no access for it.
type Cache struct {
	Table *Table // feed this instead, if the accesses are listed anyway: a batch can be fetched only once

	units  *Units
	ends   []span // by step; see NewCache
	misses []Access
}

// NewCache returns an empty one.
func NewCache(u *Units, sets, ways int) *Cache {
	c := &Cache{units: u, Table: NewTable(u.Indexes, sets, ways)}
	t := c.Table.narrow
	if t == nil {
		return c
	}
	// Two more items stand for the ends of a step that is empty, and of one that has units between them.
	always, never := uint32(len(t.wayOf)), uint32(len(t.wayOf)+1)
	t.wayOf, t.lastUse = append(t.wayOf, int32(len(t.lastUse)), -1), append(t.lastUse, 0)
	c.ends = make([]span, len(u.spans))
	for step, s := range u.spans {
		if s.last < s.first {
			s = span{always, always}
		} else if s.last > s.first+1 {
			s = span{never, never}
		}
		c.ends[step] = s
	}
	return c
}

// Feed takes the next batch, and returns its misses, which are valid until the next call.
func (c *Cache) Feed(steps []uint32) []Access {
	t, misses := c.Table.narrow, c.misses[:0]
	if t == nil {
		return c.Table.Feed(c.units.Fetch(steps))
	}
	for at := c.skipHits(steps, 0); at < len(steps); at = c.skipHits(steps, at+1) {
		s := c.ends[steps[at]]
		if int(s.first) >= len(c.units.Indexes) {
			s = c.units.spans[steps[at]]
		}
		for item := s.first; item <= s.last; item++ {
			if way := t.wayOf[item]; way >= 0 {
				t.now += narrowWays
				t.lastUse[way] = t.now
			} else {
				t.admit(item)
				misses = append(misses, NewAccess(item, at))
			}
		}
	}
	c.misses = misses
	return misses
}

// skipHits returns the position of the first step from at on that may miss.
func (c *Cache) skipHits(steps []uint32, at int) int {
	t := c.Table.narrow
	ends, wayOf, lastUse, now := c.ends, t.wayOf, t.lastUse, t.now
	for ; uint(at) < uint(len(steps)); at++ {
		s := &ends[steps[at]]
		first, last := uint(wayOf[s.first]), uint(wayOf[s.last])
		if first >= uint(len(lastUse)) || last >= uint(len(lastUse)) {
			break
		}
		lastUse[first] = now + narrowWays
		now += 2 * narrowWays
		lastUse[last] = now
	}
	t.now = now
	return at
}
