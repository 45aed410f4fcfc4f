package locality

import "github.com/tracesched/tracesched/cost"

// burstCaches is the length of a burst of the line trace, in multiples of the cache's lines.
const burstCaches = 30

// lineTrace returns up to want accesses to lines, in bursts from all over the
// timeline. It leaves out a line that ran so recently that it hits under nearly
// any order, and all lines from the given one on. One miss in the trace stands
// for missesForOne in the training run.
func (s *solver) lineTrace(image *cost.Image, lines, want int) (trace []int32, missesForOne float64) {
	type lineRange struct{ first, end int32 }
	ranges := make([]lineRange, len(s.Timeline.Steps))
	for i, step := range s.Timeline.Steps {
		span := image.Span(step)
		ranges[i] = lineRange{int32(min(lines, span.Addr/s.Cache.Line)), int32(min(lines, s.linesOf(span.Addr+span.Size)))}
	}
	cacheLines := s.Cache.Size / s.Cache.Line
	ways := min(s.Cache.Ways, 8)
	recent := max(ways, cacheLines*ways*ways/256) // with 8 ways, a quarter of the cache
	lastWindow := make([]int32, lines)
	var all []int32
	now, left := int32(1), recent
	for _, stretch := range s.Timeline.Stretches {
		for _, step := range stretch {
			for line := ranges[step].first; line < ranges[step].end; line++ {
				if lastWindow[line] == now {
					continue
				}
				lastWindow[line], all = now, append(all, line)
				if left--; left <= 0 {
					now, left = now+1, recent
				}
			}
		}
	}
	whole := max(1, s.stepsInProfile()/float64(max(1, s.steps)))
	if len(all) <= want {
		return all, whole
	}
	burst := max(1, min(want, burstCaches*cacheLines))
	bursts := want / burst
	sample := make([]int32, 0, want)
	for i := range bursts {
		sample = append(sample, all[i*(len(all)-burst)/bursts:][:burst]...)
	}
	return sample, whole * float64(len(all)) / float64(max(1, len(sample)))
}
