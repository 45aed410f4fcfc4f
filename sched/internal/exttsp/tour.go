package exttsp

import (
	"slices"

	"github.com/tracesched/tracesched/sched/internal/seq"
)

// A tour is an order of nodes under change. A cut is a place in it: cut i lies
// just before order[i].
type tour struct {
	*problem
	order  []int32
	places []place   // by node
	addr   []int     // by cut
	bond   []float64 // by cut: about what the fall-through across it scores over a short jump
	work   int       // left
}

type place struct {
	cut  int32
	addr int
}

// A swap exchanges the nodes between cuts i and j with those between j and k.
type swap struct{ i, j, k int }

// swapAt sorts three cuts, and reports whether they make a swap that leaves the entry first.
func swapAt(a, b, c int) (s swap, ok bool) {
	low, high := min(a, b, c), max(a, b, c)
	s = swap{low, a + b + c - low - high, high}
	return s, 0 < s.i && s.i < s.j && s.j < s.k
}

func (s swap) inverse() swap { return swap{s.i, s.i + s.k - s.j, s.k} }

func newTour(p *problem, order []int32) *tour {
	n := len(order)
	t := &tour{problem: p, order: order, places: make([]place, n), addr: make([]int, n+1), bond: make([]float64, n+1)}
	t.locate(0, n)
	for cut := 1; cut < n; cut++ {
		t.bond[cut] = t.bondAcross(cut, cut)
	}
	return t
}

func (t *tour) locate(from, to int) {
	for cut := from; cut < to; cut++ {
		node := t.order[cut]
		t.places[node], t.addr[cut+1] = place{int32(cut), t.addr[cut]}, t.addr[cut]+t.size[node]
	}
}

// bondAcross returns the bond that the node before one cut would have with the node after another.
func (t *tour) bondAcross(left, right int) float64 {
	if right == len(t.order) {
		return 0
	}
	return float64(t.fallBetween(t.order[left-1], t.order[right]) * (1 - t.forward.weight))
}

// bondGain is the part of a swap's gain that is quick to find.
func (t *tour) bondGain(s swap) float64 {
	return t.bondAcross(s.i, s.j) + t.bondAcross(s.k, s.i) + t.bondAcross(s.j, s.k) - t.bond[s.i] - t.bond[s.j] - t.bond[s.k]
}

// gain returns what a swap adds to the score. Only jumps between different
// stretches change, and only those from near a stretch's ends can score.
func (t *tour) gain(s swap) (gain float64) {
	up, down := t.addr[s.k]-t.addr[s.j], t.addr[s.i]-t.addr[s.j]
	first := uint32(s.i)
	scan := func(from, to, shift int) {
		low, high, seen := t.addr[from]+t.reach, t.addr[to]-t.reach, uint32(to-s.i)
		for cut := from; cut < to; cut++ {
			if t.addr[cut] > low && t.addr[cut+1] < high {
				skipped, _ := slices.BinarySearch(t.addr[cut+1:to+1], high)
				cut += skipped
			}
			node := t.order[cut]
			ends := t.at(node)
			t.work -= len(ends)
			for _, e := range ends {
				other := t.places[e.other]
				if uint32(other.cut)-first < seen {
					continue
				}
				apart, change := other.addr-t.addr[cut], -shift
				if uint32(other.cut)-first < uint32(s.k-s.i) {
					change += down
				}
				j := &t.jumps[e.jump]
				if j.to == node {
					apart, change = -apart, -change
				}
				gain += t.score(j, apart+change) - t.score(j, apart)
			}
		}
	}
	scan(s.i, s.j, up)
	scan(s.j, s.k, down)
	return gain
}

func (t *tour) apply(s swap) {
	seq.Rotate(t.order[s.i:s.k], s.j-s.i)
	seq.Rotate(t.bond[s.i:s.k], s.j-s.i)
	t.locate(s.i, s.k)
	for _, cut := range [...]int{s.i, s.inverse().j, s.k} {
		t.bond[cut] = t.bondAcross(cut, cut)
	}
	t.work -= (s.k - s.i) / 2
}
