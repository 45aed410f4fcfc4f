package cpu

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/cost/internal/lru"
)

// A tagged predictor is a small TAGE (Seznec and Michaud, 2006). Each table is
// indexed by the branch and by the last so many taken branches, and the longest
// history with a matching tag predicts. A wrong prediction claims an entry with
// a longer history. So a branch that alternates is wrong in the plain counters
// every time, and soon right in the first table.
type tagged struct {
	branches *branches
	btb      *lru.Table
	prober   *prober

	counters  []plain  // the last is unknown
	counterOf []uint32 // by branch: its own while the BTB holds it, and else that last one
	entries   []entry  // table after table
	size      uint32   // of a table
	wrong     []lru.Access
}

func newTagged(p Predictor, b *branches, btb *lru.Table) *tagged {
	t := &tagged{
		branches: b, btb: btb, prober: b.prober(p.Histories), size: uint32(max(p.Tagged, 1)),
		counters:  append(slices.Repeat([]plain{plainTaken}, p.Counters), unknown),
		counterOf: slices.Repeat([]uint32{uint32(p.Counters)}, len(b.addresses)),
	}
	t.entries = make([]entry, int(t.size)*t.prober.width())
	return t
}

// An entry has a tag in its upper half, and a belief in its lower.
type entry uint32

func newEntry(p probe, b belief) entry { return entry(p.tag())<<16 | entry(b) }

// or returns the entry's belief if it has the probe's tag, and else the other.
func (e entry) or(other belief, p probe) belief {
	if own := belief(e ^ entry(p)<<16); own < noBelief {
		return own
	}
	return other
}

// mispredicted goes from one miss of the BTB to the next, since only a branch that it holds is predicted.
func (t *tagged) mispredicted([]uint32) []lru.Access {
	t.wrong = t.wrong[:0]
	next, none := 0, uint32(len(t.counters)-1)
	for i, miss := range t.btb.Misses {
		next = t.predict(next, lru.NewAccess(0, miss.At()+1))
		t.counterOf[t.btb.Evicted[i]], t.counterOf[miss.Item()] = none, newProbe(0, t.branches.addresses[miss.Item()]).index(none)
	}
	t.predict(next, math.MaxUint64)
	return t.wrong
}

// predict takes the conditional branches from the ith on that are before until, and returns the index of the next.
func (t *tagged) predict(i int, until lru.Access) int {
	conditional, width := t.branches.conditional, t.prober.width()
	for ; i < len(conditional) && conditional[i] < until; i++ {
		if width == usualTables {
			if i = t.skipSettled(i, until); i == len(conditional) || conditional[i] >= until {
				break
			}
		}
		if !t.direction(outcome(conditional[i].Item()), t.prober.probes[i*width:][:t.prober.tables]) {
			t.wrong = append(t.wrong, conditional[i])
		}
	}
	return i
}

// skipSettled passes over the branches that are predicted right and teach nothing, as most are.
func (t *tagged) skipSettled(i int, until lru.Access) int {
	conditional, size := t.branches.conditional, t.size
	for ; uint(i) < uint(len(conditional)) && conditional[i] < until; i++ {
		o, probes := outcome(conditional[i].Item()), (*[usualTables]probe)(t.prober.probes[i*usualTables:i*usualTables+usualTables])
		b := t.entries[probes[0].index(size)].or(noBelief, probes[0])
		b = t.entries[size+probes[1].index(size)].or(b, probes[1])
		b = t.entries[2*size+probes[2].index(size)].or(b, probes[2])
		if settled[t.counters[t.counterOf[o.branch()]]%8][o%2]&(1<<(b%32)) == 0 {
			break
		}
	}
	return i
}

// direction reports whether a conditional branch is predicted right, and learns from it.
func (t *tagged) direction(o outcome, probes []probe) (isRight bool) {
	slot := func(table int) *entry { return &t.entries[uint32(table)*t.size+probes[table].index(t.size)] }
	longest, b := -1, noBelief
	for table, p := range probes {
		if own := slot(table).or(noBelief, p); own != noBelief {
			longest, b = table, own
		}
	}
	if isRight = learn(&b, &t.counters[t.counterOf[o.branch()]], o.isTaken()); longest >= 0 {
		*slot(longest) = newEntry(probes[longest], b)
	}
	for table := longest + 1; !isRight && table < len(probes); table++ {
		if e := slot(table); belief(*e)&useful != 0 { // it gets one more chance
			*e &^= entry(useful)
		} else {
			*e = newEntry(probes[table], newBelief(o.isTaken()))
			break
		}
	}
	return isRight
}
