package cost

import (
	"fmt"
	"slices"

	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// A Replay counts the misses of one image in one cache, from the steps of a
// run. It gives what a [Cache] gives when fed each instruction, provided that
// none is longer than a line.
type Replay struct {
	Misses []int64 // by step

	lines      *lru.Units
	cache      *lru.Cache
	batchSteps int
	// By step: its first instruction lies across two lines, which together are
	// one miss. Any later one that does starts in a line that is already there.
	straddles []bool
}

// maxImageLines bounds the memory of the tables by line.
const maxImageLines = 1 << 27

// NewReplay returns an empty cache for the image, which will be fed indexes into steps.
func NewReplay(im *Image, steps []cfg.Step, g Geometry) (*Replay, error) {
	if err := g.Check(); err != nil {
		return nil, err
	}
	if im.Size/g.Line > maxImageLines {
		return nil, fmt.Errorf("cache %s: the code, with its padding, spans more than %d lines", g, maxImageLines)
	}
	r := &Replay{Misses: make([]int64, len(steps)), straddles: make([]bool, len(steps))}
	r.lines = lru.NewUnits(g.Line, len(steps), func(i int) (addr, size int) {
		span := im.Span(steps[i])
		r.straddles[i] = span.Addr%g.Line+min(span.Size, im.firstSize(steps[i])) > g.Line
		return span.Addr, span.Size
	})
	r.batchSteps = r.lines.BatchSteps(maxBatchSteps)
	r.cache = lru.NewCache(r.lines, g.Sets(), g.Ways)
	return r, nil
}

// maxBatchSteps keeps the buffers small, since a sweep has many replays. More is no quicker.
const maxBatchSteps = 1 << 11

// Feed runs the next steps.
func (r *Replay) Feed(steps []uint32) {
	for batch := range slices.Chunk(steps, r.batchSteps) {
		var previous lru.Access
		for _, miss := range r.cache.Feed(batch) {
			if step := batch[miss.At()]; !r.isSameMiss(step, previous, miss) {
				r.Misses[step]++
			}
			previous = miss
		}
	}
}

// isSameMiss reports whether two misses in a row are the halves of a step's first instruction.
func (r *Replay) isSameMiss(step uint32, previous, miss lru.Access) bool {
	return miss == previous+1 && r.straddles[step] && previous.Item() == r.lines.First(step)
}
