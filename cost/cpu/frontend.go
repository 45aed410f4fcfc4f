package cpu

import (
	"bytes"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// A frontEnd is one processor of a [Simulation].
//
// The predictor runs ahead of fetching, and knows of a branch only while the BTB
// holds it, so one that is never taken costs nothing. A branch that it gets wrong
// or does not know redirects it. Prefetch follows the predictor, so an L1 miss is
// exposed just after a redirect, and hidden once the predictor has gained a lead.
// No wrong path is fetched.
type frontEnd struct {
	*Processor
	counters [eventCount]counter // nil for an event that cannot happen, or that follows from the tallies

	// Other processors may share these.
	code         *code
	blocks       []blocks       // by step
	transfers    []cfg.Transfer // likewise
	l1Misses     *stream
	btb, fastBTB *lru.Table // the second may be nil
	indirect     *indirectPredictor
	returns      *returnStack

	// mispredicted returns the conditional branches of a batch that go the other way, with outcomes as their items.
	mispredicted func(steps []uint32) []lru.Access
	lead         int // in fetch blocks; once it is over RunAhead, it is no longer counted

	isRedirected, isUnknown, isUnforeseen, isExposed marks
	picked                                           []lru.Access
}

// marks are 0 or 1, by position in the batch.
type marks [maxBatch]uint8

func newFrontEnd(p *Processor, c *code, b *branches) *frontEnd {
	f := &frontEnd{Processor: p, code: c, blocks: c.blocksOf(p.FetchBytes), transfers: b.transfers}
	for _, event := range []int{condMisses, indirectMisses, returnMisses, slowBTBHits, btbMisses, hiddenL1Misses, exposedL1Misses} {
		f.counters[event] = c.newCounter()
	}
	f.connectCaches(c)
	f.connectPredictors(b)
	return f
}

func (f *frontEnd) connectCaches(c *code) {
	var fetched *stream
	if f.OpCache.isAbsent() {
		fetched = c.in(f.LineBytes)
	} else {
		fetched = c.in(f.WindowBytes)
		f.counters[opCacheMisses] = fetched.missing(f.OpCache).counted()
	}
	if f.l1Misses = fetched.missing(f.OpCache).in(f.LineBytes).missing(f.L1); !f.L2.isAbsent() {
		f.counters[l2Misses] = f.l1Misses.missing(f.L2).counted()
	}
	translated := shared(c.pages, f.PageBytes, func() *stream { return fetched.in(f.PageBytes) })
	if f.counters[pages] = translated.first().counted(); !f.ITLB.isAbsent() {
		f.counters[itlbMisses] = translated.missing(f.ITLB).counted()
		f.counters[pageWalks] = translated.missing(f.ITLB).missing(f.SecondTLB).counted()
	}
}

func (f *frontEnd) connectPredictors(b *branches) {
	if f.btb = b.btb(f.BTB); !f.FastBTB.isAbsent() {
		f.fastBTB = b.btb(f.FastBTB)
	}
	if f.Predictor.Kind == "cachegrind" {
		f.mispredicted, f.indirect = (&cachegrind{branches: b}).mispredicted, b.indirectPredictor(indirectShape{isCachegrind: true})
		f.returns = &returnStack{} // it is never fed, and so never wrong
		return
	}
	t := newTagged(f.Predictor, b, f.btb)
	f.mispredicted, f.returns = t.mispredicted, b.returnStack(f.Predictor.ReturnStack)
	f.indirect = b.indirectPredictor(indirectShape{entries: f.Predictor.Indirect, history: t.prober.lengths[0]})
}

// predict takes a batch that the branches have had.
func (f *frontEnd) predict(steps []uint32) {
	clear(f.isRedirected[:])
	wrong := f.mispredicted(steps)
	f.redirect(condMisses, steps, wrong)
	f.redirect(indirectMisses, steps, f.indirect.wrong)
	f.redirect(returnMisses, steps, f.returns.wrong)
	f.findTaken(steps, wrong)
}

// fetch takes a batch that has been predicted, and that the code has had.
func (f *frontEnd) fetch(steps []uint32) {
	exposed := f.l1Misses.accesses
	if f.RunAhead > 0 {
		f.markExposed(steps)
		f.counters[hiddenL1Misses].count(steps, f.pick(exposed, &f.isExposed, 0))
		exposed = f.pick(exposed, &f.isExposed, 1)
	}
	f.counters[exposedL1Misses].count(steps, exposed)
}

func (f *frontEnd) redirect(event int, steps []uint32, branches []lru.Access) {
	f.counters[event].count(steps, branches)
	for _, a := range branches {
		f.isRedirected[a.At()] = 1
	}
}

// pick returns the accesses that have a mark, which are valid until the next call.
func (f *frontEnd) pick(accesses []lru.Access, m *marks, mark uint8) []lru.Access {
	f.picked = lru.Room(f.picked, len(accesses))
	picked, n := f.picked, 0
	for _, a := range accesses {
		picked[n] = a
		n += int(m[a.At()] ^ mark ^ 1)
	}
	return picked[:n]
}

// findTaken counts the taken branches that are in no level of the BTB, and those
// that are only in the slower. These cost nothing more if they were mispredicted.
func (f *frontEnd) findTaken(steps []uint32, wrong []lru.Access) {
	if f.fastBTB == nil {
		f.redirect(btbMisses, steps, f.btb.Misses)
		return
	}
	clear(f.isUnknown[:])
	for _, a := range f.btb.Misses {
		f.isUnknown[a.At()] = 1
	}
	f.redirect(btbMisses, steps, f.pick(f.fastBTB.Misses, &f.isUnknown, 1))
	f.isUnforeseen = f.isUnknown
	for _, a := range wrong {
		f.isUnforeseen[a.At()] |= uint8(lru.Count(outcome(a.Item()).isTaken()))
	}
	f.counters[slowBTBHits].count(steps, f.pick(f.fastBTB.Misses, &f.isUnforeseen, 0))
}

// markExposed follows the lead from each redirect until it is enough.
func (f *frontEnd) markExposed(steps []uint32) {
	clear(f.isExposed[:])
	blocks, isEntered, lead := f.blocks, &f.code.isEntered, f.lead
	steps = steps[:min(len(steps), maxBatch)]
	for at := 0; uint(at) < uint(len(steps)); at++ {
		if lead > f.RunAhead {
			ahead := bytes.IndexByte(f.isRedirected[at:len(steps)], 1)
			if ahead < 0 {
				break
			}
			at, lead = at+ahead, 0
			continue
		}
		b := &blocks[steps[at]]
		lead += int(b.atStart[isEntered[at]%2])
		f.isExposed[at] = uint8(lru.Count(lead <= f.RunAhead))
		lead = (lead + int(b.within)) * int(1-f.isRedirected[at])
	}
	f.lead = lead
}

// counted returns each event's counts. Some follow from how often each step ran.
func (f *frontEnd) counted() (counts [eventCount]counter) {
	for event, c := range f.counters {
		counts[event] = f.code.newCounter()
		copy(counts[event], c)
	}
	for step, t := range f.code.tallies {
		b, runs := f.blocks[step], t[0]+t[1]
		counts[instructions].add(step, runs*int64(f.code.instructions[step]))
		counts[takenBranches].add(step, runs*int64(f.code.flags[step]&isTaken))
		counts[fetchBlocks].add(step, runs*int64(b.within)+t[0]*int64(b.atStart[0])+t[1]*int64(b.atStart[1]))
		if transfer := f.transfers[step]; transfer == cfg.Return {
			counts[returns].add(step, runs)
		} else if transfer.IsIndirect() {
			counts[indirectBranches].add(step, runs)
		}
	}
	return counts
}
