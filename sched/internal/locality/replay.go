package locality

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
)

// A layout that saves no miss may be larger than the start by one part in growthTolerance.
const growthTolerance = 10

// A timeline is simulated only if it fetches at most maxLinesPerStep for each step, plus spareFetches.
const maxLinesPerStep, spareFetches = 16, 1 << 22

// canSimulate is false where huge blocks would make a simulation's time and memory unbounded.
func (s *solver) canSimulate() bool {
	lines := make([]int, len(s.Timeline.Steps))
	for i, step := range s.Timeline.Steps {
		lines[i] = s.linesOf(step.Size)
	}
	left := maxLinesPerStep*s.steps + spareFetches
	for _, stretch := range s.Timeline.Stretches {
		for _, step := range stretch {
			left -= lines[step]
		}
	}
	return left >= 0
}

// losesToStart reports whether the timeline misses more under a layout,
// or no less though the code is clearly larger. A loop that fits the cache stays
// within one window however long it runs, so packing may spread it until it does not.
func (s *solver) losesToStart(layout cfg.Layout) bool {
	image := cost.Place(s.Program, layout, s.Profile)
	before, knownBefore := s.misses(s.start)
	after, knownAfter := s.misses(image)
	return knownBefore && knownAfter &&
		(after > before || after >= before && image.Size > s.start.Size+s.start.Size/growthTolerance)
}

func (s *solver) misses(image *cost.Image) (sum int64, known bool) {
	replay, err := cost.NewReplay(image, s.Timeline.Steps, s.Cache)
	if err != nil {
		return 0, false
	}
	for _, stretch := range s.Timeline.Stretches {
		replay.Feed(stretch)
	}
	for _, n := range replay.Misses {
		sum += n
	}
	return sum, true
}
