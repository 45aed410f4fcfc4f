package cpu

import (
	"slices"

	"github.com/tracesched/tracesched/cost/internal/lru"
)

// A probe is where a branch looks in a table of any size, and for which tag. No tag is 0.
type probe uint64

func newProbe(history, address uint64) probe { return probe(mix(history^address)>>24 | 1) }

func (p probe) tag() uint16              { return uint16(p) }
func (p probe) index(size uint32) uint32 { return uint32(p>>16) & (size - 1) }

// A prober hashes a batch's conditional branches, for all predictors with its histories.
type prober struct {
	lengths [maxTables]int
	tables  int
	probes  []probe // by branch, up to the width for each
}

// usualTables is how many the quick loops take. Fewer are filled up with tables that stay empty.
const usualTables = 3

func (p *prober) width() int { return max(p.tables, usualTables) }

func (b *branches) prober(histories []int) *prober {
	var lengths [maxTables]int
	copy(lengths[:], histories)
	return shared(b.probers, lengths, func() *prober { return &prober{lengths: lengths, tables: len(histories)} })
}

func (p *prober) feed(b *branches) {
	width := p.width()
	if p.tables == 0 { // any probes will do for empty tables
		if p.probes == nil {
			p.probes = slices.Repeat([]probe{newProbe(0, 0)}, maxBatch*width)
		}
		return
	}
	p.probes = lru.Room(p.probes, len(b.conditional)*width)
	probes, n := p.probes, 0
	first, second, third := b.history(p.lengths[0]), b.history(p.lengths[1]), b.history(p.lengths[2])
	for _, a := range b.conditional {
		address := b.addresses[outcome(a.Item()).branch()]
		x, y, z := b.before(a.At(), first), b.before(a.At(), second), b.before(a.At(), third)
		probes[n], probes[n+1], probes[n+2] = newProbe(x, address), newProbe(y, address), newProbe(z, address)
		n += width
	}
	for table := usualTables; table < width; table++ {
		h := b.history(p.lengths[table])
		for i, a := range b.conditional {
			probes[i*width+table] = newProbe(b.before(a.At(), h), b.addresses[outcome(a.Item()).branch()])
		}
	}
}
