package cpu_test

import (
	"math/bits"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/cpu"
)

// A twin is the model said plainly: one processor, one step at a time, with lists and maps.
type twin struct {
	*cpu.Processor
	counts map[string][]int64 // by event and step
	step   int

	fastBTB, btb, opCache, l1, l2, itlb, secondTLB *slowTable

	touched   map[int]bool
	lead      int
	isEntered bool

	path        []uint64 // of each taken branch, with its target
	directions  uint64   // cachegrind's history
	counters    map[uint64]int
	entries     map[[2]uint64]*slowEntry // by table and index
	lastTargets map[int]int
	targets     map[uint64][2]int // a tag and an address
	stack       map[int]int
	top         int
}

type slowEntry struct {
	tag      uint16
	counter  int
	isUseful bool
}

// A slowTable has each set's keys, the newest last.
type slowTable struct {
	cpu.Table
	sets  map[uint64][]int
	index func(key int) uint64
}

func (t *slowTable) set(key int) uint64 { return t.index(key) % uint64(t.Entries/t.Ways) }
func (t *slowTable) holds(key int) bool {
	return t.Entries > 0 && slices.Contains(t.sets[t.set(key)], key)
}

func (t *slowTable) hits(key int) bool {
	if t.Entries == 0 {
		return false
	}
	held := t.holds(key)
	set := append(slices.DeleteFunc(t.sets[t.set(key)], func(other int) bool { return other == key }), key)
	t.sets[t.set(key)] = set[max(0, len(set)-t.Ways):]
	return held
}

func mix(x uint64) uint64 { return x * 0x9e3779b97f4a7c15 }

// slowCounts returns the counts of each event, by step.
func slowCounts(p *cpu.Processor, im *cost.Image, steps []cfg.Step, run []uint32) map[string][]int64 {
	cache := func(t cpu.Table) *slowTable {
		return &slowTable{t, map[uint64][]int{}, func(key int) uint64 { return uint64(key) }}
	}
	buffer := func(t cpu.Table) *slowTable {
		return &slowTable{t, map[uint64][]int{}, func(key int) uint64 { return mix(uint64(key)) >> 32 }}
	}
	t := &twin{
		Processor: p, counts: map[string][]int64{}, isEntered: true, fastBTB: buffer(p.FastBTB), btb: buffer(p.BTB),
		opCache: cache(p.OpCache), l1: cache(p.L1), l2: cache(p.L2), itlb: cache(p.ITLB), secondTLB: cache(p.SecondTLB),
		touched: map[int]bool{}, counters: map[uint64]int{}, entries: map[[2]uint64]*slowEntry{},
		lastTargets: map[int]int{}, targets: map[uint64][2]int{}, stack: map[int]int{},
	}
	for _, event := range cpu.Events() {
		t.counts[event.Name] = make([]int64, len(steps))
	}
	for i, step := range run {
		t.step = int(step)
		t.counts["instructions"][step] += int64(im.Instructions(steps[step]))
		t.fetch(im.Span(steps[step]))
		exit := im.Exit(steps[step])
		if exit.Passed.Size > 0 {
			t.predict(exit.Passed.Addr, false)
		}
		if exit.Transfer == cfg.Return {
			t.count("returns")
		} else if exit.Transfer == cfg.IndirectJump || exit.Transfer == cfg.IndirectCall {
			t.count("indirect_branches")
		}
		if exit.Taken.Size > 0 {
			if t.take(exit); i+1 < len(run) {
				t.arrive(exit, im.Span(steps[run[i+1]]).Addr)
			}
		}
	}
	return t.counts
}

func (t *twin) count(event string) { t.counts[event][t.step]++ }

func (t *twin) redirect(event string) {
	t.count(event)
	t.lead = 0
}

func (t *twin) isCachegrind() bool { return t.Predictor.Kind == "cachegrind" }

func (t *twin) fetch(span cost.Span) {
	if span.Size == 0 {
		return
	}
	if t.isEntered || span.Addr%t.FetchBytes == 0 {
		t.count("fetch_blocks")
		t.lead++
	}
	t.isEntered = false
	last := span.Addr + span.Size - 1
	for window := span.Addr / t.WindowBytes; window <= last/t.WindowBytes; window++ {
		t.translate(window * t.WindowBytes / t.PageBytes)
		if !t.opCache.hits(window) {
			t.fetchLine(window * t.WindowBytes / t.LineBytes)
		}
	}
	for range last/t.FetchBytes - span.Addr/t.FetchBytes {
		t.count("fetch_blocks")
		t.lead++
	}
}

func (t *twin) fetchLine(line int) {
	if t.OpCache.Entries > 0 {
		t.count("op_cache_misses")
	}
	if t.l1.hits(line) {
		return
	}
	if t.RunAhead > 0 && t.lead > t.RunAhead {
		t.count("hidden_l1_misses")
	} else {
		t.count("exposed_l1_misses")
	}
	if t.L2.Entries > 0 && !t.l2.hits(line) {
		t.count("l2_misses")
	}
}

