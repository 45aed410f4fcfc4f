package cost

import "github.com/tracesched/tracesched/cfg"

// ExtTSP holds the constants of Newell and Pupyrev's layout score, which
// rewards fall-throughs most and short jumps a little.
type ExtTSP struct {
	FallCond, FallUncond          float64 // weight of a fall-through from a block with several successors, or one
	ForwardWeight, BackwardWeight float64 // weight of a jump over no distance
	Forward, Backward             int     // bytes at which a jump's weight has fallen to 0
}

// LLVMExtTSP returns the constants that LLVM uses.
func LLVMExtTSP() ExtTSP {
	return ExtTSP{FallCond: 1, FallUncond: 1.05, ForwardWeight: 0.1, BackwardWeight: 0.1, Forward: 1024, Backward: 640}
}

// Weight returns the score of one transfer whose target starts distance bytes
// after its source ends.
func (x ExtTSP) Weight(distance int, severalSuccessors bool) float64 {
	switch {
	case distance == 0 && severalSuccessors:
		return x.FallCond
	case distance == 0:
		return x.FallUncond
	case distance > 0 && distance < x.Forward:
		return float64(x.ForwardWeight * (1 - float64(distance)/float64(x.Forward)))
	case distance < 0 && -distance < x.Backward:
		return float64(x.BackwardWeight * (1 - float64(-distance)/float64(x.Backward)))
	}
	return 0
}

// Score returns the score of g in the given order, with sizes before fix-ups.
func (x ExtTSP) Score(g *cfg.Graph, counts *cfg.Counts, order []int) float64 {
	addr, end := make([]int, len(g.Blocks)), 0
	for _, b := range order {
		addr[b] = end
		end += g.Blocks[b].Size
	}
	score := 0.0
	for e, edge := range g.Edges {
		distance := addr[edge.To] - addr[edge.From] - g.Blocks[edge.From].Size
		// The conversion forbids a fused multiply-add, which only some machines have.
		score += float64(float64(counts.Edges[e]) * x.Weight(distance, len(g.Out(edge.From)) > 1))
	}
	return score
}
