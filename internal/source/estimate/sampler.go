package estimate

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// A sample of time does not fall on each instruction alike. It names the one after that which the processor
// waited for, so an instruction's chance depends on what runs just before it: on its position.
type position int

const (
	jumpedTo   position = iota // a block's first, if any jump leads there
	fallenInto                 // any other block's first
	afterLoad
	afterCall
	fusedBranch // it retires as one with the comparison before it
	elsewhere
	positions
)

// A sampler is how a processor spreads its samples.
type sampler struct {
	// Trust is low where a few instructions get far more than their chance, as after a load that misses.
	byPosition [positions]struct{ chance, trust float64 }
	// showsJumps is set if a jump that is often taken always leaves samples at its target.
	showsJumps bool
}

var (
	// These chances were measured against the exact counts of four programs, with a timer on an AMD Zen 3.
	likeZen = sampler{byPosition: [positions]struct{ chance, trust float64 }{
		jumpedTo: {0.3, 1}, fallenInto: {0.3, 1}, afterLoad: {2.4, 1}, afterCall: {1.2, 1}, fusedBranch: {0.6, 1}, elsewhere: {0.6, 1},
	}}
	// These were tuned to find the likelier way of three programs' branches, with a timer on an Intel Ice Lake.
	likeIceLake = sampler{showsJumps: true, byPosition: [positions]struct{ chance, trust float64 }{
		jumpedTo: {1.2, 0.6}, fallenInto: {0.4, 1}, afterLoad: {1.1, 0.2}, afterCall: {0.6, 1}, fusedBranch: {0.03, 0.6}, elsewhere: {0.4, 0.6},
	}}
)

// A block's first instruction gets about 0.3 of the mean on the Zen, and 1.1 to 1.5 on the Ice Lake. This tells them apart.
const firstShare = 0.75

// findSampler goes by the samples themselves, since few profiles name their processor.
func findSampler(funcs []*function) *sampler {
	var first, mean float64
	for _, f := range funcs {
		if f.samples == nil {
			continue
		}
		for _, k := range f.code.Blocks[1:] { // the entry is charged for the call
			if samples := f.samples[f.code.Index(k.Offset):f.code.Index(k.End())]; len(samples) > 1 {
				first, mean = first+float64(samples[0]), mean+float64(sum(samples))/float64(len(samples))
			}
		}
	}
	if first > firstShare*mean {
		return &likeIceLake
	}
	return &likeZen
}

// position returns that of an instruction in block b.
func (f *function) position(g *cfg.Graph, b, i int) position {
	if i == f.code.Index(f.code.Blocks[b].Offset) {
		if in := g.In(b); len(in) == 0 || slices.ContainsFunc(in, func(e int) bool { return f.isJump(g.Edges[e]) }) {
			return jumpedTo
		}
		return fallenInto
	}
	switch {
	case f.set.Loads(f.bytes(i - 1)):
		return afterLoad
	case f.decode(i - 1).Transfer.IsCall():
		return afterCall
	case f.decode(i).Transfer == cfg.NotTaken:
		return fusedBranch
	}
	return elsewhere
}

func (f *function) isJump(edge cfg.Edge) bool {
	return edge.To != edge.From+1 || f.code.Blocks[edge.From].Jump > 0
}
