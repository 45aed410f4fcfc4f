// Package locality lays a program out for an instruction cache, from the order
// in which a training run executed its blocks.
//
// It starts from a good layout whose first section holds the code that ran.
// Blocks that fall through to each other and always run together form atoms,
// and atoms form groups, each of which starts a cache line. Packing moves atoms
// between groups, so that code that runs at the same time shares lines.
// Reordering then moves whole groups, so that it does not crowd the same sets.
// If the result is worse in a simulation of that run, the start is kept.
//
// Packing charges a line for each window of the run in which any of its blocks runs, a lost
// fall-through 0.3 misses, and a mispredict 0.25. It can be blind to a loop that fits the cache,
// which stays within one window; hence the last check. Reordering is skipped for a cache with over
// 16 ways, one that holds all the code that ran, or blocks of many lines each.
//
// These gained nothing to speak of: three times the effort; letting each group pick any set, which did
// harm in larger caches; windows made of unions of short ones; more weight for rare code; and
// simulating fewer ways, to leave room for unseen code.
//
// All costs are integers, and both searches are bounded by work. The constants
// are empirical: they were chosen with the results of bench/real in view.
package locality

import (
	"math/rand/v2"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/sched/internal/seq"
	"github.com/tracesched/tracesched/sched/internal/window"
)

// A Problem is a program with what is known of its training run.
type Problem struct {
	Program  *cfg.Program
	Profile  cfg.Profile
	Timeline *cfg.Timeline // if nil, a synthetic one is drawn from the profile
	Start    cfg.Layout
	Cache    cost.Geometry
	Seed     uint64
	Effort   int
	// The parts of the method.
	Pack, Reorder, AlignCold bool
}

// A solver is a problem under way. It numbers the blocks that ran by their place in Start.
type solver struct {
	Problem
	start  *cost.Image
	hot    int // how many blocks ran
	steps  int // in the timeline
	random *rand.PCG

	sets      []window.Set // by atom: the windows in which it runs
	noWindows window.Set   // an empty set, as long as those
	atoms     []atom
	entries   []entry // by function
	groups    []group
	perMiss   float64 // the cost that stands for one miss of the training run
}

// Solve returns a layout of the problem's program.
func Solve(p Problem) cfg.Layout {
	s := &solver{Problem: p, start: cost.Place(p.Program, p.Start, p.Profile), random: rand.NewPCG(p.Seed, 0)}
	for s.hot < len(p.Start) && p.Start[s.hot].Section == 0 {
		s.hot++
	}
	if s.hot == 0 {
		return p.Start
	}
	if s.Timeline == nil {
		s.Timeline = s.syntheticTrace()
	}
	s.steps = s.Timeline.Kept()
	s.formAtoms(s.blockWindows())
	if s.formGroups(); p.Pack {
		s.pack()
	}
	spacers, cold := s.takeSpacers()
	row := s.lineUp(spacers)
	simulate := s.canSimulate()
	if p.Reorder && simulate {
		s.reorder(row, cold)
	}
	layout := s.finish(row, cold)
	// Without packing, the point is to show what the other parts do alone.
	if p.Pack && simulate && s.losesToStart(layout) {
		return p.Start
	}
	return layout
}

func (s *solver) below(n int) int { return int(s.random.Uint64() >> 32 * uint64(n) >> 32) }

func (s *solver) placed(slot cfg.Slot) *cost.Placed { return &s.start.Blocks[slot.Func][slot.Block] }

func (s *solver) bytesOf(slots cfg.Layout) int {
	return seq.Sum(slots, func(slot cfg.Slot) int { return s.placed(slot).Size })
}

func (s *solver) linesOf(bytes int) int { return (bytes + s.Cache.Line - 1) / s.Cache.Line }
