package cpu

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// targetLists have the taken branches of a batch whose targets are predicted, and the calls that returns go back to.
type targetLists struct {
	indirect []arrival
	stacked  []stackEvent
	room     [maxBatch]lru.Access
}

// An arrival is a taken branch with its target.
type arrival struct {
	lru.Access
	target uint64
}

// A stackEvent is a call with the address after it, or a return with its target.
type stackEvent struct {
	address  uint64
	at       uint32
	isReturn bool
}

func (b *branches) listTargets(taken []lru.Access, steps, next []uint32) {
	var n uint
	transfers := b.transfers
	for _, a := range taken {
		b.room[n%maxBatch] = a
		n += uint(lru.Count(transfers[steps[a.At()]] > cfg.DirectJump))
	}
	stacked, events := lru.Room(b.stacked, int(n)), 0
	b.indirect = b.indirect[:0]
	for _, a := range b.room[:n] {
		transfer, target, address := transfers[steps[a.At()]], b.starts[next[a.At()]], b.ends[a.Item()]
		if transfer.IsIndirect() {
			b.indirect = append(b.indirect, arrival{a, target})
		}
		isStacked := lru.Count(transfer != cfg.IndirectJump) & lru.Count(target != address) // a built-in has no code, and has returned already
		if transfer == cfg.Return {
			address = target
		}
		stacked[events] = stackEvent{address, uint32(a.At()), transfer == cfg.Return}
		events += isStacked | lru.Count(transfer == cfg.Return)
	}
	b.stacked = stacked[:events]
}

// An indirectPredictor expects a branch to go where it went the last time.
// One that has gone to several places is first looked up by its history.
type indirectPredictor struct {
	indirectShape
	lastTargets []uint64 // by branch; cachegrind's are by the low bits of its address
	targets     []target
	wrong       []lru.Access // of the batch
}

type indirectShape struct {
	entries      int
	history      int // its length
	isCachegrind bool
}

type target struct {
	tag     uint16
	address uint64
}

func (b *branches) indirectPredictor(shape indirectShape) *indirectPredictor {
	return shared(b.indirects, shape, func() *indirectPredictor {
		return &indirectPredictor{indirectShape: shape, lastTargets: make([]uint64, max(len(b.addresses), cachegrindTargets)), targets: make([]target, shape.entries)}
	})
}

func (p *indirectPredictor) feed(b *branches) {
	p.wrong = p.wrong[:0]
	for _, a := range b.indirect {
		address, last := b.addresses[a.Item()], &p.lastTargets[a.Item()]
		if p.isCachegrind {
			last = &p.lastTargets[address%cachegrindTargets]
		}
		isRight := *last == a.target
		if *last = a.target; p.entries > 0 {
			probe := newProbe(b.before(a.At(), b.history(p.history)), address)
			slot := &p.targets[probe.index(uint32(p.entries))]
			if slot.tag == probe.tag() {
				isRight = slot.address == a.target
			}
			if !isRight {
				*slot = target{probe.tag(), a.target}
			}
		}
		if !isRight {
			p.wrong = append(p.wrong, a.Access)
		}
	}
}

// A returnStack forgets its oldest entry when it is full.
type returnStack struct {
	addresses []uint64
	top       int
	wrong     []lru.Access // of the batch
}

func (b *branches) returnStack(size int) *returnStack {
	return shared(b.stacks, size, func() *returnStack { return &returnStack{addresses: make([]uint64, size)} })
}

func (s *returnStack) feed(events []stackEvent) {
	s.wrong = s.wrong[:0]
	for _, e := range events {
		if !e.isReturn {
			s.push(e.address)
		} else if s.pop() != e.address {
			s.wrong = append(s.wrong, lru.NewAccess(0, int(e.at)))
		}
	}
}

func (s *returnStack) push(address uint64) {
	if len(s.addresses) > 0 {
		if s.top++; s.top == len(s.addresses) {
			s.top = 0
		}
		s.addresses[s.top] = address
	}
}

func (s *returnStack) pop() (address uint64) {
	if len(s.addresses) > 0 {
		address = s.addresses[s.top]
		if s.top--; s.top < 0 {
			s.top = len(s.addresses) - 1
		}
	}
	return address
}
