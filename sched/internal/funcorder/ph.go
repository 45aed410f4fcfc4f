package funcorder

// PettisHansen joins the two chains with the most calls between them, until no
// calls are left. Closest is best: of the four ways to turn the two, it takes
// the one in which the functions that meet have the most calls between them.
//
// With the chains A B and C, 10 calls from C to A and 6 from C to B give C A B.
//
// BOLT's version turns chains in the same way, but limits their size.
func PettisHansen(g Graph) []int {
	s := newChains(g)
	s.eachLink(s.queue.put)
	for len(s.queue.Items) > 0 {
		l := s.queue.Items[0]
		kept, moved := s.heavierEnd(l)
		// A chain is as good as its mirror image, so only the lighter need turn.
		keptEnd, movedEnd := s.meeting(l, kept, moved)
		if keptEnd == movedEnd {
			s.mirror(moved)
		}
		front := kept
		if keptEnd == lowEnd {
			front = moved
		}
		_, grown := s.join(l, front)
		for _, l := range grown {
			s.queue.put(l)
		}
	}
	return s.order()
}

const lowEnd, highEnd = 0, 1

// meeting returns the ends at which two chains are to meet. Ties, as when no
// ends call each other, go to the ends that are nearer to the calls of l, and
// then put the caller first.
func (s *chains) meeting(l *link, kept, moved int) (keptEnd, movedEnd int) {
	var calls [2][2]int64
	for _, call := range l.calls {
		for i, f := range s.all[kept].ends {
			for j, g := range s.all[moved].ends {
				if pair(f, g) == pair(call.From, call.To) {
					calls[i][j] += call.Count
				}
			}
		}
	}
	keptLean, movedLean := s.lean(kept, l), s.lean(moved, l)
	nearKept := highEnd
	if keptLean < 0 || keptLean == 0 && s.of[l.calls[0].From] == moved {
		nearKept = lowEnd
	}
	nearMoved := lowEnd
	if movedLean > 0 || movedLean == 0 && nearKept == lowEnd {
		nearMoved = highEnd
	}
	keptEnd, movedEnd = nearKept, nearMoved
	for _, i := range []int{nearKept, 1 - nearKept} {
		for _, j := range []int{nearMoved, 1 - nearMoved} {
			if calls[i][j] > calls[keptEnd][movedEnd] {
				keptEnd, movedEnd = i, j
			}
		}
	}
	return keptEnd, movedEnd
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
	ends := &s.all[c].ends
	ends[lowEnd], ends[highEnd] = ends[highEnd], ends[lowEnd]
	for _, f := range s.all[c].members {
		s.start[f] = s.all[c].low + s.all[c].high - s.start[f] - s.size[f]
	}
}