func (t *twin) translate(page int) {
	if !t.touched[page] {
		t.touched[page] = true
		t.count("pages")
	}
	if t.ITLB.Entries > 0 && !t.itlb.hits(page) {
		if t.count("itlb_misses"); !t.secondTLB.hits(page) {
			t.count("page_walks")
		}
	}
}

func (t *twin) take(exit cost.Exit) {
	t.count("taken_branches")
	t.isEntered = true
	isForeseen := exit.Transfer != cfg.Taken || t.predict(exit.Taken.Addr, true)
	switch isKnown, isNear := t.btb.hits(exit.Taken.Addr), t.fastBTB.hits(exit.Taken.Addr); {
	case isNear:
	case !isKnown:
		t.redirect("btb_misses")
	case isForeseen && t.FastBTB.Entries > 0:
		t.count("slow_btb_hits")
	}
}

func (t *twin) predict(address int, taken bool) bool {
	isRight := true
	if t.isCachegrind() {
		index := t.directions%128*128 + uint64(address)%128
		isRight, t.counters[index] = t.counters[index] >= 2 == taken, trained(t.counters[index], taken, 0, 3)
		if t.directions *= 2; taken {
			t.directions++
		}
	} else if t.btb.holds(address) {
		isRight = t.predictTagged(address, taken)
	}
	if !isRight {
		t.redirect("cond_misses")
	}
	return isRight
}

func trained(counter int, taken bool, least, most int) int {
	if taken {
		return min(counter+1, most)
	}
	return max(counter-1, least)
}

// hash returns where a branch looks in a table, with the last taken branches as its history.
func (t *twin) hash(address, length, size int) (index uint64, tag uint16) {
	var history uint64
	for _, branch := range t.path[max(0, len(t.path)-length):] {
		history = bits.RotateLeft64(history, 7) ^ mix(branch)
	}
	hash := mix(history ^ uint64(address))
	return hash >> 40 % uint64(size), uint16(hash>>24) | 1
}

func (t *twin) predictTagged(address int, taken bool) bool {
	var entries []*slowEntry
	var tags []uint16
	longest := -1
	for table, length := range t.Predictor.Histories {
		index, tag := t.hash(address, length, t.Predictor.Tagged)
		key := [2]uint64{uint64(table), index}
		if t.entries[key] == nil {
			t.entries[key] = &slowEntry{}
		}
		if entries, tags = append(entries, t.entries[key]), append(tags, tag); t.entries[key].tag == tag {
			longest = table
		}
	}
	plain, _ := t.hash(address, 0, t.Predictor.Counters)
	plainIsRight := t.counters[plain] >= 0 == taken
	isRight := plainIsRight
	if longest < 0 {
		t.counters[plain] = trained(t.counters[plain], taken, -2, 1)
	} else {
		e := entries[longest]
		if isRight = e.counter >= 0 == taken; isRight != plainIsRight {
			e.isUseful = isRight
		}
		e.counter = trained(e.counter, taken, -4, 3)
	}
	for table := longest + 1; !isRight && table < len(entries); table++ {
		if !entries[table].isUseful {
			*entries[table] = slowEntry{tag: tags[table], counter: trained(-1, taken, -1, 0)}
			break
		}
		entries[table].isUseful = false
	}
	return isRight
}

func (t *twin) arrive(exit cost.Exit, target int) {
	address, size := exit.Taken.Addr, t.Predictor.ReturnStack
	switch exit.Transfer {
	case cfg.Return:
		if !t.isCachegrind() && t.stack[t.top] != target {
			t.redirect("return_misses")
		}
		t.top = (t.top + size - 1) % max(size, 1)
	case cfg.IndirectJump, cfg.IndirectCall:
		if !t.predictTarget(address, target) {
			t.redirect("indirect_misses")
		}
	}
	if end := address + exit.Taken.Size; (exit.Transfer == cfg.DirectCall || exit.Transfer == cfg.IndirectCall) && target != end && size > 0 {
		t.top = (t.top + 1) % size
		t.stack[t.top] = end
	}
	t.path = append(t.path, uint64(address^target<<1))
}

func (t *twin) predictTarget(address, target int) (isRight bool) {
	if t.isCachegrind() {
		address %= 512
	}
	isRight, t.lastTargets[address] = t.lastTargets[address] == target, target
	if t.isCachegrind() || t.Predictor.Indirect == 0 {
		return isRight
	}
	index, tag := t.hash(address, append(slices.Clone(t.Predictor.Histories), 0)[0], t.Predictor.Indirect)
	if t.targets[index][0] == int(tag) {
		isRight = t.targets[index][1] == target
	}
	if !isRight {
		t.targets[index] = [2]int{int(tag), target}
	}
	return isRight
}
