package cpu

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/cost/internal/lru"
)

// A predictor takes each batch once its branches are listed, and returns those that it gets wrong.
// It is given an empty slice to put them in.
type predictor interface {
	directions(wrong []lru.Access, steps []uint32) []lru.Access // their items are outcomes
	targets(wrong []lru.Access) []lru.Access
	returns() []lru.Access
}

// A tagged predictor is a small TAGE (Seznec and Michaud, 2006). Each table is
// indexed by the branch and by the last so many taken branches, and the longest
// history with a matching tag predicts. A wrong prediction claims an entry with
// a longer history. So a branch that alternates is wrong in the plain counters
// every time, and soon right in the first table.
type tagged struct {
	branches *branches
	btb      *lru.Table
	prober   *prober
	stack    *returnStack

	counterOf []uint32 // by branch: its plain counter while the BTB holds it, or else the one after them all
	counters  []plain
	entries   []entry // table after table
	size      uint32  // of a table

	lastTargets []uint64 // by branch
	indirect    []target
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

type target struct {
	tag     uint16
	address uint64
}

func newTagged(p Predictor, b *branches, btb *lru.Table) *tagged {
	var lengths [maxTables]int
	copy(lengths[:], p.Histories)
	return &tagged{
		branches: b, btb: btb,
		prober:    shared(b.probers, lengths, func() *prober { return &prober{lengths: lengths, tables: len(p.Histories)} }),
		stack:     shared(b.stacks, p.ReturnStack, func() *returnStack { return &returnStack{addresses: make([]uint64, p.ReturnStack)} }),
		counterOf: slices.Repeat([]uint32{uint32(p.Counters)}, len(b.addresses)), counters: append(slices.Repeat([]plain{plainTaken}, p.Counters), unknown),
		entries: make([]entry, max(p.Tagged, 1)*max(len(p.Histories), usualTables)), size: uint32(max(p.Tagged, 1)),
		lastTargets: make([]uint64, len(b.addresses)), indirect: make([]target, p.Indirect),
	}
}

// A probe is where a branch looks in a table of any size, and for which tag.
type probe uint64

func newProbe(history, address uint64) probe { return probe(mix(history^address)>>24 | 1) }

func (p probe) tag() uint16              { return uint16(p) }
func (p probe) index(size uint32) uint32 { return uint32(p>>16) & (size - 1) }

// usualTables is how many the quick loops take. Fewer are filled up with tables that stay empty.
const usualTables = 3

// A prober hashes a batch's conditional branches, for all predictors with its histories.
type prober struct {
	lengths [maxTables]int
	tables  int
	probes  []probe // by branch and table
}

func (p *prober) width() int { return max(p.tables, usualTables) }

func (p *prober) feed(b *branches) {
	p.probes = lru.Room(p.probes, len(b.conditional)*p.width())
	probes, addresses := p.probes, b.addresses
	for _, a := range b.conditional {
		address := addresses[outcome(a.Item()).branch()]
		probes[2], probes[1], probes[0] = newProbe(b.history(a.At(), p.lengths[2]), address), newProbe(b.history(a.At(), p.lengths[1]), address), newProbe(b.history(a.At(), p.lengths[0]), address)
		for table := usualTables; table < p.tables; table++ {
			probes[table] = newProbe(b.history(a.At(), p.lengths[table]), address)
		}
		probes = probes[p.width():]
	}
}

// directions goes from one miss of the BTB to the next, since only a branch that it holds is predicted.
func (t *tagged) directions(wrong []lru.Access, _ []uint32) []lru.Access {
	conditional, width, none := t.branches.conditional, t.prober.width(), uint32(len(t.counters)-1)
	for i, missed := 0, 0; ; missed++ {
		until := lru.Access(math.MaxUint64)
		if missed < len(t.btb.Misses) {
			until = lru.NewAccess(0, t.btb.Misses[missed].At()+1)
		}
		for ; i < len(conditional) && conditional[i] < until; i++ {
			if width == usualTables {
				if i = t.skipSettled(i, until); i == len(conditional) || conditional[i] >= until {
					break
				}
			}
			if !t.direction(outcome(conditional[i].Item()), t.prober.probes[i*width:][:t.prober.tables]) {
				wrong = append(wrong, conditional[i])
			}
		}
		if missed == len(t.btb.Misses) {
			return wrong
		}
		branch := t.btb.Misses[missed].Item()
		t.counterOf[t.btb.Evicted[missed]], t.counterOf[branch] = none, newProbe(0, t.branches.addresses[branch]).index(none)
	}
}

// skipSettled passes over the branches that are predicted right and teach nothing, as most are. It returns the index of the next.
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

// targets looks a branch that has gone to several places up by the first table's history, and then as the last time.
func (t *tagged) targets(wrong []lru.Access) []lru.Access {
	for _, a := range t.branches.indirect {
		last := &t.lastTargets[a.Item()]
		isRight := *last == a.target
		if *last = a.target; len(t.indirect) > 0 {
			p := newProbe(t.branches.history(a.At(), t.prober.lengths[0]), t.branches.addresses[a.Item()])
			slot := &t.indirect[p.index(uint32(len(t.indirect)))]
			if slot.tag == p.tag() {
				isRight = slot.address == a.target
			}
			if !isRight {
				*slot = target{p.tag(), a.target}
			}
		}
		if !isRight {
			wrong = append(wrong, a.Access)
		}
	}
	return wrong
}

func (t *tagged) returns() []lru.Access { return t.stack.wrong }
