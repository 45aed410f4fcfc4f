package copies

import (
	"math"
	"math/bits"

	"github.com/tracesched/tracesched/cfg"
)

// Split shares out each count of a profile among a block or an edge and its
// copies, so that the sums stay the same. An edge's shares are those of its
// crossings, which may be nil or a sample. One that they never saw is split as if
// each copy branched as its origin does.
func Split(p *cfg.Program, profile cfg.Profile, crossings [][]int64) cfg.Profile {
	if profile == nil {
		return nil
	}
	split := make(cfg.Profile, len(profile))
	for f, g := range p.Funcs {
		if split[f] = profile[f]; len(g.Origins) == 0 {
			continue
		}
		crossed := make([]int64, len(g.Edges))
		if crossings != nil {
			crossed = crossings[f]
		}
		split[f] = splitCounts(g, profile[f], crossed)
	}
	return split
}

func splitCounts(g *cfg.Graph, whole *cfg.Counts, crossed []int64) *cfg.Counts {
	versions := make([][]int, g.Originals())
	for nth, origin := range g.Origins {
		if versions[origin] == nil {
			versions[origin] = []int{origin}
		}
		versions[origin] = append(versions[origin], g.Originals()+nth)
	}
	counts := cfg.NewCounts(g)
	copy(counts.Blocks, whole.Blocks)
	copy(counts.Edges, whole.Edges)
	copy(counts.Unwinds, whole.Unwinds)
	shares := proportionalShares(g, whole, versions)
	for b, own := range versions {
		for nth := 0; own != nil && nth < len(g.Out(b)); nth++ {
			edgeOf := func(version int) int { return g.Out(version)[nth] }
			set := func(version int, n int64) { counts.Edges[edgeOf(version)] = n }
			if total := whole.Edges[edgeOf(b)]; !shareOut(total, own, func(v int) int64 { return crossed[edgeOf(v)] }, set) {
				shareOut(total, own, func(v int) int64 { return int64(shares[v] * (1 << 40)) }, set)
			}
		}
	}
	for b := g.Originals(); b < len(g.Blocks); b++ {
		for _, e := range g.In(b) {
			counts.Blocks[b] += counts.Edges[e]
		}
		counts.Blocks[b] = min(counts.Blocks[b], counts.Blocks[g.Origin(b)])
		counts.Blocks[g.Origin(b)] -= counts.Blocks[b]
	}
	for _, call := range whole.Calls {
		add := func(version int, n int64) {
			if n > 0 {
				counts.Calls = append(counts.Calls, cfg.Call{Block: version, Callee: call.Callee, Count: n})
			}
		}
		if !shareOut(call.Count, versions[call.Block], func(v int) int64 { return counts.Blocks[v] }, add) {
			counts.Calls = append(counts.Calls, call)
		}
	}
	counts.SumCalls()
	return counts
}

// shareOut gives each version its part of total, unless all weights are 0. Weights that add up to total are given exactly.
func shareOut(total int64, versions []int, weight func(int) int64, give func(version int, n int64)) bool {
	var all, sofar, given uint64
	for _, v := range versions {
		all += uint64(weight(v))
	}
	for i := 0; all > 0 && i < len(versions); i++ {
		sofar += uint64(weight(versions[i]))
		high, low := bits.Mul64(uint64(total), sofar)
		due, _ := bits.Div64(high, low, all)
		give(versions[i], int64(due-given))
		given = due
	}
	return all > 0
}

// Shares settle within a few passes, except around a cycle of very many copies.
const maxPasses, settled = 200, 1e-9

// proportionalShares returns, for each version of a copied block, its part of the block's flow.
//
// Flow starts at nothing and is pushed along the edges, pass after pass. Taking
// only the ratios between versions spares going round a loop as often as it ran.
func proportionalShares(g *cfg.Graph, whole *cfg.Counts, versions [][]int) []float64 {
	flow, sum, fixed := make([]float64, len(g.Blocks)), make([]float64, g.Originals()), make([]float64, len(g.Blocks))
	isCopied := func(b int) bool { return versions[g.Origin(b)] != nil }
	entered := make([]int64, g.Originals())
	fromCopied := make([][]int, len(g.Blocks))
	for e, edge := range g.Edges {
		if e < len(whole.Edges) {
			entered[g.Origin(edge.To)] += whole.Edges[e]
		}
		if isCopied(edge.From) {
			fromCopied[edge.To] = append(fromCopied[edge.To], e)
		} else {
			fixed[edge.To] += float64(whole.Edges[e])
		}
	}
	var order []int
	isOrdered := make([]bool, len(g.Blocks))
	add := func(b int) {
		if isCopied(b) && !isOrdered[b] {
			order, isOrdered[b] = append(order, b), true
		}
	}
	for _, b := range g.ReversePostorder() {
		add(b)
	}
	for b := range g.Blocks {
		if add(b); b < g.Originals() { // what comes by no edge, as at the entry, comes to the original
			fixed[b] += float64(max(0, whole.Blocks[b]-entered[b]))
		}
	}
	share := func(b int) float64 { return min(1, flow[b]/max(sum[g.Origin(b)], math.SmallestNonzeroFloat64)) }
	for pass, change := 0, 1.0; pass < maxPasses && change > settled; pass++ {
		change = 0
		for _, b := range order {
			arriving := fixed[b]
			for _, e := range fromCopied[b] {
				arriving += float64(float64(whole.Edges[g.EdgeOrigin(e)]) * share(g.Edges[e].From))
			}
			step := float64((arriving - flow[b]) / 2) // half, or the two halves of an unrolled loop would swap for ever
			flow[b], sum[g.Origin(b)] = flow[b]+step, sum[g.Origin(b)]+step
			change = max(change, math.Abs(step)/max(1, sum[g.Origin(b)]))
		}
	}
	shares := make([]float64, len(g.Blocks))
	for _, b := range order {
		if shares[b] = share(b); sum[g.Origin(b)] == 0 && b < g.Originals() {
			shares[b] = 1
		}
	}
	return shares
}
