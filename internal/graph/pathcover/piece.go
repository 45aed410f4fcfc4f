package pathcover

import "slices"

// A piece is a set of arcs, with the choices among them that may be part of the best cover.
type piece struct {
	border  []contact
	choices []choice // the heaviest first; nil while the piece is one arc, and once it is part of another
	// The choices of a relaxed piece may promise more than any set of arcs gives.
	relaxed bool
}

// A contact is a node that a piece shares, and how many of its arcs the piece holds, by side.
type contact struct {
	node int32
	arcs [2]int32
}

func slotOf(border []contact, node int32) int {
	return slices.IndexFunc(border, func(c contact) bool { return c.node == node })
}

// join makes q part of p.
func (s *solver) join(p, q *piece) {
	for p.unionSize(q) > maxBorder {
		if len(p.border) < len(q.border) {
			*p, *q = *q, *p
		}
		s.tear(p, q)
	}
	s.afford(p, q)
	var slot [maxBorder]uint8
	for i, c := range q.border {
		at := slotOf(p.border, c.node)
		if at < 0 {
			at, p.border = len(p.border), append(p.border, contact{node: c.node})
		}
		p.border[at].arcs[in] += c.arcs[in]
		p.border[at].arcs[out] += c.arcs[out]
		slot[i] = uint8(at)
	}
	for i := range q.choices {
		q.choices[i].state = q.choices[i].moved(&slot)
	}
	p.relaxed = p.relaxed || q.relaxed
	s.combine(p, q.choices)
	s.spare, *q = append(s.spare, q.choices[:0]), piece{}
}

func (p *piece) unionSize(q *piece) int {
	size := len(p.border)
	for _, c := range q.border {
		if slotOf(p.border, c.node) < 0 {
			size++
		}
	}
	return size
}

// tear narrows p's border by giving it a private copy of a node that q lacks.
func (s *solver) tear(p, q *piece) {
	c := &p.border[slices.IndexFunc(p.border, func(c contact) bool { return slotOf(q.border, c.node) < 0 })]
	n := &s.nodes[c.node]
	n.arcs[in], n.arcs[out], n.torn = n.arcs[in]-c.arcs[in], n.arcs[out]-c.arcs[out], true
	c.arcs = n.arcs // so combine finds both ports closed
	s.relaxed = true
	s.combine(p, []choice{{}})
}

// afford shortens the lists of choices until the work that is left pays for all their pairs.
func (s *solver) afford(p, q *piece) {
	s.savings += s.work
	allowed := min(max(s.savings/4, s.work, 1), maxPairs)
	for int64(len(p.choices))*int64(len(q.choices)) > allowed {
		longer := p
		if len(q.choices) > len(p.choices) {
			longer = q
		}
		// The last one kept stands for those dropped: it is no lighter, and now hinders nothing.
		keep := (len(longer.choices) + 1) / 2
		longer.choices = longer.choices[:keep]
		longer.choices[keep-1].state = state{}
		longer.relaxed, s.relaxed = true, true
	}
	s.savings -= int64(len(p.choices) * len(q.choices))
}

const (
	maxPairs  = 1 << 22 // in one join, which bounds the memory
	maxRivals = 32      // a choice is held against this many of the heaviest
)

// A pair is two choices together.
type pair struct {
	choice
	otherTrail int32
}

// combine pairs p's choices with others over the same border, and drops the
// nodes whose arcs all lie in p.
func (s *solver) combine(p *piece, others []choice) {
	var open ports
	var slot [maxBorder]uint8
	border := p.border[:0]
	for i, c := range p.border {
		n := &s.nodes[c.node]
		p.relaxed = p.relaxed || n.torn
		for side := range open {
			if c.arcs[side] < n.arcs[side] {
				open[side] |= 1 << i
				s.stakes[side][len(border)] = s.arcs[n.heaviest[side]].Weight
			}
		}
		if c.arcs != n.arcs {
			slot[i], border = uint8(len(border)), append(border, c)
		}
	}
	p.border, s.pairs = border, s.pairs[:0]
	for i := range p.choices {
		for j := range others {
			a, b := &p.choices[i], &others[j]
			if both, ok := a.joined(&b.state, open); ok {
				s.pairs = append(s.pairs, pair{choice{both.moved(&slot), a.plus(b.Weight), a.trail}, b.trail})
			}
		}
	}
	s.keepUseful(p)
}

// keepUseful makes the pairs that no other beats p's choices.
func (s *solver) keepUseful(p *piece) {
	s.order = s.order[:0]
	for i := range s.pairs {
		s.order = append(s.order, i)
	}
	slices.SortFunc(s.order, func(i, j int) int {
		if order := s.pairs[j].compare(s.pairs[i].Weight); order != 0 {
			return order
		}
		return i - j
	})
	stakes := &s.stakes
	if p.relaxed {
		stakes = nil // a lead may not be real
	}
	var seen map[state]bool // of the choices kept after the rivals
	kept := p.choices[:0]
pairs:
	for _, i := range s.order {
		next := &s.pairs[i]
		for rival := range min(len(kept), maxRivals) {
			if kept[rival].beats(&next.choice, stakes) {
				continue pairs
			}
		}
		if len(kept) >= maxRivals {
			if seen[next.state] {
				continue
			}
			if seen == nil {
				seen = map[state]bool{}
			}
			seen[next.state] = true
		}
		kept = append(kept, choice{next.state, next.Weight, s.fork(next.trail, next.otherTrail)})
	}
	p.choices = kept
}
