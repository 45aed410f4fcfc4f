package exttsp

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tracesched/tracesched/sched/internal/seq"
)

const (
	// The budget of one round, in jumps looked at.
	workPerNode, workPerFunction = 1000, 20_000
	// A jump with less than this share of all transfers is left where merging put it.
	negligibleShare = 1e-7
	// How many of a node's jumps are followed; a huge switch has too many.
	maxEnds = 8
	// How far a kick reaches, in nodes.
	kickSpan = 10
)

// A search takes each swap that gains, and then leaves that local optimum by
// kicks: swaps that lose, and are taken back unless what follows makes up for it.
type search struct {
	*tour
	random     *rand.PCG
	negligible float64
	heaviest   []int32 // all jumps, the heaviest first
	queue      []int32 // jumps to look at
	queued     []bool
	gained     float64 // by the swaps in taken
	taken      []swap
}

func improve(p *problem, order []int32, rounds int) []int32 {
	s := &search{tour: newTour(p, order), random: rand.NewPCG(1, 2), queued: make([]bool, len(p.jumps)), heaviest: seq.UpTo[int32](len(p.jumps))}
	s.work = rounds * (workPerFunction + workPerNode*len(order))
	for i := range p.jumps {
		s.negligible += float64(p.jumps[i].count * negligibleShare)
	}
	slices.SortFunc(s.heaviest, func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.jumps[b].count, p.jumps[a].count), cmp.Compare(a, b))
	})
	s.settle()
	for round := 0; round < rounds && s.work > 0; round++ {
		for _, i := range s.heaviest {
			if j := &p.jumps[i]; j.count > 100*s.negligible {
				if move, ok := s.forcing(j); ok {
					s.kick(move)
				}
			}
		}
		for range min(round, 1) * len(order) {
			s.kick(s.anySwap())
		}
		s.settle()
	}
	return s.order
}

// settle goes over all jumps until that gains no more.
func (s *search) settle() {
	for s.work > 0 {
		s.taken, s.gained = s.taken[:0], 0
		for _, j := range s.heaviest {
			s.enqueue(j)
		}
		if s.descend(); s.gained <= s.negligible {
			return
		}
	}
}

func (s *search) enqueue(jump int32) {
	if !s.queued[jump] {
		s.queued[jump], s.queue = true, append(s.queue, jump)
	}
}

func (s *search) descend() {
	for i := 0; i < len(s.queue); i++ {
		s.queued[s.queue[i]] = false
		if j := &s.jumps[s.queue[i]]; s.work > 0 && j.count > s.negligible && !s.makeFallThrough(j) {
			s.shorten(j)
		}
	}
	s.queue = s.queue[:0]
}

func (s *search) counts(gain float64) bool { return gain > s.negligible/16 }

func (s *search) few(node int32) []end {
	ends := s.at(node)
	return ends[:min(len(ends), maxEnds)]
}

func (s *search) take(move swap, gain float64) {
	for _, cut := range [...]int{move.i, move.j, move.k} {
		for _, node := range s.order[cut-1 : min(cut+1, len(s.order))] {
			for _, e := range s.few(node) {
				s.enqueue(e.jump)
			}
		}
	}
	s.apply(move)
	s.gained, s.taken = s.gained+gain, append(s.taken, move)
}

func (s *search) kick(move swap) {
	if s.work <= 0 {
		return
	}
	s.taken, s.gained = s.taken[:0], 0
	s.take(move, s.gain(move))
	if s.descend(); !s.counts(s.gained) {
		for _, move := range slices.Backward(s.taken) {
			s.apply(move.inverse())
		}
	}
}

func (s *search) below(n int) int { return int(s.random.Uint64() % uint64(n)) }

func (s *search) anySwap() swap {
	n := len(s.order)
	i := 1 + s.below(n-2)
	j := i + 1 + s.below(min(kickSpan, n-1-i))
	return swap{i, j, j + 1 + s.below(min(kickSpan, n-j))}
}

// forcing returns a swap that makes j fall through, unless that costs far more than j weighs.
func (s *search) forcing(j *jump) (move swap, ok bool) {
	out, in := s.cutsOf(j)
	if in == 0 || in == out || in == out-1 {
		return swap{}, false
	}
	pick := func() int {
		switch {
		case in < out:
			return in + 1 + s.below(out-in-1)
		case s.below(2) == 0 && out > 1:
			return out - 1 - s.below(min(kickSpan, out-1))
		}
		return in + 1 + s.below(min(kickSpan, len(s.order)-in))
	}
	third := slices.MinFunc([]int{pick(), pick(), pick()}, func(a, b int) int { return cmp.Compare(s.bond[a], s.bond[b]) })
	move, ok = swapAt(out, in, third)
	return move, ok && s.bondGain(move) >= -3*j.count
}
