package funcorder

import (
	"math"
	"slices"
)

// LLVM's constants. Its other two are exponents, which nearness and misses work
// out with operations that round the same way on every machine.
const (
	pageSize   = 2048
	missWeight = 0.25
	// maxChain also bounds how often one call is weighed again.
	maxChain = 128
	minGain  = 1e-8
)

type cdsort struct {
	*chains
	totalCount float64
	apart      float64 // the nearness of a call between two chains
}

// CDSort is cache-directed sort. It joins the two chains that gain most, for
// each byte of the shorter, in short calls and in expected misses.
//
// A call scores its count times its distance to the power -1/4. Misses follow from a chain's density,
// in a cache of 16 pages of 2 KiB, and weigh a quarter. A chain stops at 128 functions.
// These are LLVM's constants, though the order is not always the same as LLVM's.
func CDSort(g Graph) []int {
	s := cdsort{chains: newChains(g)}
	hotSize := 0
	for f, fn := range g.Funcs {
		if fn.Count > 0 {
			s.totalCount += float64(fn.Count)
			hotSize += s.size[f]
		}
	}
	s.apart = nearness(hotSize)
	s.eachLink(s.weigh)
	for len(s.queue.Items) > 0 {
		l := s.queue.Items[0]
		joined, _ := s.join(l, l.front)
		joined.links = slices.DeleteFunc(joined.links, (*link).dead)
		for _, l := range joined.links {
			s.weigh(l)
		}
	}
	return s.order()
}

// weigh finds the better order for the ends of l, and queues l if that gains.
func (s *cdsort) weigh(l *link) {
	x, y := l.ends[0], l.ends[1]
	if s.all[y].first < s.all[x].first {
		x, y = y, x // so that a tie keeps the given order
	}
	a, b := &s.all[x], &s.all[y]
	if len(a.members)+len(b.members) > maxChain {
		s.disconnect(l) // for good: chains never shrink
		return
	}
	front, near := x, s.nearnessGain(l, x, y)
	if swapped := s.nearnessGain(l, y, x); swapped > near+minGain {
		front, near = y, swapped
	}
	saved := s.misses(a.count, a.size()) + s.misses(b.count, b.size()) - s.misses(a.count+b.count, a.size()+b.size())
	gain := (near + float64(missWeight*saved)) / min(a.size(), b.size())
	if gain <= minGain {
		s.queue.remove(l)
		return
	}
	l.gain, l.front = gain, front
	s.queue.put(l)
}

// nearnessGain is what the calls of l gain when chain back follows chain front.
func (s *cdsort) nearnessGain(l *link, front, back int) (gain float64) {
	shift := s.all[front].high - s.all[back].low
	for _, call := range l.calls {
		distance := s.start[call.To] - s.start[call.From] - call.Offset
		if s.of[call.To] == back {
			distance += shift
		} else {
			distance -= shift
		}
		gain += float64(float64(call.Count) * (nearness(distance) - s.apart))
	}
	return gain
}

// nearness is a distance to the power -1/4.
func nearness(distance int) float64 {
	return 1 / math.Sqrt(math.Sqrt(max(math.Abs(float64(distance)), 0.1)))
}

// misses is the expected number for a chain in a cache of 16 pages: its count,
// times the chance that 16 random samples all fall outside one page of it.
func (s *cdsort) misses(count, size float64) float64 {
	inPage := float64(count / size * pageSize)
	if inPage >= s.totalCount {
		return 0
	}
	chance := 1 - inPage/s.totalCount
	for range 4 {
		chance = float64(chance * chance)
	}
	return float64(count * chance)
}
