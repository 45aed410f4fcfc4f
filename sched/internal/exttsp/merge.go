package exttsp

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/pqueue"
)

// A merger merges the two chains that gain most, until none gain.
// Each jump bids for the chains at its two ends, and a bid is worked out anew
// only when it comes to the top.
type merger struct {
	*problem
	nodes  []link
	chains []chain // by the node that each began as
	joined []bool  // by jump: another bids for the same two chains

	between []int32 // the jumps between the two chains in hand
	inner   []int32 // those within the host, once they are needed
}

type link struct {
	chain, next int32
	addr        int
}

// A chain's addresses start anywhere, so that only the smaller of two moves.
type chain struct {
	first, last    int32
	start, end     int
	degree, length int
}

type bid struct {
	gain         float64
	jump, delays int32
}

func outbids(a, b bid) bool { return a.gain > b.gain || a.gain == b.gain && a.jump < b.jump }

// A bid that has fallen maxDelays times is taken as it is, which bounds the work at a huge switch.
const maxDelays = 4

func mergeChains(p *problem) []int32 {
	m := &merger{problem: p, nodes: make([]link, len(p.size)), chains: make([]chain, len(p.size)), joined: make([]bool, len(p.jumps))}
	for n := range int32(len(p.size)) {
		m.nodes[n], m.chains[n] = link{chain: n, next: cfg.None}, chain{first: n, last: n, end: p.size[n], degree: len(p.at(n)), length: 1}
	}
	waiting := pqueue.Queue[bid]{Items: make([]bid, len(p.jumps)), Before: outbids}
	for i := range p.jumps {
		j := &p.jumps[i]
		waiting.Items[i] = bid{gain: max(p.score(j, p.size[j.from]), p.score(j, -p.size[j.to])), jump: int32(i)}
	}
	for waiting.Init(); len(waiting.Items) > 0; {
		top := &waiting.Items[0]
		j := &p.jumps[top.jump]
		if x, y := m.nodes[j.from].chain, m.nodes[j.to].chain; x != y && !m.joined[top.jump] {
			best := m.bestMerge(x, y)
			gain := best.gain
			if m.joined[top.jump] = false; gain > 0 && gain < top.gain && top.delays < maxDelays {
				top.gain, top.delays = gain, top.delays+1
				waiting.Fix(0)
				continue
			} else if gain > 0 {
				m.merge(best)
			}
		}
		waiting.Pop()
	}
	return m.byDensity()
}

// A plan merges two chains. With no cut, the guest follows the host.
type plan struct {
	gain        float64
	host, guest int32
	cut         int // the host's second part starts at this node of it
	shape       shape
}

func (m *merger) bestMerge(x, y int32) plan {
	small, large := x, y
	if m.chains[y].degree < m.chains[x].degree {
		small, large = y, x
	}
	m.between = m.between[:0]
	for n := m.chains[small].first; n != cfg.None; n = m.nodes[n].next {
		for _, e := range m.at(n) {
			if m.nodes[e.other].chain == large {
				m.joined[e.jump], m.between = true, append(m.between, e.jump)
			}
		}
	}
	var best plan
	for _, p := range [...]plan{{host: x, guest: y}, {host: y, guest: x}} {
		if host, guest := &m.chains[p.host], &m.chains[p.guest]; guest.first != 0 {
			if p.gain = m.gainBetween(p.guest, host.end-guest.start, host.end+1, 0, 0); p.gain > best.gain {
				best = p
			}
		}
	}
	return m.bestSplit(y, x, m.bestSplit(x, y, best))
}

// gainBetween scores the jumps between two chains when the guest moves by one
// shift, and the host's nodes before and from an address on move by others.
func (m *merger) gainBetween(guest int32, guestShift, cutAddr, firstShift, secondShift int) (gain float64) {
	moved := func(node int32) int {
		switch n := m.nodes[node]; {
		case n.chain == guest:
			return n.addr + guestShift
		case n.addr < cutAddr:
			return n.addr + firstShift
		default:
			return n.addr + secondShift
		}
	}
	for _, i := range m.between {
		j := &m.jumps[i]
		gain += m.score(j, moved(j.to)-moved(j.from))
	}
	return gain
}

func (m *merger) join(front, back int32) {
	a, b := m.chains[front], m.chains[back]
	joined := chain{a.first, b.last, a.start, a.end + b.end - b.start, a.degree + b.degree, a.length + b.length}
	kept, moved, shift := front, back, a.end-b.start
	if a.degree < b.degree {
		kept, moved, shift = back, front, -shift
		joined.start, joined.end = joined.start+shift, joined.end+shift
	}
	for n := m.chains[moved].first; n != cfg.None; n = m.nodes[n].next {
		m.nodes[n].chain, m.nodes[n].addr = kept, m.nodes[n].addr+shift
	}
	m.nodes[a.last].next, m.chains[kept] = b.first, joined
}

// byDensity lists the entry's chain, and then the others by transfers for each byte.
func (m *merger) byDensity() []int32 {
	density := make([]float64, len(m.chains))
	for _, j := range m.jumps {
		density[m.nodes[j.to].chain] += j.count
	}
	var firsts []int32
	for c, chain := range m.chains {
		if m.nodes[c].chain == int32(c) && chain.first != 0 {
			firsts, density[c] = append(firsts, chain.first), density[c]/float64(max(1, chain.end-chain.start))
		}
	}
	slices.SortFunc(firsts, func(a, b int32) int {
		return cmp.Or(cmp.Compare(density[m.nodes[b].chain], density[m.nodes[a].chain]), cmp.Compare(a, b))
	})
	order := make([]int32, 0, len(m.nodes))
	for _, n := range slices.Insert(firsts, 0, 0) {
		for ; n != cfg.None; n = m.nodes[n].next {
			order = append(order, n)
		}
	}
	return order
}
