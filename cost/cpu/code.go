package cpu

import (
	"github.com/tracesched/tracesched/cfg"
	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/cost/internal/lru"
)

// code is the side of a simulation that fetches: fetch blocks, op caches, caches and TLBs.
type code struct {
	// These are by step.
	spans   []cost.Span
	tallies []tally

	// Each of these is by its size in bytes.
	units  map[int]*stream
	pages  map[int]*stream
	blocks map[int][]blocks // by step

	roots      []*stream
	batchSteps int // fewer than maxBatch, if steps are very long
	counters   int // the length of each

	// By position in the batch, and then for the next: 1 if nothing has been fetched since the last taken branch.
	isEntered   [maxBatch]uint8
	nextEntered uint8
}

// A tally is how often a step has run.
type tally struct {
	runs, entered    int64 // the second are those right after a taken branch
	instructions     uint32
	isEmpty, isTaken uint8 // 0 or 1
	transfer         cfg.Transfer
}

func newCode(im *cost.Image, steps []cfg.Step, detail Detail) *code {
	c := &code{
		spans: make([]cost.Span, len(steps)), tallies: make([]tally, len(steps)), counters: len(steps), batchSteps: maxBatch, nextEntered: 1,
		units: map[int]*stream{}, pages: map[int]*stream{}, blocks: map[int][]blocks{},
	}
	if detail == InTotal {
		c.counters = min(1, len(steps))
	}
	for i, step := range steps {
		exit := im.Exit(step)
		c.spans[i] = im.Span(step)
		c.tallies[i] = tally{
			instructions: uint32(im.Instructions(step)), transfer: exit.Transfer,
			isEmpty: uint8(lru.Count(c.spans[i].Size == 0)), isTaken: uint8(lru.Count(exit.Taken.Size > 0)),
		}
	}
	return c
}

func (c *code) newCounter() counter { return make(counter, c.counters) }

// in returns all that is fetched, in units of a size.
func (c *code) in(bytes int) *stream {
	return shared(c.units, bytes, func() *stream {
		units := lru.NewUnits(bytes, len(c.spans), func(step int) (addr, size int) { return c.spans[step].Addr, c.spans[step].Size })
		root := c.newStream(units.Indexes, bytes, units.Fetch)
		c.roots, c.batchSteps = append(c.roots, root), units.BatchSteps(c.batchSteps)
		return root
	})
}

func (c *code) tally(steps []uint32) {
	tallies, isEntered := c.tallies, c.nextEntered
	for at, step := range steps[:min(len(steps), maxBatch)] {
		t := &tallies[step]
		t.runs, t.entered = t.runs+1, t.entered+int64(isEntered)
		c.isEntered[at], isEntered = isEntered, isEntered&t.isEmpty|t.isTaken
	}
	c.nextEntered = isEntered
}

// blocks are the fetch blocks of a step. One ends at a boundary, or at a taken branch.
type blocks struct {
	atStart [2]uint8 // by isEntered
	within  uint16
}

func (c *code) blocksOf(bytes int) []blocks {
	return shared(c.blocks, bytes, func() []blocks {
		all := make([]blocks, len(c.spans))
		for step, span := range c.spans {
			if span.Size > 0 {
				all[step].atStart = [2]uint8{uint8(lru.Count(span.Addr%bytes == 0)), 1}
				all[step].within = uint16(min(1<<16-1, (span.Addr+span.Size-1)/bytes-span.Addr/bytes))
			}
		}
		return all
	})
}
