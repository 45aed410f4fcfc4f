package lru

import "math"

// A narrow table keeps a time for each way, and each item knows its way.
// So a hit is one load and one store, and only a miss searches a set.
type narrow struct {
	wayOf    []int32  // by item; if it is not in the table, the complement of its set's first way
	resident []uint32 // by way
	// By way. A time ends in the low bits of its way, so that the least of a set tells its way too.
	lastUse []uint64
	now     uint64
	stride  int // from set to set: one search or two, with ways to spare that are never the oldest
}

const narrowWays, searchedAtOnce = 16, 8

func newNarrow(setOf []uint32, sets, ways int) *narrow {
	stride := searchedAtOnce
	if ways > stride {
		stride = narrowWays
	}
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
	for i := 0; ; i++ {
		var way int
		if i, way = t.untilMiss(accesses, i); uint(i) >= uint(len(accesses)) {
			return missed
		}
		a, leaver := accesses[i], t.resident[way]
		t.wayOf[leaver], t.wayOf[a.Item()], t.resident[way] = t.wayOf[a.Item()], int32(way), a.Item()
		misses[missed], evicted[missed] = a, leaver
		missed++
	}
}

// untilMiss uses the ways of the accesses from the ith on. It stops at a miss, once it has used the set's oldest way for it.
// If it were inlined, the compiler would branch for each min, since the result leads to a load.
//
//go:noinline
func (t *narrow) untilMiss(accesses []Access, i int) (miss, way int) {
	wayOf, lastUse, now := t.wayOf, t.lastUse, t.now
	for ; uint(i) < uint(len(accesses)); i++ {
		now += narrowWays
		if way = int(wayOf[accesses[i].Item()]); way >= 0 {
			lastUse[way] = now + uint64(way)%narrowWays
			continue
		}
		set := ^way
		oldest := least((*[searchedAtOnce]uint64)(lastUse[set:]))
		if t.stride > searchedAtOnce {
			oldest = min(oldest, least((*[searchedAtOnce]uint64)(lastUse[set+searchedAtOnce:])))
		}
		way = set&^(narrowWays-1) + int(oldest%narrowWays)
		lastUse[way] = now + oldest%narrowWays
		break
	}
	t.now = now
	return i, way
}

func least(t *[searchedAtOnce]uint64) uint64 {
	return min(min(min(t[0], t[1]), min(t[2], t[3])), min(min(t[4], t[5]), min(t[6], t[7])))
}
