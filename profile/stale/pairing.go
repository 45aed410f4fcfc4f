package stale

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/pqueue"
)

// A pairing matches old things with new ones, one to one, the best offer first.
type pairing struct {
	newOf, oldOf []int
	offers       pqueue.Queue[offer]
}

type offer struct {
	old, new int
	score    float64
}

func newPairing(old, new int) *pairing {
	p := &pairing{newOf: slices.Repeat([]int{cfg.None}, old), oldOf: slices.Repeat([]int{cfg.None}, new)}
	p.offers.Before = func(a, b offer) bool { return cmp.Or(cmp.Compare(b.score, a.score), a.old-b.old, a.new-b.new) < 0 }
	return p
}

// areFree reports whether both exist, and neither is matched.
func (p *pairing) areFree(old, new int) bool {
	return 0 <= old && old < len(p.newOf) && 0 <= new && new < len(p.oldOf) && p.newOf[old] == cfg.None && p.oldOf[new] == cfg.None
}

func (p *pairing) offer(old, new int, score float64) { p.offers.Push(offer{old, new, score}) }

// run takes the offers. Each match may bring more.
func (p *pairing) run(onMatch func(old, new int)) {
	for len(p.offers.Items) > 0 {
		if best := p.offers.Pop(); p.areFree(best.old, best.new) {
			p.newOf[best.old], p.oldOf[best.new] = best.new, best.old
			onMatch(best.old, best.new)
		}
	}
}

// uniquePairs calls take for each key that one old thing has, and one new. The zero key stands for none.
func uniquePairs[Key comparable](old, new []Key, take func(old, new int)) {
	index := func(keys []Key) map[Key]int {
		at := make(map[Key]int, len(keys))
		for i, key := range keys {
			if _, isRepeated := at[key]; isRepeated {
				i = cfg.None
			}
			at[key] = i
		}
		return at
	}
	inOld, inNew := index(old), index(new)
	var none Key
	for i, key := range old {
		if j, found := inNew[key]; found && key != none && j != cfg.None && inOld[key] == i {
			take(i, j)
		}
	}
}

func mix(hash, value uint64) uint64 { return (hash>>29 ^ hash ^ value + 1) * 0x9e3779b97f4a7c15 }

// hashOf returns one of the operations of some code, and one of its constants too.
func hashOf(code []Instruction) (loose, exact uint64) {
	loose, exact = 1, 1
	for _, in := range code {
		loose, exact = mix(loose, uint64(in.Operation)), mix(exact, uint64(in.Operation)<<32|uint64(in.Constants))
	}
	return loose, exact
}

// A bag is the sorted features of some code.
type bag []uint32

// with adds two features for each instruction: its operation with its constants, and with the one before.
func (b bag) with(code []Instruction) bag {
	var before uint64
	for _, in := range code {
		b, before = append(b, uint32(mix(uint64(in.Operation), uint64(in.Constants)<<16)>>32), uint32(mix(before<<16, uint64(in.Operation)<<48)>>32)), uint64(in.Operation)
	}
	return b
}

// similarity is Dice's coefficient, from 0 to 1.
func (b bag) similarity(other bag) float64 {
	shared := 0
	for i, j := 0, 0; i < len(b) && j < len(other); {
		switch {
		case b[i] < other[j]:
			i++
		case b[i] > other[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	if len(b)+len(other) == 0 {
		return 1
	}
	return 2 * float64(shared) / float64(len(b)+len(other))
}
