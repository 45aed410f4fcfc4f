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

	counterOf []int32 // by branch: its plain counter while the BTB holds it, or else unknown
	counters  []int8
	entries   []entry // table after table
	size      uint32  // of a table

	lastTargets []uint64 // by branch
	indirect    []target
}

const unknown = -1

type entry struct {
	tag      uint16
	counter  int8 // taken if not negative
	isUseful bool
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
		counterOf: slices.Repeat([]int32{unknown}, len(b.addresses)), counters: make([]int8, p.Counters),
		entries: make([]entry, p.Tagged*len(p.Histories)), size: uint32(p.Tagged),
		lastTargets: make([]uint64, len(b.addresses)), indirect: make([]target, p.Indirect),
	}
}

// A probe is where a branch looks in a table of any size, and for which tag.
type probe uint64

func newProbe(history, address uint64) probe { return probe(mix(history^address)>>24 | 1) }

func (p probe) tag() uint16              { return uint16(p) }
func (p probe) index(size uint32) uint32 { return uint32(p>>16) & (size - 1) }

// A prober hashes a batch's conditional branches, for all predictors with its histories.
type prober struct {
	lengths [maxTables]int
	tables  int
	probes  []probe // by branch and table
}

func (p *prober) feed(b *branches) {
	p.probes = lru.Room(p.probes, len(b.conditional)*p.tables)
	probes, n := p.probes, 0
	for _, a := range b.conditional {
		address := b.addresses[outcome(a.Item()).branch()]
		for _, length := range p.lengths[:p.tables] {
			probes[n] = newProbe(b.history(a.At(), length), address)
			n++
		}
	}
}

// directions goes from one miss of the BTB to the next, since only a branch that it holds is predicted.
func (t *tagged) directions(wrong []lru.Access, _ []uint32) []lru.Access {
	conditional, tables, missed := t.branches.conditional, t.prober.tables, 0
	for i := 0; ; {
		until := math.MaxInt
		if missed < len(t.btb.Misses) {
			until = t.btb.Misses[missed].At()
		}
		if i = t.skipSettled(i, until); i < len(conditional) && conditional[i].At() <= until {
			if !t.direction(outcome(conditional[i].Item()), t.prober.probes[i*tables:][:tables]) {
				wrong = append(wrong, conditional[i])
			}
			i++
		} else if missed < len(t.btb.Misses) {
			branch := t.btb.Misses[missed].Item()
			t.counterOf[t.btb.Evicted[missed]] = unknown
			t.counterOf[branch] = int32(newProbe(0, t.branches.addresses[branch]).index(uint32(len(t.counters))))
			missed++
		} else {
			return wrong
		}
	}
}

// The counters run from these down to their complements.
const surePlain, sureTagged = 1, 3

// skipSettled passes over the branches up to a position that teach nothing, as most do:
// they are unknown, or their counter is sure and right. It returns the index of the next.
func (t *tagged) skipSettled(i, until int) int {
	conditional, tables := t.branches.conditional, t.prober.tables
	for ; i < len(conditional) && conditional[i].At() <= until; i++ {
		o := outcome(conditional[i].Item())
		counter := t.counterOf[o.branch()]
		if counter == unknown {
			continue
		}
		flip := int8(o&1) - 1 // makes the counters of a branch that is not taken look as if it were
		plain := t.counters[counter] ^ flip
		unsettled := int(plain ^ surePlain)
		for table, p := range t.prober.probes[i*tables:][:tables] {
			e := t.entries[uint32(table)*t.size+p.index(t.size)]
			own := int(e.counter^flip^sureTagged) | lru.Count(plain < 0)&^lru.Count(e.isUseful)
			if e.tag == p.tag() {
				unsettled = own
			}
		}
		if unsettled != 0 {
			break
		}
	}
	return i
}

func train(counter *int8, taken bool, most int8) {
	*counter = max(-most-1, min(*counter+int8(2*lru.Count(taken)-1), most))
}

// direction reports whether a conditional branch is predicted right, and learns from it.
func (t *tagged) direction(o outcome, probes []probe) bool {
	slot := func(table int) *entry { return &t.entries[uint32(table)*t.size+probes[table].index(t.size)] }
	longest := -1
	for table, p := range probes {
		if slot(table).tag == p.tag() {
			longest = table
		}
	}
	plain, taken := &t.counters[t.counterOf[o.branch()]], o.isTaken()
	isRight := *plain >= 0 == taken
	if longest < 0 {
		train(plain, taken, surePlain)
	} else {
		e, plainIsRight := slot(longest), isRight
		if isRight = e.counter >= 0 == taken; isRight != plainIsRight {
			e.isUseful = isRight
		}
		train(&e.counter, taken, sureTagged)
	}
	for table := longest + 1; !isRight && table < len(probes); table++ {
		if e := slot(table); e.isUseful { // it gets one more chance
			e.isUseful = false
		} else {
			*e = entry{tag: probes[table].tag(), counter: int8(lru.Count(taken) - 1)}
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
