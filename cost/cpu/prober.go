package cpu

import "github.com/tracesched/tracesched/cost/internal/lru"

// A probe is where a branch looks in a table of any size, and for which tag. No tag is 0.
type probe uint64

func newProbe(history, address uint64) probe { return probe(mix(history^address)>>24 | 1) }

func (p probe) tag() uint16              { return uint16(p) }
func (p probe) index(size uint32) uint32 { return uint32(p>>16) & (size - 1) }

// A prober hashes a batch's conditional branches, for all predictors with its histories.
type prober struct {
	lengths [maxTables]uint8
	tables  int
	probes  []probe // by branch, up to the width for each
}

// usualTables is how many the quick loops take. Fewer are filled up with tables that stay empty.
const usualTables = 3

func (p *prober) width() int { return max(p.tables, usualTables) }

func (b *branches) prober(histories []int) *prober {
	var lengths [maxTables]uint8
	for table, length := range histories {
		lengths[table] = uint8(length)
	}
	return shared(b.probers, lengths, func() *prober { return &prober{lengths: lengths, tables: len(histories)} })
}

func (p *prober) feed(b *branches) {
	width := p.width()
	if p.probes = lru.Room(p.probes, len(b.conditional)*width); p.tables == 0 {
		for i := range p.probes {
			p.probes[i] = newProbe(0, 0)
		}
		return
	}
	for i, a := range b.conditional {
		address, probes := b.addresses[outcome(a.Item()).branch()], (*[usualTables]probe)(p.probes[i*width:i*width+usualTables])
		first, second, third := b.history(a.At(), p.lengths[0]), b.history(a.At(), p.lengths[1]), b.history(a.At(), p.lengths[2])
		probes[0], probes[1], probes[2] = newProbe(first, address), newProbe(second, address), newProbe(third, address)
	}
	for table := usualTables; table < width; table++ {
		for i, a := range b.conditional {
			p.probes[i*width+table] = newProbe(b.history(a.At(), p.lengths[table]), b.addresses[outcome(a.Item()).branch()])
		}
	}
}
