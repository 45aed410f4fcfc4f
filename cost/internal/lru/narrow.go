package lru

import "math"

// A narrow table keeps a time for each way, and each item knows its way.
// So a hit is one load and one store, and only a miss searches a set.
type narrow struct {
	wayOf    []int32  // by item; if it is not in the table, the complement of its set's first way
	resident []uint32 // by way
	lastUse  []uint64 // by way; a multiple of narrowWays, which leaves room to tell the oldest's way
	now      uint64
	stride   int // from set to set: one search or two, with ways to spare that are never the oldest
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
		if way%stride >= ways {
			t.lastUse[way] = math.MaxUint64 - narrowWays
		}
	}
	return t
}

func (t *narrow) use(accesses, misses []Access, evicted []uint32) (missed int) {
	for i := t.skipHits(accesses, 0); i < len(accesses); i = t.skipHits(accesses, i+1) {
		misses[missed], evicted[missed] = accesses[i], t.admit(accesses[i].Item())
		missed++
	}
	return missed
}

// skipHits uses the ways of the accesses from the ith on, and returns the index of the first miss.
func (t *narrow) skipHits(accesses []Access, i int) int {
	wayOf, lastUse, now := t.wayOf, t.lastUse, t.now
	for ; uint(i) < uint(len(accesses)); i++ {
		way := uint(wayOf[accesses[i].Item()])
		if way >= uint(len(lastUse)) {
			break
		}
		now += narrowWays
		lastUse[way] = now
	}
	t.now = now
	return i
}

// admit gives an item the oldest way of its set, and returns the item that had it.
func (t *narrow) admit(item uint32) (leaver uint32) {
	absent := t.wayOf[item]
	way := ^absent + oldest(t.lastUse[^absent:][:t.stride])
	t.now += narrowWays
	leaver, t.resident[way], t.lastUse[way] = t.resident[way], item, t.now
	t.wayOf[leaver], t.wayOf[item] = absent, way
	return leaver
}

// If oldest were inlined, the compiler would branch for each min, since the result leads to a load.
//
//go:noinline
func oldest(set []uint64) int32 {
	found := least((*[searchedAtOnce]uint64)(set))
	if len(set) > searchedAtOnce {
		found = min(found, searchedAtOnce+least((*[searchedAtOnce]uint64)(set[searchedAtOnce:])))
	}
	return int32(found % narrowWays)
}

// least returns the earliest time, plus its index.
func least(t *[searchedAtOnce]uint64) uint64 {
	return min(min(min(t[0], t[1]+1), min(t[2]+2, t[3]+3)), min(min(t[4]+4, t[5]+5), min(t[6]+6, t[7]+7)))
}
