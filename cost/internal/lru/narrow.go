package lru

import (
	"math"
	"math/bits"
)

// A narrow table keeps a time for each way, and each item knows its way.
// So a hit is one load and one store, and only a miss searches a set.
type narrow struct {
	wayOf    []int32  // by item; if it is not in the table, the complement of its set's first way
	resident []uint32 // by way
	// By way. A time ends in the low bits of its way, so that the least of a set tells its way too.
	lastUse []uint64
	now     uint64
	stride  int // from set to set: a power of two, with ways to spare that are never the oldest
}

const narrowWays, searchedAtOnce = 16, 4

func newNarrow(setOf []uint32, sets, ways int) *narrow {
	stride := max(searchedAtOnce, 1<<bits.Len(uint(ways-1)))
	t := &narrow{wayOf: make([]int32, len(setOf)), resident: make([]uint32, sets*stride), lastUse: make([]uint64, sets*stride), stride: stride}
	for item, set := range setOf {
		t.wayOf[item] = ^(int32(set) * int32(stride))
	}
	for way := range t.lastUse {
		if t.lastUse[way] = uint64(way % narrowWays); way%stride >= ways {
			t.lastUse[way] = math.MaxUint64
		}
	}
	return t
}

func (t *narrow) use(accesses, misses []Access, evicted []uint32) (missed int) {
	for ; ; accesses = accesses[1:] {
		if accesses = t.useHits(accesses); len(accesses) == 0 {
			return missed
		}
		a := accesses[0]
		way := t.oldest(^int(t.wayOf[a.Item()]))
		leaver := t.resident[way]
		t.wayOf[leaver], t.wayOf[a.Item()], t.resident[way] = t.wayOf[a.Item()], int32(way), a.Item()
		misses[missed], evicted[missed] = a, leaver
		missed++
		t.now += narrowWays
		t.lastUse[way] = t.now + uint64(way)%narrowWays
	}
}

// useHits returns the accesses from the first miss on.
func (t *narrow) useHits(accesses []Access) []Access {
	wayOf, lastUse, now := t.wayOf, t.lastUse, t.now
	for i, a := range accesses {
		way := int(wayOf[a.Item()])
		if way < 0 {
			t.now = now
			return accesses[i:]
		}
		now += narrowWays
		lastUse[way] = now + uint64(way)%narrowWays
	}
	t.now = now
	return nil
}

// oldest returns a way of the set that starts there.
// If it were inlined, the compiler would branch for each min, since the result leads to a load.
//
//go:noinline
func (t *narrow) oldest(set int) (way int) {
	times := t.lastUse[set : set+t.stride]
	least := min(min(times[3], times[2]), min(times[1], times[0]))
	for i := searchedAtOnce; i < len(times)-3; i += searchedAtOnce {
		least = min(least, min(min(times[i+3], times[i+2]), min(times[i+1], times[i])))
	}
	return set&^(narrowWays-1) + int(least%narrowWays)
}
