package funcorder

// PettisHansen joins the two chains with the most calls between them, until no
// calls are left. Closest is best: each chain turns to the other the end that
// is nearer to those calls.
func PettisHansen(g Graph) []int {
	s := newChains(g)
	s.eachLink(s.queue.put)
	for len(s.queue) > 0 {
		l := s.queue.takeBest()
		kept, moved := s.heavierEnd(l)
		// A chain is as good as its mirror image, so only the lighter need turn.
		keptLean, movedLean := s.lean(kept, l), s.lean(moved, l)
		front := kept
		if keptLean < 0 || keptLean == 0 && s.of[l.calls[0].From] == moved {
			front = moved
		}
		if front == kept && movedLean > 0 || front == moved && movedLean < 0 {
			s.mirror(moved)
		}
		_, grown := s.join(l, front)
		for _, l := range grown {
			s.queue.put(l)
		}
	}
	return s.order()
}

// lean is positive if the functions of chain c that take part in the calls of l
// lie, by weight, nearer to its high end, and negative if nearer to its low end.
func (s *chains) lean(c int, l *link) (sum float64) {
	for _, call := range l.calls {
		f := call.From
		if s.of[f] != c {
			f = call.To
		}
		below, above := s.start[f]-s.all[c].low, s.all[c].high-s.start[f]-s.size[f]
		sum += float64(float64(call.Count) * float64(below-above))
	}
	return sum
}

func (s *chains) mirror(c int) {
	for _, f := range s.all[c].members {
		s.start[f] = s.all[c].low + s.all[c].high - s.start[f] - s.size[f]
	}
}
