package cpu

import (
	"bytes"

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
	code     *code
	branches *branches
	counts   [eventCount][]int64 // by step; nil for an event that cannot happen, or that count works out

	l1Misses     *stream
	blocks       []blocks   // by step
	btb, fastBTB *lru.Table // the second may be nil
	predictor    predictor
	lead         int // in fetch blocks; once it is over RunAhead, it is no longer counted

	// These are of the batch, by position. They hold 0 or 1.
	isRedirected, isUnknown, isMisjudged, isExposed [batchSteps]uint8
	wrong                                           []lru.Access
}

func newFrontEnd(p *Processor, c *code, b *branches) *frontEnd {
	f := &frontEnd{Processor: p, code: c, branches: b, blocks: c.blocksOf(p.FetchBytes), btb: b.btb(p.BTB)}
	for _, event := range []int{condMisses, indirectMisses, returnMisses, slowBTBHits, btbMisses, hiddenL1Misses, exposedL1Misses} {
		f.counts[event] = make([]int64, len(c.steps))
	}
	if !p.FastBTB.isAbsent() {
		f.fastBTB = b.btb(p.FastBTB)
	}
	if p.Predictor.Kind == "cachegrind" {
		f.predictor = &cachegrind{branches: b}
	} else {
		f.predictor = newTagged(p.Predictor, b, f.btb)
	}

	var fetched *stream
	if p.OpCache.isAbsent() {
		fetched = c.in(p.LineBytes)
	} else {
		fetched = c.in(p.WindowBytes)
		f.counts[opCacheMisses] = fetched.missing(p.OpCache).counted()
	}
	if f.l1Misses = fetched.missing(p.OpCache).in(p.LineBytes).missing(p.L1); !p.L2.isAbsent() {
		f.counts[l2Misses] = f.l1Misses.missing(p.L2).counted()
	}
	translated := shared(c.pages, p.PageBytes, func() *stream { return fetched.in(p.PageBytes) })
	if f.counts[pages] = translated.countedOnce(); !p.ITLB.isAbsent() {
		f.counts[itlbMisses] = translated.missing(p.ITLB).counted()
		f.counts[pageWalks] = translated.missing(p.ITLB).missing(p.SecondTLB).counted()
	}
	return f
}

// feed takes a batch that the code and the branches have had.
func (f *frontEnd) feed(steps []uint32) {
	clear(f.isRedirected[:])
	f.predict(steps)
	f.findBranches(steps)
	f.markExposed(steps)
	counts := [2][]int64{f.counts[hiddenL1Misses], f.counts[exposedL1Misses]}
	for _, miss := range f.l1Misses.accesses {
		counts[f.isExposed[miss.At()]%2][steps[miss.At()]]++
	}
}

func (f *frontEnd) redirect(event int, steps []uint32, branches ...lru.Access) {
	for _, a := range branches {
		f.counts[event][steps[a.At()]]++
		f.isRedirected[a.At()] = 1
	}
}

func (f *frontEnd) predict(steps []uint32) {
	clear(f.isMisjudged[:])
	f.wrong = f.predictor.directions(f.wrong[:0], steps)
	f.redirect(condMisses, steps, f.wrong...)
	for _, a := range f.wrong {
		f.isMisjudged[a.At()] = uint8(lru.Count(outcome(a.Item()).isTaken()))
	}
	f.wrong = f.predictor.targets(f.wrong[:0])
	f.redirect(indirectMisses, steps, f.wrong...)
	f.redirect(returnMisses, steps, f.predictor.returns()...)
}

// findBranches counts the taken branches that are in no level of the BTB, and those
// that are only in the slower. These cost nothing more if they were mispredicted.
func (f *frontEnd) findBranches(steps []uint32) {
	if f.fastBTB == nil {
		f.redirect(btbMisses, steps, f.btb.Misses...)
		return
	}
	clear(f.isUnknown[:])
	for _, a := range f.btb.Misses {
		f.isUnknown[a.At()] = 1
	}
	slow := f.counts[slowBTBHits]
	for _, a := range f.fastBTB.Misses {
		if f.isUnknown[a.At()] != 0 {
			f.redirect(btbMisses, steps, a)
		} else {
			slow[steps[a.At()]] += int64(1 - f.isMisjudged[a.At()])
		}
	}
}

// markExposed follows the lead from each redirect until it is enough.
func (f *frontEnd) markExposed(steps []uint32) {
	if f.RunAhead == 0 {
		for at := range f.isExposed {
			f.isExposed[at] = 1
		}
		return
	}
	clear(f.isExposed[:])
	lead := f.lead
	for at := 0; at < len(steps); at++ {
		if lead > f.RunAhead {
			ahead := bytes.IndexByte(f.isRedirected[at:len(steps)], 1)
			if ahead < 0 {
				break
			}
			at, lead = at+ahead, 0
			continue
		}
		b := &f.blocks[steps[at]]
		lead += int(b.atStart[f.branches.isEntered[at]%2])
		f.isExposed[at] = uint8(lru.Count(lead <= f.RunAhead))
		lead = (lead + int(b.within)) * int(1-f.isRedirected[at])
	}
	f.lead = lead
}

// count fills in each event's counts by step. Some follow from how often each step ran.
func (f *frontEnd) count(counts [eventCount][]int64) {
	for event := range counts {
		copy(counts[event], f.counts[event])
	}
	for i, step := range f.code.steps {
		e, b := &f.branches.tallies[i], f.blocks[i]
		runs := e.runs[0] + e.runs[1]
		counts[instructions][i] = runs * int64(f.code.image.Instructions(step))
		counts[takenBranches][i] = runs * int64(e.isTaken)
		counts[fetchBlocks][i] = runs*int64(b.within) + e.runs[0]*int64(b.atStart[0]) + e.runs[1]*int64(b.atStart[1])
	}
}
