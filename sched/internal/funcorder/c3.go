package funcorder

import (
	"cmp"
	"slices"

	"github.com/tracesched/tracesched/sched/internal/seq"
)

// maxCluster is the size of a huge page, past which nearness gains nothing.
const maxCluster = 2 << 20

// C3 is Ottoni and Maher's call-chain clustering. Each function in turn, the
// hottest first, appends its chain to that of its likeliest caller.
//
// If A calls B 100 times and C 40 times, and B calls C 30 times, then B follows
// A, and C follows them both: a caller always comes before its callee.
//
// A chain stops at 2 MiB. BOLT's version takes functions by density instead, and refuses a
// caller that makes under a tenth of the calls, or whose density would fall 8 times.
func C3(g Graph) []int {
	s := newChains(g)
	callers := likeliestCallers(g)
	hottest := seq.UpTo[int](len(g.Funcs))
	slices.SortStableFunc(hottest, func(f, h int) int { return cmp.Compare(g.Funcs[h].Count, g.Funcs[f].Count) })
	for _, f := range hottest {
		front, back := s.of[callers[f]], s.of[f]
		if front != back && s.all[front].size()+s.all[back].size() <= maxCluster {
			s.join(s.between[pair(front, back)], front)
		}
	}
	return s.order()
}

// likeliestCallers gives a function that no other calls as its own caller.
func likeliestCallers(g Graph) []int {
	callers, most := seq.UpTo[int](len(g.Funcs)), make([]int64, len(g.Funcs))
	sums := make(map[[2]int]int64, len(g.Calls))
	for _, call := range g.Calls {
		sums[[2]int{call.From, call.To}] += call.Count
	}
	for _, call := range g.Calls {
		if sum := sums[[2]int{call.From, call.To}]; call.From != call.To && sum > most[call.To] {
			callers[call.To], most[call.To] = call.From, sum
		}
	}
	return callers
}
