package copies

import (
	"math/rand/v2"
	"slices"

	"github.com/tracesched/tracesched/cfg"
)

// Paths are the edges that one function crossed in a sample of a run, in the order of time.
type Paths struct {
	Edges []int32
	// Next is, by crossing, the same activation's next one, or None if there was none in the sample.
	Next []int32
}

// A sample has at most so many steps, in bursts that are long beside any path worth asking for.
const sampleSteps, burstSteps = 1 << 22, 1 << 13

// SamplePaths returns each function's paths in a timeline. A short one is taken whole.
func SamplePaths(p *cfg.Program, t *cfg.Timeline) []Paths {
	paths := make([]Paths, len(p.Funcs))
	moves, _ := movesOf(p, t.Steps)
	a := newActivations(p, p.Blocks())
	// A mark is 1 more than the index of the activation's last crossing. One from before a gap is stale.
	staleUpTo, burstOf := make([]uint32, len(p.Funcs)), make([]int, len(p.Funcs))
	for burst, steps := range bursts(t, sampleSteps) {
		for _, step := range steps {
			m, s := &moves[step], &t.Steps[step]
			own, mark := &paths[s.Func], a.begin(m)
			if burstOf[s.Func] != burst {
				burstOf[s.Func], staleUpTo[s.Func] = burst, uint32(len(own.Edges))
			}
			if m.target != nowhere {
				if mark > staleUpTo[s.Func] {
					own.Next[mark-1] = int32(len(own.Edges))
				}
				own.Edges, own.Next = append(own.Edges, int32(s.Edge)), append(own.Next, cfg.None)
				mark = uint32(len(own.Edges))
			}
			a.end(m, mark)
		}
	}
	return paths
}

func bursts(t *cfg.Timeline, steps int) (chosen [][]uint32) {
	if t.Length <= int64(steps) {
		return [][]uint32{slices.Concat(t.Stretches...)}
	}
	var all [][]uint32
	for _, stretch := range t.Stretches {
		all = slices.AppendSeq(all, slices.Chunk(stretch, burstSteps))
	}
	random := rand.NewPCG(1, 1) // evenly spaced bursts could keep in step with the program's phases
	for i, n := 0, min(len(all), steps/burstSteps); i < n; i++ {
		from, to := i*len(all)/n, (i+1)*len(all)/n
		chosen = append(chosen, all[from+int(random.Uint64()%uint64(to-from))])
	}
	return chosen
}

// A walk starts afresh after so many edges, so that no long loop holds it.
const walkEdges = 256

// RandomPaths makes up paths for a profile that has no timeline: each branch goes its own way, whatever came before.
func RandomPaths(p *cfg.Program, profile cfg.Profile) []Paths {
	totals, all, ran := make([]int64, len(p.Funcs)), 0.0, 0
	for f, counts := range profile {
		for _, n := range counts.Edges {
			totals[f], ran = totals[f]+n, ran+int(min(n, 1))
		}
		all += float64(totals[f])
	}
	paths, length := make([]Paths, len(p.Funcs)), float64(min(sampleSteps, walkEdges*ran))
	for f, g := range p.Funcs {
		if totals[f] > 0 {
			paths[f] = walk(g, profile[f], int(length*(float64(totals[f])/all)))
		}
	}
	return paths
}

// walk starts at edges in proportion to their counts, and goes on from the entry after a return, which keeps that proportion.
func walk(g *cfg.Graph, counts *cfg.Counts, length int) (paths Paths) {
	var edges []int32
	var upTo []uint64 // the sum of the counts of those edges, up to and with each
	first, sum := make([]int, len(g.Blocks)+1), uint64(0)
	for b := range g.Blocks {
		for _, e := range g.Out(b) {
			if sum += uint64(counts.Edges[e]); counts.Edges[e] > 0 {
				edges, upTo = append(edges, int32(e)), append(upTo, sum)
			}
		}
		first[b+1] = len(edges)
	}
	random := rand.New(rand.NewPCG(1, uint64(len(edges))))
	draw := func(from, to int) int32 {
		before := upTo[from] - uint64(counts.Edges[edges[from]])
		i, _ := slices.BinarySearch(upTo[from:to], before+1+random.Uint64N(upTo[to-1]-before))
		return edges[from+i]
	}
	for i := range length {
		from, to := 0, len(edges)
		if i%walkEdges > 0 {
			if b := g.Edges[paths.Edges[i-1]].To; first[b] < first[b+1] {
				from, to, paths.Next[i-1] = first[b], first[b+1], int32(i)
			} else if first[1] > 0 {
				to = first[1]
			}
		}
		paths.Edges, paths.Next = append(paths.Edges, draw(from, to)), append(paths.Next, cfg.None)
	}
	return paths
}
