package frontend

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/sched/internal/window"
)

// sampledWindows bounds the windows of one structure that a rule looks at.
const sampledWindows = 4096

// weighByMisses returns counts in which an edge weighs what it costs if it is taken.
// One that is crossed rarely misses in the BTB each time, and so weighs far more than its count.
func (s *search) weighByMisses() cfg.Profile {
	weights, t := s.Profile.Clone(), s.halves[searched]
	for _, store := range append(s.btbs(), s.l1()) {
		if store.bytes == 0 {
			continue
		}
		sample := window.Cut(s.Program, t, store.bytes, sampledWindows)
		each := int64(min(math.Round(sample.Weight*store.missPrice/s.takenPrice()), math.MaxInt32))
		for _, steps := range sample.Steps {
			for _, i := range steps {
				if step := &t.Steps[i]; step.End == cfg.EndEdge && s.Profile[step.Func].Edges[step.Edge] > 0 {
					counts := weights[step.Func]
					counts.Edges[step.Edge], counts.Blocks[step.Block] = counts.Edges[step.Edge]+each, counts.Blocks[step.Block]+each
				}
			}
		}
	}
	return weights
}

// keepFuncOrder returns a layout with each section's functions in the order of another's.
func keepFuncOrder(layout, other cfg.Layout) cfg.Layout {
	rank := map[[2]int]int{}
	for i, fragment := range other.Fragments() {
		rank[[2]int{fragment[0].Section, fragment[0].Func}] = i
	}
	fragments := layout.Fragments()
	slices.SortStableFunc(fragments, func(a, b cfg.Layout) int {
		return cmp.Or(a[0].Section-b[0].Section, rank[[2]int{a[0].Section, a[0].Func}]-rank[[2]int{b[0].Section, b[0].Func}])
	})
	return slices.Concat(fragments...)
}
