package stale

import (
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// An offer of blocks scores its similarity, plus this for how it was found. It needs leastScore.
const (
	bySameWay    = 0.6 // of a matched branch, or its only way on
	byOtherEdge  = 0.35
	byAddress    = 0.2
	leastScore   = 0.75
	maxBranching = 8 // the predecessors of a join with more are not offered
)

// A side is one of two functions whose blocks are being matched.
type side struct {
	*Func
	loose, exact []uint64 // by block
	bags         []bag
}

// newSide takes a callee to be the function that calleeIn says, so that the two sides agree.
func newSide(f *Func, calleeIn func(int32) int) *side {
	s := &side{Func: f, loose: make([]uint64, len(f.Code)), exact: make([]uint64, len(f.Code)), bags: make([]bag, len(f.Code))}
	for b, code := range f.Code {
		s.loose[b], s.exact[b] = hashOf(code)
		s.bags[b] = s.bags[b].with(code)
		for _, callee := range callees(code) {
			if known := calleeIn(int32(callee)); known != cfg.None {
				s.exact[b], s.bags[b] = mix(s.exact[b], uint64(known)), append(s.bags[b], uint32(known), ^uint32(known))
			}
		}
		slices.Sort(s.bags[b])
	}
	return s
}

// ways returns a block's successors. Of a branch's two, that for which its plain condition fails comes first.
func (s *side) ways(b int) (ways []int) {
	for _, e := range s.Graph.Out(b) {
		ways = append(ways, s.Graph.Edges[e].To)
	}
	if code := s.Code[b]; len(ways) == 2 && len(code) > 0 && code[len(code)-1].IsNegated {
		slices.Reverse(ways)
	}
	return ways
}

// matchBlocks returns the old block of each new one. newOf has the functions that are matched so far.
func matchBlocks(oldFunc, newFunc *Func, newOf []int) []int {
	isKnown := map[int32]bool{}
	old := newSide(oldFunc, func(callee int32) int {
		isKnown[int32(newOf[callee])] = true
		return newOf[callee]
	})
	new := newSide(newFunc, func(callee int32) int {
		if !isKnown[callee] {
			return cfg.None
		}
		return int(callee)
	})
	p := newPairing(len(old.Code), len(new.Code))
	if slices.Equal(old.loose, new.loose) {
		for b := range p.oldOf {
			p.oldOf[b] = b
		}
		return p.oldOf
	}
	consider := func(a, b int, bonus float64) {
		if p.areFree(a, b) {
			if score := old.bags[a].similarity(new.bags[b]) + bonus; score >= leastScore {
				p.offer(a, b, score)
			}
		}
	}
	// The longer a unique block is, the less likely it is so by chance.
	trust := func(b int) float64 { return float64(min(len(new.Code[b]), 10)) / 10 }
	consider(0, 0, leastScore)
	uniquePairs(old.exact, new.exact, func(a, b int) { consider(a, b, trust(b)) })
	uniquePairs(old.loose, new.loose, func(a, b int) { consider(a, b, trust(b)/2-byAddress) })
	p.run(func(a, b int) {
		oldWays, newWays := old.ways(a), new.ways(b)
		for i, was := range oldWays {
			for j, is := range newWays {
				if i == j && len(oldWays) == len(newWays) {
					consider(was, is, bySameWay)
				} else {
					consider(was, is, byOtherEdge)
				}
			}
		}
		if oldIn, newIn := old.Graph.In(a), new.Graph.In(b); max(len(oldIn), len(newIn)) <= maxBranching {
			for _, was := range oldIn {
				for _, is := range newIn {
					consider(old.Graph.Edges[was].From, new.Graph.Edges[is].From, byOtherEdge)
				}
			}
		}
		consider(a-1, b-1, byAddress)
		consider(a+1, b+1, byAddress)
	})
	return p.oldOf
}
