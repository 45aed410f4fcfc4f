package locality

import (
	"sort"

	"github.com/tracesched/tracesched/cfg"
)

// The bounds of a synthetic trace: on its steps for each block that ran, on its steps in all, and on its depth of calls.
const syntheticStepsPerBlock, maxSyntheticSteps, maxSyntheticDepth = 1000, 4_000_000, 64

// A walker goes through the graphs at random, by the counts. It has the
// profile's odds at each branch and call, but none of a real run's phases.
type walker struct {
	*solver
	index   map[string]int
	edges   [][]float64  // by block: the running sum of its edges' counts
	calls   [][]cfg.Call // by block
	left    int
	stretch []uint32
}

// syntheticTrace stands in for the timeline where there are only counts.
func (s *solver) syntheticTrace() *cfg.Timeline {
	w := &walker{solver: s, index: s.Program.Index(), edges: make([][]float64, s.hot), calls: make([][]cfg.Call, s.hot)}
	t := &cfg.Timeline{Steps: make([]cfg.Step, s.hot)}
	var roots []int
	var rootSums []float64
	called := make([]int64, len(s.Profile))
	for f, counts := range s.Profile {
		for _, call := range counts.Calls {
			if callee, known := w.index[call.Callee]; known && call.Count > 0 {
				b := s.start.Blocks[f][call.Block].Position
				w.calls[b], called[callee] = append(w.calls[b], call), called[callee]+call.Count
			}
		}
	}
	for b, slot := range s.Start[:s.hot] {
		g, counts := s.Program.Funcs[slot.Func], s.Profile[slot.Func]
		t.Steps[b] = cfg.Step{Func: slot.Func, Block: slot.Block, Size: s.placed(slot).Size, End: cfg.EndReturn}
		for _, e := range g.Out(slot.Block) {
			w.edges[b] = addToSums(w.edges[b], counts.Edges[e])
		}
		if slot.Block == 0 {
			roots, rootSums = append(roots, b), addToSums(rootSums, max(0, counts.Blocks[0]-called[slot.Func]))
		}
	}
	w.left = int(min(s.stepsInProfile(), float64(min(maxSyntheticSteps, syntheticStepsPerBlock*s.hot))))
	for w.left > 0 {
		w.walk(roots[max(0, w.draw(rootSums))], 0)
	}
	t.Stretches = [][]uint32{w.stretch}
	return t
}

func addToSums(sums []float64, count int64) []float64 {
	if len(sums) == 0 {
		return []float64{float64(count)}
	}
	return append(sums, sums[len(sums)-1]+float64(count))
}

func (w *walker) fraction() float64 { return float64(w.random.Uint64()>>11) / (1 << 53) }

// draw picks an index by the running sums of weights, or None if all are 0.
func (w *walker) draw(sums []float64) int {
	if len(sums) == 0 || sums[len(sums)-1] == 0 {
		return cfg.None
	}
	x := w.fraction() * sums[len(sums)-1]
	return sort.Search(len(sums)-1, func(i int) bool { return sums[i] > x })
}

func (w *walker) walk(b, depth int) {
	for w.left > 0 {
		slot := w.Start[b]
		w.stretch, w.left = append(w.stretch, uint32(b)), w.left-1-len(w.calls[b])/8
		runs := float64(w.Profile[slot.Func].Blocks[slot.Block])
		for _, call := range w.calls[b] {
			if depth < maxSyntheticDepth && w.fraction()*runs < float64(call.Count) {
				w.walk(w.start.Blocks[w.index[call.Callee]][0].Position, depth+1)
			}
		}
		i := w.draw(w.edges[b])
		if i == cfg.None {
			return
		}
		b = w.target(slot.Func, w.Program.Funcs[slot.Func].Out(slot.Block)[i])
	}
}
