package lru

import (
	"math"
	"math/bits"
)

// A narrow table keeps a time for each way, and each item knows its way.
// So a hit is one load and one store, and only a miss searches a set.
type narrow struct {
	wayOf    []int32 // by item; if it is not in the table, the complement of its set's first way
	resident []uint32
	// A time ends in the low bits of its way, so that the least of a set tells its way too.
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
	wayOf, lastUse, now := t.wayOf, t.lastUse, t.now
	for _, a := range accesses {
		way := int(wayOf[a.Item()])
		if way < 0 {
			set := ^way
			way = set&^(narrowWays-1) + int(least(lastUse[set:set+t.stride])%narrowWays)
			leaver := t.resident[way]
			wayOf[leaver], wayOf[a.Item()], t.resident[way] = int32(^set), int32(way), a.Item()
			misses[missed], evicted[missed] = a, leaver
			missed++
		}
		now += narrowWays
		lastUse[way] = now + uint64(way)%narrowWays
	}
	t.now = now
	return missed
}

// least is kept apart, since the compiler would branch for each min whose result leads to a load.
//
//go:noinline
func least(times []uint64) uint64 {
	least := uint64(math.MaxUint64)
	for ; len(times) >= searchedAtOnce; times = times[searchedAtOnce:] {
		least = min(least, min(min(times[0], times[1]), min(times[2], times[3])))
	}
	return least
}
