package locality

import "github.com/tracesched/tracesched/sched/internal/window"

// scales give the bytes of code in a window, in sixteenths of the cache, and how many
// such windows are sampled. A line misses about once in each window of one cache that
// it runs in; the first scale is a little less, since conflicts waste some room.
// The longer windows keep a layout good in larger caches.
var scales = [...]struct{ sixteenths, windows int }{{14, 768}, {64, 256}}

// blockWindows samples the windows, and returns those of each block that ran.
func (s *solver) blockWindows() []window.Set {
	blockOf, sizes := make([]int32, len(s.Timeline.Steps)), make([]int, s.hot)
	for i, step := range s.Timeline.Steps {
		blockOf[i] = int32(min(s.start.Blocks[step.Func][step.Block].Position, s.hot-1))
	}
	for b, slot := range s.Start[:s.hot] {
		sizes[b] = s.placed(slot).Size
	}
	var sample window.Sample
	all := 0
	for i, scale := range scales {
		windows := window.CutBlocks(s.Timeline, blockOf, sizes, s.Cache.Size*scale.sixteenths/16, window.All).Steps
		if i == 0 {
			all = len(windows)
		}
		// One is drawn from each of n equal parts, so that the sample cannot fall into step with a loop.
		for w, n := 0, min(scale.windows, len(windows)); w < n; w++ {
			from, to := w*len(windows)/n, (w+1)*len(windows)/n
			sample.Steps = append(sample.Steps, windows[from+s.below(to-from)])
		}
	}
	s.perMiss = float64(lineInWindow*len(sample.Steps)) / float64(all) * float64(s.steps) / max(s.stepsInProfile(), float64(s.steps), 1)
	s.noWindows = sample.NewSet()
	return sample.Sets(s.hot, func(step uint32) int { return int(blockOf[step]) })
}

// stepsInProfile estimates the length of the whole run, of which the timeline may be a part.
func (s *solver) stepsInProfile() (steps float64) {
	for _, counts := range s.Profile {
		for _, n := range counts.Blocks {
			steps += float64(n)
		}
		for _, call := range counts.Calls {
			steps += float64(call.Count)
		}
	}
	return steps
}
