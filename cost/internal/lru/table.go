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
	// Only sets that have items get a number, so a vast table keeps no more memory than the code needs.
	setOf, numbers, used := make([]uint32, len(indexes)), make([]uint32, sets), 0
	for item, index := range indexes {
		number := &numbers[index%uint64(sets)] // from 1
		if *number == 0 {
			used++
			*number = uint32(used)
		}
		setOf[item] = *number - 1
	}
	if ways <= narrowWays {
		return &Table{narrow: newNarrow(setOf, used, ways)}
	}
	return &Table{wide: newWide(setOf, used, ways)}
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
