package estimate

import (
	"math"

	"github.com/tracesched/tracesched/cfg"
)

// A sample of time does not fall on each instruction alike. It names the one after that which the processor waited
// for, so these are the chances of an instruction, by what comes before it, where the mean is 1. They were
// measured against the exact counts of four programs, with a timer on an AMD Zen 3, and were alike in all.
const (
	afterLoad  = 2.4
	afterCall  = 1.2
	afterOther = 0.6
	firstOfAll = 0.3 // in its block
)

const (
	// A block with as many samples as its chances add up to gets this count, which leaves room for fractions.
	perSample = 1024
	// A hot block's first instruction often has no sample at all, so its lack of one says next to nothing.
	silentFirst = 0.05
	// A call of a function with no sample adds this to what a block's own lack says.
	silentCallee = 3
	// Beyond this many samples for each instruction, more tell how slow a block is, and not how often it ran.
	enoughSamples = 2
)

// sampledCount returns how often a block seems to have run, and how much that says.
func (f *function) sampledCount(first, end int) (count int64, weight float64) {
	var samples, chances, silence float64
	for i := first; i < end; i++ {
		if f.decode(i).Transfer == cfg.DirectCall && f.object.isSilent(f.target(i).Offset) {
			silence += silentCallee
		}
		if i == 0 && end > 1 { // it is charged for the call, which may take any time
			continue
		}
		chance := afterOther
		switch {
		case i == first:
			chance, silence = firstOfAll, silence-firstOfAll
		case f.set.Loads(f.bytes(i - 1)):
			chance = afterLoad
		case f.decode(i - 1).Transfer.IsCall():
			chance = afterCall
		}
		samples, chances, silence = samples+float64(f.samples[i]), chances+chance, silence+chance
	}
	if samples == 0 {
		if first == 0 { // a sample that is charged for the call still shows that the function ran
			count = min(f.samples[0], 1)
		}
		return count, max(silence, silentFirst)
	}
	return int64(math.Ceil(samples * perSample / chances)), chances / (1 + samples/float64(enoughSamples*(end-first)))
}

// isSilent reports whether the function or the linker's stub at an offset has no sample.
func (o *object) isSilent(offset int) bool {
	if !o.Holds(offset) {
		return false
	}
	f := o.funcs[o.FuncAt(offset)]
	return f == nil || !f.hasEvidence() || f.samples != nil && f.Offset != offset && f.samples[min(f.code.Index(offset-f.Offset), len(f.samples)-1)] == 0
}

func (f *function) addSamples(i int, count int64) bool {
	if f.samples == nil {
		f.samples = make([]int64, f.instructions())
	}
	f.samples[i] += count
	return true
}
