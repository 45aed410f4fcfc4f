package lru

// A Table is one set-associative structure.
type Table struct {
	// These are of the last batch.
	Misses  []Access
	Evicted []uint32 // by miss: the item whose place it took, or 0

	narrow *narrow // if nil, it is wide
	wide   *wide
}

// NewTable takes each item's index. Its set is that modulo the sets.
func NewTable(indexes []uint64, sets, ways int) *Table {
	setOf := make([]uint32, len(indexes))
	for item, index := range indexes {
		setOf[item] = uint32(index % uint64(sets))
	}
	if ways <= narrowWays {
		return &Table{narrow: newNarrow(setOf, sets, ways)}
	}
	return &Table{wide: newWide(setOf, sets, ways)}
}

// Feed takes the next batch, and returns its misses.
func (t *Table) Feed(accesses []Access) []Access {
	misses, evicted := Room(t.Misses, len(accesses)), Room(t.Evicted, len(accesses))
	var missed int
	if t.narrow != nil {
		missed = t.narrow.use(accesses, misses, evicted)
	} else {
		missed = t.wide.use(accesses, misses, evicted)
	}
	t.Misses, t.Evicted = misses[:missed], evicted[:missed]
	return t.Misses
}
