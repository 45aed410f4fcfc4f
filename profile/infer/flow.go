package infer

import (
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/internal/graph/mincost"
)

// Flow finds the likeliest counts that balance, as a flow of minimum cost.
//
// So does profi (He and others, POPL 2022), with one price for raising a count and one for lowering it.
// Here the price is the Poisson likelihood: a block of weight w that seems to have run c times costs
// w(x - c ln x) for running x times.
//
// Say an "if" of weight 10 seems to have run 100 times, its "then" of 10 has 60, and its "else" of 1 has no
// sample. The else still gets a share, since a light block is more easily missed than two heavy ones are miscounted.
func Flow() Inference { return Inference{Name: FlowName, Complete: balance} }

const (
	// fullCost is that of a unit of flow through a block of weight 1 that was not seen to run.
	fullCost = 1 << 24
	// Beyond this count, sampling adds no noise worth removing, and flows could overflow.
	maxInferred = 1 << 40
)

// prices are shares of fullCost.
var prices = map[Quality]struct {
	// Flow may come and go at any block, as by an exception or a jump to f.cold. Under a tenth, that is cheaper than changing any count.
	leak float64
	// Where little else decides, the compiler's own order is believed: a branch forward costs this for each unit of its block's weight.
	forward float64
}{Counted: {0.05, 0.001}, Thinned: {30, 0.001}, Timed: {30, 0.7}}

const (
	// An edge's ceiling has this weight, where a count would have 1.
	ceilingWeight = 0.5
	// Ceilings show which branches are not taken, so the compiler's order then counts for less.
	forwardUnderCeilings = 0.1
)

// multiples of an observed count are where the likelihood's slope is taken to change.
var multiples = []float64{1.0 / 16, 1.0 / 4, 1.0 / 2, 3.0 / 4, 1, 4.0 / 3, 2, 4}

// likelihood returns the cost of flow through something with an observed count.
func likelihood(observed int64, weight float64, base int64) (cost mincost.Cost) {
	full := float64(weight * fullCost)
	if observed == Unknown || weight == 0 {
		return mincost.Cost{{Slope: base}}
	}
	from := 0.0
	for i := 0; i < len(multiples) && observed > 0; i++ {
		slope := float64(full * (1 - 2/(from+multiples[i])))
		cost, from = append(cost, mincost.Segment{UpTo: int64(math.Ceil(float64(observed) * multiples[i])), Slope: base + int64(slope)}), multiples[i]
	}
	return append(cost, mincost.Segment{Slope: base + int64(full)})
}

// ceiling is the [likelihood] of a count, but less flow than that is no worse.
func ceiling(most, base int64) mincost.Cost {
	cost := likelihood(most, ceilingWeight, base)
	for i := range cost {
		cost[i].Slope = max(cost[i].Slope, base)
	}
	return cost
}

func balance(g *cfg.Graph, seen *Observed) (*cfg.Counts, error) {
	if slices.Max(slices.Concat(seen.Blocks, seen.Edges, seen.Ceilings)) > maxInferred {
		return None().Complete(g, seen)
	}
	order, reachedBy := breadthFirst(g)
	flows, counts := mincost.Circulate(2*len(g.Blocks)+1, network(g, seen, order, reachedBy)), cfg.NewCounts(g)
	copy(counts.Blocks, flows)
	copy(counts.Edges, flows[len(g.Blocks):])
	keepWarm(g, seen, counts, order, reachedBy)
	return counts, nil
}

// network makes each block an arc between two nodes of its own. Blocks are the first arcs, edges the next, and the ways in and out the last.
func network(g *cfg.Graph, seen *Observed, order, reachedBy []int) (arcs []mincost.Arc) {
	start, end := func(b int) int { return 2*b + 1 }, func(b int) int { return 2*b + 2 }
	for b, count := range seen.Blocks {
		arcs = append(arcs, mincost.Arc{From: start(b), To: end(b), Cost: likelihood(count, seen.Weights[b], 0)})
	}
	weights := slices.Clone(seen.Weights) // that of a count of 0 is on another scale, so it takes an earlier block's
	for _, b := range order {
		if seen.Blocks[b] <= 0 && reachedBy[b] != cfg.None {
			weights[b] = weights[g.Edges[reachedBy[b]].From]
		}
	}
	price := prices[seen.Quality]
	if seen.Ceilings != nil {
		price.forward = min(price.forward, forwardUnderCeilings)
	}
	for e, edge := range g.Edges {
		base := int64(1) // so that no loop is free
		if seen.Edges[e] == Unknown && g.Conditional(edge.From) && edge.To > edge.From+1 {
			base += int64(price.forward * fullCost * weights[edge.From])
		}
		cost := likelihood(seen.Edges[e], 1, base)
		if seen.Edges[e] == Unknown && seen.Ceilings != nil {
			cost = ceiling(seen.Ceilings[e], base)
		}
		arcs = append(arcs, mincost.Arc{From: end(edge.From), To: start(edge.To), Cost: cost})
	}
	free, leak := mincost.Cost{{}}, mincost.Cost{{Slope: int64(price.leak * fullCost)}}
	for b := range g.Blocks {
		in, out := mincost.Arc{From: mincost.Outside, To: start(b), Cost: leak}, mincost.Arc{From: end(b), To: mincost.Outside, Cost: leak}
		if b == 0 || len(g.In(b)) == 0 {
			in.Cost = free
		}
		if len(g.Out(b)) == 0 {
			out.Cost = free
		}
		arcs = append(arcs, in, out)
	}
	return arcs
}

// keepWarm gives a count of 1 to code that the flow passes by, but that is not known to be cold: what was seen to run, the
// way there, and what lies beyond an edge of which nothing is known. A count of 0 would send it to the cold section.
func keepWarm(g *cfg.Graph, seen *Observed, counts *cfg.Counts, order, reachedBy []int) {
	warm := func(e int) {
		counts.Edges[e] = max(counts.Edges[e], 1)
		counts.Blocks[g.Edges[e].To] = max(counts.Blocks[g.Edges[e].To], 1)
	}
	for b, count := range seen.Blocks {
		counts.Blocks[b] = max(counts.Blocks[b], min(count, 1))
	}
	for _, b := range slices.Backward(order) {
		isEntered := slices.ContainsFunc(g.In(b), func(e int) bool { return counts.Edges[e] > 0 && g.Edges[e].From < b })
		if e := reachedBy[b]; counts.Blocks[b] > 0 && !isEntered && e != cfg.None && seen.Quality != Counted {
			warm(e)
			counts.Blocks[g.Edges[e].From] = max(counts.Blocks[g.Edges[e].From], 1)
		}
	}
	for _, b := range order {
		for _, e := range g.Out(b) {
			if to := g.Edges[e].To; counts.Blocks[b] > 0 && seen.Edges[e] == Unknown && seen.Blocks[to] == Unknown {
				warm(e)
			}
		}
	}
}

// breadthFirst returns the blocks in that order from each that has no way in, and the edge by which each is first reached.
func breadthFirst(g *cfg.Graph) (order, reachedBy []int) {
	reachedBy = slices.Repeat([]int{cfg.None}, len(g.Blocks))
	for b := range g.Blocks {
		if b == 0 || len(g.In(b)) == 0 {
			order = append(order, b)
		}
	}
	for i := 0; i < len(order); i++ {
		for _, e := range g.Out(order[i]) {
			if to := g.Edges[e].To; to != 0 && reachedBy[to] == cfg.None {
				reachedBy[to], order = e, append(order, to)
			}
		}
	}
	return order, reachedBy
}
