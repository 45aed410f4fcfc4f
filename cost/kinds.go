package cost

import (
	"slices"

	"github.com/tracesched/tracesched/cost/internal/lru"
)

// The metrics of [Geometry.KindsModel], as indexes.
const (
	firstTouch = iota
	capacity
	conflict
	belady
)

// KindsModel returns the model that says why this cache misses. A miss is the
// first touch of its line; or else one of capacity, if a fully associative LRU
// cache of the same size misses too; or else one of conflict. Belady's count is
// that of the best possible replacement in the same sets.
func (g Geometry) KindsModel() Model {
	return Model{
		Name: "kinds of miss in " + g.String(),
		Metrics: []Metric{
			firstTouch: {Name: "first_touch_misses", Doc: "Misses at the first touch of a line"},
			capacity:   {Name: "capacity_misses", Doc: "Misses that a fully associative cache has too"},
			conflict:   {Name: "conflict_misses", Doc: "Misses that a fully associative cache avoids"},
			belady:     {Name: "belady_misses", Doc: "Misses under the best possible replacement"},
		},
		New: func(run *Run) (Simulator, error) {
			r, err := NewReplay(run.Image, run.Steps, g)
			if err != nil {
				return Simulator{}, err
			}
			k := &kinds{
				Replay: r, sets: uint64(g.Sets()), ways: uint64(g.Ways), counts: run.Counts, full: lru.NewTable(r.lines.Indexes, 1, g.Size/g.Line),
				lastAccess: make([]uint64, len(r.lines.Indexes)), busyUntil: make([]uint64, g.Size/g.Line),
			}
			return Simulator{Feed: k.feed}, nil
		},
	}
}

type kinds struct {
	*Replay
	sets, ways uint64
	counts     [][]int64
	full       *lru.Table // the fully associative cache
	now        uint64
	lastAccess []uint64 // by line; 0 before its first
	// By set: the time of its last access, and then when each of its other ways was last needed, the earliest first.
	busyUntil []uint64
}

func (k *kinds) feed(steps []uint32) {
	for batch := range slices.Chunk(steps, k.batchSteps) {
		accesses := k.lines.Fetch(batch)
		misses, fullMisses := k.cache.Table.Feed(accesses), k.full.Feed(accesses)
		var lastMiss, lastBestMiss lru.Access
		for _, a := range accesses {
			step, kind := batch[a.At()], conflict
			if len(fullMisses) > 0 && fullMisses[0] == a {
				kind, fullMisses = capacity, fullMisses[1:]
			}
			if k.lastAccess[a.Item()] == 0 {
				kind = firstTouch
			}
			if len(misses) > 0 && misses[0] == a {
				if !k.isSameMiss(step, lastMiss, a) {
					k.counts[kind][step]++
				}
				lastMiss, misses = a, misses[1:]
			}
			if !k.useBest(a.Item()) {
				if !k.isSameMiss(step, lastBestMiss, a) {
					k.counts[belady][step]++
				}
				lastBestMiss = a
			}
		}
	}
}

// useBest reports whether the best replacement has a line. It needs no look ahead:
// a hit is a way kept for the line since its last use, and taking reuses as they
// end, each in the way that fell free last before it began, keeps the most.
//
// With two ways and A B C A B, one way serves the access in hand. The other keeps
// A through B and C, and so cannot also keep B through C and A: one hit.
func (k *kinds) useBest(line uint32) (isHit bool) {
	k.now++
	set, since := k.busyUntil[k.lines.Indexes[line]%k.sets*k.ways:][:k.ways], k.lastAccess[line]
	previous, ways := set[0], set[1:]
	set[0], k.lastAccess[line] = k.now, k.now
	if since == previous || since == 0 {
		return since != 0
	}
	for way := len(ways) - 1; way >= 0; way-- {
		if ways[way] <= since {
			copy(ways[way:], ways[way+1:])
			ways[len(ways)-1] = previous
			return true
		}
	}
	return false
}
